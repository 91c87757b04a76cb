package collect

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// How many lines are kept around an error, and before an exit.
const (
	linesBeforeError = 4
	linesAfterError  = 6
	linesBeforeExit  = 40
	// linesInError bounds the indented lines that go on with an error. Ansible's result has its "msg" last.
	linesInError = 30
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
	// nested is how many more do, for as long as they are indented further than indent.
	nested, indent int
	exits          int
	// spare holds dropped lines for reuse. A long log keeps and drops a third of its lines.
	spare []*outputLine
	// green is nil unless lines are kept for being absent from green runs.
	green baseline.Lines
}

// KeepNewLines makes the collector also keep each line that the green runs do not print.
func (c *Collector) KeepNewLines(green baseline.Lines) { c.output.green = green }

type outputLine struct {
	recentLine
	count  int
	last   observation.Position
	pinned bool
}

// remember notes a line that no reader took, with the rules that matched it.
func (c *Collector) remember(latest *recentLine, hits []rules.Hit) {
	latest.rule = bestRule(hits)
	isTrouble := latest.rule != nil && latest.rule.Kind.IsTrouble()
	switch out := &c.output; {
	case slices.ContainsFunc(hits, func(hit rules.Hit) bool { return hit.Rule.Kind == rules.Exit }):
		out.exits++
		out.keep(&c.recent, linesBeforeExit, out.exits <= firstExits)
		out.shapes, out.wanted = nil, linesAfterError
	case latest.scope != nil && latest.scope.Outcome == Failed: // it would be dropped with the rest of that test's output
	case isTrouble, latest.level >= logline.Error, latest.level == logline.Plain && vocabulary.Says.Error.WordIn(latest.body):
		out.keepError(&c.recent, latest)
		c.lastTrouble = c.At.Seq
	case out.green != nil && latest.level.IsLoud() && !out.green.Has(baseline.Of(latest.message())):
		out.keepError(&c.recent, latest)
	case out.nested > 0 && indentWidth(latest.body) > out.indent:
		out.wanted, out.nested = max(out.wanted-1, 1), out.nested-1
		out.keep(&c.recent, 1, false)
	case out.wanted > 0:
		out.wanted, out.nested = out.wanted-1, 0
		out.keep(&c.recent, 1, false)
	}
}

func indentWidth(body []byte) int { return len(body) - len(logline.TrimLeft(body)) }

// bestRule is the one among a line's rules that says most about a failure.
func bestRule(hits []rules.Hit) *rules.Rule {
	if len(hits) == 0 {
		return nil
	}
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
	if indent := indentWidth(latest.body); o.nested == 0 || indent <= o.indent {
		o.nested, o.indent = linesInError, indent
	}
}

// shapeOf hashes a line's first letters that are not hex digits, which is cheap and ignores its numbers and ids.
func shapeOf(line *recentLine) uint64 {
	body := line.body
	if line.format == logline.JSON {
		if _, message, found := bytes.Cut(body, []byte(`"msg":`)); found {
			body = message
		}
	}
	var letters [320]byte
	count := 0
	for _, c := range body[:min(len(body), len(letters))] {
		// In this form it compiles without a branch, which would be mispredicted.
		letters[count] = c
		if (c|0x20)-'g' <= 'z'-'g' {
			count++
		}
	}
	return xxhash.Sum64(letters[:count])
}

// keep copies the latest n lines, except those already kept.
func (o *output) keep(r *recent, n int, pinned bool) {
	if len(o.lines) >= maxOutput {
		o.thin(r)
	}
	for line := range r.last(n) {
		if line.kept == nil {
			line.kept = o.copyOf(line)
			o.lines = append(o.lines, line.kept)
		}
		line.kept.pinned = line.kept.pinned || pinned
	}
}

func (o *output) copyOf(line *recentLine) *outputLine {
	if len(o.spare) == 0 {
		o.spare = append(o.spare, new(outputLine))
	}
	kept := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	buffer := kept.body[:0]
	*kept = outputLine{recentLine: *line, count: 1, last: line.at}
	buffer = append(buffer, line.body...)
	kept.body = buffer
	return kept
}

func (o *output) thin(r *recent) {
	o.drop(r, func(_ int, line *outputLine) bool { return line.isOfTest() })
	last := len(o.lines) - lastLines
	o.drop(r, func(i int, line *outputLine) bool { return firstLines <= i && i < last && !line.pinned })
	o.shapes = nil
}

func (o *output) drop(r *recent, unwanted func(int, *outputLine) bool) {
	// The recent lines still point at their copies, so those cannot be reused.
	oldestRecent := r.lines[r.pushed%recentLines].at.Seq
	kept := o.lines[:0]
	for i, line := range o.lines {
		if !unwanted(i, line) {
			kept = append(kept, line)
		} else if line.at.Seq < oldestRecent {
			o.spare = append(o.spare, line)
		}
	}
	o.lines = kept
}

func (l *outputLine) isOfTest() bool { return l.scope != nil && l.scope.Outcome != Open }

// thinLongLines keeps only the first and the last of many very long lines, each of which is costly to rank.
func thinLongLines(lines []*outputLine) []*outputLine {
	const longBytes, first, last = 2 << 10, 8, 24
	total := 0
	for _, line := range lines {
		if len(line.body) > longBytes {
			total++
		}
	}
	seen := 0
	return slices.DeleteFunc(lines, func(line *outputLine) bool {
		if len(line.body) <= longBytes {
			return false
		}
		seen++
		return first < seen && seen <= total-last
	})
}

// outputLines redacts the kept lines together, since a secret may span several.
func (c *Collector) outputLines() []observation.Line {
	c.output.keep(&c.recent, linesBeforeExit, false)
	kept := slices.DeleteFunc(c.output.lines, (*outputLine).isOfTest)
	slices.SortStableFunc(kept, func(a, b *outputLine) int { return a.at.Seq - b.at.Seq })
	kept = thinLongLines(kept)
	raw := make([]string, len(kept))
	for i, line := range kept {
		raw[i] = line.message()
	}
	lines := make([]observation.Line, len(kept))
	for i, text := range redact.Lines(raw) {
		line := kept[i]
		lines[i] = observation.Line{
			Text: message.Excerpt(text, detailBytes), Indent: indentWidth(line.body), Level: line.level, Step: line.step,
			At: line.at, Count: line.count, Last: line.last, Rule: line.rule, Parsed: line.parsed, Fingerprint: baseline.Of(raw[i]),
			Context: line.context.values().all, Facts: factsOf(line.context.values().builtIn),
		}
	}
	return lines
}
