package html

import (
	"fmt"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// chart is the timeline, with positions in percent of its width.
type chart struct {
	Sections []section
	Ticks    []string
	// Onset is where the cause was first seen, or "".
	Onset   string
	Caption string

	from, to time.Time
}

type section struct {
	Title string
	Rows  []row
}

type row struct {
	Name string
	Bars []bar
	// Note gives the row's last states in words, so that colour is not the only sign of them.
	Note string
}

type bar struct{ State, Left, Width, Title string }

// newChart returns nil when the report has no span with a time, or no stretch of time to draw on.
func newChart(r *report.Report, onset time.Time) *chart {
	moments := []time.Time{r.Job.Started, r.Job.Finished}
	for _, span := range r.Timeline {
		moments = append(moments, span.Start, span.End)
	}
	moments = slices.DeleteFunc(moments, time.Time.IsZero)
	if !slices.ContainsFunc(r.Timeline, func(span report.Span) bool { return !span.Start.IsZero() || !span.End.IsZero() }) {
		return nil
	}
	c := &chart{from: slices.MinFunc(moments, time.Time.Compare).UTC(), to: slices.MaxFunc(moments, time.Time.Compare).UTC()}
	length := c.to.Sub(c.from)
	if length == 0 {
		return nil
	}

	for _, kind := range [][2]string{{"step", "Steps"}, {"operator", "Operators"}} {
		if rows := c.rows(r.Timeline, kind[0]); len(rows) > 0 {
			c.Sections = append(c.Sections, section{kind[1], rows})
		}
	}
	layout := "15:04"
	if length > 24*time.Hour {
		layout = "Jan 2 15:04"
	}
	const intervals = 4
	for i := range time.Duration(intervals + 1) {
		c.Ticks = append(c.Ticks, c.from.Add(length/intervals*i).Format(layout))
	}
	c.Caption = "From " + phrases.Time(c.from) + "."
	if !onset.Before(c.from) && !onset.After(c.to) {
		c.Onset = c.percent(onset.Sub(c.from))
		c.Caption += " The dashed line is where the cause first shows."
	}
	return c
}

func (c *chart) rows(spans []report.Span, kind string) []row {
	var rows []row
	for _, span := range spans {
		// A log that lost its beginning leaves dozens of passed steps with no time.
		if span.Kind != kind || span.State == "passed" && span.Start.IsZero() && span.End.IsZero() {
			continue
		}
		i := slices.IndexFunc(rows, func(r row) bool { return r.Name == span.Name })
		if i < 0 {
			i = len(rows)
			rows = append(rows, row{Name: span.Name})
		}
		rows[i].Note = note(span)
		if earlier := rows[i].Bars; len(earlier) > 0 {
			rows[i].Note = earlier[len(earlier)-1].State + ", then " + rows[i].Note
		}
		if b, ok := c.bar(span); ok {
			rows[i].Bars = append(rows[i].Bars, b)
		}
	}
	return rows
}

func (c *chart) bar(span report.Span) (bar, bool) {
	start, end := span.Start, span.End
	if start.IsZero() { // all that is known is when it ended
		start = end
	}
	switch {
	case !end.IsZero():
	case span.State == "passed", span.State == "failed": // all that is known is when it began
		end = start
	default:
		end = c.to
	}
	return bar{
		State: span.State,
		Left:  c.percent(start.Sub(c.from)),
		Width: c.percent(max(end.Sub(start), 0)),
		Title: phrases.Join(", ", span.State, phrases.Period(start, end)),
	}, !start.IsZero()
}

func (c *chart) percent(d time.Duration) string {
	return fmt.Sprintf("%.2f", 100*d.Seconds()/c.to.Sub(c.from).Seconds())
}

func note(span report.Span) string {
	var took string
	if !span.Start.IsZero() && span.End.After(span.Start) {
		took = phrases.Duration(span.End.Sub(span.Start))
	}
	switch {
	case span.Kind == "step" && span.State == "passed" && took != "":
		return took
	case span.Kind == "step":
		return phrases.Join(" after ", span.State, took)
	case span.End.IsZero():
		return span.State + " to the end"
	}
	return phrases.Join(" for ", span.State, took)
}
