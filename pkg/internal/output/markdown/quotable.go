package markdown

import "github.com/whyred/whyred/pkg/report"

// Quotable returns as much of a report as a comment may show.
func Quotable(r *report.Report, opts Options) *report.Report {
	if r.Job.Private && !opts.QuotePrivate {
		return withoutExcerpts(r)
	}
	return r
}
