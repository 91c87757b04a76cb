package markdown

import (
	"fmt"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// Quotable returns as much of a report as may be shown in public.
func Quotable(r *report.Report, opts Options) *report.Report {
	if opts.withholds(r) {
		return withoutExcerpts(r)
	}
	return r
}

func (o Options) withholds(r *report.Report) bool { return r.Job.Private && !o.QuotePrivate }

// withoutExcerpts returns what may be said in public about a run in a private
// bucket. It copies what is allowed, so that a field added to Report stays out.
func withoutExcerpts(r *report.Report) *report.Report {
	public := &report.Report{
		Job: report.Job{
			Name: r.Job.Name, Type: r.Job.Type, Context: r.Job.Context, URL: r.Job.URL, Result: r.Job.Result,
			Optional: r.Job.Optional, Pull: r.Job.Pull, RerunCommand: r.Job.RerunCommand,
		},
		Category: r.Category, Summary: categorySummary(r.Category), Retest: r.Retest, Confidence: r.Confidence,
	}
	if !strings.Contains(r.Advice, "`") {
		public.Advice = r.Advice
	}
	for _, f := range r.Causes() {
		public.Findings = append(public.Findings, report.Finding{
			Role: f.Role, Category: f.Category, Summary: categorySummary(f.Category), KnownIssue: f.KnownIssue,
		})
	}
	if h := r.History; h != nil {
		public.History = &report.History{
			Verdict: h.Verdict, Reason: h.Reason, Examples: h.Examples, URL: h.URL,
			Comparable: h.Comparable, SamePulls: h.SamePulls, CommitSame: h.CommitSame, NewestSame: h.NewestSame,
		}
		if strings.Contains(h.Reason, "`") {
			public.History.Reason = fmt.Sprintf("The same failure is in %d of %s.", h.SameSignature, english.Count(h.Comparable, "comparable run"))
		}
	}
	return public
}

func categorySummary(category report.Category) string {
	return map[report.Category]string{
		report.None:               "Nothing failed.",
		report.InstallTimeout:     "The cluster's install timed out.",
		report.InstallFailure:     "The cluster's install failed.",
		report.DegradedOperators:  "Operators ended degraded or unavailable.",
		report.AdmissionRejection: "The API server refused a request.",
		report.CloudProvider:      "The cloud provider refused a request.",
		report.CIInfrastructure:   "The CI system itself failed.",
		report.ImagePull:          "A pod could not pull its image.",
		report.WorkloadFailure:    "A workload failed.",
		report.BuildFailure:       "A build or check of the code failed.",
		report.MergeConflict:      "The PR does not merge.",
		report.TestFailure:        "A test failed.",
		report.ScriptFailure:      "A script or tool stopped with an error.",
		report.JobTimeout:         "The job ran out of time.",
		report.Aborted:            "The job was aborted.",
		report.Unknown:            "The job's files do not say why.",
	}[category]
}
