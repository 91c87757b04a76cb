package html

import (
	_ "embed"
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

//go:embed report.html
var reportTemplate string

// Report writes the page for one run.
func Report(w io.Writer, r *report.Report) error {
	view := reportView{
		Report:           r,
		Tone:             tone(r),
		Headline:         phrases.Headline(r),
		LowConfidence:    phrases.Confidence(r),
		OtherKnownIssues: phrases.OtherKnownIssues(r),
		FirstCause:       phrases.FirstCause(r),
		Verdict:          phrases.Verdict(r),
		JobName:          phrases.Join(" ", r.Job.Name, r.Job.ID),
		Outcome:          phrases.Outcome(r.Job),
		RetestAdvice:     phrases.Retest(r),
	}
	view.Title = "whyred: " + phrases.Join(" · ", view.Headline, view.LowConfidence, view.Verdict, r.Summary)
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
	case phrases.Doubtful(r):
		return "amber"
	case r.Category == report.None:
		return "green"
	}
	return "red"
}

func (v *reportView) addHistory(h *report.History) {
	v.HistoryFacts = phrases.Join(" ", phrases.Counts(h), phrases.Seen(h))
	for i, example := range h.Examples {
		v.HistoryLinks = append(v.HistoryLinks, newLink(fmt.Sprint("same failure ", i+1), example))
	}
	if h.URL != "" {
		v.HistoryLinks = append(v.HistoryLinks, newLink("all runs", h.URL))
	}
	if h.LastGreen != nil && h.FirstRed != nil {
		v.Bisection = []boundary{
			{newLink("Last green", h.LastGreen.URL), phrases.Run(h.LastGreen)},
			{newLink("First red", h.FirstRed.URL), phrases.Run(h.FirstRed)},
		}
	}
}
