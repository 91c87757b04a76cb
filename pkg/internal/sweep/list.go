package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/prow"
)

// startDelay is how long a run's pod may wait, so that runs start out of the order of their ids.
const startDelay = 2 * time.Hour

// ListError is a job whose runs could not be listed.
type ListError struct {
	Job prow.JobLocation
	Err error
}

func (e *ListError) Error() string {
	problem := artifact.Reason(e.Err)
	switch {
	case errors.Is(e.Err, artifact.ErrForbidden):
		problem += "; pass --gcs-credentials for an account that may list it"
	case errors.Is(e.Err, fs.ErrNotExist) && !errors.Is(e.Err, artifact.ErrNoBucket):
		problem = "it has no runs; check the job's name, and note that a presubmit's runs are below pr-logs/directory"
	}
	return fmt.Sprintf("cannot list %s: %s", e.Job, problem)
}

func (e *ListError) Unwrap() error { return e.Err }

// List returns this shard's runs, job by job and newest first. A job that
// cannot be listed adds a ListError, and the others' runs are still returned.
func (s Sweep) List(ctx context.Context, jobs []prow.JobLocation) ([]prow.Location, error) {
	listed, errs := make([][]prow.Location, len(jobs)), make([]error, len(jobs))
	var group errgroup.Group
	group.SetLimit(s.Workers)
	for i, job := range jobs {
		group.Go(func() error {
			var err error
			if listed[i], err = s.listJob(ctx, job); err != nil {
				errs[i] = &ListError{Job: job, Err: err}
			}
			return nil
		})
	}
	_ = group.Wait() // errs has them all

	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(listed...), func(run prow.Location) bool {
		repeated := seen[runKey(run)]
		seen[runKey(run)] = true
		return repeated || !s.owns(run)
	}), errors.Join(errs...)
}

func (s Sweep) owns(run prow.Location) bool {
	if s.ByPull {
		return s.Shard.has(pullKey(run))
	}
	return s.Shard.has(runKey(run))
}

func (s Sweep) listJob(ctx context.Context, job prow.JobLocation) ([]prow.Location, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	runs, err := prow.NewestRuns(ctx, s.Bucket, job, s.Limit)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, fs.ErrNotExist
	}
	if !s.Since.IsZero() {
		runs = runs[:sort.Search(len(runs), func(i int) bool { return s.longBefore(ctx, runs[i]) })]
	}
	if s.ByPull && s.Shard.Count > 1 {
		s.resolveAll(ctx, runs)
	}
	return runs, nil
}

// longBefore is true when this run, and so every earlier one, started before
// Since. A run that does not say is kept; Run drops the few that are too old.
func (s Sweep) longBefore(ctx context.Context, run prow.Location) bool {
	run, err := prow.Resolve(ctx, s.Bucket, run)
	if err != nil {
		return false
	}
	meta, err := prow.ReadMetadata(ctx, s.Bucket.Source(run.Bucket, run.Path))
	return err == nil && startedBefore(meta.Job, s.Since.Add(-startDelay))
}

// resolveAll finds the PR behind each alias that the listing left unresolved.
// One that fails stays as it is, to be reported when it is analysed.
func (s Sweep) resolveAll(ctx context.Context, runs []prow.Location) {
	var group errgroup.Group
	group.SetLimit(s.Workers)
	for i, alias := range runs {
		group.Go(func() error {
			if run, err := prow.Resolve(ctx, s.Bucket, alias); err == nil {
				runs[i] = run
			}
			return nil
		})
	}
	_ = group.Wait()
}
