package history

import (
	"context"
	"slices"

	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// GreenRuns returns up to count runs of the job that passed, the nearest first.
// It looks among the runs whose metadata a [Survey] reads anyway.
func (c Checker) GreenRuns(ctx context.Context, location prow.Location, count int) ([]prow.Location, error) {
	s := c.Survey(location)
	id, window := location.ID(), windowOf(location.OnPR())
	job, _ := location.Peers()
	runs, err := c.List(ctx, job, id, window)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool {
		return run.ID() == id || prow.FartherApart(run.ID(), id, window)
	})
	if !location.OnPR() { // a branch is compared with its past, so earlier runs come first
		isLater := func(run prow.Location) int { return max(prow.CompareIDs(run.ID(), id), 0) }
		slices.SortStableFunc(runs, func(a, b prow.Location) int { return isLater(a) - isLater(b) })
	}

	var green []prow.Location
	finished := 0
	for wave := range slices.Chunk(s.candidatesFor(runs[:min(len(runs), maxLookupsPerRun*c.Limit)]), count) {
		inParallel(wave, func(c *candidate) { c.describe(ctx, s) })
		for _, run := range wave {
			if run.describeErr != nil || !hasVerdict(run.described.Job.Result) {
				continue
			}
			if run.described.passed() {
				green = append(green, run.location)
			}
			finished++
			if len(green) == count || finished == c.Limit {
				return green, nil
			}
		}
	}
	return green, ctx.Err()
}
