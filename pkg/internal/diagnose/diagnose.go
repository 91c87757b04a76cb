// Package diagnose turns observations into findings. It is pure: it opens no
// file, and says instead which it wants next.
//
// It reasons in three passes. Vetting sets aside what recovered, what a passing
// test asked for, and what happened outside the failure. Linking joins what is
// left, victims to causes. Last, the stop that ended the job is followed to its
// root; trouble that nothing ties to that stop is not blamed.
package diagnose

import (
	"time"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// Part is the part that a file plays in a run.
type Part int8

// The parts, from the closest to the failure to the farthest.
const (
	// Story tells how a step or job went: its log, its JUnit, the installer's log.
	Story Part = iota
	// Side is another log among the failed step's artifacts, such as a controller's.
	Side
	// Cluster is gathered cluster state.
	Cluster
	// PodLog is the log of one pod that is already under suspicion.
	PodLog
	// JobPod describes Prow's own pod, not the cluster under test.
	JobPod
)

// File is a file's observations, with its place in the run.
type File struct {
	*observe.File
	Part Part
	// Step is the step among whose files it lies.
	Step string
	// Pod is the subject of the pod whose log it is.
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
	// IsCleanup tells a gather or teardown step by its name.
	IsCleanup func(step string) bool
}

// Pod names a container whose log may say why it failed.
type Pod struct {
	Namespace, Name, Container string
	// SeenIn is the path of the file or archive that showed the pod.
	SeenIn string
}

// Wants is what the diagnosis would read next.
type Wants struct {
	// Operators asks for the cluster's operators, nodes and machines, which are small.
	Operators bool
	// Workloads asks for its pods and events, and for the failed step's other logs.
	Workloads bool
	PodLogs   []Pod
	// Runs are the pages of an aggregated job's failed runs.
	Runs []string
}

// Diagnose returns the report on what has been read, without its gaps.
func Diagnose(input Input) (*report.Report, Wants) {
	d := &diagnosis{Input: input}
	d.orderSteps()
	d.vet()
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

func (d *diagnosis) wants() Wants {
	var wants Wants
	for _, cause := range d.causes {
		for _, f := range d.family(cause) {
			if pod, crashed := f.crashedPod(); crashed && len(wants.PodLogs) < 2 && !f.folded {
				wants.PodLogs = append(wants.PodLogs, pod)
			}
		}
		if cause.lead.file.Links != nil && wants.Runs == nil {
			wants.Runs = cause.lead.file.Links
		}
	}
	for _, stop := range d.stops {
		// Nothing lies behind a cause that the stop itself quotes, unless many tests share one.
		settled := stop.tie == quoted && stop.root().kind() == causeKind && !stop.root().lead.Rule.Transient && len(d.stops) < severalTests
		if stop.lead.Rule.ExplainedBy != nil && !settled || stop.category == report.InstallTimeout {
			wants.Operators = true
			wants.Workloads = wants.Workloads || !stop.isTest() || stop.waits() || len(d.stops) >= massFailure
		}
	}
	if len(d.stops) == 0 && (len(d.causes) == 0 || d.causes[0].kind() != causeKind || d.causes[0].lead.Rule.Transient) {
		wants.Operators, wants.Workloads = true, true
	}
	return wants
}
