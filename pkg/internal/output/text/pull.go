package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// Pull writes a pull request's overview, as its comment has it, and then the evidence for each cause.
func Pull(w io.Writer, d *report.Digest, opts Options) error {
	p := &page{Options: opts}
	failures := phrases.Failures(d)
	p.pullHeading(d, failures)
	for _, f := range failures {
		p.gap()
		p.row(f)
	}
	p.gap()
	now, ifRed := phrases.Retests(failures)
	p.commands("Worth a retest now: ", now)
	p.commands("Worth a retest if it ends red: ", ifRed)
	p.gap()
	p.otherJobs(d)
	for _, f := range failures {
		p.gap()
		p.failure(f)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) pullHeading(d *report.Digest, failures []phrases.Failure) {
	_, answer := phrases.PullStatus(d)
	if len(failures) > 0 {
		answer = phrases.Answer(d, failures)
	}
	commit := "commit"
	if d.Pull.Merged {
		commit = "merge commit"
	}
	p.paragraph("", bold, fmt.Sprintf("%s/%s#%d: %s", d.Pull.Org, d.Pull.Repo, d.Pull.Number, answer))
	p.paragraph("", faint, strings.Join(append([]string{fmt.Sprintf("%s %.7s", commit, d.Pull.Commit)}, phrases.NotFailed(d)...), " · "))
}

func (p *page) row(f phrases.Failure) {
	mark, style := "?", yellow
	switch f.Verdict {
	case report.VerdictThisChange:
		mark, style = "✗", red
	case report.VerdictElsewhere:
		mark, style = "~", bold
	default:
	}
	jobs := phrases.Each(f.Runs, func(r *report.Report) string { return phrases.Join(" ", phrases.JobName(r.Job), phrases.JobNote(r)) })
	p.paragraph("", style, phrases.Join(" · ", mark+" "+f.WhoseBriefly()+" → "+f.Action(), strings.Join(jobs, ", ")))
	p.paragraph("  ", plain, phrases.Join(" ", f.Lead.Summary, phrases.Around("(", phrases.Confidence(f.Lead), ")")))
}

// commands stay unwrapped, so that they can be copied.
func (p *page) commands(label string, commands []string) {
	for _, command := range commands {
		p.out.WriteString(label + p.paint(cyan, command) + "\n")
	}
}

func (p *page) otherJobs(d *report.Digest) {
	p.block("Running")
	p.prose(plain, strings.Join(slices.Concat(phrases.Each(d.Unfinished, phrases.JobName), d.Pull.OtherRunning), ", "))
	p.block("Waiting")
	p.prose(plain, strings.Join(phrases.Each(d.Pull.NotStarted, phrases.ContextName), ", "))
	p.block("Overridden")
	p.prose(plain, strings.Join(d.Pull.Overridden, ", "))
	p.block("Aborted")
	p.prose(plain, strings.Join(phrases.Each(d.Pull.Aborted, phrases.ContextName), ", "))
	p.block("Left out")
	p.prose(plain, strings.Join(phrases.Each(d.Pull.Ignored, phrases.ContextName), ", "))
	p.block("Also red")
	for _, name := range d.Pull.OtherFailed {
		p.line(phrases.Join(" ", p.paint(plain, phrases.ContextName(name)), p.paint(faint, d.Pull.Links[name])))
	}
	p.gaps(d.Unreadable)
	p.block("Note")
	for _, caveat := range phrases.Caveats(d.Pull) {
		p.prose(yellow.UnsetBold(), caveat)
	}
}

func (p *page) failure(f phrases.Failure) {
	jobs := phrases.Each(f.Runs, func(r *report.Report) string { return phrases.JobName(r.Job) })
	p.paragraph("", bold, "── "+phrases.List(jobs, briefNames)+" · "+phrases.Headline(f.Lead))
	p.message(phrases.FirstCause(f.Lead))
	p.source(phrases.FirstCause(f.Lead))
	p.block("Runs")
	for _, r := range f.Runs {
		p.prose(plain, phrases.Outcome(r.Job))
		p.line(p.paint(faint, r.Job.URL))
	}
	p.block("Next")
	p.prose(plain, f.Lead.Advice)
	p.contacts(f.Lead)
	for _, r := range f.ByVerdict {
		p.block("History")
		if len(f.Runs) > 1 {
			p.prose(faint, "In "+phrases.JobName(r.Job)+":")
		}
		p.history(r)
	}
	if p.Explain {
		p.everyFinding(f.Lead)
	} else {
		p.causes(f.Lead)
		tests, _ := phrases.Consequences(f.Lead)
		p.block("Tests")
		p.prose(plain, tests)
	}
	p.gaps(f.Lead.Gaps)
}
