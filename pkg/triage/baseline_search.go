package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/runs/history"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

const (
	maxGreenRuns = 5
	// maxBaselineRequests applies once to the target, and once to all the red runs that history compares
	// it with. They are diagnosed at the same time, and must not use up the target's budget.
	maxBaselineRequests = 30
	maxBaselineTime     = time.Minute
	// maxBaselineAge is how far apart two red runs may be and still share their green runs.
	maxBaselineAge = 14 * 24 * time.Hour

	cachedJobs      = 1024
	cachedGreenLogs = 64
)

var errBaselineBudget = errors.New("the requests for green runs are used up")

// greenCache gives all red runs of a job the same green runs. With different
// ones, two runs that failed alike could get different signatures.
type greenCache struct {
	// limit is how many runs to look at. WithoutHistory does not reset it.
	limit int
	runs  *cache[greenRuns]
	logs  *cache[baseline.Lines]
}

func newGreenCache(limit int) *greenCache {
	return &greenCache{limit: limit, runs: newCache[greenRuns](cachedJobs), logs: newCache[baseline.Lines](cachedGreenLogs)}
}

type greenRuns struct {
	// near is the id of the red run that they were found for.
	near string
	runs []prow.Location
}

// greenSearch finds baselines for one target in a bucket, within a budget.
type greenSearch struct {
	*greenCache
	checker history.Checker
	buckets *artifact.Client
	log     *slog.Logger
	target  prow.Location

	mutex    sync.Mutex
	requests struct{ target, others int }
	failed   map[string]error
}

// forTarget returns the Analyzer for one run in a bucket and its history.
func (a *Analyzer) forTarget(target prow.Location) *Analyzer {
	scoped := *a
	scoped.fetched = newFetched()
	if a.baseline == nil && a.green.limit > 0 {
		search := &greenSearch{
			greenCache: a.green, checker: scoped.checker(), buckets: a.buckets, log: a.opts.Log, target: target,
			failed: map[string]error{},
		}
		search.checker.Limit = a.green.limit
		scoped.baseline = search.lines
	}
	return &scoped
}

func (s *greenSearch) lines(ctx context.Context, red prow.Location, paths []string) (baseline.Lines, error) {
	ctx, cancel := withHalfTheTime(ctx, maxBaselineTime)
	defer cancel()
	spent := &s.requests.others
	if red.String() == s.target.String() {
		spent = &s.requests.target
	}
	green, err := s.find(ctx, red, spent)
	if err != nil || len(green) == 0 {
		return nil, err
	}
	all := baseline.Lines{}
	for _, name := range paths[:min(len(paths), (maxBaselineRequests-1)/len(green))] {
		lines, err := s.read(ctx, green, name, spent)
		// Every line of a step that no green run has run would look new.
		if err != nil || (len(lines) == 0 && path.Base(name) == buildLog) {
			return nil, err
		}
		maps.Copy(all, lines)
	}
	return all, nil
}

func (s *greenSearch) find(ctx context.Context, red prow.Location, spent *int) ([]prow.Location, error) {
	job, inLayout := red.Peers()
	if !inLayout {
		return nil, nil
	}
	if ours, _ := s.target.Peers(); ours.String() == job.String() {
		red = s.target
	}
	if known, ok := s.runs.values.Peek(job.String()); ok && prow.FartherApart(known.near, red.ID(), maxBaselineAge) {
		s.runs.values.Remove(job.String())
	}
	found, err := s.runs.get(ctx, job.String(), func() (greenRuns, bool, error) {
		found := greenRuns{near: red.ID()}
		err := s.fetch(job.String(), 1, spent, func() (err error) {
			found.runs, err = s.checker.GreenRuns(ctx, red, maxGreenRuns)
			return err
		})
		return found, true, err
	})
	return found.runs, err
}

func (s *greenSearch) read(ctx context.Context, green []prow.Location, name string, spent *int) (baseline.Lines, error) {
	key := fmt.Sprint(green, name)
	return s.logs.get(ctx, key, func() (lines baseline.Lines, final bool, err error) {
		sources := make([]artifact.Source, len(green))
		for i, run := range green {
			sources[i] = s.buckets.Source(run.Bucket, run.Path)
		}
		err = s.fetch(key, len(green), spent, func() (err error) {
			s.log.InfoContext(ctx, "reading green runs", "path", name, "runs", green)
			lines, err = baseline.Read(ctx, sources, name)
			return cmp.Or(err, ctx.Err())
		})
		return lines, true, err
	})
}

// fetch charges the requests to the budget and calls do. A failed fetch is not retried for this
// target, so that the target and the runs it is compared with are all diagnosed without that baseline.
func (s *greenSearch) fetch(what string, requests int, spent *int, do func() error) error {
	s.mutex.Lock()
	err := s.failed[what]
	if err == nil && *spent+requests > maxBaselineRequests {
		err = errBaselineBudget
	} else if err == nil {
		*spent += requests
	}
	s.mutex.Unlock()
	if err != nil {
		return err
	}
	err = do()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failed[what] = err
	return err
}
