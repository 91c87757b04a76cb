package phrases

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// SweepHeadline is the whole answer of a sweep, as in "8 of 12 runs failed, for 2 causes".
func SweepHeadline(d *report.Digest) string {
	read := d.Runs - d.Unread
	switch {
	case d.Runs == 0:
		return "No runs"
	case read == 0:
		return "No run could be read"
	case d.Failed == 0:
		return "No failure in " + english.Count(read, "run")
	case d.Ungrouped > 0:
		return fmt.Sprintf("%d of %s failed, for over %s", d.Failed, english.Count(read, "run"), english.Count(len(d.Groups), "cause"))
	}
	trends := map[string]int{}
	for _, g := range d.Groups {
		trends[Trend(g)]++
	}
	counts := Each([]string{"new", "ongoing", seenOnce, "stopped"}, func(trend string) string { return ifAny(trends[trend], trend) })
	return fmt.Sprintf("%d of %s failed, for %s: %s", d.Failed, english.Count(read, "run"), english.Count(len(d.Groups), "cause"),
		Join(", ", counts...))
}

// SweepFacts counts the jobs, the runs that did not fail and the hours of those that did, and gives the days covered.
func SweepFacts(d *report.Digest) string {
	failed := report.Group{Untimed: d.Ungrouped}
	for _, g := range d.Groups {
		failed.Hours += g.Hours
		failed.Untimed += g.Untimed
	}
	var jobs, days string
	if len(d.Jobs) > 0 {
		jobs = english.Count(len(d.Jobs), "job")
	}
	if n := len(d.Days); n == 1 {
		days = d.Days[0].Date
	} else if n > 1 {
		days = d.Days[0].Date + " to " + d.Days[n-1].Date
	}
	return Join(" · ", jobs, ifAny(d.Passed, "passed"), ifAny(d.Running, "running"), ifAny(d.Unread, "unreadable"),
		Around("", Hours(failed), " of CI in failed runs"), days)
}

func ifAny(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n, " ", what)
}

// Overview picks the causes to show: up to limit of the costliest live ones, plus up to
// limit/3 each of new and of stopped ones, which would otherwise be crowded out.
func Overview(d *report.Digest, limit int) (shown, rest []report.Group) {
	extra := map[report.Trend]int{report.TrendNew: limit / 3, report.TrendStopped: limit / 3}
	for i, g := range d.Groups {
		switch {
		case i < limit && g.Trend != report.TrendStopped:
			shown = append(shown, g)
		case extra[g.Trend] > 0:
			extra[g.Trend]--
			shown = append(shown, g)
		default:
			rest = append(rest, g)
		}
	}
	return shown, rest
}

// LeftOut accounts for the causes that an output has no room for.
func LeftOut(d *report.Digest, rest []report.Group) string {
	runs := d.Ungrouped
	for _, g := range rest {
		runs += g.Runs
	}
	switch {
	case runs == 0:
		return ""
	case d.Ungrouped > 0:
		return fmt.Sprintf("Other causes cost another %s; `--output json` lists the commonest.", english.Count(runs, "run"))
	}
	return fmt.Sprintf("%s cost another %s; `--output json` lists all.", english.Count(len(rest), "more cause"), english.Count(runs, "run"))
}

// ToFile counts the causes that call for a bug report, or is "" when none does.
func ToFile(d *report.Digest) string {
	n := len(slices.DeleteFunc(slices.Clone(d.Groups), func(g report.Group) bool { return !NeedsIssue(g) }))
	if n == 0 {
		return ""
	}
	var atLeast string
	if d.Ungrouped > 0 {
		atLeast = "at least "
	}
	return "No known issue for " + atLeast + english.Count(n, "live cause") + ". For a bug report, sweep again with `--cause SIGNATURE`."
}

// Unexplained says how many runs call for a new rule, or is "" when none does.
func Unexplained(d *report.Digest) string {
	runs, groups := 0, 0
	for _, g := range d.Groups {
		if g.Category == report.Unknown {
			runs += g.Runs
			groups++
		}
	}
	if runs == 0 {
		return ""
	}
	counts := english.Count(runs, "run") + ", in " + english.Count(groups, "group")
	if d.Ungrouped > 0 {
		counts = "at least " + english.Count(runs, "run")
	}
	return "No reason was found for " + counts + ". To write a rule, start with `whyred rules try` on an example."
}

// WorstJobs returns the jobs by pass rate, the lowest first.
func WorstJobs(d *report.Digest) []report.JobResults {
	return slices.SortedStableFunc(slices.Values(d.Jobs), func(a, b report.JobResults) int {
		failing := func(job report.JobResults) float64 {
			return float64(job.Failed) / float64(max(job.Passed+job.Failed, 1))
		}
		return cmp.Or(cmp.Compare(failing(b), failing(a)), b.Failed-a.Failed)
	})
}

// PassRate is "40% (6 of 15)", of the runs that have a result.
func PassRate(job report.JobResults) string {
	ended := job.Passed + job.Failed
	if ended == 0 {
		return "no result yet"
	}
	return fmt.Sprintf("%s (%d of %d)", percent(job.Passed, ended), job.Passed, ended)
}

// percent is 0% only for none, and 100% only for all.
func percent(part, whole int) string {
	switch {
	case part > 0 && 100*part < whole:
		return "under 1%"
	case part < whole && 100*part > 99*whole:
		return "over 99%"
	}
	return fmt.Sprintf("%d%%", (100*part+whole/2)/max(whole, 1))
}
