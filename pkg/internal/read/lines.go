package read

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/unflatten"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// lines yields a text's records: its lines, or the parts of a line that lost its breaks.
type lines struct {
	collector *collect.Collector
	source    *bufio.Reader
	// number is the current line's.
	number int
	// flattened is true when the text has so few lines that any may have lost its breaks.
	flattened bool
	long      []byte
	// nextPart and stopParts pull the records of the current line.
	nextPart  func() ([]byte, bool)
	stopParts func()
	// afterReturn is what follows a carriage return in the current line.
	afterReturn []byte
	// plain is true when the current line has no control character.
	plain bool
	// searched is how many of the next bytes have been searched for control characters, and plainAhead is true if they have none.
	searched   int
	plainAhead bool
	cleaner    logline.Cleaner
}

func newLines(c *collect.Collector, source *bufio.Reader, first int) *lines {
	return &lines{collector: c, source: source, number: first - 1}
}

// next returns the next record, or nil at the end, and moves the collector to it.
func (r *lines) next() *logline.Line {
	for {
		if r.nextPart != nil {
			if part, ok := r.nextPart(); ok {
				r.collector.Advance(r.number)
				return r.cleaner.Parse(part)
			}
			r.close()
		}
		raw, ok := r.shown()
		if !ok {
			return nil
		}
		r.cleaner.NoControls = r.plain
		line := r.cleaner.Parse(raw)
		// The flag must not apply to text that is read ahead or unescaped later.
		r.cleaner.NoControls = false
		switch {
		case line.Framed && len(line.Body) > 0 && line.Body[0] != ' ':
			r.collector.Advance(r.number)
			return r.paragraph(line)
		case r.lostItsBreaks(line):
			r.nextPart, r.stopParts = iter.Pull(unflatten.Records(raw, r.collector.Rules().Opening))
		default:
			r.collector.Advance(r.number)
			return line
		}
	}
}

// paragraph joins a framed line with those that it was wrapped into.
func (r *lines) paragraph(first *logline.Line) *logline.Line {
	const longestLine = 512
	text := bytes.Clone(first.Unlogged())
	for len(text) < headBytes && len(r.afterReturn) == 0 {
		ahead, _ := r.source.Peek(longestLine)
		ahead, _, whole := bytes.Cut(ahead, []byte("\n"))
		next := r.cleaner.Parse(ahead)
		if !whole && len(ahead) == longestLine || !next.Framed || len(next.Body) == 0 {
			break
		}
		text = append(append(text, ' '), next.Unlogged()...)
		r.raw()
	}
	return r.cleaner.Parse(text)
}

func (r *lines) close() {
	if r.stopParts != nil {
		r.stopParts()
	}
	r.nextPart, r.stopParts = nil, nil
}

// shown returns the next line as a terminal shows it: text after a carriage return is a line of its own.
func (r *lines) shown() (line []byte, ok bool) {
	line, ok = r.afterReturn, true
	r.afterReturn = nil
	if len(line) == 0 {
		line, ok = r.raw()
	}
	if !r.plain {
		line, r.afterReturn = logline.CutReturn(line)
	}
	return line, ok
}

func (r *lines) raw() ([]byte, bool) {
	line, err := r.source.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = r.rest(line)
	} else if len(line) == 0 {
		return nil, false
	}
	r.number++
	r.plain = r.isPlain(line)
	return line, true
}

// isPlain searches many lines at once for control characters, which is far cheaper than each alone.
func (r *lines) isPlain(latest []byte) bool {
	const stretch = 8 << 10
	r.searched -= len(latest)
	if r.searched >= 0 {
		return r.plainAhead || !logline.HasControls(latest)
	}
	ahead, _ := r.source.Peek(min(r.source.Buffered(), stretch))
	r.searched = len(ahead)
	r.plainAhead = !logline.HasControls(ahead)
	return !logline.HasControls(latest)
}

// rest reads a line that is longer than the buffer, and drops what is past the limit.
func (r *lines) rest(start []byte) []byte {
	r.long = append(r.long[:0], start...)
	for over := false; ; {
		part, err := r.source.ReadSlice('\n')
		if !over && len(r.long)+len(part) > artifact.MaxLineBytes {
			over = true
			r.collector.Fail(&artifact.LimitError{Limit: artifact.MaxLineBytes, What: "bytes in a line"})
			r.long = r.long[:headBytes]
		}
		if !over {
			r.long = append(r.long, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return r.long
		}
	}
}

func (r *lines) lostItsBreaks(line *logline.Line) bool {
	body := logline.TrimLeft(line.Body)
	if len(body) < 120 || len(body) < 400 && !r.flattened {
		return false
	}
	suspect := r.flattened || len(body) > headBytes || repeatsLevel(body[:min(len(body), 2048)]) ||
		line.Format == logline.Text && (hasWord(body, "DEGRADED") || hasWord(body, "RESTARTS"))
		// These formats need no line breaks, or have their own reader for a flattened paste.
	return suspect && !opensJUnit(body) && !kube.LooksLikeJSON(body) && (line.Format != logline.Text || !kube.LooksFlattened(body))
}

// repeatsLevel and hasWord search first for text with a rare first letter, which is several times faster.

func repeatsLevel(text []byte) bool {
	return bytes.Contains(text, []byte("vel=")) && bytes.Count(text, []byte(" level=")) > 2
}

func hasWord(text []byte, word string) bool {
	return bytes.Contains(text, []byte(word)) && bytes.Contains(text, []byte(" "+word+" "))
}

// unwrapped streams the next lines without their prefixes, one at a time, so that
// a decoder takes no more than its own.
type unwrapped struct {
	lines   *lines
	pending []byte
}

func (u *unwrapped) Read(buffer []byte) (int, error) {
	if len(u.pending) == 0 {
		raw, ok := u.lines.shown()
		if !ok {
			return 0, io.EOF
		}
		u.pending = append(append(u.pending[:0], u.lines.cleaner.Unwrap(raw)...), '\n')
	}
	n := copy(buffer, u.pending)
	u.pending = u.pending[n:]
	return n, nil
}
