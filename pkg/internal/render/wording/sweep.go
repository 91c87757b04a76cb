package wording

import (
	"fmt"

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
		return "No failure in " + Count(read, "run")
	case d.Ungrouped > 0:
		return fmt.Sprintf("%d of %s failed, for over %s", d.Failed, Count(read, "run"), Count(len(d.Groups), "cause"))
	}
	return fmt.Sprintf("%d of %s failed, for %s", d.Failed, Count(read, "run"), Count(len(d.Groups), "cause"))
}

// SweepFacts counts the runs that did not fail, and gives the days covered.
func SweepFacts(d *report.Digest) string {
	some := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(n, " ", what)
	}
	var days string
	if n := len(d.Days); n == 1 {
		days = d.Days[0].Date
	} else if n > 1 {
		days = d.Days[0].Date + " to " + d.Days[n-1].Date
	}
	return Join(" · ", some(d.Passed, "passed"), some(d.Running, "running"), some(d.Unread, "unreadable"), days)
}

// Share is a group's part of all failed runs, as in "62%".
func Share(g report.Group, d *report.Digest) string {
	if 100*g.Runs < d.Failed {
		return "under 1%"
	}
	return fmt.Sprintf("%d%%", (100*g.Runs+d.Failed/2)/max(d.Failed, 1))
}

// GroupSeen says when a group's runs started.
func GroupSeen(g report.Group) string {
	return Seen(&report.History{FirstSeen: g.FirstSeen, LastSeen: g.LastSeen})
}

// Clue is the most telling line of a group whose cause is unknown.
func Clue(g report.Group) (report.Evidence, bool) {
	if causes := g.Examples[0].Causes(); g.Category == report.Unknown && len(causes) > 0 && len(causes[0].Evidence) > 0 {
		return causes[0].Evidence[0], true
	}
	return report.Evidence{}, false
}

// Ranked returns the groups that an output has room for, and a sentence on the rest.
func Ranked(d *report.Digest, room int) (groups []report.Group, rest string) {
	groups = d.Groups[:min(room, len(d.Groups))]
	runs := d.Failed
	for _, g := range groups {
		runs -= g.Runs
	}
	if runs > 0 {
		rest = fmt.Sprintf("Rarer causes cost another %s; `--output json` lists them.", Count(runs, "run"))
	}
	return groups, rest
}

// Unexplained says how many runs call for a new rule, or is "" when none does.
func Unexplained(d *report.Digest) string {
	runs, groups := 0, 0
	for _, g := range d.Groups {
		if g.Category == report.Unknown {
			runs, groups = runs+g.Runs, groups+1
		}
	}
	if runs == 0 {
		return ""
	}
	return fmt.Sprintf("No rule explains %s, in %s. To write one, start with `whyred rules try` on an example.", Count(runs, "run"), Count(groups, "group"))
}
