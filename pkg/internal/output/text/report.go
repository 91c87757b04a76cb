package text

import (
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// How much of a report fits on one screen.
const (
	briefCauses       = 3
	briefEvidence     = 2
	briefErrors       = 5 // when the cause is unknown, its lines are all there is
	briefQuoteLines   = 3
	briefConsequences = 2
	briefNames        = 3
	briefGaps         = 3
)

// Report writes one run's diagnosis, the verdict first.
func Report(w io.Writer, r *report.Report, opts Options) error {
	p := &page{Options: opts}
	p.verdict(r)
	p.message(phrases.FirstCause(r))
	p.gap()
	p.source(phrases.FirstCause(r))
	p.block("Next")
	p.prose(plain, r.Advice)
	p.block("Retest")
	p.prose(plain, phrases.Retest(r))
	p.contacts(r)
	p.block("History")
	p.history(r)
	p.gap()
	if p.Explain {
		p.everyFinding(r)
	} else {
		p.causes(r)
		p.otherFindings(r)
	}
	p.gaps(r.Gaps)
	p.gap()
	p.block("Job")
	p.line(p.paint(plain, phrases.Join(" ", r.Job.Name, r.Job.ID)))
	p.prose(plain, phrases.Outcome(r.Job))
	p.line(p.paint(faint, r.Job.URL))
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) verdict(r *report.Report) {
	mark, style := "✗", red
	switch {
	case phrases.Doubtful(r):
		mark, style = "?", yellow
	case r.Category == report.None:
		mark, style = "✓", green
	}
	headline := p.paint(style, mark+" "+phrases.Headline(r))
	p.out.WriteString(phrases.Join(" · ", headline, p.paint(yellow, phrases.Confidence(r)), p.paint(bold, phrases.Verdict(r))) + "\n")
	p.paragraph("  ", bold, r.Summary)
}

// message shows the failure as it was written, and then an empty line.
func (p *page) message(cause report.Finding) {
	const margin = 4
	lines := phrases.Message(cause)
	if len(lines) == 0 {
		return
	}
	p.gap()
	for _, line := range lines {
		wrapped := []string{line}
		if p.Width > 0 {
			wrapped = phrases.Wrap(line, max(p.Width-margin, minTextWidth))
		}
		for _, part := range wrapped {
			p.out.WriteString(strings.TrimRight("  "+p.paint(faint, "│")+" "+part, " ") + "\n")
		}
	}
	p.gap()
}

// source says where in the repository a cause failed, and how to see it again.
func (p *page) source(cause report.Finding) {
	p.block("At")
	for i, at := range phrases.Locations(cause) {
		p.line(p.paint(cyan, phrases.FileAndLine(at)))
		if i == 0 || p.Explain {
			p.line(p.paint(faint, at.URL))
		}
	}
	p.block("Run")
	p.line(p.paint(cyan, phrases.Reproduce(cause)))
}

func (p *page) contacts(r *report.Report) {
	cause := phrases.FirstCause(r)
	p.block("Owner")
	p.prose(plain, cause.Owner)
	p.block("Issue")
	p.line(p.paint(plain, cause.KnownIssue))
	p.prose(plain, cause.KnownIssueNote)
	for _, f := range first(p, briefNames, phrases.OtherKnownIssues(r)) {
		p.line(p.paint(plain, f.KnownIssue))
		p.prose(plain, phrases.Join(": ", "for "+phrases.Subject(f), f.KnownIssueNote))
	}
}

func (p *page) history(r *report.Report) {
	h := r.History
	if h == nil {
		return
	}
	p.prose(plain, h.Reason)
	if p.Explain {
		p.prose(faint, phrases.Join(" ", phrases.Counts(h), phrases.Seen(h)))
	}
	if h.LastGreen != nil && h.FirstRed != nil {
		p.prose(plain, "Last green: "+phrases.Run(h.LastGreen))
		p.prose(plain, "First red: "+phrases.Run(h.FirstRed))
	}
	for _, example := range first(p, 1, h.Examples) {
		p.line(p.paint(faint, example))
	}
}

func (p *page) causes(r *report.Report) {
	causes := r.Causes()
	for i, cause := range first(p, briefCauses, causes) {
		switch {
		case i > 0:
			p.block("Also")
			p.prose(plain, cause.Summary)
			p.prose(plain, phrases.Join(" · ", phrases.Led(cause), phrases.Around("Owner: ", cause.Owner, "")))
			for _, at := range phrases.Locations(cause) {
				p.line(p.paint(cyan, phrases.FileAndLine(at)))
			}
			p.evidence(report.Finding{Summary: cause.Summary}, first(p, 1, cause.Evidence))
		case cause.Category == report.Unknown:
			p.block("Errors")
			p.evidence(cause, first(p, briefErrors, phrases.DistinctLines(cause.Evidence)))
		default:
			p.block("Cause")
			p.subject(cause)
			p.evidence(cause, first(p, briefEvidence, phrases.Evidence(cause)))
		}
	}
	p.more(phrases.MoreFindings(len(causes) - briefCauses))
}

func (p *page) otherFindings(r *report.Report) {
	tests, consequences := phrases.Consequences(r)
	p.block("Tests")
	p.prose(plain, tests)
	p.block("Led to")
	for _, f := range first(p, briefConsequences, consequences) {
		p.prose(plain, f.Summary)
	}
	p.more(phrases.MoreFindings(len(consequences) - briefConsequences))

	p.block("Recovered")
	p.names(phrases.WithRole(r, report.Recovered))
	p.block("Set aside")
	p.names(phrases.WithRole(r, report.Noise))
}

func (p *page) everyFinding(r *report.Report) {
	labels := map[report.Role]string{
		report.Cause: "Cause", report.Consequence: "Led to", report.Recovered: "Recovered", report.Noise: "Set aside",
	}
	for i, f := range r.Findings {
		p.block(labels[f.Role])
		p.subject(f)
		p.prose(plain, f.Summary)
		p.note("Why", f.Why)
		p.note("Decided by", strings.Join(f.DecidedBy, ", "))
		p.note("Follows from", f.CausedBy)
		p.note("Rule", f.Rule)
		p.note("Signature", f.Signature)
		p.prose(plain, phrases.Led(f))
		if i > 0 {
			p.note("Next", f.Advice)
			p.note("Owner", f.Owner)
		}
		p.evidence(f, f.Evidence)
		if i > 0 {
			p.message(f)
			p.source(f)
		}
		p.gap()
	}
}

// note adds "label: text", unless text is empty.
func (p *page) note(label, text string) {
	p.prose(plain, phrases.Around(label+": ", text, ""))
}

func (p *page) subject(f report.Finding) {
	words := strings.Fields(f.Subject) // a test's name has many
	for i, word := range words {
		words[i] = p.paint(cyan, word)
	}
	if occurrences := phrases.Occurrences(f); occurrences != "" {
		words = append(words, p.paint(plain, "· "+occurrences))
	}
	for _, line := range p.wrap(words, labelWidth) {
		p.line(line)
	}
}

// evidence prints each line with its place. A line that shown's summary or message already quotes gets only its place.
func (p *page) evidence(shown report.Finding, evidence []report.Evidence) {
	maxLines := briefQuoteLines
	if p.Explain {
		maxLines = 0
	}
	for _, e := range evidence {
		p.line(p.paint(faint, phrases.Place(e)))
		if p.Explain || !phrases.Repeats(shown, e) {
			p.quote(e.Text, maxLines)
		}
	}
}

func (p *page) names(findings []report.Finding) {
	p.prose(faint, phrases.Around("", phrases.ListFindings(phrases.Each(findings, phrases.Subject), briefNames), " (--explain says why)"))
}

func (p *page) gaps(gaps []report.Gap) {
	p.block("Not read")
	for _, gap := range first(p, briefGaps, gaps) {
		p.prose(yellow.UnsetBold(), phrases.Join(": ", gap.Path, gap.Reason))
	}
	if len(gaps) > briefGaps {
		p.more("and " + english.Count(len(gaps)-briefGaps, "more gap"))
	}
}

func (p *page) more(count string) {
	if !p.Explain {
		p.prose(faint, phrases.Around("", count, " (see --explain)"))
	}
}

// first returns the first n items, or all of them for --explain.
func first[T any](p *page, n int, items []T) []T {
	if p.Explain {
		return items
	}
	return items[:min(n, len(items))]
}
