package redact

import "strings"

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
)

// keyEndings are matched in order against a key in lower case without punctuation.
var keyEndings = []struct {
	kind    keyKind
	endings []string
}{
	{passwordKey, []string{"password", "passwd", "passphrase"}},
	{tokenKey, []string{
		"token", "apikey", "accesskey", "accesskeyid", "secretkey", "privatekey", "privatekeyid", "accountkey", "signingkey",
		"encryptionkey", "clientsecret", "apisecret", "appsecret", "keysecret", "keydata", "certificatedata", "dockerconfigjson", "dockercfg",
	}},
	{vagueKey, []string{"secret", "auth", "authorization", "credential", "credentials", "tlskey", "signature"}},
}

func kindOf(key string) keyKind {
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
				if ending == "secret" && strings.HasSuffix(key, "_SECRET") && !strings.HasSuffix(key, "PULL_SECRET") {
					return tokenKey
				}
				return group.kind
			}
		}
	}
	if strings.HasSuffix(key, "_PASS") || strings.HasSuffix(key, "_PWD") || key == "--pass" || key == "Pwd" {
		return passwordKey
	}
	return ordinaryKey
}

// assignment is a key with the value that follows it.
type assignment struct {
	key  string
	kind keyKind
	// separator is '=', ':' or ' '. A flag's value counts as following '='.
	separator byte
	value     string
	quoted    bool
	// inPath is set when the key ends a path, an image name or an ARN.
	inPath bool
	// after is the text that follows the value.
	after string
}

// maxKey is room for a key's ending and for what parts it from its value.
const maxKey = 64

// assignedSecrets finds the values in key=value, key: value, "key": "value" and --key value.
func assignedSecrets(s string) []span {
	var secrets []span
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && isKeyByte(s[end]) {
			end++
		}
		// A full stop ends a sentence, not a key.
		if end-start >= 3 && end < len(s) && s[end-1] != '.' && strings.IndexByte(`=: "'\`+"\t", s[end]) >= 0 {
			if a, ok := parseAssignment(s, start, end); ok && a.isSecret() {
				value := span{len(s) - len(a.after) - len(a.value), len(s) - len(a.after)}
				secrets = append(secrets, value)
				// What was taken for the value may end in a key of its own.
				end = max(value.start, value.end-maxKey) - 1
			}
		}
		start = end
	}
	return secrets
}

// parseAssignment reads what follows the key at s[start:end].
func parseAssignment(s string, start, end int) (assignment, bool) {
	a := assignment{key: s[start:end], separator: ' ', inPath: start > 0 && (s[start-1] == '/' || s[start-1] == ':')}
	if a.kind = kindOf(a.key); a.kind == ordinaryKey {
		return a, false
	}
	closing := quoteLength(s[end:])
	rest := strings.TrimLeft(s[end+closing:], " \t")
	switch {
	case strings.HasPrefix(rest, "=="):
		return a, false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		a.separator, rest = '=', strings.TrimLeft(rest[2:], " \t")
	case strings.HasPrefix(rest, "= ") && s[end] == '=': // an empty value, then the next field
		return a, false
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		a.separator, rest = rest[0], strings.TrimLeft(rest[1:], " \t")
	case strings.HasPrefix(a.key, "--"):
		// An argument list may be an array: "--token", "value".
		a.separator, rest = '=', strings.TrimLeft(rest, ", ")
		if strings.HasPrefix(rest, "-") || isProseWord(firstWord(rest, " ")) {
			return a, false
		}
	case closing > 0:
		return a, false
	default:
		rest = strings.TrimPrefix(rest, "is ")
	}

	rest = strings.TrimPrefix(rest, "[") // as in Go's print of an HTTP header
	if opening := quoteLength(rest); opening > 0 {
		a.quoted, a.value, rest = true, quotedValue(rest[opening:], rest[:opening]), rest[opening:]
	} else if a.kind == passwordKey {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\"'`\\"), ",.;)]}")
	} else {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\"'`\\,;&)]}"), ".")
	}
	a.after = rest[len(a.value):]
	return a, true
}

func (a assignment) isSecret() bool {
	hasSpace := strings.Contains(a.value, " ")
	generated := looksRandom(a.value) && !isResourceName(a.value) && !hasSpace && !strings.Contains(a.value, "://")
	switch {
	case isPlaceholder(a.value):
		return false
	case a.quoted && strings.IndexByte(" ,}", a.value[0]) >= 0: // the quote closed an outer string
		return false
	case !a.quoted && (a.value[0] == '{' || strings.HasPrefix(a.value, "map[")): // a structure, whose keys are judged in turn
		return false
	case !a.quoted && a.separator != '=' && strings.HasSuffix(a.value, ":"): // a link in a chain of errors
		return false
	case a.separator == ' ':
		return a.kind == passwordKey && (a.quoted && !a.inPath || generated) || a.kind == tokenKey && generated && len(a.value) >= 16
	case a.inPath && a.separator == ':':
		return a.kind != vagueKey && generated && len(a.value) >= 16
	case a.kind == vagueKey:
		// A registry's "auth" is base64, however short.
		return generated || a.key == "auth" && a.quoted && a.separator == ':' && len(a.value)%4 == 0 && !all(a.value, isLower)
	case a.kind == tokenKey:
		if a.quoted || a.separator == '=' {
			return len(a.value) >= 4 && !hasSpace && !isProseWord(a.value)
		}
		return generated || a.after == "" && len(a.value) >= 8 && !all(a.value, isLetter)
	}
	return a.quoted || a.separator == '=' || !isProseWord(a.value)
}

// maxValue bounds the search for a value's end, which keeps the scan linear.
// The rest of a longer secret is found as encoded data.
const maxValue = 8 << 10

func firstWord(s, stops string) string {
	s = s[:min(len(s), maxValue)]
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

// quoteLength measures the quotation mark that starts s, with its backslashes.
func quoteLength(s string) int {
	rest := strings.TrimLeft(s, `\`)
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return 0
	}
	return len(s) - len(rest) + 1
}

// quotedValue returns s up to the mark that matches opening. A mark with more
// backslashes than that is part of the value.
func quotedValue(s, opening string) string {
	s = s[:min(len(s), maxValue)]
	for i := range len(s) {
		if s[i] != opening[len(opening)-1] {
			continue
		}
		if value := strings.TrimRight(s[:i], `\`); i-len(value) < len(opening) {
			return value
		}
	}
	return s
}
