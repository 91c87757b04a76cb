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

// pipelineOptions returns options that set lacksBaseline if the diagnosis needs green runs and they cannot be read.
func (a *Analyzer) pipelineOptions(run prow.Location, brief bool, lacksBaseline *atomic.Bool) pipeline.Options {
	opts := pipeline.Options{Rules: a.rules, Log: a.opts.Log, Brief: brief}
	if a.baseline != nil {
		opts.Baseline = func(ctx context.Context, paths []string) baseline.Lines {
			lines, err := a.baseline(ctx, run, paths)
			if err != nil {
				a.opts.Log.InfoContext(ctx, "cannot read green runs", "reason", artifact.Reason(err))
				lacksBaseline.Store(true)
			}
			return lines
		}
	}
	return opts
}

func (a *Analyzer) remoteOptions(run prow.Location, brief bool, lacksBaseline *atomic.Bool) pipeline.Options {
	opts := a.pipelineOptions(run, brief, lacksBaseline)
	opts.Remote = true
	if name := run.JobName(); name != "" { // not every Prow uploads a prowjob.json
		opts.Rules = opts.Rules.ForJob(name)
	}
	return opts
}

// diagnoseRun diagnoses a run in a bucket, and an aggregated job's failed runs with it.
func (a *Analyzer) diagnoseRun(ctx context.Context, run prow.Location, brief bool, lacksBaseline *atomic.Bool) (*report.Report, error) {
	opts := a.remoteOptions(run, brief, lacksBaseline)
	opts.Metadata = func(ctx context.Context) (prow.Metadata, error) { return a.readMetadata(ctx, run) }
	opts.Child = func(ctx context.Context, link string) (*report.Report, error) {
		return a.diagnoseChild(ctx, run, link, lacksBaseline)
	}
	return pipeline.Run(ctx, a.buckets.Source(run.Bucket, run.Path), opts)
}

// diagnoseChild diagnoses one run of an aggregated job. The link comes from an artifact and is
// untrusted, so it must stay in the parent's bucket, and the child's own links are not followed.
func (a *Analyzer) diagnoseChild(
	ctx context.Context, parent prow.Location, link string, lacksBaseline *atomic.Bool,
) (*report.Report, error) {
	child, err := prow.ParseRun(link)
	if err != nil {
		return nil, err
	}
	if prow.MovedTo(child.Bucket) == parent.Bucket {
		child.Bucket = parent.Bucket
	}
	if child.Bucket != parent.Bucket {
		return nil, errors.New("it is in another bucket")
	}
	if a.buckets.HasCredentials(parent.Bucket) && parent.Pull() > 0 {
		return nil, errors.New("a pull request writes its own artifacts, so their links are not followed with credentials")
	}
	r, err := pipeline.Run(ctx, a.buckets.Source(child.Bucket, child.Path), a.remoteOptions(child, true, lacksBaseline))
	if err == nil {
		linkEvidence(r, child)
	}
	return r, err
}

// linkEvidence sets the URL of each piece of evidence. Evidence from another run already has one.
func linkEvidence(r *report.Report, run prow.Location) {
	for _, finding := range r.Findings {
		for i, e := range finding.Evidence {
			if e.URL == "" {
				finding.Evidence[i].URL = run.FileURL(e.Path, e.Line)
			}
		}
	}
}
