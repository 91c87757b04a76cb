// Package sweep analyses the newest runs of many jobs, or reads back what
// earlier sweeps wrote. It hands over one report at a time and keeps none.
package sweep

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// lookahead is how many results for each worker may wait behind a slow run.
const lookahead = 8

// Sweep says which runs to analyse, and how.
type Sweep struct {
	Bucket *artifact.Client
	// Analyze is given a link to a run, from several goroutines.
	Analyze func(ctx context.Context, link string) (*report.Report, error)
	Window
	// Limit is the most runs to take of each job within the window, in all shards together.
	Limit int
	Shard Shard
	// ByPull keeps a PR's runs in one shard, so that its comment has one writer.
	ByPull  bool
	Workers int
	// Timeout is for each run, and for each job's listing.
	Timeout time.Duration
}

// Result is the outcome of analysing one run. If it has neither a Report nor an Err,
// the run turned out to be outside the window.
type Result struct {
	Run    prow.Location
	Report *report.Report
	Err    error
}

// Run analyses runs in parallel and yields them in order, so that the same
// bucket gives the same bytes out. It stops early when ctx ends.
func (s Sweep) Run(ctx context.Context, runs []prow.Location) iter.Seq[Result] {
	return InOrder(ctx, runs, s.Workers, s.analyze)
}

func (s Sweep) analyze(ctx context.Context, run prow.Location) Result {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	link := run.String()
	if run.Deck != "" {
		link = run.PageURL()
	}
	r, err := s.Analyze(ctx, link)
	if err != nil || !s.has(r.Job.Started) {
		return Result{Run: run, Err: err}
	}
	return Result{Run: run, Report: r}
}

// InOrder works on several items at once, and yields the results in the items'
// order. Once ctx has ended it yields nothing more: that work was cut short.
func InOrder[Item, Out any](ctx context.Context, items []Item, workers int, work func(context.Context, Item) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		queue := make(chan chan Out, workers*lookahead)
		slots := make(chan struct{}, workers)
		running.Go(func() {
			defer close(queue)
			for _, item := range items {
				result := make(chan Out, 1)
				slots <- struct{}{}
				select {
				case queue <- result:
				case <-ctx.Done():
					return
				}
				running.Go(func() {
					result <- work(ctx, item)
					<-slots
				})
			}
		})
		for result := range queue {
			if out := <-result; ctx.Err() != nil || !yield(out) {
				return
			}
		}
	}
}
