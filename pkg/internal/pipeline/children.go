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
// of its own. It is false when there is nothing new.
func (in *inspection) readChildren(ctx context.Context, listedIn string, links []string) bool {
	if in.Child == nil || len(links) == 0 || in.children != nil {
		return false
	}
	in.children = make([]*report.Report, min(len(links), maxChildren))
	var group sync.WaitGroup
	for i := range in.children {
		group.Go(func() {
			var err error
			if in.children[i], err = in.Child(ctx, links[i]); err != nil {
				in.gap(listedIn, fmt.Errorf("a run that it lists: %w", err))
			}
		})
	}
	group.Wait()
	return true
}
