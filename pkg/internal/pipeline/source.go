package pipeline

import (
	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/summary"
	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/report"
)

// addSources links a report's causes to files in the repository that the job tested.
func (a *analysis) addSources(r *report.Report, result *diagnose.Result) {
	if len(result.Causes) == 0 {
		return
	}
	clone := a.metadata.Checkout()
	r.Job.RepoURL = clone.Page
	checkout := sourcecode.Checkout{Job: r.Job, Alias: clone.Alias, Command: clone.Command, RanElsewhere: clone.RanElsewhere}
	summary.AddSources(r, result, checkout)
	// Only history uses these, and a lone file has none.
	if r.Job.Name != "" {
		summary.DescribeUnlisted(r, result, checkout)
	}
}
