package html

import (
	"fmt"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

const maxColumns = 28

// dayCell is one cause in one column of days. Its Height is in per cent, and
// full for the column in which the cause occurred most often.
type dayCell struct{ Title, Height string }

// dayScale puts a sweep's days into at most maxColumns columns.
type dayScale struct {
	first int
	// PerColumn is in days. It is 0 when no run has a date.
	PerColumn int
	columns   int
}

func newDayScale(days []report.Day) dayScale {
	if len(days) == 0 {
		return dayScale{}
	}
	s := dayScale{first: dayNumber(days[0].Date)}
	span := max(dayNumber(days[len(days)-1].Date)-s.first, 0)
	s.PerColumn = span/maxColumns + 1
	s.columns = span/s.PerColumn + 1
	return s
}

func (s dayScale) cells(affected, all []report.Day) []dayCell {
	hits, totals := s.sum(affected), s.sum(all)
	most := slices.Max(append(hits, 1))
	cells := make([]dayCell, s.columns)
	for i := range cells {
		date := time.Unix(int64(s.first+i*s.PerColumn)*secondsPerDay, 0).UTC().Format(time.DateOnly)
		if s.PerColumn > 1 {
			date = fmt.Sprintf("%d days from %s", s.PerColumn, date)
		}
		cells[i].Title = fmt.Sprintf("%s: %d of %s", date, hits[i], english.Count(totals[i], "run"))
		if hits[i] > 0 {
			// Even one run in a thousand has to show.
			cells[i].Height = fmt.Sprint(20 + 80*hits[i]/most)
		}
	}
	return cells
}

func (s dayScale) sum(days []report.Day) []int {
	sums := make([]int, s.columns)
	for _, day := range days {
		if column := (dayNumber(day.Date) - s.first) / max(s.PerColumn, 1); column >= 0 && column < len(sums) {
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
