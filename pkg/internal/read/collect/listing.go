package collect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// Listing gathers lines of a log that make one state together, such as a linter's findings.
// Add and Close do nothing on a nil Listing.
type Listing struct {
	collector  *Collector
	kind, name string
	state      State
	from       Origin
	context    *context
	lines      message.Block
	bytes      int
	// first is the first entry, which is the evidence, and last is the position of the last one.
	first string
	last  observation.Position
}

// List begins a listing at the reader's position. If name is empty, it is named after the first file that it lists.
func (c *Collector) List(kind, name string, state State, heading message.Block) *Listing {
	from := c.Here(observation.Log)
	return &Listing{collector: c, kind: kind, name: name, state: state, from: from, context: c.context, lines: slices.Clone(heading)}
}

// GoesOn is false once the reader has come to another step or test.
func (l *Listing) GoesOn() bool {
	c := l.collector
	return c.Step == l.from.Step && (c.Scope == l.from.Scope || !c.InTest() && !l.from.Scope.isTest())
}

// Add takes a line that may belong to the listing. Close drops it if it does not.
func (l *Listing) Add(line []byte) {
	if l == nil {
		return
	}
	l.bytes += len(line) + 1
	if l.bytes < maxMessageBytes {
		l.lines = append(l.lines, strings.TrimRight(string(line), " \t\r\n"))
	}
}

// Entry adds a line that is an error by itself. It is also matched against the rules, and kept as a possible error line.
func (l *Listing) Entry(line *logline.Line) {
	c, text := l.collector, line.Message()
	l.Add(line.Body[:min(len(line.Body), keptBytes)])
	l.first, l.last = cmp.Or(l.first, text), c.At
	latest := c.push(line, text)
	latest.rule = c.stateRule(stateKey{l.kind, l.state.Aspect, l.state.Value, l.state.Reason})
	if l.name != "" {
		from := c.Here(observation.Log)
		from.About = observation.NewSubject("File", l.name)
		c.Message(text, from)
	}
	if latest.scope == nil || latest.scope.Outcome != Failed {
		c.output.keepError(&c.recent, latest)
		c.lastTrouble = c.At.Seq
	}
}

// Close records the state, with the lines that the message grammar accepts.
func (l *Listing) Close() {
	if l == nil {
		return
	}
	listed, length := message.Read(l.lines)
	if l.name == "" && len(listed.Positions) > 0 {
		l.name = listed.Positions[0].File
	}
	if l.name == "" {
		return
	}
	l.state.Message, l.state.Scanned = l.lines[:length].String(), true
	l.state.Quote = func() (int, string) { return l.from.At.Line, l.first }
	// The listing's context is that of its start: by now make may have left the directory that its paths start from.
	present := l.collector.context
	l.collector.context = l.context
	rule := l.collector.State(l.kind, l.name, l.state, l.from)
	l.collector.context = present
	for _, e := range l.collector.byRule[rule] {
		if e.last.Seq == l.from.At.Seq {
			e.last = l.last
		}
	}
}

// Above returns up to n of the lines before the reader's, as they were written.
func (c *Collector) Above(n int) (lines message.Block) {
	for line := range c.recent.last(n) {
		lines = append(lines, strings.TrimRight(string(line.body), " \t\r\n"))
	}
	return lines
}

// InTest is true while a test that is known by name is printing.
func (c *Collector) InTest() bool { return c.Scope.isTest() }

func (s *Scope) isTest() bool { return s != nil && s.Test != "" }
