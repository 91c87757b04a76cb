package html

import (
	_ "embed"
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

//go:embed report.html
var reportTemplate string

// Report writes the page for one run.
func Report(w io.Writer, r *report.Report) error {
	view := reportView{
		Report:           r,
		Tone:             tone(r),
		Headline:         wording.Headline(r),
		LowConfidence:    wording.Confidence(r),
		OtherKnownIssues: wording.OtherKnownIssues(r),
		FirstCause:       wording.FirstCause(r),
		Verdict:          wording.Verdict(r),
		JobName:          wording.Join(" ", r.Job.Name, r.Job.ID),
		Outcome:          wording.Outcome(r.Job),
		RetestAdvice:     wording.Retest(r),
	}
	view.Title = "whyred: " + wording.Join(" · ", view.Headline, view.LowConfidence, view.Verdict, r.Summary)
	view.Chain, view.SetAside = arrange(r.Findings)
	view.Chart = newChart(r, view.FirstCause.FirstSeen)
	if r.History != nil {
		view.addHistory(r.History)
	}
	return writePage(w, reportTemplate, view)
}

type reportView struct {
	*report.Report
	Tone, Headline, Verdict string
	Title, LowConfidence    string
	JobName, Outcome        string
	RetestAdvice            string
	FirstCause              report.Finding
	OtherKnownIssues        []report.Finding
	Chain, SetAside         nodes
	Chart                   *chart
	HistoryFacts            string
	HistoryLinks            []link
	Bisection               []boundary
}

// boundary is the last green or the first red run.
type boundary struct {
	Link link
	Run  string
}

func tone(r *report.Report) string {
	switch {
	case wording.Doubtful(r):
		return "amber"
	case r.Category == report.None:
		return "green"
	}
	return "red"
}

func (v *reportView) addHistory(h *report.History) {
	v.HistoryFacts = wording.Join(" ", wording.Counts(h), wording.Seen(h))
	for i, example := range h.Examples {
		v.HistoryLinks = append(v.HistoryLinks, newLink(fmt.Sprint("same failure ", i+1), example))
	}
	if h.URL != "" {
		v.HistoryLinks = append(v.HistoryLinks, newLink("all runs", h.URL))
	}
	if h.LastGreen != nil && h.FirstRed != nil {
		v.Bisection = []boundary{
			{newLink("Last green", h.LastGreen.URL), wording.Run(h.LastGreen)},
			{newLink("First red", h.FirstRed.URL), wording.Run(h.FirstRed)},
		}
	}
}
