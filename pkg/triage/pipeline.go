package triage

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/pipeline"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// inspectOptions sets lacking if the diagnosis asks for a baseline and cannot have it now.
func (a *Analyzer) inspectOptions(run prow.Location, brief bool, lacking *atomic.Bool) pipeline.Options {
	opts := pipeline.Options{Rules: a.rules, Log: a.opts.Log, Brief: brief}
	if a.baseline != nil {
		opts.Baseline = func(ctx context.Context, paths []string) baseline.Lines {
			lines, err := a.baseline(ctx, run, paths)
			if err != nil {
				a.opts.Log.InfoContext(ctx, "cannot read green runs", "reason", artifact.Reason(err))
				lacking.Store(true)
			}
			return lines
		}
	}
	return opts
}

func (a *Analyzer) remoteOptions(run prow.Location, brief bool, lacking *atomic.Bool) pipeline.Options {
	opts := a.inspectOptions(run, brief, lacking)
	opts.Remote = true
	if name := run.JobName(); name != "" { // not every Prow uploads a prowjob.json
		opts.Rules = opts.Rules.ForJob(name)
	}
	return opts
}

// inspectRun diagnoses a run in a bucket, and an aggregated job's failed runs with it.
func (a *Analyzer) inspectRun(ctx context.Context, run prow.Location, brief bool, lacking *atomic.Bool) (*report.Report, error) {
	opts := a.remoteOptions(run, brief, lacking)
	opts.Metadata = func(ctx context.Context) (prow.Metadata, error) { return a.readMetadata(ctx, run) }
	opts.Child = func(ctx context.Context, link string) (*report.Report, error) {
		return a.inspectChild(ctx, run, link, lacking)
	}
	return pipeline.Run(ctx, a.buckets.Source(run.Bucket, run.Path), opts)
}

// inspectChild follows a link that an artifact holds, so it stays in the
// parent's bucket and follows no link of the child's.
func (a *Analyzer) inspectChild(ctx context.Context, parent prow.Location, link string, lacking *atomic.Bool) (*report.Report, error) {
	child, err := prow.ParseRun(link)
	if err != nil {
		return nil, err
	}
	if prow.MovedTo(child.Bucket) == parent.Bucket {
		child.Bucket = parent.Bucket
	}
	if child.Bucket != parent.Bucket {
		return nil, errors.New("it lies in another bucket")
	}
	if a.buckets.HasCredentials(parent.Bucket) && parent.Pull() > 0 {
		return nil, errors.New("a pull request writes its own artifacts, so their links are not followed with credentials")
	}
	r, err := pipeline.Run(ctx, a.buckets.Source(child.Bucket, child.Path), a.remoteOptions(child, true, lacking))
	if err == nil {
		linkEvidence(r, child)
	}
	return r, err
}

// linkEvidence gives each piece of evidence its link, unless it is another run's.
func linkEvidence(r *report.Report, run prow.Location) {
	for _, finding := range r.Findings {
		for i, e := range finding.Evidence {
			if e.URL == "" {
				finding.Evidence[i].URL = run.FileURL(e.Path, e.Line)
			}
		}
	}
}
