package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// installStep matches the step registry's steps that make a cluster, by name or in a path.
var installStep = regexp.MustCompile(`ipi-install-install|upi-install|devscripts-setup|(?:assisted|agent)\S*-install(?:/|$)|(?:cluster-(?:provision|create|install)|hypershift-\S*create)(?:/|$)`)

// step joins what a step's directory and ci-operator's log say about it.
type step struct {
	observe.Step
	test    string
	cleanup bool
}

// is is true for the step's name, and for its pod's, which has the test's name in front.
func (s *step) is(name string) bool {
	if s.test != "" {
		return name == s.Name || name == s.test+"-"+s.Name
	}
	return name == s.Name || strings.HasSuffix(name, "-"+s.Name) && !s.Build
}

func (d *diagnosis) step(name string) *step {
	if at := slices.IndexFunc(d.steps, func(s *step) bool { return s.is(name) }); at >= 0 && name != "" {
		return d.steps[at]
	}
	return nil
}

func (d *diagnosis) orderSteps() {
	var previous time.Time
	for _, s := range d.Steps {
		own := observe.Step{Name: s.Name, Passed: s.Passed, Failed: s.Failed, Start: previous, End: s.End}
		d.steps, previous = append(d.steps, &step{Step: own, test: s.Test}), s.End
	}
	for _, file := range d.Files {
		for _, told := range file.Steps {
			// A step's own log may hold the log of another job.
			if file.Role == PrimaryLog && file.Step == "" {
				d.mergeStep(told)
			}
		}
	}
	for _, s := range d.steps {
		s.cleanup = !s.Build && d.IsCleanup(s.Name) || strings.Contains(s.Name, "observer")
	}
	counts := func(s *step) bool { return s.Failed && !s.BestEffort }
	at := slices.IndexFunc(d.steps, func(s *step) bool { return counts(s) && !s.cleanup })
	// While a job runs, a failed gather may yet turn out to be best-effort.
	if at < 0 && d.Job.Result != report.ResultPending {
		at = slices.IndexFunc(d.steps, counts)
	}
	if at >= 0 && d.Job.Result != report.ResultSuccess {
		d.failed = d.steps[at]
	}
}

func (d *diagnosis) mergeStep(told *observe.Step) {
	known := d.step(told.Name)
	if known == nil {
		d.steps = append(d.steps, &step{Step: *told})
		return
	}
	known.BestEffort = known.BestEffort || told.BestEffort
	if !known.Passed && !known.Failed {
		known.Passed, known.Failed = told.Passed, told.Failed
	}
	if !told.Start.IsZero() {
		known.Start = told.Start
	}
	if known.Evidence.Path == "" {
		known.Evidence, known.FailedSeq = told.Evidence, told.FailedSeq
	}
}

func (d *diagnosis) stepSpans() []report.Span {
	var spans []report.Span
	for _, s := range d.steps {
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
	return spans
}

// stage says how far the run got, which tells history which runs compare with it.
func (d *diagnosis) stage() report.Stage {
	for _, f := range slices.Concat(d.stops, d.causes) {
		if stage := f.lead.Rule.Stage; stage != "" && (d.failed == nil || d.failed.Build) {
			return stage
		}
	}
	switch s := d.failed; {
	case s == nil && slices.ContainsFunc(d.stops, (*finding).isTest):
		return report.StageTest
	case s == nil:
		return ""
	case s.Build:
		return report.StageBuild
	case s.cleanup:
		return report.StageCleanup
	case strings.Contains(s.Name, "ipi-") || strings.Contains(s.Name, "upi-") || installStep.MatchString(s.Name) ||
		slices.ContainsFunc(d.stops, func(f *finding) bool { return f.lead.Rule.Stage == report.StageInstall }):
		return report.StageInstall
	}
	return report.StageTest
}
