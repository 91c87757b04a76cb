package diagnose

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Filter excludes the observations that cannot be a cause. It sees the run, and
// never the results of other filters.
type Filter struct {
	ID string
	// Doc is one sentence about an excluded observation. Reports and the docs show it.
	Doc string
	// Role is given to what it excludes. If it is empty, the report leaves those observations out.
	Role     report.Role
	Excludes func(*IndexedRun, *Item) bool
}

// Filters holds every filter, in any order. Each needs a hit and a near miss in filter_test.go.
var Filters = []*Filter{
	knownNoise, passingTest, nonBlockingFailure, outsideOutput, jobPodRan, specFile,
	passedStep, bestEffortStep, laterStep, afterInterrupt, lateInterrupt,
	seenHealthy, workloadRecovered, cleared, movedOn, retried, outageEnded, notInFinalError,
	outsideWindow, podGone, oldEvent,
}

// exclude returns the filter that excluded each item.
func (r *IndexedRun) exclude(filters []*Filter) map[*Item]*Filter {
	// Where several filters agree, the first of these roles is given.
	roles := []report.Role{"", report.Recovered, report.Noise, report.Consequence}
	filters = slices.SortedFunc(slices.Values(filters), func(a, b *Filter) int {
		return cmp.Or(slices.Index(roles, a.Role)-slices.Index(roles, b.Role), cmp.Compare(a.ID, b.ID))
	})
	excluded := map[*Item]*Filter{}
	for _, it := range r.items {
		// Noise and the output of passing tests cannot have recovered.
		wasTrouble := it.Rule.Kind != rules.Noise && !it.FromPassingTest
		excludes := func(f *Filter) bool { return (wasTrouble || f.Role != report.Recovered) && f.Excludes(r, it) }
		if at := slices.IndexFunc(filters, excludes); at >= 0 {
			excluded[it] = filters[at]
		}
	}
	return excluded
}

var knownNoise = &Filter{
	ID: "known-noise", Role: report.Noise, Doc: "Healthy runs have this too.",
	Excludes: func(_ *IndexedRun, it *Item) bool { return it.Rule.Kind == rules.Noise },
}

var passingTest = &Filter{
	ID: "passing-test", Role: report.Noise, Doc: "A test that passed printed it.",
	Excludes: func(_ *IndexedRun, it *Item) bool { return it.FromPassingTest && !it.isInterrupt() },
}

var nonBlockingFailure = &Filter{
	ID: "non-blocking-test", Role: report.Noise, Doc: "The test also passed, or does not block the job.",
	Excludes: (*IndexedRun).isNonBlocking,
}

func (r *IndexedRun) isNonBlocking(it *Item) bool {
	if verdict := it.TestInfo.Verdict; verdict != observation.NoVerdict {
		return verdict == observation.PassedOnRetry
	}
	// Two files may spell one test's tags differently; within a file, other tags mean another test.
	return it.Test != "" && slices.ContainsFunc(r.nonBlocking[observation.TestKey(it.Test)], func(test nonBlockingTest) bool {
		return (test.Name == it.Test || test.file != it.File) && test.SameTest(it.TestInfo)
	})
}

var outsideOutput = &Filter{
	ID: "outside-output", Role: report.Noise, Doc: "It reports a failure, but is not in the output of the step that failed.",
	Excludes: func(_ *IndexedRun, it *Item) bool {
		return it.isEnding() && (it.File.Role == ClusterState || it.File.Role == AuxiliaryLog && it.Rule.Weak)
	},
}

var jobPodRan = &Filter{
	ID: "job-pod-ran", Doc: "Every failed job has a failed container, so only one that was killed or never ran is reported.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		killed := it.Facts.Value == "OOMKilled" || it.isDisruption()
		ran := it.Facts.ExitCode != "" || it.Source == observation.Event && r.Job.Result != report.ResultError
		// A container's termination message is the end of the job's log again.
		repeatsLog := it.isInterrupt() && len(r.interrupts) > 1
		return it.File.Role == JobPod && (ran && !killed || repeatsLog)
	},
}

// otherStep is the step that printed an item, unless that is the failed one or not known.
func (r *IndexedRun) otherStep(it *Item) *Step {
	if it.recordedStep != r.FailedStep && it.File.Role <= AuxiliaryLog {
		return it.recordedStep
	}
	return nil
}

var passedStep = &Filter{
	ID: "passed-step", Role: report.Recovered, Doc: "The step that printed it passed.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		step := r.otherStep(it)
		return step != nil && step.Passed && !r.isFailedStepTest(it)
	},
}

var bestEffortStep = &Filter{
	ID: "best-effort-step", Role: report.Noise, Doc: "The step that printed it is best-effort, and cannot fail the job.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		step := r.otherStep(it)
		return step != nil && step.BestEffort && !step.Passed
	},
}

var laterStep = &Filter{
	ID: "later-step", Role: report.Consequence, Doc: "The step that printed it ran after the failure.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		if r.isFailedStepTest(it) {
			return false
		}
		if step := r.otherStep(it); step != nil {
			return r.FailedStep != nil || step.IsCleanup()
		}
		// A step that left no result is known only by its directory's name.
		unrecorded := it.File.Role <= AuxiliaryLog && it.recordedStep == nil
		return unrecorded && r.FailedStep != nil && vocabulary.IsCleanup(it.step())
	},
}

var afterInterrupt = &Filter{
	ID: "after-interrupt", Role: report.Consequence, Doc: "It came after the process was told to stop.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		fallout := it.isEnding() || it.Source == observation.Log && it.Rule.Kind == rules.Broken
		// ci-operator prints a step's whole output only when the step has ended, so the steps must match.
		return fallout && !it.isInterrupt() && slices.ContainsFunc(r.interrupts[it.File], func(interrupt *Item) bool {
			return interrupt.Step == it.Step && interrupt.First.Seq < it.First.Seq && !r.isLateInterrupt(interrupt)
		})
	},
}

var lateInterrupt = &Filter{
	ID: "late-interrupt", Role: report.Consequence, Doc: "The job was interrupted after a step had already failed.",
	Excludes: (*IndexedRun).isLateInterrupt,
}

func (r *IndexedRun) isLateInterrupt(it *Item) bool {
	isResult := it.Rule.Category == report.Aborted && r.Job.Result == report.ResultAborted
	return it.isInterrupt() && r.FailedStep != nil && !isResult && !r.stepWasInterrupted
}

// endedFailedStep is true for the interrupt that made the step fail.
func (r *IndexedRun) endedFailedStep(it *Item) bool {
	step := r.FailedStep
	if step == nil || !it.isInterrupt() {
		return false
	}
	if it.step() != "" {
		return step.hasName(it.step())
	}
	// ci-operator logs the interrupt first, and then the failure of the step that it ended.
	later := keep(it.File.Steps, func(logged *observation.LoggedStep) bool { return logged.Failed && logged.FailedSeq > it.First.Seq })
	// It also stops each observer with an interrupt, once the tests are over.
	stoppedObserver := slices.ContainsFunc(later, func(logged *observation.LoggedStep) bool {
		return vocabulary.Step.Observer.In(logged.Name)
	})
	return slices.ContainsFunc(later, func(logged *observation.LoggedStep) bool {
		end := cmp.Or(step.End, logged.End)
		endedBefore := !end.IsZero() && end.Before(it.First.Time)
		return step.hasName(logged.Name) && !endedBefore && (!stoppedObserver || !logged.End.IsZero())
	})
}
