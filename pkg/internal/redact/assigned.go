package redact

import (
	"regexp"
	"strings"
)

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
		for end < len(s) && keyBytes[s[end]] {
			end++
		}
		// A full stop ends a sentence, not a key.
		if end-start >= 3 && end < len(s) && s[end-1] != '.' && strings.IndexByte(`=:, "'\`+"\t", s[end]) >= 0 {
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

// valueField matches what stands between a name and its value when each has a
// field of its own: {"name": "DB_PASSWORD", "value": "x"}.
var valueField = regexp.MustCompile(`^(?:[,\s]|\\+n)+(?:u?` + quote + `)?(?:Parameter)?[Vv]alue(?:` + quote + `)?[:=]`)

// parseAssignment reads what follows the key at s[start:end].
func parseAssignment(s string, start, end int) (assignment, bool) {
	a := assignment{key: s[start:end], separator: ' ', inPath: start > 0 && (s[start-1] == '/' || s[start-1] == ':')}
	if a.kind = kindOf(a.key); a.kind == ordinaryKey {
		return a, false
	}
	closing := quoteLength(s[end:])
	rest := s[end+closing:]
	if closing > 0 {
		rest = strings.TrimPrefix(rest, "]") // env["PASSWORD"] = …
	}
	field := valueField.FindString(rest)
	rest = strings.TrimLeft(rest[len(field):], " \t")
	switch {
	case field != "" && strings.HasPrefix(strings.TrimPrefix(rest, ","), "ValueFrom"): // Go's print of an empty value
		return a, false
	case field != "" && none(a.key, isLower): // an environment variable
		a.separator = '='
	case field != "":
		a.separator = ':'
	case strings.HasPrefix(rest, "=="):
		return a, false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		a.separator, rest = '=', strings.TrimLeft(rest[2:], " \t")
	case strings.HasPrefix(rest, "= ") && s[end] == '=' && quoteLength(rest[2:]) == 0: // an empty value, then the next field
		return a, false
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		a.separator, rest = rest[0], strings.TrimLeft(rest[1:], " \t")
	case strings.HasPrefix(a.key, "-"):
		// An argument list may be an array: "--token", "value".
		a.separator, rest = '=', strings.TrimLeft(rest, ", ")
		if strings.HasPrefix(rest, "-") || isProseWord(firstWord(rest, " ")) {
			return a, false
		}
	case closing > 0, s[end] == ',':
		return a, false
	default:
		rest = strings.TrimPrefix(rest, "is ")
	}

	rest = strings.TrimPrefix(rest, "[") // as in Go's print of an HTTP header
	if text, at, ok := stringLiteral(rest); ok {
		a.quoted, a.value, rest = true, text, rest[at:]
	} else if a.kind == passwordKey {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\x1b\"'`\\"), ",.;)]}")
	} else {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\x1b\"'`\\,;&)]}"), ".")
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
	case !a.quoted && (a.value[0] == '{' || strings.HasPrefix(a.value, "map[") || strings.HasPrefix(a.value, "(*")): // a structure, whose keys are judged in turn
		return false
	case !a.quoted && a.separator != '=' && strings.HasSuffix(a.value, ":"): // a link in a chain of errors
		return false
	case a.kind == anyKey:
		return generated && len(a.value) >= minRandomWord && a.separator != ' ' && !strings.ContainsAny(a.value, "/:") && hasLongWord(a.value)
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

// hasLongWord tells a generated key from a name of many parts, such as "Linux-node18_e2e.cache-v2".
func hasLongWord(s string) bool {
	for word := range runs(s, alphanumerics) {
		if word.end-word.start >= 12 && looksRandom(s[word.start:word.end]) {
			return true
		}
	}
	return false
}
