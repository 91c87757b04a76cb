package phrases

import (
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// Retest answers whether a retest helps, with the command. It is "" when nothing failed.
func Retest(r *report.Report) string {
	helps := NewFailure(r).RetestHelps()
	switch {
	case r.Category == report.None:
		return ""
	case r.Retest == report.RetestNo:
		return helps
	case Unfinished(r):
		return Join(" ", helps, Around("If the job ends red, comment ", command(r), "."))
	}
	return Join(" ", helps, Around("Comment ", command(r), "."))
}

// RetestHelps says whether a retest helps and, where other runs show it, why.
func (f Failure) RetestHelps() string {
	r, verdict, h := f.Lead, f.Verdict, historyOf(f.Lead)
	switch r.Retest {
	case report.RetestNo:
		if h.CommitSame > 1 {
			return "Will not help: the failure has repeated on this commit."
		}
		return "Will not help."
	case report.RetestYes:
		switch {
		case verdict != report.VerdictElsewhere:
			return "Can help."
		case h.NewestSame > 0:
			return "Can help: other runs hit this only on and off."
		}
		return "Can help: recent runs pass."
	case report.RetestLater:
		if h.NewestSame > 0 {
			return "Not yet: other runs are still failing this way."
		}
		return "Can help later, once other runs pass."
	default:
		return "One retest shows whether it repeats."
	}
}

// command is the quoted comment that reruns a job. Only a presubmit has one.
func command(r *report.Report) string {
	if r.Job.Pull == 0 {
		return ""
	}
	return Quote(r.Job.RerunCommand)
}

var testCommand = regexp.MustCompile(`^/test ([\w.-]+)$`)

// commands returns the comments that rerun these jobs. Prow's default trigger takes several
// names after one "/test"; a job with a command of another form keeps its own.
func commands(runs []*report.Report) []string {
	var names []string
	others := Each(runs, func(r *report.Report) string {
		if match := testCommand.FindStringSubmatch(r.Job.RerunCommand); match != nil {
			names = append(names, match[1])
			return ""
		}
		return r.Job.RerunCommand
	})
	if len(names) == 0 {
		return others
	}
	return append([]string{"/test " + strings.Join(names, " ")}, others...)
}
