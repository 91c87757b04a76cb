package phrases

import (
	"cmp"
	"fmt"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// Verdict answers "did my change do it?". It is "" when no runs were compared.
func Verdict(r *report.Report) string { return NewFailure(r).Whose() }

// verdictOf returns "unknown" where the rest of the report contradicts the history's verdict:
// the cause has low confidence, or the change is blamed although a retest is expected to pass.
func verdictOf(r *report.Report) report.Verdict {
	verdict := historyOf(r).Verdict
	passes := r.Retest == report.RetestYes || r.Retest == report.RetestLater
	switch {
	case verdict == "":
		return ""
	case r.Confidence == report.ConfidenceLow, verdict == report.VerdictThisChange && passes:
		return report.VerdictUnknown
	}
	return verdict
}

func historyOf(r *report.Report) *report.History { return cmp.Or(r.History, &report.History{}) }

// change names what a job tested.
func change(job report.Job) string {
	if job.Pull != 0 {
		return "this PR"
	}
	return "this change"
}

// Counts gives the figures behind a history's verdict. It is "" when there were no other runs.
func Counts(h *report.History) string {
	if h.Runs == 0 {
		return ""
	}
	counts := fmt.Sprintf("%s: %d failed, %d got as far, %d failed the same way", english.Count(h.Runs, "other run"), h.Failed,
		h.Comparable, h.SameSignature)
	if h.Unread > 0 {
		counts += fmt.Sprintf("; %d could not be read", h.Unread)
	}
	return counts + "."
}

// TestRate says how often the test that the verdict is about fails without the change, as in
// "failed in 6 of 15 runs on other PRs". It is "" when it never did, and for a failure that is no test.
func TestRate(r *report.Report) string {
	tests := historyOf(r).Tests
	if len(tests) == 0 || tests[0].Failed == 0 || len(r.Findings) == 0 || r.Findings[0].Subject != "test/"+tests[0].Name {
		return ""
	}
	runs := english.Count(tests[0].Runs, "earlier run")
	if r.Job.Pull != 0 {
		runs = english.Count(tests[0].Runs, "run") + " on other PRs"
	}
	return fmt.Sprintf("failed in %d of %s", tests[0].Failed, runs)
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
	return Join(", ", run.ID, Around("commit ", Commit(run.Commit), ""), Time(run.Started))
}

// Commit quotes a commit's short id.
func Commit(sha string) string { return Quote(fmt.Sprintf("%.7s", sha)) }
