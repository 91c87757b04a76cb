package sweep

import (
	"context"
	"math"
	"sort"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// startDelay is how long a run's pod may wait to be scheduled. Within it, runs can start out of id order.
const startDelay = 2 * time.Hour

// Window is when the runs of a sweep started: from Since, and before Until.
// Either may be zero, which leaves that end open.
type Window struct{ Since, Until time.Time }

// has reports whether a start time is in the window. An unknown start counts as inside.
func (w Window) has(started time.Time) bool { return !w.tooEarly(started) && !w.tooLate(started) }

func (w Window) tooEarly(started time.Time) bool { return !started.IsZero() && started.Before(w.Since) }

func (w Window) tooLate(started time.Time) bool {
	return !started.IsZero() && !w.Until.IsZero() && !started.Before(w.Until)
}

// newestInWindow returns at least Limit+1 runs if the window has so many, the
// newest first. Run drops the few among them that started outside it.
func (s Sweep) newestInWindow(ctx context.Context, job prow.JobLocation) ([]prow.Location, error) {
	for wanted := min(s.Limit, math.MaxInt32) + 1; ; wanted *= 4 {
		listed, err := prow.NewestRuns(ctx, s.Bucket, job, wanted)
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 {
			return nil, errNoRuns
		}
		recent := s.dropEarly(ctx, listed)
		runs := s.dropLate(ctx, recent)
		if len(runs) > s.Limit || len(recent) < wanted {
			return runs, ctx.Err()
		}
	}
}

func (s Sweep) dropEarly(ctx context.Context, runs []prow.Location) []prow.Location {
	if s.Since.IsZero() {
		return runs
	}
	wider := Window{Since: s.Since.Add(-startDelay)}
	return runs[:sort.Search(len(runs), func(i int) bool { return wider.tooEarly(s.started(ctx, runs[i])) })]
}

// dropLate drops the runs that started after Until. It checks each run near Until, so that late ones do not use up the limit.
func (s Sweep) dropLate(ctx context.Context, runs []prow.Location) []prow.Location {
	if s.Until.IsZero() {
		return runs
	}
	wider := Window{Until: s.Until.Add(startDelay)}
	runs = runs[sort.Search(len(runs), func(i int) bool { return !wider.tooLate(s.started(ctx, runs[i])) }):]
	late := 0
	for i, run := range runs {
		if started := s.started(ctx, run); s.tooLate(started) {
			late = i + 1
		} else if !started.IsZero() {
			break
		}
	}
	return runs[late:]
}

// started is zero for a run that does not say, or cannot be read.
func (s Sweep) started(ctx context.Context, run prow.Location) time.Time {
	run, err := prow.Resolve(ctx, s.Bucket, run)
	if err != nil {
		return time.Time{}
	}
	meta, _ := prow.ReadMetadata(ctx, s.Bucket.Source(run.Bucket, run.Path))
	return meta.Job.Started
}
