package inspect

import (
	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/explain"
	"github.com/whyred/whyred/pkg/internal/source"
	"github.com/whyred/whyred/pkg/report"
)

// addSources ties a report's causes to the repository that the job tested.
func (in *inspection) addSources(r *report.Report, result *diagnose.Result) {
	if len(result.Causes) == 0 {
		return
	}
	clone := in.metadata.Checkout()
	r.Job.RepoURL = clone.Page
	explain.AddSources(r, result, source.Checkout{Job: r.Job, Alias: clone.Alias, Command: clone.Command, RanElsewhere: clone.RanElsewhere})
}
