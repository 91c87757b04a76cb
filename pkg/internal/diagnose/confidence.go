package diagnose

import (
	"math"
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

// Confidence is high only when the cause is firmly tied to the failure, has no rival, and says why.
func (r *Result) Confidence(cause Cause) report.Confidence {
	doubted := slices.ContainsFunc(cause.Chain, func(link *Link) bool { return len(link.Doubts) > 0 })
	faint := cause.line != nil && !cause.line.IsClear && !cause.line.IsLast
	switch {
	case doubted, faint, cause.Category == report.Unknown:
		return report.ConfidenceLow
	case r.isFirmlyTied(cause) && !r.isContested(cause) && r.saysWhy(cause.Finding):
		return report.ConfidenceHigh
	}
	return report.ConfidenceMedium
}

// isFirmlyTied is true when the failure is itself the cause, or quotes or names it.
func (r *Result) isFirmlyTied(cause Cause) bool {
	guessed := slices.ContainsFunc(cause.Chain[1:], func(link *Link) bool {
		return link.blames() && link.Strength < Named || link.Relation == upgradeBlocker
	})
	// A known cause that an unmatched failure quotes was chosen among the lines of the output too.
	line := cause.Chain[0].Cause.line
	buried := line != nil && cause.Source == observation.Log && !line.IsLast
	return !guessed && !buried
}

// isContested is true when something else is just as likely to be the cause.
func (r *Result) isContested(cause Cause) bool {
	// When tests fail for different reasons, the first may not be the one that matters.
	minority := cause.Chain[0].Cause.isTest() && 2*cause.Chain[0].explains <= len(r.Tests)
	// Scores often pick the wrong one of several errors, however far apart they put them.
	return minority || cause.HasRivals || r.otherError(cause.Finding, math.MaxInt16) != nil
}

// saysWhy is false for a finding that says only that something failed, or that something else did not happen.
func (r *Result) saysWhy(f *Finding) bool {
	switch {
	case f.Category == report.JobTimeout:
		return true
	case f.Category == report.Aborted: // ci-operator also interrupts its own observers
		return r.Job.Result == report.ResultAborted
	case !f.isFirm(), f.Rule.Generic:
		return false
	case f.line != nil:
		return f.line.IsClear && f.line.IsLast && !f.waits
	case f.isTest():
		isVerdict := f.failedRuns > 0 // an aggregator counts failures, and does not say why
		return f.testWeight >= ordinary && !isVerdict && !f.waits && f.Message().IsSpecific()
	}
	return true
}
