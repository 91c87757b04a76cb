package collect

import (
	"bytes"
	"slices"

	"github.com/whyred/whyred/pkg/internal/baseline"
	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// How many lines are kept around an error, and before an exit.
const (
	linesBeforeError = 4
	linesAfterError  = 6
	linesBeforeExit  = 40
)

// Past maxOutput lines, those in the middle go, except the lines before the first exits.
const (
	maxOutput  = 2048
	firstLines = 256
	lastLines  = 768
	firstExits = 16
)

// output keeps the lines in which the reason for a failure may be looked for.
type output struct {
	lines []*outputLine
	// shapes holds the first error of each shape since the last exit.
	shapes map[uint64]*outputLine
	// wanted is how many of the next lines continue an error.
	wanted int
	exits  int
}

type outputLine struct {
	recentLine
	count  int
	last   observe.Position
	pinned bool
}

// remember notes a line that no reader took, with the rules that matched it.
func (c *Collector) remember(line logline.Line, hits []rules.Hit) {
	latest := c.push(line)
	latest.rule = bestRule(hits)
	isTrouble := latest.rule != nil && latest.rule.Kind.IsTrouble()
	switch out := &c.output; {
	case slices.ContainsFunc(hits, func(hit rules.Hit) bool { return hit.Rule.Kind == rules.Exit }):
		out.exits++
		out.keep(&c.recent, linesBeforeExit, out.exits <= firstExits)
		out.shapes, out.wanted = nil, linesAfterError
	case isTrouble, line.Level >= logline.Error, line.Level == logline.Plain && platform.Says.Error.WordIn(latest.body):
		out.keepError(&c.recent, latest)
		c.lastTrouble = c.At.Seq
	case out.wanted > 0:
		out.wanted--
		out.keep(&c.recent, 1, false)
	}
}

// bestRule is the one among a line's rules that says most of a failure.
func bestRule(hits []rules.Hit) *rules.Rule {
	for _, kind := range [...]rules.Kind{rules.Ignore, rules.Cause, rules.Broken, rules.Stop, rules.Exit, rules.Noise} {
		for _, hit := range hits {
			if hit.Rule.Kind == kind {
				return hit.Rule
			}
		}
	}
	return nil
}

func (o *output) keepError(r *recent, latest *recentLine) {
	shape := shapeOf(latest)
	if first := o.shapes[shape]; first != nil && first.scope == latest.scope {
		first.count, first.last = first.count+1, latest.at
		return
	}
	o.keep(r, linesBeforeError+1, false)
	if o.shapes == nil {
		o.shapes = map[uint64]*outputLine{}
	}
	o.shapes[shape], o.wanted = o.lines[len(o.lines)-1], linesAfterError
}

// shapeOf hashes a line's first letters that are no hex digits, which is cheap and ignores its numbers and ids.
func shapeOf(line *recentLine) uint64 {
	body := line.body
	if _, message, found := bytes.Cut(body, []byte(`"msg":`)); found && line.format == logline.JSON {
		body = message
	}
	var hash uint64
	for _, c := range body[:min(len(body), 320)] {
		if c|0x20 >= 'g' && c|0x20 <= 'z' {
			hash = hash*1099511628211 + uint64(c)
		}
	}
	return hash
}

// keep copies those of the latest n lines that have not been.
func (o *output) keep(r *recent, n int, pinned bool) {
	if len(o.lines) >= maxOutput {
		o.thin()
	}
	for line := range r.last(n) {
		if line.kept == nil {
			line.kept = &outputLine{recentLine: *line, count: 1, last: line.at}
			line.kept.body = bytes.Clone(line.body)
			o.lines = append(o.lines, line.kept)
		}
		line.kept.pinned = line.kept.pinned || pinned
	}
}

func (o *output) thin() {
	o.lines, o.shapes = slices.DeleteFunc(o.lines, (*outputLine).isOfTest), nil
	if len(o.lines) > firstLines+lastLines {
		middle := slices.DeleteFunc(slices.Clone(o.lines[firstLines:len(o.lines)-lastLines]), func(line *outputLine) bool { return !line.pinned })
		o.lines = slices.Concat(o.lines[:firstLines], middle, o.lines[len(o.lines)-lastLines:])
	}
}

func (l *outputLine) isOfTest() bool { return l.scope != nil && l.scope.Outcome != Open }

// outputLines redacts the kept lines together, since a secret may span several.
func (c *Collector) outputLines() []observe.Line {
	c.output.keep(&c.recent, linesBeforeExit, false)
	kept := slices.DeleteFunc(c.output.lines, (*outputLine).isOfTest)
	slices.SortStableFunc(kept, func(a, b *outputLine) int { return a.at.Seq - b.at.Seq })
	raw := make([]string, len(kept))
	for i, line := range kept {
		raw[i] = line.message()
	}
	lines := make([]observe.Line, len(kept))
	for i, text := range redact.Lines(raw) {
		line := kept[i]
		lines[i] = observe.Line{
			Text: observe.Shorten(text, detailBytes), Indent: len(line.body) - len(logline.TrimLeft(line.body)), Level: line.level, Step: line.step,
			At: line.at, Count: line.count, Last: line.last, Rule: line.rule, Parsed: line.parsed, Fingerprint: baseline.Of(raw[i]),
			Context: line.context.all, Facts: factsOf(line.context.builtIn),
		}
	}
	return lines
}
