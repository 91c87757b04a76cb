// Package logline takes one line of a log apart: colours and the prefixes that
// tools and people put before it, the logger's level and time, and the message.
// It runs on every line, so it works on bytes and allocates only on request.
package logline

import (
	"time"
)

// Level is how seriously the logger took a message.
type Level int8

// The levels, in rising order. A plain line of output has no level.
const (
	Debug Level = iota - 2
	Info
	Plain
	Warning
	Error
	Fatal
)

// IsLoud reports whether a line may be an error: it is logged as one, or has no level.
func (l Level) IsLoud() bool { return l == Plain || l >= Error }

// Format is the way a logger wrote a message and its fields.
type Format int8

// The formats. In Quoted the body starts just inside the message's opening quote.
const (
	Text Format = iota
	Quoted
	JSON
)

// Line is one parsed line. It is valid until the Cleaner's next call.
type Line struct {
	// Body is what follows the prefixes, with its indentation.
	Body   []byte
	Level  Level
	Format Format
	// Framed is true inside Terraform's frame around an error, where text is wrapped.
	Framed bool
	stamp  []byte
	// unlogged is the line before a logger's prefix was taken off.
	unlogged []byte
}

// Unlogged is the line as Unwrap returns it, with the logger's prefix still on.
// Inside a document, what looks like a logger's prefix is content.
func (l *Line) Unlogged() []byte { return l.unlogged }

// Cleaner parses lines, reusing its buffers. The zero value is ready.
type Cleaner struct {
	// NoControls lets the caller skip the search for control characters when it knows that there are none.
	NoControls bool
	// Prefix is removed from each line.
	Prefix Prefix

	line                 Line
	uncoloured, untabbed []byte
	// widestIndent is the most spaces that a line has begun with.
	widestIndent int
}

// Unwrap removes what was added around a line after it was printed: colours, a
// carriage return, tabs, quote marks, and a collector's time or pod prefix.
func (c *Cleaner) Unwrap(raw []byte) []byte {
	var line Line
	c.unwrap(raw, &line)
	return line.Body
}

func (c *Cleaner) unwrap(raw []byte, line *Line) {
	mayHaveColours := !c.NoControls && HasControls(raw) || colourLength(raw) > 0
	line.Body = raw
	if mayHaveColours {
		c.uncoloured = appendUncoloured(c.uncoloured[:0], raw)
		line.Body = c.uncoloured
	}
	if c.Prefix != nil {
		c.Prefix.cut(line)
	}
	if mayHaveColours {
		line.Body = c.expandTabs(line.Body)
	} else {
		c.widestIndent = max(c.widestIndent, len(line.Body)-len(TrimLeft(line.Body)))
	}
	line.Body = trimRight(line.Body)
	line.cutWrappers()
	line.unlogged = line.Body
}

// Parse unwraps a line and reads its logger's prefix.
func (c *Cleaner) Parse(raw []byte) *Line {
	line := &c.line
	*line = Line{}
	c.unwrap(raw, line)
	for line.Format == Text {
		// An indented line may be a log inside a test's output, a list or a YAML block.
		indented, framed := line.Body, line.Framed
		line.Body = TrimLeft(indented)
		if !line.cutLogger() && !line.cutWrapper() {
			line.Level = max(line.Level, levelOfWording(line.Body, line.Level))
			line.Body = indented
			break
		}
		if line.Framed && !framed {
			line.unlogged = line.Body
		}
	}
	return line
}

// Time is the line's time, or zero if it has no full date.
func (l *Line) Time() time.Time {
	stamp := l.stamp
	if l.Format == JSON {
		stamp = jsonString(l.Body, `"time":`, `"ts":`, `"timestamp":`)
	}
	if len(stamp) == 0 { // a failed parse allocates an error
		return time.Time{}
	}
	parsed, _ := time.Parse(time.RFC3339Nano, string(stamp))
	return parsed.UTC()
}

// TrimLeft cuts leading spaces.
func TrimLeft(text []byte) []byte {
	for i, c := range text {
		if c != ' ' {
			return text[i:]
		}
	}
	return text[len(text):]
}

// trimRight cuts trailing spaces and the end of the line.
func trimRight(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
