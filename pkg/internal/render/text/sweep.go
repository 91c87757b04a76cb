package text

import (
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/english"
	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

const (
	sweepGroups     = 9
	sweepTests      = 10
	sweepJobs       = 15
	sweepUnreadable = 5
)

// Sweep writes the causes of many runs, the live ones first, the tests that fail most, and the jobs' pass rates.
func Sweep(w io.Writer, d *report.Digest, opts Options) error {
	p := &page{Options: opts}
	p.paragraph("", bold, wording.SweepHeadline(d))
	p.paragraph("", faint, wording.SweepFacts(d))
	groups, rest := wording.Overview(d, sweepGroups)
	for _, g := range groups {
		p.gap()
		p.group(g, d)
	}
	p.gap()
	p.block("More")
	p.prose(plain, wording.LeftOut(d, rest))
	p.block("To file")
	p.prose(plain, wording.ToFile(d))
	p.block("Unknown")
	p.prose(plain, wording.Unexplained(d))
	p.block("Not read")
	unreadable := first(p, sweepUnreadable, d.Unreadable)
	for _, gap := range unreadable {
		p.prose(yellow.UnsetBold(), wording.Join(": ", gap.Path, gap.Reason))
	}
	if more := d.Unread - len(unreadable); more > 0 {
		p.prose(faint, fmt.Sprintf("and %d more", more))
	}
	p.gap()
	p.worstTests(d)
	p.gap()
	p.passRates(wording.WorstJobs(d))
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) group(g report.Group, d *report.Digest) {
	style := red
	if g.Trend == report.TrendStopped {
		style = green
	} else if g.Category == report.Unknown {
		style = yellow
	}
	var unfiled string
	if wording.NeedsIssue(g) {
		unfiled = p.paint(yellow, "no known issue")
	}
	example, cause := g.Examples[0], wording.GroupCause(g)
	p.block(english.Count(g.Runs, "run"))
	p.line(wording.Join(" · ", p.paint(style, wording.Trend(g)), p.paint(plain, wording.Headline(example)),
		wording.Share(g, d)+" of failures", wording.Hours(g), unfiled))
	p.prose(plain, g.Summary)
	if clue, ok := wording.Clue(g); ok {
		p.quote(clue.Text, briefQuoteLines)
	}
	p.prose(yellow.UnsetBold(), wording.Around("Note: ", wording.Doubts(g), "."))
	p.prose(plain, wording.Around("Known issue: ", wording.Join(" ", cause.KnownIssue, cause.KnownIssueNote), ""))
	p.prose(plain, "Jobs: "+wording.GroupJobs(g, 2)+wording.Around("; step ", wording.Quote(example.Job.FailedStep), ""))
	if o := g.Onset; o != nil {
		p.prose(plain, "Last run without it: "+wording.Run(&o.LastWithout))
		p.prose(plain, "First run with it: "+wording.Run(&o.FirstWith))
		p.line(p.paint(plain, o.CompareURL))
	}
	p.prose(faint, wording.Join(" ", wording.Rate(g), wording.GroupSeen(g)))
	p.line(p.paint(faint, example.Job.URL))
	p.line(p.paint(faint, "--cause "+g.Signature))
}

func (p *page) worstTests(d *report.Digest) {
	p.block("Tests")
	for _, test := range first(p, sweepTests, wording.WorstTests(d, len(d.Tests))) {
		p.prose(plain, test.Name+" failed in "+test.Failed+" runs")
	}
}

func (p *page) passRates(jobs []report.JobResults) {
	shown, width := first(p, sweepJobs, jobs), 0
	for _, job := range shown {
		width = max(width, len(wording.PassRate(job)))
	}
	p.block("Passed")
	for _, job := range shown {
		p.line(fmt.Sprintf("%*s  %s", width, wording.PassRate(job), p.paint(plain, job.Name)))
	}
	if more := len(jobs) - len(shown); more > 0 {
		p.prose(faint, fmt.Sprintf("and %d more, which passed at least as often", more))
	}
}
