package phrases

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

const seenOnce = "seen once"

// Trend names a group's trend. A cause with only one run is "seen once", not "ongoing".
func Trend(g report.Group) string {
	if g.Trend == report.TrendOngoing && g.Affected == 1 {
		return seenOnce
	}
	return string(g.Trend)
}

// Share is a group's part of all failed runs, as in "62%".
func Share(g report.Group, d *report.Digest) string { return percent(g.Runs, d.Failed) }

// Hours is how long a group's runs took, as in "7.5 h" or "at least 31 h". It is "" when none says.
func Hours(g report.Group) string {
	atLeast, round := "", math.Round
	if g.Untimed > 0 {
		atLeast, round = "at least ", math.Floor
	}
	switch {
	case g.Hours == 0:
		return ""
	case g.Hours < 0.1:
		return fmt.Sprintf("%s%.2f h", atLeast, g.Hours)
	case g.Hours < 10:
		return fmt.Sprintf("%s%.1f h", atLeast, round(10*g.Hours)/10)
	}
	return fmt.Sprintf("%s%.0f h", atLeast, round(g.Hours))
}

// Rate says how often a cause occurs, and whether it still does. It leaves out the runs
// before a new cause began, which would make a job that now always fails look flaky.
func Rate(g report.Group) string {
	of, since := g.Comparable, ""
	if g.Trend == report.TrendNew {
		of -= g.FreeBefore
		since = fmt.Sprintf(", after %d without it", g.FreeBefore)
	}
	rate := fmt.Sprintf("In %d of %s that got as far (%s)%s", g.Affected, english.Count(of, "run"), percent(g.Affected, of), since)
	if later := g.Affected - g.Runs; later > 0 {
		rate += fmt.Sprintf(", in %d of them behind another cause", later)
	}
	switch g.FreeSince {
	case 0:
		return rate + "."
	case 1:
		return rate + "; not in the newest."
	}
	return fmt.Sprintf("%s; not in the newest %d.", rate, g.FreeSince)
}

// GroupSeen says when a group's runs started.
func GroupSeen(g report.Group) string {
	return Seen(&report.History{FirstSeen: g.FirstSeen, LastSeen: g.LastSeen})
}

// GroupJobs names the jobs of a group, each with its runs.
func GroupJobs(g report.Group, limit int) string {
	return List(Each(g.Jobs, func(job report.JobRuns) string {
		return fmt.Sprintf("%s (%d)", cmp.Or(Quote(job.Name), "no name"), job.Runs)
	}), limit)
}

// GroupCause is the first cause of a group's newest run.
func GroupCause(g report.Group) report.Finding { return FirstCause(g.Examples[0]) }

// NeedsIssue is true for a live cause that nobody is known to track. An abort
// or a merge conflict is no bug.
func NeedsIssue(g report.Group) bool {
	if g.Category == report.Aborted || g.Category == report.MergeConflict {
		return false
	}
	return g.Trend != report.TrendStopped && GroupCause(g).KnownIssue == ""
}

// Doubts lists the reasons to distrust a group's diagnosis, or is "" when there are none.
func Doubts(g report.Group) string {
	var generic string
	if GroupCause(g).Generic {
		generic = "generic signature, which unrelated failures share"
	}
	return Join("; ", Confidence(g.Examples[0]), generic, Around("only on ", Quote(g.OnlyPull), ", whose change may be at fault"))
}

// Clue is the first evidence of a group whose cause is unknown, unless the summary quotes it.
func Clue(g report.Group) (report.Evidence, bool) {
	if evidence := GroupCause(g).Evidence; g.Category == report.Unknown && len(evidence) > 0 {
		return evidence[0], !strings.Contains(g.Summary, evidence[0].Text)
	}
	return report.Evidence{}, false
}
