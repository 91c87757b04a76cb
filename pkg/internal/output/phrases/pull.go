package phrases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// Failures returns a pull request's causes, the author's own first.
func Failures(d *report.Digest) []Failure {
	var failures []Failure
	for _, group := range d.Groups {
		failures = append(failures, NewFailure(group.Examples...))
	}
	slices.SortStableFunc(failures, byUrgency)
	return failures
}

// Answer is the heading of a pull request with something red, as in "5 jobs
// failed, for 3 causes. One is likely this PR." With one cause it only counts what failed.
func Answer(d *report.Digest, failures []Failure) string {
	unfinished := 0
	for _, f := range failures {
		unfinished += len(slices.DeleteFunc(slices.Clone(f.Runs), func(r *report.Report) bool { return !Unfinished(r) }))
	}
	answer := english.Count(d.Failed-unfinished, "job") + " failed"
	switch {
	case unfinished == d.Failed:
		answer = "A step failed in " + english.Count(unfinished, "unfinished job")
	case unfinished > 0:
		answer += ", and a step in " + english.Count(unfinished, "unfinished job")
	}
	if d.Pull.Merged {
		answer += " after the merge"
	}
	if len(failures) > 1 {
		answer += fmt.Sprintf(", for %d causes", len(failures))
	}
	if others := len(d.Pull.OtherFailed); others > 0 {
		answer = fmt.Sprintf("%d checks are red, %d with no run to read. %s", d.Failed+others, others, answer)
	}
	if len(failures) == 1 {
		return answer + "."
	}
	return answer + ". " + blame(failures)
}

func blame(failures []Failure) string {
	verdicts := map[report.Verdict]int{}
	for _, f := range failures {
		verdicts[f.Verdict]++
	}
	share := func(n int) string {
		switch {
		case n == 1:
			return "One is"
		case n < len(failures):
			return fmt.Sprint(n, " are")
		case n == 2:
			return "Both are"
		}
		return "All are"
	}
	switch own, elsewhere := verdicts[report.VerdictThisChange], verdicts[report.VerdictElsewhere]; {
	case own > 0:
		return share(own) + " likely this PR."
	case elsewhere > 0:
		return share(elsewhere) + " also failing elsewhere."
	}
	return "Not known whether it is this PR."
}

// PullStatus sums up a pull request on which no run has failed. It gives the tick
// only when every context is known to have passed.
func PullStatus(d *report.Digest) (icon, status string) {
	switch p := d.Pull; {
	case len(p.OtherFailed)+len(p.Ignored)+len(p.Aborted) > 0:
		return "⚠️", "Not everything is green"
	case d.Unread > 0, p.ChecksUnread:
		return "⚠️", "Not every result is known"
	case d.Running+len(p.NotStarted)+len(p.OtherRunning) > 0:
		return "⏳", "No failures so far"
	case len(p.Overridden)+len(p.OtherSkipped) > 0:
		return "☑️", "No failures are left"
	case d.Passed == 0:
		return "⏳", "No job has reported yet"
	}
	return "✅", "Every job passed"
}

// NotFailed counts a pull request's other jobs, as in "8 passed" and "1 not started".
func NotFailed(d *report.Digest) []string {
	var counts []string
	add := func(n int, state string) {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", state))
		}
	}
	add(d.Passed, "passed")
	add(d.Running+len(d.Pull.OtherRunning), "running")
	add(len(d.Pull.NotStarted), "not started")
	add(len(d.Pull.Aborted), "aborted")
	add(len(d.Pull.Ignored), "red and left out")
	add(len(d.Pull.Overridden), "overridden")
	add(len(d.Pull.OtherSkipped), "skipped")
	return counts
}

// Caveats are sentences on what an overview of the pull request leaves out.
func Caveats(p *report.Pull) []string {
	const named = 3
	var checks string
	if p.ChecksUnread {
		checks = "GitHub's check runs could not be read."
	}
	return []string{
		checks,
		Around("Could not be read again, so the earlier diagnosis stands: ", List(Each(p.Remembered, quotedContext), named), "."),
		Around("`.whyred.yaml` was not used: ", Quote(Cut(p.RulesError, 300)), "."),
	}
}

// Retests returns the commands for all that is worth a retest now, and for what
// will be if it ends red.
func Retests(failures []Failure) (now, ifRed []string) {
	var ended, unfinished []*report.Report
	for _, f := range failures {
		for _, r := range f.worthRetest() {
			switch {
			case command(r) == "":
			case Unfinished(r):
				unfinished = append(unfinished, r)
			default:
				ended = append(ended, r)
			}
		}
	}
	return commands(ended), commands(unfinished)
}

// JobName is the short name of a job's commit status.
func JobName(job report.Job) string { return cmp.Or(ContextName(job.Context), job.Name) }

// ContextName is a commit status's name without Prow's common prefix.
func ContextName(context string) string { return strings.TrimPrefix(context, "ci/prow/") }

func quotedContext(context string) string { return Quote(ContextName(context)) }

// JobNote is what sets a job apart in a list of failed ones, as in "(optional)".
func JobNote(r *report.Report) string {
	var notes []string
	if r.Job.Optional {
		notes = append(notes, "optional")
	}
	if Unfinished(r) {
		notes = append(notes, "unfinished")
	}
	return Around("(", strings.Join(notes, ", "), ")")
}
