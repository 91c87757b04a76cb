package cli

import (
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

// printsInPublic is true when a sweep's standard output must not quote private runs. Markdown and
// bug reports get pasted into issues, and the log of a job that posts comments is public in Prow.
func (o *sweepOptions) printsInPublic() bool {
	if o.comment.quotePrivate || o.comment.dryRun {
		return false
	}
	return o.format == formatMarkdown || o.format == formatText && (o.cause != "" || o.comment.post)
}

// publicSweep builds a digest with the same counts and trends as the full one, and no text from a private run.
type publicSweep struct {
	builder *digest.Builder
	// withheld counts the failed runs whose text was left out.
	withheld int
}

func (s *publicSweep) add(r *report.Report) {
	if !r.Job.Private {
		s.builder.Add(r)
		return
	}
	if r.Category != report.None {
		s.withheld++
	}
	public, job := markdown.Quotable(r, markdown.Options{}), r.Job
	public.Job.Private = true
	public.Job.ID, public.Job.Org, public.Job.Repo = job.ID, job.Org, job.Repo
	public.Job.Started, public.Job.Finished = job.Started, job.Finished

	// The builder groups runs by signature, which is a hash.
	public.Signature = r.Signature
	for i, cause := range r.Causes() {
		public.Findings[i].Signature, public.Findings[i].Generic = cause.Signature, cause.Generic
	}

	// Trends depend on how far each run got. The builder keeps no timeline or gap, and digest removes the step.
	public.Job.Stage, public.Job.FailedStep = job.Stage, job.FailedStep
	public.Timeline, public.Gaps = r.Timeline, r.Gaps
	s.builder.Add(public)
}

// digest covers the cause with that signature, or all causes if it is empty.
func (s *publicSweep) digest(signature string) *report.Digest {
	var d *report.Digest
	if signature == "" {
		d = s.builder.Digest()
	} else {
		d = s.builder.DigestOf(signature)
	}
	for _, group := range d.Groups {
		for _, example := range group.Examples {
			if example.Job.Private {
				example.Job.FailedStep = ""
			}
		}
	}
	return d
}
