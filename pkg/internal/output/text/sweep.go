package text

import (
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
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
	p.paragraph("", bold, phrases.SweepHeadline(d))
	p.paragraph("", faint, phrases.SweepFacts(d))
	groups, rest := phrases.Overview(d, sweepGroups)
	for _, g := range groups {
		p.gap()
		p.group(g, d)
	}
	p.gap()
	p.block("More")
	p.prose(plain, phrases.LeftOut(d, rest))
	p.block("To file")
	p.prose(plain, phrases.ToFile(d))
	p.block("Unknown")
	p.prose(plain, phrases.Unexplained(d))
	p.block("Not read")
	unreadable := first(p, sweepUnreadable, d.Unreadable)
	for _, gap := range unreadable {
		p.prose(yellow.UnsetBold(), phrases.Join(": ", gap.Path, gap.Reason))
	}
	if more := d.Unread - len(unreadable); more > 0 {
		p.prose(faint, fmt.Sprintf("and %d more", more))
	}
	p.gap()
	p.worstTests(d)
	p.gap()
	p.passRates(phrases.WorstJobs(d))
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
	if phrases.NeedsIssue(g) {
		unfiled = p.paint(yellow, "no known issue")
	}
	example, cause := g.Examples[0], phrases.GroupCause(g)
	p.block(english.Count(g.Runs, "run"))
	p.line(phrases.Join(" · ", p.paint(style, phrases.Trend(g)), p.paint(plain, phrases.Headline(example)),
		phrases.Share(g, d)+" of failures", phrases.Hours(g), unfiled))
	p.prose(plain, g.Summary)
	if clue, ok := phrases.Clue(g); ok {
		p.quote(clue.Text, briefQuoteLines)
	}
	p.prose(yellow.UnsetBold(), phrases.Around("Note: ", phrases.Doubts(g), "."))
	p.prose(plain, phrases.Around("Known issue: ", phrases.Join(" ", cause.KnownIssue, cause.KnownIssueNote), ""))
	p.prose(plain, "Jobs: "+phrases.GroupJobs(g, 2)+phrases.Around("; step ", phrases.Quote(example.Job.FailedStep), ""))
	if o := g.Onset; o != nil {
		p.prose(plain, "Last run without it: "+phrases.Run(&o.LastWithout))
		p.prose(plain, "First run with it: "+phrases.Run(&o.FirstWith))
		p.line(p.paint(plain, o.CompareURL))
	}
	p.prose(faint, phrases.Join(" ", phrases.Rate(g), phrases.GroupSeen(g)))
	p.line(p.paint(faint, example.Job.URL))
	p.line(p.paint(faint, "--cause "+g.Signature))
}

func (p *page) worstTests(d *report.Digest) {
	p.block("Tests")
	for _, test := range first(p, sweepTests, phrases.WorstTests(d, len(d.Tests))) {
		p.prose(plain, test.Name+" failed in "+test.Failed+" runs")
	}
}

func (p *page) passRates(jobs []report.JobResults) {
	shown, width := first(p, sweepJobs, jobs), 0
	for _, job := range shown {
		width = max(width, len(phrases.PassRate(job)))
	}
	p.block("Passed")
	for _, job := range shown {
		p.line(fmt.Sprintf("%*s  %s", width, phrases.PassRate(job), p.paint(plain, job.Name)))
	}
	if more := len(jobs) - len(shown); more > 0 {
		p.prose(faint, fmt.Sprintf("and %d more, which passed at least as often", more))
	}
}
