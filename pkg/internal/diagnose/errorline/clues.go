package errorline

import (
	"math"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// A clue adds its weight to the score of each line that it fits.
type clue struct {
	name   string
	weight int
	doc    string
	fits   func(o *output, c *Candidate) bool
}

// The weights were set by hand and then checked against a fit to labelled logs, which moved none by more than ten.
var clues = []clue{
	{"alarming", errorScore, "It has an alarming word or an error's level, or is below a heading such as `Errors:`.",
		func(_ *output, c *Candidate) bool {
			return c.isDeclaredError() || c.isListed() || vocabulary.Says.Error.In(c.Text)
		}},
	{"error-form", 25, "It has the level or form that tools give their errors.",
		func(_ *output, c *Candidate) bool {
			return c.isDeclaredError() || vocabulary.Says.ErrorForm.In(c.Text) || c.isListed() && !message.OpensGitStatus(c.Text)
		}},
	{"fatal", 20, "Its level is fatal.", func(_ *output, c *Candidate) bool { return c.Level == logline.Fatal }},
	{"location", 20, "It begins with a source file and line.", says(&vocabulary.Says.Location)},
	{"mentions-place", 10, "It names a source file and line further on.",
		func(_ *output, c *Candidate) bool {
			return vocabulary.Says.MentionsPlace.In(c.Text) && !vocabulary.Says.Location.In(c.Text)
		}},
	{"says-why", 15, "It says why, and not only that something failed.",
		func(_ *output, c *Candidate) bool { return vocabulary.Says.Why.In(c.opening()) }},
	{"own-exit", errorScore, "The script echoed it just before `exit 1`.", (*output).precedesOwnExit},

	{"rule", 20, "A rule matches it as a problem, and no later line shows that it was resolved.",
		func(o *output, c *Candidate) bool { return c.isOfKind(rules.Cause, rules.Broken) && !o.isCleared(c) }},
	{"firm-rule", 40, "That rule names a cause, and is not a catch-all.", (*output).hasFirmRule},
	{"lasting-rule", 35, "That cause does not go away by itself.",
		func(o *output, c *Candidate) bool { return o.hasFirmRule(c) && !c.Rule.Transient }},

	{"new", errorScore, "No green run prints it.", (*output).isNew},
	{"in-green-runs", -250, "A green run prints it too. This outweighs any rule.",
		func(o *output, c *Candidate) bool { return o.green.Has(c.Fingerprint) }},

	{"quoted", -150, "It is source code, a diff's hunk, a commit message, help text, an echoed command or a progress meter.",
		func(o *output, c *Candidate) bool { return o.quoted[c.index] && !c.isListed() }},
	{"quiet", -30, "Its level is below an error's.", func(_ *output, c *Candidate) bool { return !c.Level.IsLoud() }},
	{"accounted-for", -60, "It is known noise, a table's row or a test runner's own line.",
		func(_ *output, c *Candidate) bool { return c.isOfKind(rules.Noise, rules.Ignore) || c.Parsed }},
	{"harmless", -45, "It is labelled as a warning, a note or a success.",
		func(_ *output, c *Candidate) bool {
			return c.Level < logline.Error && !c.isListed() && vocabulary.Says.Harmless.In(c.Text)
		}},
	{"tolerated", -45, "It says that the program continues despite it.", says(&vocabulary.Says.Tolerated)},
	{"excused", -60, "The next line says that it is ignored.", (*output).isExcusedBelow},
	{"retry", -35, "It says that the program will try again.", says(&vocabulary.Says.Retry)},
	{"restates", -restatement, "It only counts failures, or gives an exit status.",
		func(_ *output, c *Candidate) bool { return c.onlyRestates() }},
	{"vague", -5, "It has only words that any failure has.", func(_ *output, c *Candidate) bool { return !message.IsSpecific(c.opening()) }},
	{"dump", -20, "It is a row of an unknown table, or a JSON document.",
		func(_ *output, c *Candidate) bool { return c.isRow() || isDumpedReply(c.Text) }},
	{"got-past", -30, "A success or a new attempt follows it.", (*output).isFollowedByProgress},
	{"in-clean-up", -30, "An earlier error had made the script clean up or collect logs.",
		func(o *output, c *Candidate) bool { return c.At.Seq > o.cleanup }},
	{"missing-result", -45, "It reports a missing file that an earlier failure left unwritten.", (*output).missesFileAfterFailure},
}

func says(wording *vocabulary.Wording) func(*output, *Candidate) bool {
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

func (c *Candidate) isDeclaredError() bool { return c.Level >= logline.Error || c.isAnnounced() }

// isListed is true for a line that a reader recognised as a compiler's or linter's finding, or as the start of a diff.
func (c *Candidate) isListed() bool { return c.isOfKind(rules.Cause) && len(c.Rule.Match) == 0 }

func (o *output) isNew(c *Candidate) bool { return len(o.green) > 0 && !o.green.Has(c.Fingerprint) }

func (o *output) hasFirmRule(c *Candidate) bool {
	return c.isOfKind(rules.Cause) && !c.Rule.Weak && !o.isCleared(c)
}

// isCleared is true when a later line says that the kind of trouble which the line's rule names is over.
func (o *output) isCleared(c *Candidate) bool {
	return o.hasMarkerBelow(c, func(rule *rules.Rule) bool { return rule.Clears.Covers(c.Rule.Category) })
}

func (o *output) hasMarkerBelow(c *Candidate, fits func(*rules.Rule) bool) bool {
	return slices.ContainsFunc(o.file.Markers, func(marker *observation.Sighting) bool {
		return o.place(*c) < marker.At.Seq && marker.At.Seq < o.exit && marker.Step == o.step && fits(marker.Rule)
	})
}

// cleanupStart is the Seq of the line at which a script turned to its clean-up, or the largest number.
// A script may also clean up before it begins, so the line must follow an error closely and be near the exit.
func (o *output) cleanupStart() int {
	const afterError, beforeExit = 6, 300
	lastError := -afterError - 1
	for i, line := range o.file.Output {
		switch {
		case line.Step != o.step || o.exit-line.At.Seq > beforeExit:
		case vocabulary.Says.Cleanup.In(line.Text) && line.At.Seq-lastError <= afterError:
			return line.At.Seq
		case !o.quoted[i] && !isFiller(line.Text) && (line.Level >= logline.Error || vocabulary.Says.ErrorForm.In(line.Text)):
			lastError = line.At.Seq
		}
	}
	return math.MaxInt
}

// isAnnounced is true for the first line below a heading such as "Error:" or "2 failing". A single word is a subheading.
func (c *Candidate) isAnnounced() bool {
	for i := c.index - 1; i >= 0 && i >= c.index-blockGap; i-- {
		above := c.File.Output[i].Text
		isHeading := vocabulary.Says.Heading.In(above)
		if isHeading || strings.ContainsAny(above, " :") {
			return isHeading
		}
	}
	return false
}

// opening is the line, or the whole message where the line only announces it.
func (c *Candidate) opening() string {
	if strings.HasSuffix(c.Text, ":") {
		return strings.Join(strings.Fields(c.Message), " ")
	}
	return c.Text
}

// onlyRestates is true for "2 tests failed" and "exit status 1", and not for
// "make: *** No rule to make target" or "could not read the payload: exit status 1".
func (c *Candidate) onlyRestates() bool {
	if c.isListed() {
		return false
	}
	text := c.opening()
	wraps := c.isOfKind(rules.Stop) && c.Rule.Generic && !c.Rule.Transient
	if wraps || c.isOfKind(rules.Exit) {
		return !vocabulary.Says.Why.In(c.Text)
	}
	return OnlyRestates(text) || vocabulary.Says.Heading.In(c.Text)
}

// precedesOwnExit is true for what a script echoes as its last command before "exit 1".
func (o *output) precedesOwnExit(c *Candidate) bool {
	const opening = 20 // the trace quotes the rest its own way
	isTrace := func(line observation.Line) bool { return vocabulary.Says.Trace.In(line.Text) }
	below := o.file.Output[c.index+1:]
	below = below[:min(len(below), nearLines)]
	if next := slices.IndexFunc(below, isTrace); next < 0 || !vocabulary.Says.OwnExit.In(below[next].Text) {
		return false
	}
	return slices.ContainsFunc(o.file.Output[max(0, c.index-nearLines):c.index], func(line observation.Line) bool {
		return vocabulary.Says.Echo.In(line.Text) && strings.Contains(line.Text, c.Text[:min(len(c.Text), opening)])
	})
}

// IsData is true for a row of a table, and for a field of a JSON or YAML document.
func (c *Candidate) IsData() bool {
	key, _, isField := strings.Cut(strings.TrimPrefix(c.Text, "- "), ": ")
	isNestedField := isField && c.Indent > 0 && !strings.Contains(key, " ")
	return isNestedField || c.isRow() || vocabulary.Says.TableHeader.In(c.Text) || vocabulary.Says.Field.In(c.Text)
}

// isRow is true below the header of a table that no reader knows, where "Failed" is only a column.
func (c *Candidate) isRow() bool {
	for _, line := range slices.Backward(c.File.Output[max(0, c.index-nearLines):c.index]) {
		isHeader := vocabulary.Says.TableHeader.In(line.Text)
		if isHeader || line.Text == "" {
			return isHeader
		}
	}
	return false
}

// isDumpedReply is true for a JSON document on one line, which may contain any word.
func isDumpedReply(text string) bool {
	const fields = 6
	return strings.Count(text, `":`) >= fields
}

// isExcusedBelow is true for a failure that Ansible or make says that it ignores.
func (o *output) isExcusedBelow(c *Candidate) bool {
	return c.index+1 < len(o.file.Output) && vocabulary.Says.Excuse.In(o.file.Output[c.index+1].Text)
}

// isFollowedByProgress is true when the step went on to a success or a new attempt before it failed.
func (o *output) isFollowedByProgress(c *Candidate) bool {
	return o.hasMarkerBelow(c, func(rule *rules.Rule) bool { return !slices.Contains(rule.Clears, rules.Calm) })
}

// missesFileAfterFailure is true for "scp: /tmp/results/*.xml: No such file or directory" below "exit status 1".
func (o *output) missesFileAfterFailure(c *Candidate) bool {
	if c.Rule != nil || !vocabulary.Says.MissingFile.In(c.Text) {
		return false
	}
	return slices.ContainsFunc(o.file.Output[:c.index], func(line observation.Line) bool {
		return line.Step == o.step && isFailure(line)
	})
}

func isFailure(line observation.Line) bool {
	// ci-operator prints "Container test exited with code 1" above the output that it repeats.
	if line.Rule == nil || isFiller(line.Text) {
		return vocabulary.Says.SavedExit.In(line.Text)
	}
	return line.Rule.Kind == rules.Exit || line.Rule.Kind == rules.Cause && !line.Rule.Weak
}

// OnlyRestates is true for "2 tests failed", and for a command that is only said to have exited.
func OnlyRestates(text string) bool {
	return vocabulary.Says.Summary.In(text) && !vocabulary.Says.Why.In(text)
}
