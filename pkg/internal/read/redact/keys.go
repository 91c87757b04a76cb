package redact

import (
	"slices"
	"strings"
)

// keyKind says how readily the value after a key is taken for a secret.
type keyKind int

const (
	ordinaryKey keyKind = iota
	// passwordKey has values that people choose, so any word can be one.
	passwordKey
	// tokenKey has values that are generated.
	tokenKey
	// vagueKey, such as "secret", is mostly followed by a name or by prose.
	vagueKey
	// anyKey ends in "key", which is mostly that of a map, a label or a cache.
	anyKey
)

// keyEndings are matched in order against a key in lower case without punctuation.
var keyEndings = []struct {
	kind    keyKind
	endings []string
}{
	{passwordKey, []string{"password", "passwd", "passphrase", "sshpass", "storepass", "keypass", "dbpass", "bindpw", "rootpw"}},
	{tokenKey, []string{
		"token", "apikey", "accesskey", "accesskeyid", "secretkey", "privatekey", "privatekeyid", "accountkey", "signingkey",
		"encryptionkey", "clientsecret", "apisecret", "appsecret", "keysecret", "keydata", "certificatedata",
		"dockerconfigjson", "dockercfg", "activationkey", "licensekey", "masterkey", "sharedkey", "appkey", "authkey", "adminkey",
		"subscriptionkey", "secretkeybase",
	}},
	{vagueKey, []string{
		"secret", "auth", "authorization", "credential", "credentials", "creds", "tlskey", "signature", "session", "sessionid",
	}},
	{anyKey, []string{"key"}},
}

// keySuffixes are matched as they are written: "DB_PASS" names a password, and "--- PASS" does not.
var keySuffixes = []struct {
	kind     keyKind
	suffixes []string
}{
	{passwordKey, []string{"_PASS", "_PWD", "_PW", "_pass", "_pwd", "--pass", "Pwd"}},
	{vagueKey, []string{"PULL_SECRET", "_KEY", "-pass", "Pass", "pwd"}},
	{tokenKey, []string{"_SECRET", "_PAT"}},
}

// lastLetters marks how the endings and suffixes end, in either case. It clears most words at once.
var lastLetters = func() (marks [32][32][32]bool) {
	var all []string
	for _, group := range keyEndings {
		all = append(all, group.endings...)
	}
	for _, group := range keySuffixes {
		all = append(all, group.suffixes...)
	}
	for _, ending := range all {
		tail := ending[len(ending)-3:]
		marks[tail[0]%32][tail[1]%32][tail[2]%32] = true
	}
	return marks
}()

func kindOf(key string) keyKind {
	if name := strings.TrimRightFunc(key, func(r rune) bool { return '0' <= r && r <= '9' }); name != "" && isLetter(name[len(name)-1]) {
		key = name // PASSWORD2
	}
	if tail := key[max(0, len(key)-3):]; len(tail) == 3 && all(tail, isLetter) && !lastLetters[tail[0]%32][tail[1]%32][tail[2]%32] {
		return ordinaryKey
	}
	kind := kindByEnding(key)
	if kind == passwordKey || kind == tokenKey {
		return kind
	}
	for _, group := range keySuffixes {
		if slices.ContainsFunc(group.suffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) }) {
			return group.kind
		}
	}
	return kind
}

func kindByEnding(key string) keyKind {
	var buffer [24]byte // longer than any ending
	start := len(buffer)
	for i := len(key) - 1; i >= 0 && start > 0; i-- {
		if isAlphanumeric(key[i]) {
			start--
			buffer[start] = key[i] | 0x20
		}
	}
	last := buffer[len(buffer)-1]
	for _, group := range keyEndings {
		for _, ending := range group.endings {
			if ending[len(ending)-1] == last && string(buffer[len(buffer)-len(ending):]) == ending {
				return group.kind
			}
		}
	}
	return ordinaryKey
}
