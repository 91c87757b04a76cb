package html

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

var (
	//go:embed sweep.html
	sweepTemplate string
	//go:embed sweep.css
	sweepStyle string
)

const (
	overviewGroups = 9  // with the new and the stopped ones, a first screen
	sweepGroups    = 99 // a cell of the grid has room for two digits
	sweepColours   = 9  // the classes c1 to c9 of sweep.css
	sweepTests     = 25
	namedJobs      = 10
)

// Sweep writes the page for many runs: the causes that matter most, a grid of
// jobs against runs, the tests that fail most, and then the other causes.
func Sweep(w io.Writer, d *report.Digest) error {
	overview, rest := phrases.Overview(d, overviewGroups)
	listed := min(len(rest), sweepGroups-len(overview))
	view := sweepView{
		Digest: d, Tone: sweepTone(d), Headline: phrases.SweepHeadline(d), Facts: phrases.SweepFacts(d),
		LeftOut: phrases.LeftOut(d, rest[listed:]), ToFile: phrases.ToFile(d), Unexplained: phrases.Unexplained(d),
		Scale: newDayScale(d.Days), MoreUnread: d.Unread - len(d.Unreadable), JobPrefix: jobPrefix(d.Jobs),
	}
	causes := view.causes(slices.Concat(overview, rest[:listed]))
	view.Overview, view.Others = causes[:len(overview)], causes[len(overview):]
	view.Grid, view.WorstTests = view.grid(causes), phrases.WorstTests(d, sweepTests)
	return writePage(w, `{{define "style"}}`+sweepStyle+`{{end}}`+sweepTemplate, view)
}

type sweepView struct {
	*report.Digest
	Tone, Headline, Facts        string
	LeftOut, ToFile, Unexplained string
	Overview, Others             []sweepCause
	Grid                         []gridRow
	WorstTests                   []phrases.TestRow
	// JobPrefix starts every job's name, and is left out of each.
	JobPrefix  string
	Scale      dayScale
	MoreUnread int
}

func sweepTone(d *report.Digest) string {
	switch {
	case slices.ContainsFunc(d.Groups, func(g report.Group) bool { return g.Trend != report.TrendStopped }):
		return "red"
	case d.Unread == 0 && d.Passed > 0:
		return "green"
	}
	return "amber"
}

// mark is how a result looks in the grid. Its label tells causes apart without colour.
type mark struct{ Label, Class string }

type sweepCause struct {
	report.Group
	Mark                         mark
	Cause                        report.Finding
	TrendWord, Share, Cost, Rate string
	Seen, Doubts                 string
	NamedJobs                    []report.JobRuns
	MoreJobs                     int
	NeedsIssue                   bool
	// Width is the bar's, in per cent.
	Width string
	Cells []dayCell
}

func (v sweepView) causes(groups []report.Group) []sweepCause {
	var most int
	for _, g := range groups {
		most = max(most, g.Runs)
	}
	causes := make([]sweepCause, len(groups))
	for i, g := range groups {
		causes[i] = sweepCause{
			Group: g, Mark: mark{fmt.Sprint(i + 1), "failed"}, Cause: phrases.GroupCause(g),
			TrendWord: phrases.Trend(g), Share: phrases.Share(g, v.Digest), Cost: phrases.Hours(g), Rate: phrases.Rate(g),
			Seen: phrases.GroupSeen(g), Doubts: phrases.Doubts(g), NeedsIssue: phrases.NeedsIssue(g),
			NamedJobs: g.Jobs[:min(len(g.Jobs), namedJobs)], MoreJobs: max(len(g.Jobs)-namedJobs, 0),
			Width: fmt.Sprintf("%.1f", 100*float64(g.Runs)/float64(most)), Cells: v.Scale.cells(g.Days, v.Days),
		}
		if i < sweepColours {
			causes[i].Mark.Class = fmt.Sprint("c", i+1)
		}
	}
	return causes
}

type gridRow struct {
	Name, PassRate string
	Cells          []gridCell
	// Older counts the runs that have no cell.
	Older int
}

type gridCell struct {
	link
	Class, Title string
}

func (v sweepView) grid(causes []sweepCause) []gridRow {
	bySignature := map[string]sweepCause{}
	for _, cause := range causes {
		bySignature[cause.Signature] = cause
	}
	var rows []gridRow
	for _, job := range phrases.WorstJobs(v.Digest) {
		row := gridRow{Name: cmp.Or(strings.TrimPrefix(job.Name, v.JobPrefix), "no name"), PassRate: phrases.PassRate(job),
			Older: job.Runs - len(job.Newest)}
		for _, run := range job.Newest {
			m, what := markOf(run, bySignature)
			row.Cells = append(row.Cells, gridCell{newLink(m.Label, run.URL), m.Class, phrases.Join(": ", phrases.Time(run.Started), what)})
		}
		rows = append(rows, row)
	}
	return rows
}

func markOf(run report.RunResult, causes map[string]sweepCause) (m mark, what string) {
	const tooltipLength = 120
	cause, listed := causes[run.Signature]
	switch {
	case run.Result == report.ResultSuccess:
		return mark{"·", "passed"}, "passed"
	case run.Result == report.ResultPending:
		return mark{"…", "running"}, "running"
	case listed:
		return cause.Mark, phrases.Cut(strings.ReplaceAll(cause.Summary, "`", ""), tooltipLength)
	}
	return mark{"×", "failed"}, "failed, " + run.Signature
}

// jobPrefix returns the words that all names start with, given the jobs in order of name.
func jobPrefix(jobs []report.JobResults) string {
	if len(jobs) < 2 {
		return ""
	}
	first, last := jobs[0].Name, jobs[len(jobs)-1].Name
	var prefix string
	for i := range len(first) - 1 {
		if first[i] == '-' && strings.HasPrefix(last, first[:i+1]) {
			prefix = first[:i+1]
		}
	}
	return prefix
}
