package pipeline

import (
	"context"
	"fmt"
	"sync"

	"github.com/whyred/whyred/pkg/report"
)

// maxChildren is how many of an aggregated job's failed runs are diagnosed.
const maxChildren = 5

// readChildren diagnoses the failed runs of an aggregated job, which has no cluster
// of its own. It reports whether it read anything new.
func (a *analysis) readChildren(ctx context.Context, listedIn string, links []string) bool {
	if a.Child == nil || len(links) == 0 || a.children != nil {
		return false
	}
	a.children = make([]*report.Report, min(len(links), maxChildren))
	var group sync.WaitGroup
	for i := range a.children {
		group.Go(func() {
			child, err := a.Child(ctx, links[i])
			a.children[i] = child
			if err != nil {
				a.gap(listedIn, fmt.Errorf("a run that it lists: %w", err))
			}
		})
	}
	group.Wait()
	return true
}
