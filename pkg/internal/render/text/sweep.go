package text

import (
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

const (
	sweepGroups     = 15
	sweepExamples   = 2
	sweepUnreadable = 5
)

// Sweep writes the causes of many runs, the costliest first.
func Sweep(w io.Writer, d *report.Digest, opts Options) error {
	p := &page{Options: opts}
	p.out.WriteString(p.paint(bold, wording.SweepHeadline(d)) + "\n")
	p.out.WriteString(p.paint(faint, wording.SweepFacts(d)) + "\n")
	groups, rest := wording.Ranked(d, sweepGroups)
	for _, g := range groups {
		p.gap()
		p.group(g, d)
	}
	p.gap()
	p.block("More")
	p.prose(plain, rest)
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
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) group(g report.Group, d *report.Digest) {
	style := red
	if g.Category == report.Unknown {
		style = yellow
	}
	example := g.Examples[0]
	var step string
	if example.Job.FailedStep != "" {
		step = "step " + example.Job.FailedStep
	}
	p.block(wording.Count(g.Runs, "run"))
	p.line(wording.Join(" · ", p.paint(style, wording.Headline(example)), wording.Share(g, d)+" of failures", p.paint(plain, step)))
	p.prose(plain, p.brief(g.Summary, wording.HeadingLength))
	if clue, ok := wording.Clue(g); ok {
		p.quote(clue.Text, briefQuoteLines)
	}
	p.prose(faint, wording.GroupSeen(g))
	for _, r := range first(p, sweepExamples, g.Examples) {
		p.line(p.paint(faint, r.Job.URL))
	}
}
