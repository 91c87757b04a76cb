package collect

import (
	"iter"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
)

const (
	recentLines = 64
	// keptBytes is far more than is ever shown, so a secret is never cut before it is redacted.
	keptBytes = 4 << 10
	// shownContext is how many neighbours evidence has on each side.
	shownContext = 3
	// readContext is how many are read: they may complete a message that ends in a
	// colon, or give away that a shown line is a secret.
	readContext = 6
	// readNested is how many lines below are read for as long as they are indented.
	readNested = 24
)

type recentLine struct {
	body    []byte
	level   logline.Level
	format  logline.Format
	at      observation.Position
	step    string
	scope   *Scope
	context *context
	rule    *rules.Rule
	// parsed is true when a reader has accounted for the line.
	parsed bool
	// decoded is its message, once that has been asked for.
	decoded string
	// kept is the line's copy in the output, once it has one.
	kept *outputLine
}

func (l *recentLine) message() string {
	if l.decoded == "" {
		l.decoded = (&logline.Line{Body: l.body, Level: l.level, Format: l.format}).Message()
	}
	first, _, _ := strings.Cut(l.decoded, "\n")
	return first
}

func (l *recentLine) indent() string {
	return string(l.body[:len(l.body)-len(logline.TrimLeft(l.body))])
}

// recent remembers the last lines, and the entries that wait for the next ones.
type recent struct {
	lines   [recentLines]recentLine
	pushed  int
	waiting []*entry
}

// push remembers a line, and its message if that is already decoded.
func (c *Collector) push(line *logline.Line, message string) *recentLine {
	r := &c.recent
	latest := &r.lines[r.pushed%recentLines]
	r.pushed++
	if len(line.Body) > keptBytes {
		message = ""
	}
	latest.body = append(latest.body[:0], line.Body[:min(len(line.Body), keptBytes)]...)
	latest.level, latest.format, latest.at = line.Level, line.Format, c.At
	latest.step, latest.scope, latest.context = c.Step, c.Scope, c.context
	latest.rule, latest.parsed, latest.decoded, latest.kept = nil, false, message, nil
	if line.Level < logline.Plain {
		c.At.Routine++
	}
	if len(r.waiting) > 0 {
		r.waiting = slices.DeleteFunc(r.waiting, func(e *entry) bool {
			if e.origin.At.Seq >= latest.at.Seq {
				return false
			}
			indent := latest.indent()
			if len(e.after) >= readContext && (len(indent) <= len(e.indent) || len(e.after) >= readNested) {
				return true
			}
			e.after = append(e.after, indent+latest.message())
			return false
		})
	}
	return latest
}

// last yields up to n of the latest lines, oldest first.
func (r *recent) last(n int) iter.Seq[*recentLine] {
	return func(yield func(*recentLine) bool) {
		for i := max(0, r.pushed-min(n, recentLines)); i < r.pushed; i++ {
			if !yield(&r.lines[i%recentLines]) {
				return
			}
		}
	}
}

// surround gives an entry the lines before it, and queues it for the lines after.
func (r *recent) surround(e *entry, indent string) {
	e.indent = indent
	e.before, e.after = slices.Grow(e.before[:0], readContext), slices.Grow(e.after[:0], readContext)
	for line := range r.last(readContext) {
		e.before = append(e.before, line.message())
	}
	if !slices.Contains(r.waiting, e) {
		r.waiting = append(r.waiting, e)
	}
}
