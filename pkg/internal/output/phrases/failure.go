package phrases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// Failure is the runs that failed in one way, with one verdict for them all.
type Failure struct {
	// Runs is in order of job name.
	Runs []*report.Report
	// Lead is the run whose evidence and advice are shown for all of them.
	Lead *report.Report
	// ByVerdict has one run for each distinct verdict: the one with the most comparable runs behind it.
	ByVerdict []*report.Report
	// Verdict is empty when no run has a history, and for a periodic, which tests nobody's change.
	Verdict report.Verdict
}

// NewFailure combines the verdicts of runs that failed in the same way. It clears the change only if all their histories do.
func NewFailure(runs ...*report.Report) Failure {
	byName := func(a, b *report.Report) int { return strings.Compare(a.Job.Name, b.Job.Name) }
	byComparable := func(a, b *report.Report) int { return a.History.Comparable - b.History.Comparable }
	f := Failure{Runs: slices.SortedStableFunc(slices.Values(runs), byName)}
	for _, verdict := range []report.Verdict{report.VerdictThisChange, report.VerdictUnknown, report.VerdictElsewhere} {
		agreeing := slices.DeleteFunc(slices.Clone(f.Runs), func(r *report.Report) bool { return verdictOf(r) != verdict })
		if len(agreeing) > 0 {
			f.ByVerdict = append(f.ByVerdict, slices.MaxFunc(agreeing, byComparable))
		}
	}
	if len(f.ByVerdict) == 0 {
		f.Lead = f.Runs[0]
		return f
	}
	f.Lead, f.Verdict = f.ByVerdict[0], verdictOf(f.ByVerdict[0])
	if len(f.ByVerdict) > 1 && verdictOf(f.ByVerdict[len(f.ByVerdict)-1]) == report.VerdictElsewhere {
		f.Verdict = report.VerdictUnknown
	}
	if f.Lead.Job.Type == "periodic" {
		f.Verdict = ""
	}
	return f
}

// Whose answers "did my change do it?". It is "" when no runs were compared.
func (f Failure) Whose() string {
	switch f.Verdict {
	case report.VerdictThisChange:
		return "Likely " + change(f.Lead.Job)
	case report.VerdictElsewhere:
		// A history looks at only so many runs.
		if pulls := f.Lead.History.SamePulls; pulls > 1 {
			return fmt.Sprintf("Also on %d+ other PRs", pulls)
		}
		return "Also failing elsewhere"
	case report.VerdictUnknown:
		return "Not known whether it is " + change(f.Lead.Job)
	}
	return ""
}

// WhoseBriefly is [Failure.Whose] for a row of an overview.
func (f Failure) WhoseBriefly() string {
	undecided := f.Verdict == "" || f.Verdict == report.VerdictUnknown
	switch rate := TestRate(f.Lead); {
	case undecided:
		return Join(": ", "Not known", rate)
	case rate == "" || f.Verdict == report.VerdictThisChange:
		return f.Whose()
	case f.Lead.Retest == report.RetestYes:
		return "Flaky: " + rate
	default:
		return "Also " + rate
	}
}

// Action is what the author does next, in a few words.
func (f Failure) Action() string {
	own, worth := f.Verdict == report.VerdictThisChange, len(f.worthRetest())
	switch {
	case own:
		return "Fix it"
	case worth == len(f.Runs) && f.Lead.Retest == report.RetestYes:
		return "Retest"
	case worth == len(f.Runs):
		return "Retest once"
	case worth > 0:
		return fmt.Sprintf("Retest %d of these", worth)
	case f.Lead.Retest == report.RetestNo:
		return "Retest won't help"
	case historyOf(f.Lead).NewestSame > 0:
		return "Wait: still failing"
	}
	return "Retest later"
}

// worthRetest returns the runs that a retest now could turn green, or of which that is not known.
func (f Failure) worthRetest() []*report.Report {
	if f.Verdict == report.VerdictThisChange {
		return nil // if the change broke one job, it broke all that failed the same way
	}
	return slices.DeleteFunc(slices.Clone(f.Runs), func(r *report.Report) bool {
		return r.Retest == report.RetestNo || r.Retest == report.RetestLater
	})
}

// byUrgency orders failures for the author: those that the PR caused, required jobs
// that no retest will fix, other required jobs, and then optional ones.
func byUrgency(a, b Failure) int {
	rank := func(f Failure) int {
		switch {
		case f.Verdict == report.VerdictThisChange:
			return 0
		case !slices.ContainsFunc(f.Runs, func(r *report.Report) bool { return !r.Job.Optional }):
			return 3
		case f.Lead.Retest == report.RetestNo:
			return 1
		}
		return 2
	}
	return cmp.Compare(rank(a), rank(b))
}
