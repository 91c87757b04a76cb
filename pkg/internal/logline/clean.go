// Package logline takes one line of a log apart: colours and the prefixes that
// tools and people put before it, the logger's level and time, and the message.
// It runs on every line, so it works on bytes and allocates only on request.
package logline

import (
	"bytes"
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

// IsLoud is true for an error, and for plain output, which may be one.
func (l Level) IsLoud() bool { return l == Plain || l >= Error }

// Format is the way a logger wrote a message and its fields.
type Format int8

// The formats. In Quoted the body starts just inside the message's opening quote.
const (
	Text Format = iota
	Quoted
	JSON
)

// Line is one parsed line. Its slices are valid until the Cleaner's next call.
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

// Unlogged is the line as Unwrap gives it. Inside a document, what looks like a
// logger's prefix is content.
func (l Line) Unlogged() []byte { return l.unlogged }

// Cleaner parses lines, reusing one buffer. The zero value is ready.
type Cleaner struct {
	// NoControls promises that lines hold no escape and no tab, which saves looking.
	NoControls bool

	buffer []byte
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
	line.Body = c.plain(raw)
	for wrapped := true; wrapped; {
		wrapped = line.cutWrapper()
	}
	line.unlogged = line.Body
}

// Parse unwraps a line and reads its logger's prefix.
func (c *Cleaner) Parse(raw []byte) (line Line) {
	c.unwrap(raw, &line)
	for line.Format == Text {
		// An indented line may be a log inside a test's output, a list or a YAML block.
		indented, framed := line.Body, line.Framed
		line.Body = TrimLeft(indented)
		if !line.cutLogger() && !line.cutWrapper() {
			line.Body, line.Level = indented, max(line.Level, levelOfWording(line.Body, line.Level))
			break
		}
		if line.Framed && !framed {
			line.unlogged = line.Body
		}
	}
	return line
}

// Time is the line's time, or zero if it has no full date.
func (l Line) Time() time.Time {
	stamp := l.stamp
	if l.Format == JSON {
		stamp = jsonString(l.Body, `"time":`, `"ts":`, `"timestamp":`)
	}
	parsed, _ := time.Parse(time.RFC3339Nano, string(stamp))
	return parsed.UTC()
}

// TrimLeft cuts leading spaces.
func TrimLeft(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

const escape = 0x1b

// plain returns the line without colours, tabs and trailing space.
func (c *Cleaner) plain(raw []byte) []byte {
	if !c.NoControls && (bytes.IndexByte(raw, escape) >= 0 || bytes.IndexByte(raw, '\t') >= 0) || colourLength(raw) > 0 {
		raw = c.rewrite(raw)
	} else {
		c.widestIndent = max(c.widestIndent, len(raw)-len(TrimLeft(raw)))
	}
	for len(raw) > 0 && raw[len(raw)-1] <= ' ' {
		raw = raw[:len(raw)-1]
	}
	return raw
}

func (c *Cleaner) rewrite(raw []byte) []byte {
	out := c.buffer[:0]
	for len(raw) > 0 {
		next := 0
		for next < len(raw) && raw[next] != escape && raw[next] != '\t' && raw[next] != '[' {
			next++
		}
		out, raw = append(out, raw[:next]...), raw[next:]
		switch {
		case len(raw) == 0:
		case raw[0] == escape:
			raw = raw[escapeLength(raw):]
		case raw[0] == '[' && colourLength(raw) > 0:
			raw = raw[colourLength(raw):]
		case raw[0] == '[':
			out, raw = append(out, '['), raw[1:]
		case len(TrimLeft(out)) == 0 || out[len(out)-1] == ' ':
			out, raw = append(out, "        "[:c.tabWidth()]...), raw[1:]
		default:
			out, raw = append(out, ' '), raw[1:]
		}
	}
	c.buffer = out
	return out
}

// tabWidth is what a tab of indentation stands for: an editor leaves as spaces
// only what is narrower than its tab.
func (c *Cleaner) tabWidth() int {
	switch {
	case c.widestIndent < 2:
		return 2
	case c.widestIndent < 4:
		return 4
	}
	return 8
}

// escapeLength is the length of the terminal sequence at the start of text.
func escapeLength(text []byte) int {
	if len(text) < 2 || text[1] != '[' {
		return 1
	}
	for i := 2; i < len(text); i++ {
		if text[i] >= '@' && text[i] <= '~' {
			return i + 1
		}
		if text[i] < '0' || text[i] > '?' {
			return i
		}
	}
	return len(text)
}

// colourLength finds a colour code that lost its escape byte, as in JUnit files and pastes.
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

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
