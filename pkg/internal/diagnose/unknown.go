package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const maxTellingLines = 5

var (
	errorWords = regexp.MustCompile(`(?i)\b(?:error|fail(?:ed|ure)?|fatal|cannot|can't|could not|couldn't|unable|denied|invalid|not found|no such|` +
		`missing|refused|exception|unexpected|unbound variable|killed|segmentation|timed? ?out|mismatch|not (?:set|supported|allowed))\b`)
	pollWording = regexp.MustCompile(`(?i)wait|ready|available|attempt|retry|pending|stat(?:e|us)`)
	// boilerplate is what runners print around any failure.
	boilerplate = regexp.MustCompile(`^(?:[\W_]*$|make(?:\[\d+\])?: (?:Leaving|Entering)|Link to (?:step|job) on registry|Some steps failed|Ran for \d|` +
		`Step (?:phase )?\S+ (?:failed|succeeded) after|Running (?:step|multi-stage)|Logs for container|Releasing leases|Reporting job state|` +
		`#\d+ ERROR: process|[\d.]+ warning: |-> \[Help|Container \S+ in pod \S+ failed, exit code|Process (?:gracefully exited|did not exit)|Error executing test process|Cleaning up|Done cleaning|Copying artifacts|Copied [\d.]+|\+)`)
)

// tellingLines picks, from the failed step's output, the lines that most likely
// say why: by level, by nearness to the first failing exit, and by rarity.
func (d *diagnosis) tellingLines() []report.Evidence {
	type scored struct {
		observe.Telling
		score int
	}
	var lines []scored
	for file, line := range d.failedOutput {
		if !boilerplate.MatchString(line.Evidence.Text) {
			lines = append(lines, scored{line, scoreLine(line, d.firstExit(file, line.Step))})
		}
	}
	slices.SortStableFunc(lines, func(a, b scored) int { return b.score - a.score })
	var chosen []report.Evidence
	for _, line := range lines {
		repeated := slices.ContainsFunc(chosen, func(e report.Evidence) bool {
			return observe.Normalize(e.Text) == observe.Normalize(line.Evidence.Text)
		})
		if !repeated && len(chosen) < maxTellingLines && (len(chosen) < 3 || line.score >= wordScore) {
			chosen = append(chosen, line.Evidence)
		}
	}
	return chosen
}

// addTellingLines completes a cause that says what stopped and not why.
func (d *diagnosis) addTellingLines(cause *report.Finding, f *finding) {
	if cause.Category == report.Unknown {
		cause.Evidence = addEvidence(cause.Evidence, d.tellingLines()...)
		return
	}
	if rule := f.lead.Rule; f.kind() != stopKind || f.waits() || isCut(f.category) || !rule.Weak && !rule.Generic && rule.Stage != report.StageBuild {
		return
	}
	for _, line := range d.tellingLines() {
		before := line.Path == f.lead.Evidence.Path && line.Line < f.lead.Evidence.Line
		if more := addEvidence(cause.Evidence, line); before && len(more) > len(cause.Evidence) && errorWords.MatchString(line.Text) {
			cause.Evidence = more
			cause.Summary = strings.TrimSuffix(cause.Summary, ".") + "; before that, " + rules.Quote(observe.Shorten(line.Text, 200)) + "."
			cause.Signature = signature(cause.Category, cause.Signature, observe.Normalize(line.Text))
			return
		}
	}
}

// endsPolling is true when the failed output repeats one line before it exits, as a
// script does that waits in a loop of its own.
func (d *diagnosis) endsPolling() bool {
	const polls = 5
	shapes := map[string]int{}
	for file, line := range d.failedOutput {
		if text := line.Evidence.Text; pollWording.MatchString(text) {
			shape := file.Path + observe.Normalize(text)
			if shapes[shape]++; shapes[shape] >= polls {
				return true
			}
		}
	}
	return false
}

// failedOutput yields the lines that no rule knows in the output of what failed.
func (d *diagnosis) failedOutput(yield func(*File, observe.Telling) bool) {
	for i := range d.Files {
		file := &d.Files[i]
		for _, line := range file.Telling {
			step := cmp.Or(file.Step, line.Step)
			failed := d.failed == nil || d.failed.is(step) || step == "" && len(file.Steps) == 0
			if file.Role == PrimaryLog && failed && !yield(file, line) {
				return
			}
		}
	}
}

const (
	levelScore = 50
	wordScore  = 40
)

func scoreLine(line observe.Telling, exit int) int {
	score := 0
	switch {
	case line.Level == logline.Fatal:
		score = 2 * levelScore
	case line.Level == logline.Error:
		score = levelScore
	case line.Level != logline.Debug && line.Level != logline.Warning && errorWords.MatchString(line.Evidence.Text):
		score = wordScore
	}
	// After the exit come traps and clean-up, whose errors follow from it.
	if distance := exit - line.At.Seq; distance >= 0 {
		score += 30 - min(distance, 60)
	} else {
		score -= 20
	}
	return score - 3*min(line.Repeats-1, 5)
}

// firstExit is the place of the first standing exit in a step's output, or else the file's end.
func (d *diagnosis) firstExit(file *File, step string) int {
	for _, it := range d.items {
		if it.file == file && it.Step == step && it.aside == "" && it.ends() {
			return it.First.Seq
		}
	}
	return file.End.Seq
}

// endsInError is true when input with no outcome closes on an error that no rule knows.
func (d *diagnosis) endsInError() bool {
	for file, line := range d.failedOutput {
		goesOn := slices.ContainsFunc(file.Markers, func(mark observe.Sighting) bool {
			// Clean-up after a script's success has errors of its own.
			return mark.Rule.Kind == rules.Healthy && (mark.At.Seq > line.At.Seq || mark.Rule.ID == "script-succeeded")
		})
		atEnd := line.Level == logline.Error && file.closesWith(line.At.Seq)
		if !goesOn && (atEnd || line.Level == logline.Fatal) {
			return true
		}
	}
	return false
}

// unknown is the cause of a failure that nothing explains; it is false when nothing failed.
func (d *diagnosis) unknown() (report.Finding, bool) {
	signs := d.standing(func(f *finding) bool {
		return f.category == report.Unknown && f.kind() != brokenKind && f.kind() != rules.Noise
	})
	exits := slices.ContainsFunc(signs, func(f *finding) bool { return f.kind() == rules.Exit })
	waiting := slices.IndexFunc(signs, func(f *finding) bool { return f.kind() == rules.Wait })
	stepsPending := d.Job.Result == report.ResultPending && len(d.Steps) > 0
	if d.Job.Result == report.ResultSuccess || !d.jobFailed() && (stepsPending || !exits && waiting < 0 && !d.endsInError()) {
		return report.Finding{}, false
	}
	cause := report.Finding{
		Role: report.Cause, Category: report.Unknown, Subject: "job/" + cmp.Or(d.Job.Name, "input"), Count: 1, Rule: "unknown",
		Summary: "Something failed, and the files do not say why",
		Advice:  "Read the lines quoted here in their log. If they name the cause, a rule can teach it to whyred.",
		Why:     "No known cause that is still broken is tied to the failure.",
		Retest:  report.RetestUnknown, Generic: true, Evidence: d.tellingLines(),
	}
	switch {
	case d.failed != nil:
		cause.Subject, cause.Summary = "step/"+d.failed.Name, "Step "+rules.Quote(d.failed.Name)+" failed, and its files do not say why"
	case d.jobFailed():
		cause.Summary = "The job failed, and its files do not say why"
	case !exits && waiting >= 0:
		lead := signs[waiting].lead
		cause.Summary, cause.Evidence = lead.Rule.Summary.Prose(lead.Values), append([]report.Evidence{lead.Evidence}, cause.Evidence...)
		cause.Signature = signature(report.Unknown, lead.Rule.ID)
		return cause, true
	}
	telling := ""
	if len(cause.Evidence) > 0 && errorWords.MatchString(cause.Evidence[0].Text) {
		telling = observe.Shorten(cause.Evidence[0].Text, 200)
		cause.Summary += "; the most telling line is " + rules.Quote(telling)
	}
	cause.Summary += "."
	if len(signs) > 0 {
		cause.Evidence = append(cause.Evidence[:min(len(cause.Evidence), maxTellingLines-1)], signs[0].lead.Evidence)
	}
	cause.Signature = signature(report.Unknown, d.failedName(), observe.Normalize(telling))
	return cause, true
}

func (d *diagnosis) failedName() string {
	if d.failed == nil {
		return ""
	}
	return d.failed.Name
}
