package inspect

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/whyred/whyred/pkg/report"
)

// maxChildren is how many of an aggregated job's failed runs are diagnosed.
const maxChildren = 5

// followChildren gives an aggregated job, which has no cluster of its own, the
// commonest cause among its failed runs, where that lies deeper than a test.
func (in *inspection) followChildren(ctx context.Context, r *report.Report, links []string) {
	if in.Child == nil || len(links) == 0 || len(r.Findings) == 0 {
		return
	}
	links = links[:min(len(links), maxChildren)]
	children := make([]*report.Report, len(links))
	var group sync.WaitGroup
	for i, link := range links {
		group.Go(func() {
			child, err := in.Child(ctx, link)
			if err != nil {
				in.gap(r.Findings[0].Evidence[0].Path, fmt.Errorf("a run that it lists: %w", err))
			}
			children[i] = child
		})
	}
	group.Wait()
	cause, runs := commonestCause(children)
	if 2*runs <= len(links) || cause.Category == report.TestFailure || cause.Category == report.Unknown {
		return
	}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Role == report.Cause {
			f.Role, f.CausedBy, f.Why = report.Consequence, cause.Subject, "The runs that it counts failed for that reason."
			f.Signature, f.Generic, f.Advice, f.Retest = "", false, "", ""
		}
	}
	// The child's evidence has links of its own, and paths below its own run.
	cause.Summary = fmt.Sprintf("In %d of the %d failed runs read: %s", runs, len(links), cause.Summary)
	cause.Evidence = slices.Concat(r.Findings[0].Evidence[:1], cause.Evidence[:min(len(cause.Evidence), 3)])
	cause.Count, cause.Why = runs, "It is the commonest cause among the aggregated runs."
	r.Findings = slices.Insert(r.Findings, 0, cause)
	r.Category, r.Summary, r.Signature, r.Advice, r.Retest = cause.Category, cause.Summary, cause.Signature, cause.Advice, cause.Retest
}

func commonestCause(children []*report.Report) (best report.Finding, most int) {
	counts := map[string]int{}
	for _, child := range children {
		if child == nil || child.Category == report.None {
			continue
		}
		if counts[child.Signature]++; counts[child.Signature] > most {
			best, most = child.Findings[0], counts[child.Signature]
		}
	}
	return best, most
}
