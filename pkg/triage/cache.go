package triage

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/whyred/whyred/pkg/internal/runs/history"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// How many finished runs an Analyzer remembers: enough for the histories of
// every job on a large PR, in some tens of megabytes at most.
const (
	cachedReports  = 512
	cachedMetadata = 2048
)

// cache computes the value for a run once, however many callers want it at a time.
type cache[V any] struct {
	values *lru.Cache[string, V]
	mu     sync.Mutex
	// loading has a channel for each key being loaded, which is closed when the load ends.
	loading map[string]chan struct{}
}

func newCache[V any](size int) *cache[V] {
	values, _ := lru.New[string, V](size) // fails only for a size below 1
	return &cache[V]{values: values, loading: map[string]chan struct{}{}}
}

// fetched caches what one target's analysis has read. It is not shared between targets, since the bucket may change.
type fetched struct {
	metadata *cache[prow.Metadata]
	listings *cache[[]prow.Location]
}

func newFetched() *fetched {
	const runs, listings = 256, 32
	return &fetched{metadata: newCache[prow.Metadata](runs), listings: newCache[[]prow.Location](listings)}
}

// newReportCache keeps few reports without history, when a run is seldom wanted twice.
func newReportCache(opts Options) *cache[*report.Report] {
	if opts.History <= 0 {
		return newCache[*report.Report](cachedReports / 16)
	}
	return newCache[*report.Report](cachedReports)
}

// get returns the cached value or calls load, and caches the result only if load says it is final.
// Otherwise each waiting caller loads it again, so that one caller's deadline never fails another.
func (c *cache[V]) get(ctx context.Context, key string, load func() (value V, final bool, err error)) (V, error) {
	for {
		c.mu.Lock()
		value, found := c.values.Get(key)
		done, busy := c.loading[key]
		if !found && !busy {
			done = make(chan struct{})
			c.loading[key] = done
		}
		c.mu.Unlock()
		if found {
			return value, nil
		}
		if !busy {
			defer func() {
				c.mu.Lock()
				defer c.mu.Unlock()
				delete(c.loading, key)
				close(done)
			}()
			break
		}
		select {
		case <-done:
		case <-ctx.Done():
			return value, ctx.Err()
		}
	}
	value, final, err := load()
	if final && err == nil && ctx.Err() == nil {
		c.values.Add(key, value)
	}
	return value, err
}

func hasEnded(job report.Job) bool { return job.Result != "" && job.Result != report.ResultPending }

// cachedReport diagnoses a run, or reuses an earlier diagnosis. It returns a copy that the caller may change.
func (a *Analyzer) cachedReport(ctx context.Context, run prow.Location, brief bool) (*report.Report, error) {
	r, err := a.reports.get(ctx, a.rules.Variant()+run.String(), func() (*report.Report, bool, error) {
		var lacksBaseline atomic.Bool
		r, err := a.diagnoseRun(ctx, run, brief, &lacksBaseline)
		if err != nil {
			return nil, false, err
		}
		// A brief report is cheap to make again, and must not be returned in place of a full one.
		isBrief := brief && r.Job.Result == report.ResultSuccess
		isComplete := !isBrief && !lacksBaseline.Load() && !history.Unfetched(r.Gaps)
		return r, hasEnded(r.Job) && isComplete, nil
	})
	if err != nil {
		return nil, err
	}
	return cloneReport(r), nil
}

func cloneReport(r *report.Report) *report.Report {
	clone := *r
	clone.Findings, clone.Gaps, clone.Timeline = slices.Clone(r.Findings), slices.Clone(r.Gaps), slices.Clone(r.Timeline)
	clone.FailedTests, clone.Errors = slices.Clone(r.FailedTests), slices.Clone(r.Errors)
	for i, finding := range clone.Findings {
		clone.Findings[i] = cloneFinding(finding)
	}
	for i, test := range clone.FailedTests {
		if test.Unlisted != nil {
			clone.FailedTests[i].Unlisted = new(cloneFinding(*test.Unlisted))
		}
	}
	return &clone
}

func cloneFinding(f report.Finding) report.Finding {
	f.Evidence = slices.Clone(f.Evidence)
	for i, e := range f.Evidence {
		f.Evidence[i].Before, f.Evidence[i].After = slices.Clone(e.Before), slices.Clone(e.After)
	}
	return f
}
