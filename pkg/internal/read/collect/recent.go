package collect

import (
	"iter"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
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
)

type recentLine struct {
	body    []byte
	level   logline.Level
	format  logline.Format
	at      observe.Position
	step    string
	scope   *Scope
	context context
	rule    *rules.Rule
	// parsed is true when a reader has accounted for the line.
	parsed bool
	// kept is the line's copy in the output, once it has one.
	kept *outputLine
}

func (l *recentLine) message() string {
	first, _, _ := strings.Cut(logline.Line{Body: l.body, Level: l.level, Format: l.format}.Message(), "\n")
	return first
}

// recent remembers the last lines, and the entries that wait for the next ones.
type recent struct {
	lines   [recentLines]recentLine
	pushed  int
	waiting []*entry
}

func (c *Collector) push(line logline.Line) *recentLine {
	r := &c.recent
	latest := &r.lines[r.pushed%recentLines]
	r.pushed++
	*latest = recentLine{
		body:  append(latest.body[:0], line.Body[:min(len(line.Body), keptBytes)]...),
		level: line.Level, format: line.Format, at: c.At, step: c.Step, scope: c.Scope, context: c.context,
	}
	if line.Level < logline.Plain {
		c.At.Routine++
	}
	if len(r.waiting) > 0 {
		r.waiting = slices.DeleteFunc(r.waiting, func(e *entry) bool {
			if e.origin.At.Seq < latest.at.Seq {
				e.after = append(e.after, latest.message())
			}
			return len(e.after) >= readContext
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

func (r *recent) surround(e *entry) {
	e.before, e.after = nil, nil
	for line := range r.last(readContext) {
		e.before = append(e.before, line.message())
	}
	if !slices.Contains(r.waiting, e) {
		r.waiting = append(r.waiting, e)
	}
}

// Output yields the line numbers and text of the recent lines of one scope.
func (c *Collector) Output(scope *Scope) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for line := range c.recent.last(recentLines) {
			if line.scope == scope && !yield(line.at.Line, string(line.body)) {
				return
			}
		}
	}
}
