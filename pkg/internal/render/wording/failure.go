package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// Failure is the runs that failed in one way, with one verdict for them all.
type Failure struct {
	// Runs is in order of job name.
	Runs []*report.Report
	// Lead is the run whose evidence and advice stand for all.
	Lead *report.Report
	// Sides has, for each verdict that a run got, the run with the most history behind it.
	Sides []*report.Report
	// Verdict is empty when no run has a history.
	Verdict report.Verdict
}

// Weigh lets one job's history clear the change only if no other job's leaves a doubt.
func Weigh(runs []*report.Report) Failure {
	f := Failure{Runs: slices.SortedStableFunc(slices.Values(runs), func(a, b *report.Report) int { return strings.Compare(a.Job.Name, b.Job.Name) })}
	for _, verdict := range []report.Verdict{report.VerdictThisChange, report.VerdictUnknown, report.VerdictElsewhere} {
		side := slices.DeleteFunc(slices.Clone(f.Runs), func(r *report.Report) bool { return r.History == nil || r.History.Verdict != verdict })
		if len(side) > 0 {
			f.Sides = append(f.Sides, slices.MaxFunc(side, func(a, b *report.Report) int { return a.History.Comparable - b.History.Comparable }))
		}
	}
	if len(f.Sides) == 0 {
		f.Lead = f.Runs[0]
		return f
	}
	f.Lead, f.Verdict = f.Sides[0], f.Sides[0].History.Verdict
	if len(f.Sides) > 1 && f.Sides[len(f.Sides)-1].History.Verdict == report.VerdictElsewhere {
		f.Verdict = report.VerdictUnknown
	}
	return f
}

// Required counts the runs that block a merge.
func (f Failure) Required() int {
	n := 0
	for _, r := range f.Runs {
		if !r.Job.Optional {
			n++
		}
	}
	return n
}

// AuthorsFirst orders failures by what the author must act on: the PR's own, then
// what blocks the merge.
func AuthorsFirst(a, b Failure) int {
	rank := func(f Failure) int {
		switch {
		case f.Verdict == report.VerdictThisChange:
			return 0
		case f.Required() > 0:
			return 1
		}
		return 2
	}
	return cmp.Compare(rank(a), rank(b))
}
