package diagnose

import (
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Step joins what a step's directory and ci-operator's log say about it.
type Step struct {
	observation.LoggedStep
	test string
}

// hasName matches the step's name, and its pod's name, which has the test's name in front.
func (s *Step) hasName(name string) bool {
	before, ends := strings.CutSuffix(name, s.Name)
	test, joined := strings.CutSuffix(before, "-")
	if s.test != "" {
		return ends && (before == "" || joined && test == s.test)
	}
	return ends && (before == "" || joined && !s.Build)
}

// ShortName is the step's name in the registry: the same in every job that uses it.
func (s *Step) ShortName() string {
	if s == nil {
		return ""
	}
	return strings.TrimPrefix(s.Name, s.Test+"-")
}

// IsCleanup is true for a step that gathers or tears down.
func (s *Step) IsCleanup() bool { return !s.Build && vocabulary.IsCleanup(s.Name) }

func (r *IndexedRun) step(name string) *Step {
	if at := slices.IndexFunc(r.Steps, func(s *Step) bool { return s.hasName(name) }); at >= 0 {
		return r.Steps[at]
	}
	return nil
}

func (r *IndexedRun) indexSteps() {
	var previous time.Time
	for _, s := range r.StepResults {
		own := observation.LoggedStep{Name: s.Name, Passed: s.Passed, Failed: s.Failed, Start: previous, End: s.End}
		r.Steps = append(r.Steps, &Step{LoggedStep: own, test: s.Test})
		previous = s.End
	}
	for _, file := range r.files {
		// A step's own log may hold the log of another job.
		if file.Role == PrimaryLog && file.Step == "" {
			for _, logged := range file.Steps {
				r.mergeStep(logged)
			}
		}
	}
	r.FailedStep = r.firstFailedStep()
}

func (r *IndexedRun) mergeStep(logged *observation.LoggedStep) {
	known := r.step(logged.Name)
	if known == nil {
		r.Steps = append(r.Steps, &Step{LoggedStep: *logged})
		return
	}
	known.BestEffort = known.BestEffort || logged.BestEffort
	if known.Test == "" {
		known.Test = logged.Test
	}
	if !known.Passed && !known.Failed {
		known.Passed, known.Failed = logged.Passed, logged.Failed
	}
	if !logged.Start.IsZero() {
		known.Start = logged.Start
	}
	if known.Evidence.Path == "" {
		known.Evidence, known.FailedSeq = logged.Evidence, logged.FailedSeq
	}
}

// firstFailedStep is the earliest that failed the job. Only when a job has ended does
// its log say which steps were best-effort, so until then that is guessed from their names.
func (r *IndexedRun) firstFailedStep() *Step {
	var observer *Step
	for _, s := range r.Steps {
		switch {
		case !s.Failed, s.BestEffort, r.Job.Result == report.ResultSuccess:
		case r.Job.Result == report.ResultPending && (s.IsCleanup() || vocabulary.Step.Observer.In(s.Name)):
		case vocabulary.Step.Observer.In(s.Name):
			observer = s
		default:
			return s
		}
	}
	return observer
}
