package collect

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// Bounds on the lines kept for a failure that no rule explains.
const (
	maxErrorShapes = 256
	maxEndings     = 6
	endingLines    = 25
)

// telling keeps the errors that no rule knows, and the lines before each failing exit.
type telling struct {
	errors  map[uint64]*tellingLine
	endings []tellingLine
	exits   int
}

type tellingLine struct {
	keptLine
	repeats int
}

func (c *Collector) remember(line logline.Line, hits []rules.Hit) {
	known := false
	for _, hit := range hits {
		known = known || hit.Rule.Kind != rules.Context && (!hit.Rule.Weak || hit.Rule.Kind == rules.Exit)
		if hit.Rule.Kind == rules.Exit && (c.Scope == nil || c.Scope.Outcome != Passed) {
			c.recent.keepEnding(false)
		}
	}
	if line.Level == logline.Fatal && !known && c.context[observe.Installer] != "" {
		from := c.Here(observe.Log)
		from.Level, from.At.Time = line.Level, line.Time()
		c.State("Installer", "error", State{Aspect: "Level", Value: "Fatal", Message: firstLine(line.Message()), Scanned: true}, from)
	}
	kept := c.recent.push(line, c.Here(observe.Log), known)
	kept.context = c.context
	if line.Level < logline.Plain {
		c.File.LastRoutine = c.At.Seq
	}
	if line.Level >= logline.Error && !known {
		c.recent.telling.keepError(kept)
		c.lastTrouble = c.At.Seq
	}
}

func (t *telling) keepError(kept *keptLine) {
	if t.errors == nil {
		t.errors = map[uint64]*tellingLine{}
	}
	shape := shapeOf(kept)
	line, known := t.errors[shape]
	if !known {
		if len(t.errors) == maxErrorShapes {
			t.forgetOlderHalf()
		}
		line = &tellingLine{}
		t.errors[shape] = line
	}
	buffer := line.body[:0]
	line.keptLine, line.repeats = *kept, line.repeats+1
	buffer = append(buffer, kept.body...)
	line.body = buffer
}

func (t *telling) forgetOlderHalf() {
	lines := slices.SortedFunc(maps.Values(t.errors), func(a, b *tellingLine) int { return a.at.Seq - b.at.Seq })
	middle := lines[len(lines)/2].at.Seq
	maps.DeleteFunc(t.errors, func(_ uint64, line *tellingLine) bool { return line.at.Seq < middle })
}

// shapeOf hashes a line's first letters, which is cheap and ignores its numbers and ids.
func shapeOf(kept *keptLine) uint64 {
	body := kept.body
	if _, message, found := bytes.Cut(body, []byte(`"msg":`)); found && kept.format == logline.JSON {
		body = message
	}
	var hash uint64
	for _, c := range body[:min(len(body), 160)] {
		if c|0x20 >= 'g' && c|0x20 <= 'z' {
			hash = hash*1099511628211 + uint64(c)
		}
	}
	return hash
}

// keepEnding copies the lines before the first exits, where the cause usually
// stands, and before the end of the file.
func (r *recent) keepEnding(final bool) {
	t := &r.telling
	if t.exits++; t.exits > maxEndings && !final {
		return
	}
	for kept := range r.last(endingLines) {
		if !kept.known && (len(t.endings) == 0 || kept.at.Seq > t.endings[len(t.endings)-1].at.Seq) {
			line := tellingLine{keptLine: *kept, repeats: 1}
			line.body = bytes.Clone(kept.body)
			t.endings = append(t.endings, line)
		}
	}
}

func (c *Collector) tellingLines() []observe.Telling {
	c.recent.keepEnding(true)
	lines := map[int]*tellingLine{}
	for i, line := range c.recent.telling.endings {
		if line.level < logline.Error {
			lines[line.at.Seq] = &c.recent.telling.endings[i]
		}
	}
	for _, line := range c.recent.telling.errors {
		lines[line.at.Seq] = line
	}
	var all []observe.Telling
	for _, seq := range slices.Sorted(maps.Keys(lines)) {
		line := lines[seq]
		if line.scope != nil && line.scope.Outcome == Passed {
			continue
		}
		text := line.message()
		if next := lines[seq+1]; next != nil && strings.HasSuffix(text, ":") {
			text += " " + next.message()
		}
		if text = redact.Text(text); text != "" {
			all = append(all, observe.Telling{
				Evidence: c.evidence(line.at.Line, observe.Cut(text, 2*evidenceBytes)),
				Level:    line.level, Step: nameOf(line.step), At: line.at, Repeats: line.repeats, Context: line.context,
			})
		}
	}
	return all
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
