package collect

import (
	"iter"
	"slices"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
)

const (
	recentLines = 64
	// keptBytes is far more than is ever shown, so a secret is never cut before it is redacted.
	keptBytes = 1024
	// shownContext is how many neighbours evidence has on each side.
	shownContext = 3
	// followedLines is how many later lines may complete a message that ends in a colon.
	followedLines = 5
)

type keptLine struct {
	body    []byte
	level   logline.Level
	format  logline.Format
	at      observe.Position
	step    string
	scope   *Scope
	context rules.Values
	// known is true when a reader or a rule has accounted for the line.
	known bool
}

func (k *keptLine) message() string {
	return firstLine(logline.Line{Body: k.body, Level: k.level, Format: k.format}.Message())
}

// recent remembers the last lines, and the entries that wait for the next ones.
type recent struct {
	lines   [recentLines]keptLine
	pushed  int
	waiting []*entry
	telling telling
}

func (r *recent) push(line logline.Line, from Origin, known bool) *keptLine {
	kept := &r.lines[r.pushed%recentLines]
	r.pushed++
	kept.body = append(kept.body[:0], line.Body[:min(len(line.Body), keptBytes)]...)
	kept.level, kept.format, kept.at, kept.step, kept.scope, kept.known = line.Level, line.Format, from.At, from.Step, from.Scope, known
	if len(r.waiting) > 0 {
		r.waiting = slices.DeleteFunc(r.waiting, func(e *entry) bool {
			if e.origin.At.Seq < kept.at.Seq {
				e.after = append(e.after, kept.message())
			}
			return len(e.after) >= followedLines
		})
	}
	return kept
}

// last yields up to n of the latest lines, oldest first.
func (r *recent) last(n int) iter.Seq[*keptLine] {
	return func(yield func(*keptLine) bool) {
		for i := max(0, r.pushed-min(n, recentLines)); i < r.pushed; i++ {
			if !yield(&r.lines[i%recentLines]) {
				return
			}
		}
	}
}

func (r *recent) surround(e *entry) {
	e.before, e.after = nil, nil
	for kept := range r.last(shownContext) {
		e.before = append(e.before, kept.message())
	}
	if !slices.Contains(r.waiting, e) {
		r.waiting = append(r.waiting, e)
	}
}

// Output yields the line numbers and text of the recent lines of one scope.
func (c *Collector) Output(scope *Scope) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for kept := range c.recent.last(recentLines) {
			if kept.scope == scope && !yield(kept.at.Line, string(kept.body)) {
				return
			}
		}
	}
}
