package reason

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// A clue adds its weight to the score of each line that it fits.
type clue struct {
	name   string
	weight int
	doc    string
	fits   func(o *output, c *Candidate) bool
}

var clues = []clue{
	{"alarming", errorScore, "It has an alarming word or an error's level, or stands below a heading such as \"Errors:\".",
		func(_ *output, c *Candidate) bool {
			return c.Level >= logline.Error || c.isAnnounced() || platform.Says.Error.In(c.Text)
		}},
	{"error-form", 25, "It has the level or form that tools give their errors.",
		func(_ *output, c *Candidate) bool {
			return c.Level >= logline.Error || c.isAnnounced() || platform.Says.ErrorForm.In(c.Text)
		}},
	{"fatal", 20, "Its level is fatal.", func(_ *output, c *Candidate) bool { return c.Level == logline.Fatal }},
	{"location", 20, "It points into a source file.", says(&platform.Says.Location)},
	{"says-why", 15, "It says why, and not only that something failed.",
		func(_ *output, c *Candidate) bool { return platform.Says.Why.In(c.opening()) }},
	{"own-exit", errorScore, "The script echoed it just before `exit 1`.", (*output).precedesOwnExit},

	{"rule", 20, "A rule knows it as trouble.", func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Cause, rules.Broken) }},
	{"firm-rule", 40, "That rule names a cause, and is no catch-all.",
		func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Cause) && !c.Rule.Weak }},
	{"lasting-rule", 45, "That cause does not go away by itself.",
		func(_ *output, c *Candidate) bool {
			return c.isOfKind(rules.Cause) && !c.Rule.Weak && !c.Rule.Transient
		}},

	{"new", errorScore, "No green run prints it.",
		func(o *output, c *Candidate) bool { return len(o.green) > 0 && !o.green.Has(c.Fingerprint) }},
	{"in-green-runs", -150, "A green run prints it too.", func(o *output, c *Candidate) bool { return o.green.Has(c.Fingerprint) }},

	{"quoted", -100, "It is source code, a diff's hunk, a commit message, help text, an echoed command or a progress meter.",
		func(o *output, c *Candidate) bool { return o.quoted[c.index] }},
	{"quiet", -30, "Its level is below an error's.", func(_ *output, c *Candidate) bool { return !c.Level.IsLoud() }},
	{"accounted-for", -60, "It is known noise, a table's row or a test runner's own line.",
		func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Noise, rules.Ignore) || c.Parsed }},
	{"harmless", -45, "It calls itself a warning, a note or a success.",
		func(_ *output, c *Candidate) bool {
			return c.Level < logline.Error && platform.Says.Harmless.In(c.Text)
		}},
	{"tolerated", -45, "It says that the program goes on in spite of it.", says(&platform.Says.Tolerated)},
	{"retry", -35, "It says that the program will try again.", says(&platform.Says.Retry)},
	{"restates", -55, "It only counts failures, or gives an exit status.", func(_ *output, c *Candidate) bool { return c.onlyRestates() }},
	{"vague", -5, "It has only words that any failure has.", func(_ *output, c *Candidate) bool { return !isSpecific(c.opening()) }},
	{"row", -20, "It is a row of a table.", func(_ *output, c *Candidate) bool { return c.isRow() }},
	{"data", -20, "It is a dumped reply.", func(_ *output, c *Candidate) bool { return isDumpedReply(c.Text) }},
	{"excused", -60, "The next line says that it is ignored.", (*output).isExcusedBelow},
	{"got-past", -30, "A success or a new attempt follows it.", (*output).isGotPast},
	{"missing-result", -45, "It misses a file that an earlier failure left unwritten.", (*output).missesFileAfterFailure},
}

func says(wording *platform.Wording) func(*output, *Candidate) bool {
	return func(_ *output, c *Candidate) bool { return wording.In(c.Text) }
}

func (o *output) weigh(c *Candidate) (score int) {
	for _, clue := range clues {
		if clue.fits(o, c) {
			score += clue.weight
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
	isTrace := func(line observe.Line) bool { return platform.Says.Trace.In(line.Text) }
	below := o.file.Output[c.index+1:]
	below = below[:min(len(below), nearLines)]
	if next := slices.IndexFunc(below, isTrace); next < 0 || !platform.Says.OwnExit.In(below[next].Text) {
		return false
	}
	return slices.ContainsFunc(o.file.Output[max(0, c.index-nearLines):c.index], func(line observe.Line) bool {
		return platform.Says.Echo.In(line.Text) && strings.Contains(line.Text, observe.Cut(c.Text, opening))
	})
}

// IsData is true for a row of a table, and for a field of a JSON or YAML document.
func (c *Candidate) IsData() bool {
	key, _, isField := strings.Cut(strings.TrimPrefix(c.Text, "- "), ": ")
	isNestedField := isField && c.Indent > 0 && !strings.Contains(key, " ")
	return isNestedField || c.isRow() || platform.Says.TableHeader.In(c.Text) || platform.Says.Field.In(c.Text)
}

// isRow is true below the header of a table that no reader knows, where "Failed" is only a column.
func (c *Candidate) isRow() bool {
	for _, line := range slices.Backward(c.File.Output[max(0, c.index-nearLines):c.index]) {
		if isHeader := platform.Says.TableHeader.In(line.Text); isHeader || line.Text == "" {
			return isHeader
		}
	}
	return false
}

// isDumpedReply is true for a JSON document on one line, in which any word may stand.
func isDumpedReply(text string) bool {
	const fields = 6
	return strings.Count(text, `":`) >= fields
}

// isExcusedBelow is true for a failure that Ansible or make says that it ignores.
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
