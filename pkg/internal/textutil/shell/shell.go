// Package shell makes text from a log safe as a word of a command that someone will paste.
package shell

import (
	"strings"
	"unicode"
)

// Quote returns text as one word that a shell takes literally. It reports false for text
// that quoting cannot make safe: what a terminal would obey or hide, and a backslash
// before a quote, which fish reads as an escape.
func Quote(text string) (string, bool) {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	switch {
	case strings.ContainsFunc(text, unprintable), strings.Contains(text+"'", `\'`):
		return "", false
	case text != "" && text[0] != '=' && strings.Trim(text, plainCharacters) == "":
		return text, true
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'", true
}

// Operand is Quote for a name, which a program must not take for an option.
func Operand(text string) (string, bool) {
	if text == "" || text[0] == '-' {
		return "", false
	}
	return Quote(text)
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,=+@%"
