// Package summary turns a diagnosis into a report. It writes the sentences, computes
// the signatures and picks the evidence; nothing here changes the diagnosis.
package summary

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// maxListed bounds how many findings of each role a report lists.
var maxListed = map[report.Role]int{report.Cause: 10, report.Consequence: 100, report.Recovered: 40, report.Noise: 40}

type explainer struct {
	*diagnose.Result
	// normalized remembers message.Normalize, since each line of evidence is compared with many.
	normalized map[string]string
}

// Report builds the report for a diagnosis. It leaves the gaps and the history to its caller.
func Report(result *diagnose.Result) *report.Report {
	e := explainer{result, map[string]string{}}
	r := &report.Report{Version: report.Version, Job: e.Job, Findings: []report.Finding{}, Timeline: e.timeline()}
	for _, cause := range e.listedCauses() {
		r.Findings = append(r.Findings, e.asCause(cause))
	}
	r.Findings = append(r.Findings, e.otherFindings()...)
	if len(e.Causes) == 0 {
		e.describeNoFailure(r)
		return r
	}
	first := r.Findings[0]
	r.Category = first.Category
	r.Signature = first.Signature
	r.Advice = first.Advice
	r.Retest = first.Retest
	r.Summary = e.headline(e.Causes[0], e.otherTests()...)
	r.Confidence = e.Confidence(e.Causes[0])
	r.Job.Stage = e.stage()
	r.FailedTests = e.failedTests()
	r.Errors = e.errorLines()
	if e.FailedStep != nil {
		r.Job.FailedStep = e.FailedStep.Name
	}
	return r
}

func (e explainer) listedCauses() []diagnose.Cause {
	return e.Causes[:min(len(e.Causes), maxListed[report.Cause])]
}

func (e explainer) describeNoFailure(r *report.Report) {
	r.Category = report.None
	r.Retest = report.RetestNo
	r.Confidence = report.ConfidenceMedium
	switch e.Job.Result {
	case report.ResultSuccess:
		r.Summary = "The job passed."
		r.Confidence = report.ConfidenceHigh
	case report.ResultPending:
		// A later step may fail, and a step whose pod never started has uploaded no file.
		r.Summary = "No step has failed so far."
		r.Advice = "The job has not ended and can still fail. Wait for its result."
		r.Retest = report.RetestUnknown
		if at := slices.IndexFunc(e.Steps, func(s *diagnose.Step) bool { return s.Failed }); at >= 0 {
			step := english.Quote(shortenName(e.Steps[at].Name, shortName))
			r.Summary = "No step has failed so far, apart from clean-up: " + step + " failed, and may be best-effort."
		}
		return
	default:
		r.Summary = "No failure shows in this input."
	}
	if recovered := count(r.Findings, func(f report.Finding) bool { return f.Role == report.Recovered }); recovered > 0 {
		r.Summary += " " + english.Count(recovered, "problem") + " came and went."
	}
}

// otherFindings lists every finding that is not a cause, by role.
func (e explainer) otherFindings() (others []report.Finding) {
	listed := map[report.Role]int{}
	for _, f := range e.Findings {
		entry := e.listingOf(f)
		if entry.role == "" || listed[entry.role] >= maxListed[entry.role] {
			continue
		}
		listed[entry.role]++
		finding := e.asFinding(f)
		finding.Role = entry.role
		finding.Why = entry.why
		finding.CausedBy = entry.causedBy.String()
		finding.DecidedBy = entry.decidedBy
		others = append(others, finding)
	}
	for _, s := range e.Steps {
		if s.Failed && s != e.FailedStep && len(e.Causes) > 0 && !s.BestEffort {
			others = append(others, report.Finding{
				Role: report.Consequence, Category: report.Unknown, Subject: "step/" + s.Name, Count: 1, Rule: "later-step",
				Summary: "Step " + english.Quote(s.ShortName()) + " failed as well.",
				Why:     "It ran after the failure.", CausedBy: e.Causes[0].Subject.String(),
				Evidence: e.addEvidence([]report.Evidence{}, s.Evidence),
			})
		}
	}
	order := []report.Role{report.Consequence, report.Recovered, report.Noise}
	slices.SortStableFunc(others, func(a, b report.Finding) int { return slices.Index(order, a.Role) - slices.Index(order, b.Role) })
	return others
}

func count[T any](all []T, fits func(T) bool) (n int) {
	for _, one := range all {
		if fits(one) {
			n++
		}
	}
	return n
}
