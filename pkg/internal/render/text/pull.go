package text

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// Pull writes the jobs of a pull request, grouped by cause.
func Pull(w io.Writer, d *report.Digest, opts Options) error {
	p := &page{Options: opts}
	p.pullHeading(d)
	var failures []wording.Failure
	for _, group := range d.Groups {
		failures = append(failures, wording.Weigh(group.Examples))
	}
	slices.SortStableFunc(failures, wording.AuthorsFirst)
	for _, f := range failures {
		p.gap()
		p.failure(f)
	}
	p.gap()
	var running []string
	for _, job := range d.Unfinished {
		running = append(running, checkName(job))
	}
	p.block("Running")
	p.prose(plain, strings.Join(running, ", "))
	p.block("Overridden")
	p.prose(plain, strings.Join(d.Pull.Overridden, ", "))
	p.gaps(d.Unreadable)
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) failure(f wording.Failure) {
	p.verdict(f.Lead, wording.Whose(f.Verdict, f.Lead.Job))
	p.block("Jobs")
	for _, r := range f.Runs {
		p.prose(plain, wording.Join(" · ", checkName(r.Job), wording.Outcome(r.Job)))
		p.line(p.paint(faint, r.Job.URL))
	}
	p.nextSteps(f.Lead)
	for _, r := range f.Sides {
		p.block("History")
		if len(f.Runs) > 1 {
			p.prose(faint, "Counted for "+checkName(r.Job)+":")
		}
		p.history(r)
	}
	if p.Explain {
		p.everyFinding(f.Lead)
	} else {
		p.causes(f.Lead)
	}
	p.gaps(f.Lead.Gaps)
}

func (p *page) pullHeading(d *report.Digest) {
	answer := "no failures"
	switch {
	case d.Failed > 0:
		answer = wording.Count(d.Failed, "job") + " failed, for " + wording.Count(len(d.Groups), "cause")
	case d.Unread > 0:
		answer = "not every result is known"
	case d.Running > 0:
		answer = "no failures so far"
	case d.Runs == 0 && len(d.Pull.Overridden) == 0:
		answer = "no Prow job has reported"
	}
	commit := "commit"
	if d.Pull.Merged {
		commit = "merge commit"
	}
	p.out.WriteString(p.paint(bold, fmt.Sprintf("%s/%s#%d: %s", d.Pull.Org, d.Pull.Repo, d.Pull.Number, answer)) + "\n")
	p.out.WriteString(p.paint(faint, wording.Join(" · ", append([]string{fmt.Sprintf("%s %.7s", commit, d.Pull.Commit)}, wording.NotFailed(d)...)...)) + "\n")
}

func checkName(job report.Job) string { return cmp.Or(job.Context, job.Name) }
