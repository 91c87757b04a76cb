package history

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// maxLookupsPerRun is how many runs may be looked at for each one that is wanted.
const maxLookupsPerRun = 3

// selection is what a picker chose from a list of runs.
type selection struct {
	wanted []RunRecord
	// own are runs of the subject's own change, found while looking for others.
	own    []RunRecord
	unread int
	err    error
}

// picker takes the first finished runs that are wanted, and diagnoses the red ones in the background.
type picker struct {
	survey *Survey
	count  int
	want   func(*candidate) bool
	// keepsOwn also takes the runs of the subject's own change.
	keepsOwn bool
	// budget is how many more runs may have their metadata read.
	budget int
	// spare is how many extra runs each wave reads, in case some are not wanted.
	spare int

	seen        map[*candidate]bool
	wanted, own []*candidate
	unread      int
	diagnosing  sync.WaitGroup
}

func (s *Survey) newPicker(count int, want func(*candidate) bool) *picker {
	const mostRuns = 1 << 20 // keeps the product from overflowing
	return &picker{survey: s, count: count, want: want, budget: maxLookupsPerRun * (min(count, mostRuns) + 1), seen: map[*candidate]bool{}}
}

func (p *picker) missing() int { return p.count - len(p.wanted) - p.unread }

func (p *picker) wantsMore() bool { return p.missing() > 0 && p.budget > 0 }

// pickFrom reads metadata in waves, so that its choice does not depend on which reply comes first.
func (p *picker) pickFrom(ctx context.Context, runs []prow.Location) {
	queue := slices.DeleteFunc(p.survey.candidatesFor(runs[:min(len(runs), p.budget+len(p.seen))]), func(c *candidate) bool {
		return p.seen[c]
	})
	for len(queue) > 0 && p.wantsMore() {
		needed := min(p.missing(), len(queue))
		wave := queue[:min(needed+p.spare, p.budget, len(queue))]
		queue = queue[len(wave):]
		p.budget -= len(wave)
		p.spare = max(p.spare, maxLookupsPerRun)
		inParallel(wave, func(c *candidate) { c.describe(ctx, p.survey) })
		for _, c := range wave {
			p.seen[c] = true
			p.consider(ctx, c)
		}
	}
}

func (p *picker) consider(ctx context.Context, c *candidate) {
	switch {
	case p.missing() == 0, errors.Is(c.describeErr, fs.ErrNotExist):
		return
	case c.describeErr != nil:
		p.unread++
		return
	case !hasVerdict(c.described.Job.Result):
		return
	case p.want(c):
		p.wanted = append(p.wanted, c)
	case p.keepsOwn && len(p.own) < ownRuns && c.described.relationTo(p.survey.subject.described) == own:
		p.own = append(p.own, c)
	default:
		return
	}
	p.diagnosing.Go(func() { c.analyze(ctx, p.survey) })
}

// wait returns the runs that were picked, once they are diagnosed.
func (p *picker) wait() selection {
	p.diagnosing.Wait()
	picked := selection{unread: p.unread}
	diagnosed := func(candidates []*candidate) (runs []RunRecord) {
		for _, c := range candidates {
			if c.analyzeErr != nil {
				picked.unread++
			} else {
				runs = append(runs, c.analyzed)
			}
		}
		return runs
	}
	wanted, own := diagnosed(p.wanted), diagnosed(p.own)
	picked.wanted, picked.own = wanted, own
	return picked
}

func (s *Survey) candidatesFor(runs []prow.Location) []*candidate {
	candidates := make([]*candidate, len(runs))
	for i, run := range runs {
		entry, _ := s.candidates.LoadOrStore(run.JobName()+"/"+run.ID(), &candidate{location: run})
		candidates[i], _ = entry.(*candidate)
	}
	return candidates
}

// hasVerdict is false for a run that is still running or was aborted.
func hasVerdict(result report.Result) bool {
	return result == report.ResultSuccess || result == report.ResultFailure || result == report.ResultError
}

func inParallel[Item any](items []Item, do func(Item)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { do(item) })
	}
	group.Wait()
}
