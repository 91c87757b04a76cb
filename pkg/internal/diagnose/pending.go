package diagnose

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// timeoutIfDue turns an interrupt at or after the job's deadline into its timeout.
// ci-operator then deletes the running step's pod, whose log says only "Entrypoint
// received interrupt: terminated". The job's own log is uploaded after the post steps.
func (d *diagnosis) timeoutIfDue(o *observe.Observation) *observe.Observation {
	if o.Rule.Category != report.Aborted || d.Deadline.IsZero() || o.First.Time.Before(d.Deadline) {
		return o
	}
	at := slices.IndexFunc(d.Rules, func(rule *rules.Rule) bool { return rule.ID == "job-timeout" })
	if at < 0 { // a rule file has disabled it
		return o
	}
	timeout := *o
	timeout.Rule, timeout.Values = d.Rules[at], rules.Values{"limit_of_job": d.Deadline.Sub(d.Job.Started).String()}
	timeout.Subject = timeout.Rule.Subject.Plain(timeout.Values)
	return &timeout
}

// pendingVerdict promises nothing: a later step may fail, and a step whose pod
// never started has uploaded no file.
func (d *diagnosis) pendingVerdict() (summary, advice string, retest report.Retest) {
	summary = "No step has failed so far."
	if at := slices.IndexFunc(d.steps, func(s *step) bool { return s.Failed }); at >= 0 {
		summary = "No step has failed so far, apart from clean-up: " + rules.Quote(d.steps[at].Name) + " failed, and may be best-effort."
	}
	return summary, "The job has not ended and can still fail. Wait for its result.", report.RetestUnknown
}
