package reason

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// A clue adds to the score of each line that it fits.
type clue struct {
	score int
	fits  func(o *output, c *Candidate) bool
}

var clues = []clue{
	{errorScore, func(_ *output, c *Candidate) bool {
		return c.Level >= logline.Error || c.isAnnounced() || platform.Says.Error.In(c.Text)
	}},
	{25, func(_ *output, c *Candidate) bool {
		return c.Level >= logline.Error || c.isAnnounced() || platform.Says.ErrorForm.In(c.Text)
	}},
	{20, func(_ *output, c *Candidate) bool { return c.Level == logline.Fatal }},
	{20, func(_ *output, c *Candidate) bool { return platform.Says.Location.In(c.Text) }},
	{15, func(_ *output, c *Candidate) bool { return platform.Says.Why.In(c.opening()) }},
	{errorScore, (*output).precedesOwnExit},

	// A rule has matched: the firmer the rule, the more of these fit.
	{20, func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Cause, rules.Broken) }},
	{40, func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Cause) && !c.Rule.Weak }},
	{45, func(_ *output, c *Candidate) bool {
		return c.isOfKind(rules.Cause) && !c.Rule.Weak && !c.Rule.Transient
	}},

	// What no green run prints may be the reason with no alarming word.
	{errorScore, func(o *output, c *Candidate) bool { return len(o.green) > 0 && !o.green.Has(c.Fingerprint) }},
	{-150, func(o *output, c *Candidate) bool { return o.green.Has(c.Fingerprint) }},

	{-30, func(_ *output, c *Candidate) bool { return !c.Level.IsLoud() }},
	{-60, func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Noise, rules.Ignore) || c.Parsed }},
	{-45, func(_ *output, c *Candidate) bool {
		return c.Level < logline.Error && platform.Says.Harmless.In(c.Text)
	}},
	{-45, func(_ *output, c *Candidate) bool { return platform.Says.Tolerated.In(c.Text) }},
	{-35, func(_ *output, c *Candidate) bool { return platform.Says.Retry.In(c.Text) }},
	{-55, func(_ *output, c *Candidate) bool { return c.onlyRestates() }},
	{-5, func(_ *output, c *Candidate) bool { return !isSpecific(c.opening()) }},
	{-20, (*output).isRow},
	{-20, func(_ *output, c *Candidate) bool { return isData(c.Text) }},
	{-60, (*output).isExcusedBelow},
	{-30, (*output).isGotPast},
	{-45, (*output).missesFileAfterFailure},
}

func (o *output) weigh(c *Candidate) (score int) {
	for _, clue := range clues {
		if clue.fits(o, c) {
			score += clue.score
		}
	}
	return score
}

func (c *Candidate) isOfKind(kinds ...rules.Kind) bool {
	return c.Rule != nil && slices.Contains(kinds, c.Rule.Kind)
}

// isAnnounced is true for the first line below a heading such as "Error:" or "2 failing".
func (c *Candidate) isAnnounced() bool {
	for i := c.index - 1; i >= 0 && i >= c.index-blockGap; i-- {
		if above := c.File.Output[i].Text; above != "" {
			return platform.Says.Heading.In(above)
		}
	}
	return false
}

// opening is the line, or the whole message where the line only announces it.
func (c *Candidate) opening() string {
	if strings.HasSuffix(c.Text, ":") {
		return strings.ReplaceAll(c.Message, "\n", " ")
	}
	return c.Text
}

// onlyRestates is true for "2 tests failed" and "exit status 1", and not for
// "make: *** No rule to make target" or "could not read the payload: exit status 1".
func (c *Candidate) onlyRestates() bool {
	text := c.opening()
	wraps := c.isOfKind(rules.Stop) && c.Rule.Generic && !c.Rule.Transient
	if wraps || c.isOfKind(rules.Exit) {
		return !platform.Says.Why.In(c.Text)
	}
	return OnlyRestates(text) || platform.Says.Heading.In(c.Text)
}

// precedesOwnExit is true for what a script echoes as its last command before "exit 1".
func (o *output) precedesOwnExit(c *Candidate) bool {
	const opening = 20 // the trace quotes the rest its own way
	isCommand := func(line observe.Line) bool { return platform.Says.Trace.In(line.Text) }
	below := o.file.Output[c.index+1:]
	below = below[:min(len(below), nearLines)]
	if next := slices.IndexFunc(below, isCommand); next < 0 || !platform.Says.OwnExit.In(below[next].Text) {
		return false
	}
	return slices.ContainsFunc(o.file.Output[max(0, c.index-nearLines):c.index], func(line observe.Line) bool {
		return platform.Says.Echo.In(line.Text) && strings.Contains(line.Text, observe.Cut(c.Text, opening))
	})
}

// isRow is true below the header of a table that no reader knows, where "Failed" is only a column.
func (o *output) isRow(c *Candidate) bool {
	for _, line := range slices.Backward(o.file.Output[max(0, c.index-nearLines):c.index]) {
		if isHeader := platform.Says.TableHeader.In(line.Text); isHeader || line.Text == "" {
			return isHeader
		}
	}
	return false
}

// isData is true for a dumped reply, in which any word may stand.
func isData(text string) bool {
	const fields = 6
	return strings.Count(text, `":`) >= fields
}

// isExcusedBelow is true for a failure that Ansible follows with "...ignoring".
func (o *output) isExcusedBelow(c *Candidate) bool {
	return c.index+1 < len(o.file.Output) && platform.Says.Excuse.In(o.file.Output[c.index+1].Text)
}

// isGotPast is true when the step went on to a success or a new attempt before it failed.
func (o *output) isGotPast(c *Candidate) bool {
	return slices.ContainsFunc(o.file.Markers, func(marker *observe.Sighting) bool {
		between := o.place(*c) < marker.At.Seq && marker.At.Seq < o.exit && marker.Step == o.step
		return between && !slices.Contains(marker.Rule.Clears, rules.Calm)
	})
}

// missesFileAfterFailure is true for "scp: /tmp/results/*.xml: No such file or directory" below "exit status 1".
func (o *output) missesFileAfterFailure(c *Candidate) bool {
	return c.Rule == nil && platform.Says.MissingFile.In(c.Text) && slices.ContainsFunc(o.file.Output[:c.index], func(line observe.Line) bool {
		return line.Step == o.step && isFailure(line)
	})
}

func isFailure(line observe.Line) bool {
	// ci-operator prints "Container test exited with code 1" above the output that it repeats.
	if line.Rule == nil || isFiller(line.Text) {
		return platform.Says.SavedExit.In(line.Text)
	}
	return line.Rule.Kind == rules.Exit || line.Rule.Kind == rules.Cause && !line.Rule.Weak
}
