package triage

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/runs/history"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// maxHistoryTime limits the time spent on history, however much is left after the diagnosis.
const maxHistoryTime = 2 * time.Minute

// WithoutHistory returns an Analyzer whose reports have no history. It finds the same
// causes as a, and shares its connections and what it has analysed, so close only a.
func (a *Analyzer) WithoutHistory() *Analyzer {
	plain := *a
	plain.opts.History = 0
	return &plain
}

// startSurvey reads a red run's history in the background, until stop is called.
func (a *Analyzer) startSurvey(ctx context.Context, run prow.Location) (survey *history.Survey, stop func()) {
	if a.opts.History <= 0 {
		return nil, func() {}
	}
	survey = a.checker().Survey(run)
	ctx, cancel := withHalfTheTime(ctx, maxHistoryTime)
	var background sync.WaitGroup
	background.Go(func() { survey.Prefetch(ctx) })
	return survey, func() {
		cancel()
		background.Wait()
	}
}

// withHistory adds the verdict to a report. It cannot fail: runs that could not be read are noted in the verdict's reason.
func (a *Analyzer) withHistory(ctx context.Context, survey *history.Survey, run prow.Location, r *report.Report) *report.Report {
	if a.opts.History <= 0 || !history.Applies(run, r) {
		return r
	}
	ctx, cancel := withHalfTheTime(ctx, maxHistoryTime)
	defer cancel()

	run = run.WithDeckOf(r.Job.URL)
	judgement := history.Judge(survey.Evidence(ctx, r))
	job, _ := run.Peers()
	judgement.History.URL = job.PageURL()
	a.opts.Log.InfoContext(ctx, "compared other runs", "run", run.String(),
		"runs", judgement.History.Runs, "verdict", judgement.History.Verdict)
	return judgement.ApplyTo(r)
}

// withHalfTheTime limits ctx to half of its remaining time, and at most the given duration, leaving the rest for later work.
func withHalfTheTime(ctx context.Context, most time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		most = min(most, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, most)
}

func (a *Analyzer) checker() history.Checker {
	return history.Checker{
		Limit: a.opts.History,
		List: func(ctx context.Context, job prow.JobLocation, id string, span time.Duration) ([]prow.Location, error) {
			return a.fetched.listings.get(ctx, fmt.Sprint(job, id, span), func() ([]prow.Location, bool, error) {
				runs, err := prow.RunsSince(ctx, a.buckets, job, id, span)
				return runs, true, err
			})
		},
		Jobs: func(ctx context.Context, job prow.JobLocation, prefix string) ([]prow.JobLocation, error) {
			return prow.JobsBeside(ctx, a.buckets, job, prefix)
		},
		Describe:     a.describe,
		Analyze:      a.analyzeOtherRun,
		ChangedFiles: a.opts.ChangedFiles,
	}
}

func (a *Analyzer) describe(ctx context.Context, alias prow.Location) (prow.Location, prow.Metadata, error) {
	run, err := a.aliases.get(ctx, alias.String(), func() (prow.Location, bool, error) {
		run, err := prow.Resolve(ctx, a.buckets, alias)
		return run, run != alias, err
	})
	run.Deck = alias.Deck
	if err != nil {
		return alias, prow.Metadata{}, err
	}
	meta, err := a.metadata.get(ctx, run.String(), func() (prow.Metadata, bool, error) {
		meta, err := a.readMetadata(ctx, run)
		meta.Files = nil // too large to keep thousands of
		return meta, hasEnded(meta.Job) && !history.Unfetched(meta.Gaps), err
	})
	return run, meta, err
}

// readMetadata reads a run's metadata once for a target, whether its diagnosis or its history asks first.
func (a *Analyzer) readMetadata(ctx context.Context, run prow.Location) (prow.Metadata, error) {
	return a.fetched.metadata.get(ctx, run.String(), func() (prow.Metadata, bool, error) {
		meta, err := prow.ReadMetadata(ctx, a.buckets.Source(run.Bucket, run.Path))
		return meta, true, err
	})
}

// analyzeOtherRun diagnoses a run for history. It fails if the deadline cut the diagnosis short, since that may have missed the cause.
func (a *Analyzer) analyzeOtherRun(ctx context.Context, run prow.Location) (*report.Report, error) {
	r, err := a.analyzeRun(ctx, run, true)
	if err != nil {
		return nil, err
	}
	return r, ctx.Err()
}
