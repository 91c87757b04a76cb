package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// Bounds on how many findings of each role a report lists.
var maxListed = map[report.Role]int{report.Cause: 10, report.Consequence: 100, report.Recovered: 40, report.Noise: 40}

func (d *diagnosis) report() *report.Report {
	r := &report.Report{Version: report.Version, Job: d.Job, Category: report.None, Retest: report.RetestUnknown, Findings: []report.Finding{}}
	for _, cause := range d.causes[:min(len(d.causes), maxListed[report.Cause])] {
		r.Findings = append(r.Findings, d.asCause(cause))
	}
	if len(r.Findings) == 0 {
		if cause, failed := d.unknown(); failed {
			r.Findings = append(r.Findings, cause)
		}
	} else {
		d.addTellingLines(&r.Findings[0], d.causes[0])
	}
	if len(r.Findings) > 0 {
		d.layOnInstall(&r.Findings[0])
		first := r.Findings[0]
		r.Category, r.Summary, r.Signature, r.Advice, r.Retest = first.Category, first.Summary+d.moreTests(), first.Signature, first.Advice, first.Retest
		r.Job.FailedStep, r.Job.Stage = d.failedName(), d.stage()
	}
	r.Findings = append(r.Findings, d.theRest(r.Findings)...)
	if r.Category == report.None {
		r.Summary, r.Advice, r.Retest = d.healthySummary(r.Findings), "Nothing to do.", report.RetestNo
		if d.Job.Result == report.ResultPending {
			r.Summary, r.Advice, r.Retest = d.pendingVerdict()
		}
	}
	r.Timeline = append(d.stepSpans(), d.operatorSpans()...)
	return r
}

func (d *diagnosis) moreTests() string {
	tests := len(slices.DeleteFunc(slices.Clone(d.causes), func(f *finding) bool { return !f.isTest() }))
	if tests < 2 || !d.causes[0].isTest() {
		return ""
	}
	return " " + count(tests-1, "more test") + " failed."
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return itoa(n) + " " + noun + "s"
}

func (d *diagnosis) healthySummary(findings []report.Finding) string {
	summary := "No failure shows in this input."
	if d.Job.Result == report.ResultSuccess {
		summary = "The job passed."
	}
	if recovered := len(slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool { return f.Role != report.Recovered })); recovered > 0 {
		summary += " " + count(recovered, "trouble") + " came and went."
	}
	return summary
}

// theRest lists every finding that is not a cause, by role.
func (d *diagnosis) theRest(causes []report.Finding) []report.Finding {
	var rest []report.Finding
	listed := map[report.Role]int{}
	for _, f := range d.findings {
		role, why, causedBy := d.roleOf(f, causes)
		if role == "" || listed[role] >= maxListed[role] {
			continue
		}
		listed[role]++
		finding := d.asFinding(f)
		finding.Role, finding.Why, finding.CausedBy = role, why, causedBy
		rest = append(rest, finding)
	}
	for _, s := range d.steps {
		if s.Failed && s != d.failed && len(causes) > 0 && !s.BestEffort {
			rest = append(rest, report.Finding{
				Role: report.Consequence, Category: report.Unknown, Subject: "step/" + s.Name, Count: 1, Rule: "later-step",
				Summary: "Step " + rules.Quote(s.Name) + " failed as well.", Why: "It ran after the failure.", CausedBy: causes[0].Subject,
				Evidence: slices.DeleteFunc([]report.Evidence{s.Evidence}, func(e report.Evidence) bool { return e.Path == "" }),
			})
		}
	}
	order := []report.Role{report.Consequence, report.Recovered, report.Noise}
	slices.SortStableFunc(rest, func(a, b report.Finding) int { return slices.Index(order, a.Role) - slices.Index(order, b.Role) })
	return rest
}

// roleOf gives "" for a finding that is listed already, or is not worth it.
func (d *diagnosis) roleOf(f *finding, causes []report.Finding) (role report.Role, why, causedBy string) {
	place := slices.Index(d.causes, f)
	mere := f.kind() == rules.Exit || f.kind() == rules.Wait || f.lead.Rule.Supporting || f.kind() == stopKind && f.lead.Rule.Weak && !slices.Contains(d.stops, f)
	switch {
	case f.folded || f.absorbed && f.parent.kind() == stopKind || mere || f.lead.why == hidden || place >= 0 && place < maxListed[report.Cause]:
		return "", "", ""
	case !f.stands() && (f.lead.aside != report.Consequence || len(causes) == 0):
		if f.lead.aside == report.Consequence {
			return report.Noise, f.lead.why, ""
		}
		return f.lead.aside, f.lead.why, ""
	case !f.stands():
		return report.Consequence, f.lead.why, causes[0].Subject
	case place >= 0:
		return report.Consequence, "It failed too; only the first causes are listed as such.", causes[0].Subject
	case slices.Contains(d.causes, f.root()):
		parent := f.parent
		for parent.folded {
			parent = parent.parent
		}
		return report.Consequence, f.why, parent.subject
	case len(causes) == 0:
		return report.Noise, "Nothing failed because of it.", ""
	case causes[0].Category != report.Unknown && d.stops != nil && d.followsAnyway(f):
		return report.Consequence, "It is what such a failure leaves behind.", causes[0].Subject
	}
	return report.Noise, "Nothing ties it to the failure.", ""
}

// followsAnyway is true for the cluster that an unfinished install or an interrupt
// leaves, and for a wrapper's word on the same failure.
func (d *diagnosis) followsAnyway(f *finding) bool {
	stop := d.stops[0]
	unfinished := stop.lead.Rule.Stage == report.StageInstall && stop.category != report.DegradedOperators || stop.category == report.Aborted
	return unfinished && f.root().kind() == brokenKind || f.kind() == stopKind && f.lead.Test == ""
}

func (d *diagnosis) operatorSpans() []report.Span {
	var spans []report.Span
	for _, f := range d.findings {
		if !f.is("operator") || f.lead.Rule.Supporting {
			continue
		}
		span := report.Span{Kind: "operator", Name: f.name(), State: "degraded", Start: f.onset()}
		if f.unavailable() {
			span.State = "unavailable"
		}
		if span.Start.IsZero() {
			span.Start = f.lead.First.Time
		}
		if !f.stands() || f.outage() != nil {
			span.End = f.lead.Last.Time
		}
		if !span.Start.IsZero() && (f.stands() || !span.End.IsZero()) {
			spans = append(spans, span)
		}
	}
	slices.SortFunc(spans, func(a, b report.Span) int { return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Name, b.Name)) })
	return spans
}
