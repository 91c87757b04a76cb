package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// With these, a sweep of ordinary runs fits in a GitHub issue.
const (
	sweepGroups     = 30
	sweepUnreadable = 10
)

// Sweep writes the causes of many runs as a table, the costliest first.
func Sweep(w io.Writer, d *report.Digest) error {
	groups, rest := wording.Ranked(d, sweepGroups)
	var rows []string
	if len(groups) > 0 {
		rows = []string{"| Runs | Cause | First seen | Last seen | Examples |", "|--:|---|---|---|---|"}
	}
	for _, g := range groups {
		cells := []string{
			fmt.Sprintf("%d (%s)", g.Runs, wording.Share(g, d)), cell(groupCause(g)),
			wording.Time(g.FirstSeen), wording.Time(g.LastSeen), cell(groupExamples(g)),
		}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
	}
	_, err := fmt.Fprintln(w, wording.Join("\n\n",
		wording.Join("\n", "### "+wording.SweepHeadline(d), wording.SweepFacts(d)),
		strings.Join(rows, "\n"), prose(rest), prose(wording.Unexplained(d)), unreadableRuns(d),
	))
	return err
}

func groupCause(g report.Group) string {
	text := wording.Join(": ", code(string(g.Category)), prose(wording.Brief(g.Summary, wording.HeadingLength)))
	if clue, ok := wording.Clue(g); ok {
		text = wording.Join(" ", text, "Most telling line:", code(clue.Text))
	}
	return text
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

func unreadableRuns(d *report.Digest) string {
	if d.Unread == 0 {
		return ""
	}
	lines := []string{"Not read:"}
	shown := d.Unreadable[:min(len(d.Unreadable), sweepUnreadable)]
	for _, gap := range shown {
		lines = append(lines, "- "+wording.Join(": ", code(gap.Path), prose(gap.Reason)))
	}
	if more := d.Unread - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(lines, "\n")
}
