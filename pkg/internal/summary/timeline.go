package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

func (e explainer) timeline() (spans []report.Span) {
	for _, s := range e.Steps {
		span := report.Span{Kind: "step", Name: s.Name, State: "running", Start: s.Start, End: s.End}
		if s.Failed {
			span.State = "failed"
		} else if s.Passed {
			span.State = "passed"
		}
		if !s.Build || s.Failed {
			spans = append(spans, span)
		}
	}
	return append(spans, e.operatorSpans()...)
}

func (e explainer) operatorSpans() (spans []report.Span) {
	for _, f := range e.Findings {
		if f.Subject.Kind != observation.Operator || f.Rule.Supporting {
			continue
		}
		span := report.Span{Kind: "operator", Name: f.Subject.Name, State: "degraded", Start: cmp.Or(f.Onset, f.First.Time)}
		if f.IsUnavailable() {
			span.State = "unavailable"
		}
		if f.Excluded != nil || f.Outage() != nil {
			span.End = f.Last.Time
		}
		if !span.Start.IsZero() && (f.Excluded == nil || !span.End.IsZero()) {
			spans = append(spans, span)
		}
	}
	slices.SortFunc(spans, func(a, b report.Span) int { return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Name, b.Name)) })
	return spans
}

// stage says how far the run got, so that history compares it only with runs that got as far.
func (e explainer) stage() report.Stage {
	cause, step := e.Causes[0], e.FailedStep
	stage := cmp.Or(cause.Chain[0].Cause.Rule.Stage, cause.Rule.Stage)
	switch {
	case step == nil:
		return stage
	case step.Build:
		return cmp.Or(stage, report.StageBuild)
	case step.IsCleanup():
		return report.StageCleanup
	case stage == report.StageInstall, vocabulary.Step.Install.In(step.Name), vocabulary.Step.Setup.In(step.Name):
		return report.StageInstall
	}
	return report.StageTest
}
