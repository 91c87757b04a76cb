package triage

import (
	"context"
	"time"

	"github.com/whyred/whyred/pkg/internal/history"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// maxHistoryTime bounds history's share, which is otherwise half of the time
// that the diagnosis left. The rest is for writing and posting the result.
const maxHistoryTime = 2 * time.Minute

// WithoutHistory returns an Analyzer that compares no other runs. It shares a's
// connections and what a has analysed, so close only a.
func (a *Analyzer) WithoutHistory() *Analyzer {
	plain := *a
	plain.opts.History = 0
	return &plain
}

// withHistory cannot fail: what it could not read shows in the verdict's reason.
func (a *Analyzer) withHistory(ctx context.Context, run prow.Location, r *report.Report) *report.Report {
	if a.opts.History <= 0 || !history.Applies(run, r) {
		return r
	}
	share := maxHistoryTime
	if deadline, ok := ctx.Deadline(); ok {
		share = min(share, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, share)
	defer cancel()

	run = run.WithDeckOf(r.Job.URL)
	checker := history.Checker{
		Limit: a.opts.History,
		List: func(ctx context.Context, job prow.JobLocation, id string, span time.Duration) ([]prow.Location, error) {
			return prow.RunsSince(ctx, a.gcs, job, id, span)
		},
		Jobs: func(ctx context.Context, job prow.JobLocation, prefix string) ([]prow.JobLocation, error) {
			return prow.JobsBeside(ctx, a.gcs, job, prefix)
		},
		Describe:     a.describe,
		Analyze:      a.analyzeWitness,
		ChangedFiles: a.opts.ChangedFiles,
	}
	judgement := history.Judge(checker.Collect(ctx, run, r))
	job, _ := run.Peers()
	judgement.History.URL = job.PageURL()
	a.opts.Log.InfoContext(ctx, "compared other runs", "run", run.String(), "runs", judgement.History.Runs, "verdict", judgement.History.Verdict)
	return judgement.ApplyTo(r)
}

func (a *Analyzer) describe(ctx context.Context, alias prow.Location) (prow.Location, prow.Metadata, error) {
	run, err := prow.Resolve(ctx, a.gcs, alias)
	if err != nil {
		return alias, prow.Metadata{}, err
	}
	meta, err := a.metadata.get(ctx, run.String(), func() (prow.Metadata, bool, error) {
		meta, err := prow.ReadMetadata(ctx, a.gcs.Source(run.Bucket, run.Path))
		meta.Files = nil
		return meta, hasEnded(meta.Job), err
	})
	return run, meta, err
}

// analyzeWitness refuses a diagnosis that the deadline cut short, which may have missed the cause.
func (a *Analyzer) analyzeWitness(ctx context.Context, run prow.Location) (*report.Report, error) {
	r, err := a.analyzeRun(ctx, run, true)
	if err != nil {
		return nil, err
	}
	return r, ctx.Err()
}
