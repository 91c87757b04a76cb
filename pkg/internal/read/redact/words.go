package redact

import (
	"iter"
	"strings"
)

func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isBase64(c byte) bool       { return isAlphanumeric(c) || c == '+' || c == '/' }
func isKeyByte(c byte) bool      { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

// byteSet is a test of a byte as a table, for the loops that every byte goes through.
type byteSet [256]bool

func setOf(is func(byte) bool) *byteSet {
	set := new(byteSet)
	for c := range set {
		set[c] = is(byte(c))
	}
	return set
}

var alphanumerics, base64Bytes, keyBytes, tokenBytes = setOf(isAlphanumeric), setOf(isBase64), setOf(isKeyByte), setOf(isTokenByte)

// runs yields the longest stretches of s whose bytes are all in a set.
func runs(s string, set *byteSet) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start < len(s); start++ {
			end := start
			for end < len(s) && set[s[end]] {
				end++
			}
			if end > start && !yield(span{start, end}) {
				return
			}
			start = end
		}
	}
}

func all(s string, is func(byte) bool) bool {
	for i := range len(s) {
		if !is(s[i]) {
			return false
		}
	}
	return true
}

func none(s string, is func(byte) bool) bool {
	return all(s, func(c byte) bool { return !is(c) })
}

// isMixedCase tells random base64 from paths, hex and CamelCase. In random
// base64 about a sixth of the neighbours are both in lower case; in words, most are.
func isMixedCase(s string) bool {
	var upper, lower, lowerPairs int
	for i := range len(s) {
		switch {
		case isUpper(s[i]):
			upper++
		case isLower(s[i]):
			lower++
			if i > 0 && isLower(s[i-1]) {
				lowerPairs++
			}
		}
	}
	return upper*8 >= len(s) && lower*8 >= len(s) && lowerPairs*100 <= len(s)*45
}

// looksRandom reports whether s is more likely generated than written.
func looksRandom(s string) bool {
	return len(s) >= 8 && !none(s, isDigit) && !none(s, isLetter) || len(s) >= 12 && isMixedCase(s)
}

// isResourceName recognises "router-certs" and "openshift-config/pull-secret",
// but not a UUID or a long generated string.
func isResourceName(s string) bool {
	parts := strings.FieldsFunc(s, func(r rune) bool { return r == '-' || r == '/' || r == '.' })
	hasWord := false
	for _, part := range parts {
		if !all(part, func(c byte) bool { return isLower(c) || isDigit(c) }) || len(part) >= 16 && !none(part, isDigit) {
			return false
		}
		hasWord = hasWord || all(part, isLower) && strings.Trim(part, "abcdef") != ""
	}
	return len(parts) > 1 && hasWord
}

// isPlaceholder recognises what stands in a secret's place: a mask, a variable,
// a constant, or the path of the file that holds it.
func isPlaceholder(s string) bool {
	switch strings.ToLower(strings.Trim(s, "[]<>()")) {
	case "", "redacted", "masked", "hidden", "omitted", "sensitive", "empty",
		"true", "false", "yes", "no", "null", "nil", "none", "%s", "%v", "%q":
		return true
	}
	isVariable := func(c byte) bool { return isUpper(c) || c == '_' }
	isPath := func(c byte) bool { return !isUpper(c) && isKeyByte(c) || c == '/' }
	isMask := strings.Trim(s, "*Xx.") == "" || none(s, isAlphanumeric)
	isTemplate := strings.HasPrefix(s, "${") || strings.HasPrefix(s, "$(") || strings.HasPrefix(s, "{{")
	return isMask || isTemplate ||
		s[0] == '$' && all(s[1:], isVariable) ||
		s[0] == '<' && all(strings.Trim(s, "<>"), isKeyByte) ||
		s[0] == '/' && all(s, isPath)
}

// proseWords start the messages that follow "password:" when it ends a clause.
const proseWords = " " +
	"a access an and argument authentication bad can can't cannot connection context could couldn't denied dial " +
	"does doesn't empty eof error expected expired failed field file flag forbidden get got has illegal in " +
	"incorrect insufficient invalid is it key may mismatch missing must no not open option optional or parameter " +
	"permission please post read required requires resource rpc secret secrets should stat stdin the timed timeout " +
	"too unable unauthorized undefined unexpected unknown unset unsupported user value want was wrong x509 "

func isProseWord(s string) bool {
	return strings.Contains(proseWords, " "+strings.ToLower(strings.TrimRight(s, ":"))+" ")
}
