package history

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// isEnvironment is true for a cause outside the code under test: a cloud, a
// registry, the CI itself, or whatever a rule expects to pass with a retest.
func (t tally) isEnvironment() bool {
	outside := []report.Category{report.CloudProvider, report.CIInfrastructure, report.ImagePull}
	return slices.Contains(outside, t.cause.Category) || t.cause.isTransient()
}

// environmentWorked reports whether another change passed between two of this
// commit's failures. Earlier passes prove nothing: they also precede the first PR
// that an outage hits, and its retests.
func (t tally) environmentWorked() bool {
	repeats := t.repeats
	return slices.ContainsFunc(t.comparable, func(run RunRecord) bool {
		return run.passed() && repeats[len(repeats)-1].before(run) && run.before(repeats[0])
	})
}

// mayBeAnOutage reports whether the cause is in the environment and nothing links it to the
// change. An error in a changed file, such as a broken .ci-operator.yaml, is such a link.
func (t tally) mayBeAnOutage() bool {
	return t.isEnvironment() && !t.environmentWorked() && (t.link.file == "" || t.cause.isTransient())
}

const untested = "CI itself failed before the job tested the change, so this run says nothing about it."

// endedBeforeTesting reports whether CI failed before it tested the change. It is false
// for a rehearsal, which changes CI itself.
func (t tally) endedBeforeTesting() bool {
	job := t.Subject.Job
	early := job.Stage == report.StageSchedule || job.Stage == report.StageClone || job.Stage == report.StageSetup
	return early && t.cause.Category == report.CIInfrastructure && !t.isRehearsal()
}

func (t tally) isRehearsal() bool { return prow.Rehearsed(t.Subject.Job.Name) != "" }
