// Package phrases holds the phrases that the outputs share.
// They may contain artifact text: each output cleans and escapes them.
package phrases

import (
	"fmt"
	"time"

	"github.com/whyred/whyred/pkg/report"
)

// Time is a moment to the minute, or "" for the zero time.
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// Period is "14:02 to 14:19 UTC", with dates where the two differ.
func Period(from, to time.Time) string {
	from, to = from.UTC().Truncate(time.Minute), to.UTC().Truncate(time.Minute)
	switch {
	case from.IsZero():
		return ""
	case !to.After(from):
		return from.Format("15:04 UTC")
	case from.Format(time.DateOnly) == to.Format(time.DateOnly):
		return from.Format("15:04") + " to " + to.Format("15:04 UTC")
	}
	return from.Format("2006-01-02 15:04") + " to " + Time(to)
}

// Duration is "1h 5m", "12m" or "40s".
func Duration(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	default:
		return fmt.Sprintf("%dh %dm", minutes/60, minutes%60)
	}
}

// Headline is the verdict in a word or two.
func Headline(r *report.Report) string {
	switch {
	case r.Category == report.Unknown:
		return "cause unknown"
	case r.Category != report.None:
		return string(r.Category)
	case r.Job.Result == report.ResultSuccess:
		return "passed"
	case r.Job.Result == report.ResultPending:
		return "no failure so far"
	case len(r.Gaps) > 0:
		return "no failure in what could be read"
	}
	return "no failure found"
}

// Doubtful is true for a report that neither names a cause nor clears the run.
func Doubtful(r *report.Report) bool {
	if r.Category == report.None {
		return Unfinished(r) || r.Job.Result != report.ResultSuccess && len(r.Gaps) > 0
	}
	return r.Category == report.Unknown
}

// Unfinished is true for a run that had not ended when it was read. It may yet
// pass although a step has failed, since that step may be best-effort.
func Unfinished(r *report.Report) bool { return r.Job.Result == report.ResultPending }

// Confidence is "low confidence", or "" at any other level.
func Confidence(r *report.Report) string {
	if r.Confidence != report.ConfidenceLow {
		return ""
	}
	return "low confidence"
}

// Outcome describes the run from its metadata, as in "failed in step e2e, ran 1h 5m, optional".
func Outcome(job report.Job) string {
	outcome := map[report.Result]string{
		report.ResultSuccess: "passed",
		report.ResultFailure: "failed",
		report.ResultAborted: "aborted",
		report.ResultError:   "ended in error",
		report.ResultPending: "had not ended",
	}[job.Result]
	if step := Quote(job.FailedStep); job.Result == report.ResultFailure || job.Result == report.ResultAborted {
		outcome += Around(" in step ", step, "")
	} else {
		outcome = Join(", ", outcome, Around("step ", step, " failed"))
	}
	if !job.Started.IsZero() && job.Finished.After(job.Started) {
		outcome = Join(", ", outcome, "ran "+Duration(job.Finished.Sub(job.Started)))
	}
	if job.Optional {
		outcome = Join(", ", outcome, "optional")
	}
	return outcome
}
