package redact

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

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

// literalPrefix matches what a language puts before a string's quote: Python's b'x'
// and """x""", bash's $'x', and a wrapper such as SecretStr('x').
var literalPrefix = search.MustCompile(`^([bBuUrRfF]{1,2}|\$|[\w.]{1,24}\(|""|'')\\*["']`)

// stringLiteral returns the text of the quoted string that starts s, and where that text starts.
func stringLiteral(s string) (text string, start int, ok bool) {
	const longestPrefix = 32
	if match := literalPrefix.FindStringSubmatchIndex(s[:min(len(s), longestPrefix)]); match != nil {
		start = match[3]
	}
	opening := s[start : start+quoteLength(s[start:])]
	if opening == "" {
		return "", 0, false
	}
	start += len(opening)
	return quotedValue(s[start:], opening), start, true
}
