package triage

import (
	"context"
	"errors"

	"github.com/whyred/whyred/pkg/internal/inspect"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

func (a *Analyzer) inspectOptions(brief bool) inspect.Options {
	return inspect.Options{Rules: a.rules, Log: a.opts.Log, Brief: brief}
}

func (a *Analyzer) remoteOptions(run prow.Location, brief bool) inspect.Options {
	opts := a.inspectOptions(brief)
	opts.Remote = true
	if name := run.JobName(); name != "" { // not every Prow uploads a prowjob.json
		opts.Rules = opts.Rules.ForJob(name)
	}
	return opts
}

// inspectRun diagnoses a run in a bucket, and an aggregated job's failed runs with it.
func (a *Analyzer) inspectRun(ctx context.Context, run prow.Location, brief bool) (*report.Report, error) {
	opts := a.remoteOptions(run, brief)
	opts.Child = func(ctx context.Context, link string) (*report.Report, error) { return a.inspectChild(ctx, run, link) }
	return inspect.Run(ctx, a.gcs.Source(run.Bucket, run.Path), opts)
}

// inspectChild follows a link that an artifact holds, so it stays in the
// parent's bucket and follows no link of the child's.
func (a *Analyzer) inspectChild(ctx context.Context, parent prow.Location, link string) (*report.Report, error) {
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
	r, err := inspect.Run(ctx, a.gcs.Source(child.Bucket, child.Path), a.remoteOptions(child, true))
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
