// Package diagnose turns observations into findings. It is pure: it opens no
// file, and says instead which it wants next.
//
// It reasons in three passes. Vetting sets aside what recovered, what a passing
// test asked for, and what happened outside the failure. Linking joins what is
// left, victims to causes. Last, the stop that ended the job is followed to its
// root; trouble that nothing ties to that stop is not blamed.
package diagnose

import (
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// Role is the part that a file plays in a run.
type Role int8

// The parts, from the closest to the failure to the farthest.
const (
	// PrimaryLog tells how a step or job went: its log, its JUnit, the installer's log.
	PrimaryLog Role = iota
	// AuxiliaryLog is another log among the failed step's artifacts, such as a controller's.
	AuxiliaryLog
	// ClusterState is gathered cluster state.
	ClusterState
	// PodLog is the log of one pod that is already under suspicion.
	PodLog
	// JobPod describes Prow's own pod, not the cluster under test.
	JobPod
)

// File is a file's observations, with its place in the run.
type File struct {
	*observe.File
	Role Role
	// Step is the step among whose files it lies.
	Step string
	// Pod is the subject that a pod's log speaks for.
	Pod string
	// Cluster is "management" or "hosted" in a HyperShift dump.
	Cluster string
}

// Step is a step that left a directory in the run.
type Step struct {
	Test, Name     string
	Passed, Failed bool
	End            time.Time
}

// Input is all that has been read so far.
type Input struct {
	Job   report.Job
	Steps []Step
	Files []File
	// Deadline is when the time limit of a job that has not ended falls, if known.
	Deadline time.Time
	// Rules are those that made the observations.
	Rules []*rules.Rule
	// IsCleanup tells a gather or teardown step by its name.
	IsCleanup func(step string) bool
}

// Diagnose returns the report on what has been read, without its gaps.
func Diagnose(input Input) (*report.Report, Wants) {
	d := &diagnosis{Input: input}
	d.polling = sync.OnceValue(d.endsPolling)
	d.orderSteps()
	d.vet()
	d.admitOutages()
	d.group()
	d.link()
	d.decide()
	return d.report(), d.wants()
}

type diagnosis struct {
	Input
	steps []*step
	// failed is the earliest step that failed the job.
	failed   *step
	items    []*item
	findings []*finding
	subjects map[string]*finding
	// stops are what ended the job, and causes the roots behind them, the likeliest first.
	stops, causes []*finding
	// polling is endsPolling, computed once.
	polling func() bool
	// workloads caches, for each file, its healthy pods by the workload's name.
	workloads map[*File]map[string][]namedSighting
}

// jobFailed is true when the run's own files say that it is red.
func (d *diagnosis) jobFailed() bool {
	switch d.Job.Result {
	case report.ResultFailure, report.ResultAborted, report.ResultError:
		return true
	case report.ResultSuccess:
		return false
	default:
		return d.failed != nil
	}
}
