package await

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// searchDepth is how many of a job's newest runs may hold the one on the commit.
	searchDepth = 100
	// maxLogPolls limits the wait for a failed run's log, because a run that Prow lost never gets one.
	maxLogPolls = 3
)

// Job waits until the job's newest run on the commit has ended. If ctx ends first
// it returns the run unfinished, or an error when none has started.
func Job(
	ctx context.Context, client *artifact.Client, job prow.JobLocation, commit string, firstPause time.Duration,
) (prow.Location, error) {
	s := search{client: client, job: job, commit: commit, others: map[string]bool{}}
	var found prow.Location
	var failure error
	for pause := firstPause; ; pause = min(pause*3/2, 30*firstPause) {
		run, result, err := s.newest(ctx)
		if errors.Is(err, artifact.ErrForbidden) || errors.Is(err, artifact.ErrNoBucket) {
			return prow.Location{}, fmt.Errorf("cannot read %s: %s", job, artifact.Reason(err))
		}
		// Over hours of polling, a request that fails is no reason to stop.
		if ctx.Err() == nil {
			failure = err
		}
		if run.Path != "" {
			found = run
			if result != report.ResultPending {
				if result == report.ResultFailure {
					waitForLog(ctx, client.Source(run.Bucket, run.Path), firstPause)
				}
				return run, nil
			}
		}
		if !sleep(ctx, pause) {
			break
		}
	}
	switch {
	case found.Path != "":
		return found, nil
	case failure != nil:
		return found, fmt.Errorf("cannot read %s: %s", job, artifact.Reason(failure))
	}
	return found, fmt.Errorf(
		"%s had no run on commit %.7s when the wait ended; check the job's name, and that it runs on every commit",
		job, commit)
}

func waitForLog(ctx context.Context, run artifact.Source, pause time.Duration) {
	for range maxLogPolls {
		if hasLog(ctx, run, "") || !sleep(ctx, pause) {
			return
		}
	}
}

// search looks for a job's newest run on a commit.
type search struct {
	client *artifact.Client
	job    prow.JobLocation
	commit string
	// others holds the ids of runs on other commits, so that they are not read again.
	others map[string]bool
}

func (s search) newest(ctx context.Context) (prow.Location, report.Result, error) {
	runs, err := prow.NewestRuns(ctx, s.client, s.job, searchDepth)
	if err != nil {
		return prow.Location{}, "", err
	}
	for _, run := range runs {
		if s.others[run.ID()] {
			continue
		}
		meta, err := prow.ReadMetadata(ctx, s.client.Source(run.Bucket, run.Path))
		if err != nil {
			return prow.Location{}, "", err
		}
		if meta.Job.Commit == s.commit {
			return run, meta.Job.Result, nil
		}
		s.others[run.ID()] = meta.Job.Commit != ""
	}
	return prow.Location{}, "", nil
}
