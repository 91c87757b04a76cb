package wording

import (
	"fmt"

	"github.com/whyred/whyred/pkg/report"
)

// Verdict answers "did my change do it?". It is "" when no runs were compared.
func Verdict(r *report.Report) string {
	if r.History == nil {
		return ""
	}
	return Whose(r.History.Verdict, r.Job)
}

// Whose words a verdict on a job.
func Whose(verdict report.Verdict, job report.Job) string {
	onPull := job.Pull != 0
	switch {
	case verdict == "":
		return ""
	case verdict == report.VerdictThisChange && onPull:
		return "Likely this PR"
	case verdict == report.VerdictThisChange:
		return "Likely this change"
	case verdict == report.VerdictElsewhere:
		return "Also failing elsewhere"
	case onPull:
		return "Not known whether it is this PR"
	}
	return "Not known whether it is this change"
}

// Counts gives the figures behind a history's verdict. It is "" when there were no other runs.
func Counts(h *report.History) string {
	if h.Runs == 0 {
		return ""
	}
	counts := fmt.Sprintf("%s: %d failed, %d got as far, %d failed the same way", Count(h.Runs, "other run"), h.Failed, h.Comparable, h.SameSignature)
	if h.Unread > 0 {
		counts += fmt.Sprintf("; %d could not be read", h.Unread)
	}
	return counts + "."
}

// Seen says when other runs failed in the same way, or "" when none did.
func Seen(h *report.History) string {
	switch first, last := Time(h.FirstSeen), Time(h.LastSeen); {
	case first == "":
		return ""
	case first == last || last == "":
		return "Seen " + first + "."
	default:
		return "First seen " + first + ", last seen " + last + "."
	}
}

// Run names another run by its id, commit and start.
func Run(run *report.Run) string {
	var commit string
	if run.Commit != "" {
		commit = "commit `" + run.Commit[:min(len(run.Commit), 7)] + "`"
	}
	return Join(", ", run.ID, commit, Time(run.Started))
}
