package redact

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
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
	// inSentence is set when a word stands before the key.
	inSentence bool
	// after is the text that follows the value.
	after string
}

// maxKey is room for a key's ending and for what separates it from its value.
const maxKey = 64

// keyEnders may follow a key.
var keyEnders = setOf(func(c byte) bool { return strings.IndexByte(`=:, "'\]`+"\t", c) >= 0 })

// assignedSecrets finds the values in key=value, key: value, "key": "value" and --key value.
func assignedSecrets(s string) []span {
	var secrets []span
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && keyBytes[s[end]] {
			end++
		}
		// A full stop ends a sentence, not a key.
		if end-start >= 3 && end < len(s) && s[end-1] != '.' && keyEnders[s[end]] {
			a, found := parseAssignment(s, start, end)
			value := a.span(s)
			switch {
			case found && a.isSecret():
				secrets = append(append(secrets, value), a.comparedWith(s)...)
				// What was taken for the value may end in a key of its own.
				end = max(value.start, value.end-maxKey) - 1
			case found && !a.quoted && a.separator == ':' && a.kind != anyKey:
				secrets = append(secrets, comparedSecrets(a.key, s, value.start)...)
			}
		}
		start = end
	}
	return secrets
}

// parseAssignment reads what follows the key at s[start:end].
func parseAssignment(s string, start, end int) (assignment, bool) {
	a := assignment{key: s[start:end], kind: kindOf(s[start:end]), separator: ' '}
	if a.kind == ordinaryKey {
		return a, false
	}
	a.inPath = start > 0 && (s[start-1] == '/' || s[start-1] == ':')
	a.inSentence = start > 1 && s[start-1] == ' ' && isLetter(s[start-2])
	closing := quoteLength(s[end:])
	rest := strings.TrimPrefix(s[end+closing:], "]") // env["PASSWORD"] = …, data[password]: …
	rest = strings.TrimLeft(rest, " \t")
	switch {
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
	case closing > 0, s[end] == ',', s[end] == ']':
		return a, false
	default:
		rest = strings.TrimPrefix(rest, "is ")
	}
	a.readValue(rest)
	return a, true
}

// valuePrefix matches what a printer puts before a value: the type in Gomega's, spew's and
// go-cmp's dumps, the bracket of an HTTP header, or the header of a YAML block on one line.
var valuePrefix = search.MustCompile(`^(?:<\*?string[^>]*>: |\(string\) \(len=\d+\) |&?\[\](?:uint8|byte)\(|&\\*"|\[|[|>][-+]? +)`)

// readValue takes the value that rest starts with.
func (a *assignment) readValue(rest string) {
	if prefix := valuePrefix.FindStringSubmatch(rest); prefix != nil {
		rest = rest[len(strings.TrimRight(prefix[0], `\"`)):]
	}
	if text, at, ok := stringLiteral(rest); ok {
		a.quoted, a.value, rest = true, text, rest[at:]
	} else if a.kind == passwordKey {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\x1b\"'`\\"), ",.;)]}")
	} else {
		a.value = strings.TrimRight(firstWord(rest, " \t\r\n\x1b\"'`\\,;&)]}"), ".")
	}
	a.after = rest[len(a.value):]
}

// span is where the value stands in s, the text that it was read from.
func (a assignment) span(s string) span {
	return span{len(s) - len(a.after) - len(a.value), len(s) - len(a.after)}
}

// comparedWith finds the second value of a change or a comparison, as in Terraform's password = "old" -> "new".
func (a assignment) comparedWith(s string) []span {
	rest := a.after[quoteLength(a.after):]
	for _, link := range []string{" -> ", " => ", " != ", ", want ", ", expected "} {
		if second, found := strings.CutPrefix(rest, link); found {
			a.readValue(second)
			if a.isSecret() {
				return []span{a.span(s)}
			}
		}
	}
	return nil
}

func (a assignment) isSecret() bool {
	hasSpace := strings.Contains(a.value, " ")
	generated := looksRandom(a.value) && !isResourceName(a.value) && !hasSpace && !strings.Contains(a.value, "://")
	switch {
	case isPlaceholder(a.value):
		return false
	case a.quoted && strings.IndexByte(" ,}", a.value[0]) >= 0: // the quote closed an outer string
		return false
	case !a.quoted && isStructure(a.value): // its keys are judged in turn
		return false
	case !a.quoted && a.separator != '=' && strings.HasSuffix(a.value, ":"): // a link in a chain of errors
		return false
	case !a.quoted && a.separator == ':' && a.startsMessage():
		return false
	case a.kind == anyKey:
		return generated && len(a.value) >= minRandomWord && a.separator != ' ' && !strings.ContainsAny(a.value, "/:") && hasLongWord(a.value)
	case a.separator == ' ':
		// "aws configure set aws_secret_access_key x" names a setting, and "the token x" may name anything.
		isSetting := strings.ContainsAny(a.key, "_.") && !a.inPath
		return a.kind == passwordKey && (a.quoted && !a.inPath || generated) ||
			a.kind == tokenKey && generated && (len(a.value) >= 16 || isSetting)
	case a.inPath && a.separator == ':':
		return a.kind != vagueKey && generated && len(a.value) >= 16
	case a.kind == vagueKey:
		// A registry's "auth" is base64, however short.
		return generated || a.key == "auth" && a.quoted && a.separator == ':' && len(a.value)%4 == 0 && !all(a.value, isLower)
	case a.kind == tokenKey && a.inSentence && a.separator == ':' && strings.EqualFold(a.key, "token"):
		// To a parser, a token is a word of the source: "Unexpected token: 'export'".
		return generated
	case a.kind == tokenKey:
		if a.quoted || a.separator == '=' {
			return len(a.value) >= 4 && !hasSpace && !isProseWord(a.value)
		}
		return generated || a.after == "" && len(a.value) >= 8 && !all(a.value, isLetter)
	}
	return a.quoted || a.separator == '=' || !isProseWord(a.value)
}

func isStructure(value string) bool {
	return value[0] == '{' || strings.HasPrefix(value, "map[") || strings.HasPrefix(value, "(*") || strings.HasPrefix(value, "&{")
}

// startsMessage is true when the value is the first word of a message about the key,
// as in "DB_PASSWORD: unbound variable". A password is the last word, or is followed
// by another field or by the rest of a sentence: "password: x was refused".
func (a assignment) startsMessage() bool {
	if strings.HasSuffix(a.value, "Error") || strings.HasSuffix(a.value, "Exception") {
		return true
	}
	word := strings.TrimPrefix(a.value, "(")
	isWord := word != "" && isLetter(word[0]) && all(word[1:], isLower) || len(word) <= 3 && all(word, isDigit)
	rest, hasMore := strings.CutPrefix(strings.TrimPrefix(a.after, ","), " ")
	next := firstWord(rest, " ")
	if !isWord || !hasMore || next == "" || !isLetter(next[0]) || strings.Contains(next, "=") {
		return false
	}
	// "operation failed: …" goes on as a chain of errors, and "x user: kim" as a record.
	if label, isLabel := strings.CutSuffix(next, ":"); isLabel {
		return slices.Contains(outcomeWords, label)
	}
	return !slices.Contains(linkingWords, next)
}

var (
	linkingWords = strings.Fields("and at but did does failed for from in is of on to was were with")
	outcomeWords = strings.Fields("error failed failure denied refused")
)

// hasLongWord tells a generated key from a name of many parts, such as "Linux-node18_e2e.cache-v2".
func hasLongWord(s string) bool {
	for word := range runs(s, alphanumerics) {
		if word.end-word.start >= 12 && looksRandom(s[word.start:word.end]) {
			return true
		}
	}
	return false
}
