package markdown

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// With these, a sweep of ordinary runs fits in a GitHub issue.
const (
	sweepGroups     = 21
	sweepTests      = 10
	sweepJobs       = 50
	sweepUnreadable = 10
)

// Sweep writes tables of the causes of many runs, the tests that fail most, and the jobs' pass rates.
// It quotes all that the digest holds, so for a public reader build that from [Quotable] reports.
func Sweep(w io.Writer, d *report.Digest) error {
	groups, rest := phrases.Overview(d, sweepGroups)
	_, err := fmt.Fprintln(w, phrases.Join("\n\n",
		phrases.Join("\n", "### "+phrases.SweepHeadline(d), phrases.SweepFacts(d)),
		causeTable(groups, d), prose(phrases.LeftOut(d, rest)), prose(phrases.ToFile(d)), prose(phrases.Unexplained(d)),
		testTable(d), jobTable(d), unreadableRuns(d),
	))
	return err
}

func causeTable(groups []report.Group, d *report.Digest) string {
	var rows string
	for _, g := range groups {
		trend := phrases.Trend(g)
		if g.Trend == report.TrendNew {
			trend = "**New**"
		}
		rows += sweepRow(trend, phrases.Join(", ", fmt.Sprintf("%d (%s)", g.Runs, phrases.Share(g, d)), phrases.Hours(g)),
			groupCause(g), prose(phrases.GroupJobs(g, 2)),
			phrases.Join(" ", phrases.Time(g.LastSeen), phrases.Around("(", groupExamples(g), ")")),
			phrases.Join(" ", groupIssue(g), code(g.Signature)))
	}
	return phrases.Around("| Trend | Runs | Cause | Jobs | Last seen | Issue and signature |\n|---|--:|---|---|---|---|", rows, "")
}

func sweepRow(cells ...string) string {
	for i := range cells {
		cells[i] = cell(cells[i])
	}
	return "\n| " + strings.Join(cells, " | ") + " |"
}

func groupCause(g report.Group) string {
	text := phrases.Join(": ", code(string(g.Category)), prose(g.Summary))
	if clue, ok := phrases.Clue(g); ok {
		text = phrases.Join(" ", text, "Evidence:", code(clue.Text))
	}
	return phrases.Join(" ", text, phrases.Around("Note: ", prose(phrases.Doubts(g)), "."), onset(g.Onset))
}

func onset(o *report.Onset) string {
	if o == nil {
		return ""
	}
	run := func(label string, r report.Run) string {
		return phrases.Join(" ", link(label, r.URL),
			phrases.Around("(", phrases.Join(", ", prose(phrases.Commit(r.Commit)), phrases.Time(r.Started)), ")"))
	}
	text := "Began between " + run("the last run without it", o.LastWithout) + " and " + run("the first with it", o.FirstWith)
	if o.CompareURL != "" {
		text += ": " + link("compare their commits", o.CompareURL)
	}
	return text + "."
}

func groupIssue(g report.Group) string {
	if phrases.NeedsIssue(g) {
		return "**No known issue**"
	}
	if cause := phrases.GroupCause(g); cause.KnownIssue != "" {
		return phrases.Join(": ", link("Known issue", cause.KnownIssue), prose(cause.KnownIssueNote))
	}
	return ""
}

func groupExamples(g report.Group) string {
	var links []string
	for i, r := range g.Examples {
		label := fmt.Sprint(i + 1)
		if linked := link(label, r.Job.URL); linked != label {
			links = append(links, linked)
		}
	}
	return strings.Join(links, ", ")
}

func testTable(d *report.Digest) string {
	var rows string
	for _, test := range phrases.WorstTests(d, sweepTests) {
		lastFailed := link(cmp.Or(phrases.Time(test.Newest.Started), "run"), test.Newest.URL)
		rows += sweepRow(prose(test.Name), test.Failed, prose(test.Jobs), lastFailed)
	}
	return phrases.Around("| Test | Runs failed | Jobs | Last failed |\n|---|--:|---|---|", rows, "")
}

func jobTable(d *report.Digest) string {
	jobs := phrases.WorstJobs(d)
	var rows string
	for _, job := range jobs[:min(len(jobs), sweepJobs)] {
		rows += sweepRow(cmp.Or(code(job.Name), "no name"), phrases.PassRate(job))
	}
	if more := len(jobs) - sweepJobs; more > 0 {
		rows += sweepRow(fmt.Sprintf("and %d more", more), "")
	}
	return phrases.Around("| Job | Passed |\n|---|--:|", rows, "")
}

func unreadableRuns(d *report.Digest) string {
	if d.Unread == 0 {
		return ""
	}
	lines := []string{"Not read:"}
	shown := d.Unreadable[:min(len(d.Unreadable), sweepUnreadable)]
	for _, gap := range shown {
		lines = append(lines, "- "+phrases.Join(": ", code(gap.Path), prose(gap.Reason)))
	}
	if more := d.Unread - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(lines, "\n")
}
