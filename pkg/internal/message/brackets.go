package message

import (
	"iter"
	"strings"
)

// closers gives, for each bracket or quote that opens a group, the offset of the one that closes it. All other entries are 0.
// Logs are cut and quoted carelessly, so one that is never closed counts as ordinary text.
func closers(text string) []int {
	closes := make([]int, len(text))
	var open []int
	unclosed := "" // the quotes that have no closing one further on
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'', '`':
			if i > 0 && isWordByte(text[i-1]) || strings.IndexByte(unclosed, c) >= 0 {
				continue
			}
			end := closingQuote(text, i)
			if end < 0 {
				unclosed += string(c)
				continue
			}
			closes[i] = end
			i = end
		case '(', '[', '{':
			open = append(open, i)
		case ')', ']', '}':
			opener := "([{"[strings.IndexByte(")]}", c)]
			if last := len(open) - 1; last >= 0 && text[open[last]] == opener {
				closes[open[last]] = i
				open = open[:last]
			}
		}
	}
	return closes
}

// closingQuote finds the quote that closes the one at start, or returns -1. It skips apostrophes.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		if text[i] == text[start] && text[i-1] != '\\' && (i+1 == len(text) || !isWordByte(text[i+1])) {
			return i
		}
	}
	return -1
}

// outside yields the start and end of each byte outside all groups, and of each outermost group.
func outside(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		closes := closers(text)
		for i := 0; i < len(text); {
			end := max(i, closes[i]) + 1
			if !yield(i, end) {
				return
			}
			i = end
		}
	}
}

// splitOutside splits text at each separator that is outside brackets and quotes.
func splitOutside(text, separator string) (parts []string) {
	if !strings.Contains(text, separator) {
		return []string{text}
	}
	start := 0
	for i := range outside(text) {
		if i >= start && strings.HasPrefix(text[i:], separator) {
			parts = append(parts, text[start:i])
			start = i + len(separator)
		}
	}
	return append(parts, text[start:])
}

// withoutAsides leaves out the text in parentheses.
func withoutAsides(text string) string {
	if !strings.Contains(text, " (") {
		return text
	}
	var kept strings.Builder
	for from, to := range outside(text) {
		if text[from] != '(' {
			kept.WriteString(text[from:to])
		}
	}
	return kept.String()
}

// withoutStrayClosers trims from the end of text the brackets and quotes that were opened before its start.
func withoutStrayClosers(text string) string {
	end := 0
	for from, to := range outside(text) {
		if to-from > 1 || strings.IndexByte(`)]}"' `, text[from]) < 0 {
			end = to
		}
	}
	return text[:end]
}

// BalanceBrackets mends a rule's capture that begins within a parenthesis and includes the closing one.
// Boto prints "An error occurred (Code) when calling…", and a rule captures from the code on.
func BalanceBrackets(line, capture string) string {
	if strings.Count(capture, ")") <= strings.Count(capture, "(") {
		return capture
	}
	if trimmed := withoutStrayClosers(capture); trimmed != capture {
		return trimmed
	}
	if strings.Contains(line, "("+capture) {
		return "(" + capture
	}
	return capture
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
