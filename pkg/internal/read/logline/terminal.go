package logline

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const escape = 0x1b

// caretEscape is an escape as "cat -v" and some collectors save it: "^[[38;5;9m".
// It does not match a regular expression in a message, such as "^[a-z]+$" or "^[[:alpha:]]".
var caretEscape = regexp.MustCompile(`\^\[(\[\??[0-9;]*[mKJAGhl]|\(B)`)

// HasControls is true when text holds a tab, a carriage return or what may be an escape.
func HasControls(text []byte) bool {
	return bytes.IndexByte(text, escape) >= 0 || bytes.IndexByte(text, '\t') >= 0 || bytes.IndexByte(text, '\r') >= 0 ||
		bytes.IndexByte(text, '^') >= 0
}

// appendUncoloured appends text without its terminal escapes.
func appendUncoloured(out, text []byte) []byte {
	if bytes.Contains(text, []byte("^[[")) {
		text = caretEscape.ReplaceAll(text, []byte("\x1b$1"))
	}
	for {
		bracket := bytes.IndexByte(text, '[')
		if bracket < 0 {
			break
		}
		if length := colourLength(text[bracket:]); length > 0 {
			out, text = append(out, bytes.TrimSuffix(text[:bracket], []byte{escape})...), text[bracket+length:]
		} else {
			out, text = append(out, text[:bracket+1]...), text[bracket+1:]
		}
	}
	out = append(out, text...)
	if bytes.IndexByte(out, escape) >= 0 {
		// Programs end any string sequence with a bell. Strip allows that only for OSC, and would drop the rest of the line.
		return append(out[:0], ansi.Strip(strings.ReplaceAll(string(out), "\a", "\x1b\\"))...)
	}
	return out
}

// colourLength finds a colour code such as "[31m". In JUnit files and pastes it has lost its escape byte.
func colourLength(text []byte) int {
	if len(text) < 3 || text[0] != '[' {
		return 0
	}
	end := 1
	for end < len(text) && (isDigit(text[end]) || text[end] == ';') {
		end++
	}
	if end == 1 || end == len(text) || text[end] != 'm' {
		return 0
	}
	// "[5m]" is a range in a Prometheus query.
	if end+1 < len(text) && text[end+1] == ']' {
		return 0
	}
	return end + 1
}

// expandTabs makes a tab of indentation several spaces, and one between words a single space.
func (c *Cleaner) expandTabs(text []byte) []byte {
	before, after, found := bytes.Cut(text, []byte("\t"))
	if !found {
		return text
	}
	out := c.untabbed[:0]
	for ; found; before, after, found = bytes.Cut(after, []byte("\t")) {
		width := 1
		out = append(out, before...)
		if len(out) == 0 || out[len(out)-1] == ' ' {
			width = c.tabWidth()
		}
		out = append(out, "        "[:width]...)
	}
	out = append(out, before...)
	c.untabbed = out
	return out
}

// tabWidth guesses how many spaces a tab of indentation replaced. An editor that
// converts spaces to tabs leaves only runs that are narrower than one tab.
func (c *Cleaner) tabWidth() int {
	switch {
	case c.widestIndent < 2:
		return 2
	case c.widestIndent < 4:
		return 4
	}
	return 8
}

// CutReturn splits a line at its first carriage return, after which a terminal
// starts the line again. Text that is then erased was never meant to be read, and
// is dropped: "travis_time:end:0a1b\r\x1b[0KThe command exited with 1."
func CutReturn(line []byte) (shown, rest []byte) {
	for {
		shown, rest, _ = bytes.Cut(line, []byte("\r"))
		if !HasPrefix(rest, "\x1b[0K") && !HasPrefix(rest, "\x1b[K") && !HasPrefix(rest, "\x1b[2K") {
			return shown, trimRight(rest)
		}
		line = rest
	}
}
