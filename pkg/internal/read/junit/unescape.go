package junit

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// special marks the bytes at which unescape must look closer. 0xEF starts U+FFFD.
var special = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = c < ' ' && c != '\n' && c != '\t' || c == '&' || c == 0xEF
	}
	return marks
}()

// unescape decodes XML text, and removes colours and control characters.
func unescape(escaped []byte) string {
	var text strings.Builder
	text.Grow(len(escaped))
	coloured := false
	for {
		plain := 0
		for plain < len(escaped) && !special[escaped[plain]] {
			plain++
		}
		text.Write(escaped[:plain])
		if plain == len(escaped) {
			break
		}
		r, size := character(escaped[plain:])
		escaped = escaped[plain+size:]
		switch {
		case r >= ' ' && r != utf8.RuneError || r == '\n' || r == '\t' || r == '\r':
			text.WriteRune(r)
		// Go's encoder writes an escape as U+FFFD: "\ufffd[38;5;9m[FAILED]".
		case (r == ansi.ESC || r == utf8.RuneError) && bytes.HasPrefix(escaped, []byte("[")):
			text.WriteByte(ansi.ESC)
			coloured = true
		}
	}
	if coloured {
		return ansi.Strip(text.String())
	}
	return text.String()
}

// character reads one character, which may be written as a reference. A stray "&" is kept.
func character(escaped []byte) (r rune, size int) {
	switch {
	case bytes.HasPrefix(escaped, []byte("\r\n")):
		return '\n', 2
	case escaped[0] == '\r':
		return '\n', 1
	case escaped[0] != '&':
		return utf8.DecodeRune(escaped)
	}
	name, _, closed := bytes.Cut(escaped[1:min(len(escaped), len("&#x0010FFFF;"))], []byte(";"))
	if r, known := reference(string(name)); known && closed {
		return r, len(name) + len("&;")
	}
	return '&', 1
}

func reference(name string) (r rune, known bool) {
	switch name {
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "amp":
		return '&', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits, base = hex, 16
	}
	number, err := strconv.ParseUint(digits, base, 21)
	return rune(number), numeric && err == nil
}
