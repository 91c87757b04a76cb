package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/html"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/internal/runs/sweep"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

const formatNDJSON = "ndjson"

// sweepOutput takes a sweep's reports one at a time, and keeps only their digest.
type sweepOutput struct {
	*sweepOptions
	p       *process
	builder *digest.Builder
	// public is set when standard output must not quote private runs.
	public *publicSweep
	// pulls are the PRs to comment on.
	pulls map[github.PullRef]bool
	// unfetched counts the runs lost to an outage, which a retry may read.
	unfetched int
}

func (o *sweepOptions) newOutput(p *process) *sweepOutput {
	out := &sweepOutput{sweepOptions: o, p: p, builder: digest.ForSweep(), pulls: map[github.PullRef]bool{}}
	if o.printsInPublic() {
		out.public = &publicSweep{builder: digest.ForSweep()}
	}
	return out
}

func (o *sweepOutput) addAll(ctx context.Context, plan sweep.Sweep, runs []prow.Location) error {
	streaming := o.format == formatNDJSON
	bar := o.p.newBar("Reading runs", len(runs), streaming)
	defer bar.close()
	for result := range plan.Run(ctx, runs) {
		bar.step()
		if result.Err != nil {
			reason := artifact.Reason(result.Err)
			if errors.Is(result.Err, triage.ErrNotFound) {
				reason = "the bucket does not hold the run"
			}
			o.builder.AddUnreadable(result.Run.String(), reason)
			if o.public != nil {
				o.public.builder.AddUnreadable(result.Run.String(), reason)
			}
			if artifact.IsOutage(reason) {
				o.unfetched++
			}
			if streaming || o.comment.dryRun { // every other output lists them
				bar.notef("cannot read %s: %s", result.Run, reason)
			}
		} else if result.Report != nil {
			if err := o.add(result.Report); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *sweepOutput) add(r *report.Report) error {
	o.builder.Add(r)
	if o.public != nil {
		o.public.add(r)
	}
	if job := r.Job; o.comment.wanted() && job.Pull > 0 && job.Org != "" && job.Repo != "" {
		o.pulls[github.PullRef{Repo: github.Repo{Org: job.Org, Name: job.Repo}, Number: job.Pull}] = true
	}
	if o.format == formatNDJSON {
		return json.NewEncoder(o.p.stdout).Encode(r)
	}
	return nil
}

// finish writes the page first: standard output may be a closed pipe.
func (o *sweepOutput) finish() error {
	d := o.builder.Digest()
	err := errors.Join(writeFile(o.html, func(w io.Writer) error { return html.Sweep(w, d) }), o.print(d))
	if d.Unread > 0 && d.Unread == d.Runs {
		return errors.Join(err, fmt.Errorf("cannot read any run: %s", d.Unreadable[0].Reason))
	}
	if o.unfetched > 0 && o.format == formatNDJSON && o.shard.Count > 0 { // a merge could not tell that they are missing
		return errors.Join(err, fmt.Errorf("this shard lacks %s; run it again before you merge", english.Count(o.unfetched, "run")))
	}
	return err
}

func (o *sweepOutput) print(d *report.Digest) error {
	switch {
	case o.comment.dryRun, o.format == formatNDJSON:
		return nil
	case o.public != nil && o.public.withheld > 0:
		o.p.notef("left out the text of %s read with credentials; --quote-private includes it", english.Count(o.public.withheld, "failed run"))
		d = o.public.digest(o.cause)
	case o.cause != "":
		d = o.builder.DigestOf(o.cause)
	}
	switch {
	case o.cause != "":
		return o.printCause(d)
	case o.format == formatJSON:
		return writeJSON(o.p.stdout, d)
	case o.format == formatMarkdown:
		return markdown.Sweep(o.p.stdout, d)
	}
	return text.Sweep(o.p.stdout, d, o.p.textOptions())
}

// printCause writes Markdown also for --output text: a bug report is for pasting.
func (o *sweepOutput) printCause(d *report.Digest) error {
	switch {
	case len(d.Groups) == 0:
		return fmt.Errorf("none of these runs has %q as its first cause; without --cause, the sweep lists each signature", o.cause)
	case o.format == formatJSON:
		return writeJSON(o.p.stdout, d)
	}
	return markdown.BugReport(o.p.stdout, d, markdown.Options{QuotePrivate: o.comment.quotePrivate})
}
