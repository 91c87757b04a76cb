package html

import (
	_ "embed"
	"fmt"
	"io"
	"time"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

//go:embed sweep.html
var sweepTemplate string

const (
	sweepGroups = 50
	chartGroups = 15
	maxColumns  = 28
)

// Sweep writes the page for many runs: a chart of runs by cause, then each cause.
func Sweep(w io.Writer, d *report.Digest) error {
	groups, rest := wording.Ranked(d, sweepGroups)
	days := newDayScale(d.Days)
	view := sweepView{
		Digest: d, Tone: "red", Headline: wording.SweepHeadline(d), Facts: wording.SweepFacts(d),
		Rest: rest, Unexplained: wording.Unexplained(d), Scale: days, MoreUnread: d.Unread - len(d.Unreadable),
	}
	if d.Failed == 0 && d.Unread == 0 && d.Passed > 0 {
		view.Tone = "green"
	} else if d.Failed == 0 {
		view.Tone = "amber"
	}
	for i, g := range groups {
		view.Causes = append(view.Causes, sweepCause{
			Group: g, Rank: i + 1, Tone: tone(g.Examples[0]), Share: wording.Share(g, d), Seen: wording.GroupSeen(g),
			Width: fmt.Sprintf("%.1f", 100*float64(g.Runs)/float64(groups[0].Runs)),
			Cells: days.cells(g.Days, d.Days),
		})
		if causes := g.Examples[0].Causes(); len(causes) > 0 {
			view.Causes[i].Cause = causes[0]
		}
	}
	view.Charted = view.Causes[:min(len(groups), chartGroups)]
	return writePage(w, sweepTemplate, view)
}

type sweepView struct {
	*report.Digest
	Tone, Headline, Facts string
	Rest, Unexplained     string
	Causes, Charted       []sweepCause
	Scale                 dayScale
	MoreUnread            int
}

type sweepCause struct {
	report.Group
	Rank                     int
	Tone, Share, Seen, Width string
	Cause                    report.Finding
	Cells                    []dayCell
}

// dayCell is one cause in one column of days. Its Strength grows with the part
// of those days' runs that the cause struck.
type dayCell struct{ Title, Strength string }

// dayScale puts a sweep's days into at most maxColumns columns.
type dayScale struct {
	First, Last string
	// PerColumn is in days. It is 0 when no run has a date.
	PerColumn int
	columns   int
}

func newDayScale(days []report.Day) dayScale {
	if len(days) == 0 {
		return dayScale{}
	}
	s := dayScale{First: days[0].Date, Last: days[len(days)-1].Date}
	span := max(dayNumber(s.Last)-dayNumber(s.First), 0)
	s.PerColumn = span/maxColumns + 1
	s.columns = span/s.PerColumn + 1
	return s
}

func (s dayScale) cells(struck, all []report.Day) []dayCell {
	hits, totals := s.sum(struck), s.sum(all)
	cells := make([]dayCell, s.columns)
	for i := range cells {
		date := time.Unix(int64(dayNumber(s.First)+i*s.PerColumn)*secondsPerDay, 0).UTC().Format(time.DateOnly)
		if s.PerColumn > 1 {
			date = fmt.Sprintf("%d days from %s", s.PerColumn, date)
		}
		cells[i].Title = fmt.Sprintf("%s: %d of %s", date, hits[i], wording.Count(totals[i], "run"))
		if hits[i] > 0 {
			// Even one run in a thousand has to show.
			cells[i].Strength = fmt.Sprintf("%.2f", 0.25+0.75*float64(hits[i])/float64(max(totals[i], hits[i])))
		}
	}
	return cells
}

func (s dayScale) sum(days []report.Day) []int {
	sums := make([]int, s.columns)
	for _, day := range days {
		if column := (dayNumber(day.Date) - dayNumber(s.First)) / max(s.PerColumn, 1); column >= 0 && column < len(sums) {
			sums[column] += day.Runs
		}
	}
	return sums
}

const secondsPerDay = 24 * 60 * 60

func dayNumber(date string) int {
	day, _ := time.Parse(time.DateOnly, date) // the digest wrote it
	return int(day.Unix() / secondsPerDay)
}
