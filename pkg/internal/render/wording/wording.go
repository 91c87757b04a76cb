// Package wording holds the phrases that the outputs share.
// They may contain artifact text: each output cleans and escapes them.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/report"
)

// Count returns "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Join is strings.Join without the empty parts.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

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
	return r.Category == report.Unknown || r.Category == report.None && r.Job.Result != report.ResultSuccess && len(r.Gaps) > 0
}

// Outcome is the job's own account of the run, as in "failed in step e2e after 1h 5m, optional".
func Outcome(job report.Job) string {
	outcome := map[report.Result]string{
		report.ResultSuccess: "passed",
		report.ResultFailure: "failed",
		report.ResultAborted: "aborted",
		report.ResultError:   "ended in error",
		report.ResultPending: "still running",
	}[job.Result]
	if job.FailedStep != "" {
		if job.Result != report.ResultFailure && job.Result != report.ResultAborted {
			outcome = Join(", ", outcome, "failed")
		}
		outcome += " in step `" + job.FailedStep + "`"
	}
	if !job.Started.IsZero() && job.Finished.After(job.Started) {
		outcome = Join(", ", outcome, "ran "+Duration(job.Finished.Sub(job.Started)))
	}
	if job.Optional {
		outcome = Join(", ", outcome, "optional")
	}
	return outcome
}

// Occurrences says where, how often and when, as in "15 times, 14:02 to 14:19 UTC".
func Occurrences(f report.Finding) string {
	var cluster, times string
	if f.Cluster != "" {
		cluster = f.Cluster + " cluster"
	}
	if f.Count > 1 {
		times = Count(f.Count, "time")
	}
	return Join(", ", cluster, times, Period(f.FirstSeen, f.LastSeen))
}

// Place is "path:line". A member of an archive follows the archive's path and "!".
func Place(e report.Evidence) string {
	place := Join("!", e.Path, e.Member)
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	return place
}

// WithRole returns the findings that played one role.
func WithRole(r *report.Report, role report.Role) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Role != role })
}

// Next is the advice for an output that also shows [Retest], without the sentence that would repeat it.
func Next(r *report.Report) string {
	repeated := map[report.Retest]string{report.RetestNo: " A retest will not help.", report.RetestUnknown: " One retest is reasonable."}
	return strings.TrimSuffix(r.Advice, repeated[r.Retest])
}

// Retest answers whether a retest helps. It is "" when nothing failed.
func Retest(r *report.Report) string {
	var command string
	if r.Job.RerunCommand != "" {
		command = "Comment `" + r.Job.RerunCommand + "`."
	}
	switch {
	case r.Category == report.None:
		return ""
	case r.Retest == report.RetestNo:
		return "Will not help."
	case r.Retest == report.RetestYes:
		return Join(" ", "Can help.", command)
	case r.Retest == report.RetestLater:
		return Join(" ", "Can help later, once other runs pass.", command)
	}
	return Join(" ", "One retest shows whether it repeats.", command)
}
