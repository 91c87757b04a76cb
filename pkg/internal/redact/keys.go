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
		"encryptionkey", "clientsecret", "apisecret", "appsecret", "keysecret", "keydata", "certificatedata", "dockerconfigjson", "dockercfg",
		"activationkey", "licensekey", "masterkey", "sharedkey", "appkey", "authkey", "adminkey", "subscriptionkey", "secretkeybase",
	}},
	{vagueKey, []string{"secret", "auth", "authorization", "credential", "credentials", "creds", "tlskey", "signature", "session", "sessionid"}},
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

func kindOf(key string) keyKind {
	if name := strings.TrimRight(key, "0123456789"); name != "" && isLetter(name[len(name)-1]) {
		key = name // PASSWORD2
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
