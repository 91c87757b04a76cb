// Package diagnose decides what made a run fail. It does no I/O: [Result.Wants] says
// which files to read next. The summary package puts the result into words.
//
// [Filters] exclude the observations that cannot be a cause, and the rest are
// grouped into one [Finding] for each subject. [Relations] link effects to their
// possible causes, and [Doubts] weaken such links. One comparator then chooses each
// effect's cause. The job is an effect too, and the verdict is the root cause of its best link.
package diagnose

import (
	"time"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// FileRole says how a file relates to the failure.
type FileRole int8

// The roles, from the closest to the failure to the farthest.
const (
	// PrimaryLog says how a step or job went: its log, its JUnit, the installer's log.
	PrimaryLog FileRole = iota
	// AuxiliaryLog is another log among the failed step's artifacts, such as a controller's.
	AuxiliaryLog
	// ClusterState is gathered cluster state.
	ClusterState
	// PodLog is the log of one pod that is already under suspicion.
	PodLog
	// JobPod describes Prow's own pod, not the cluster under test.
	JobPod
)

// InputFile is a file's observations, with the file's role in the run.
type InputFile struct {
	*observation.File
	Role FileRole
	// Step is the step whose directory holds the file.
	Step string
	// Explains is the subject whose failure this pod log may explain.
	Explains observation.Subject
	// Cluster is "management" or "hosted" in a HyperShift dump.
	Cluster string
}

// StepResult is a step's result, as recorded in its own directory.
type StepResult struct {
	Test, Name     string
	Passed, Failed bool
	End            time.Time
}

// Input is all that has been read so far.
type Input struct {
	Job report.Job
	// StepResults are in the order in which the steps ended. Files may be in any.
	StepResults []StepResult
	Files       []InputFile
	// Deadline is when an unfinished job times out, if known.
	Deadline time.Time
	// Rules are those that made the observations.
	Rules *rules.Set
	// Baseline holds what green runs print. It may be empty.
	Baseline baseline.Lines
	// Children are the reports on an aggregated job's failed runs, nil for one that could not be read.
	Children []*report.Report
	// Unread is true when some input was not read, and could hold a failure.
	Unread bool
}

// Result is the diagnosis of a run.
type Result struct {
	*IndexedRun
	// Causes are the root causes, the likeliest first. A healthy run has none.
	Causes []Cause
	// Links holds the link that was chosen for each effect.
	Links map[*Finding]*Link

	parts     map[*Finding][]*Finding
	logErrors map[observation.Subject]*errorline.Candidate
}

// Diagnose finds the causes of a failure in what has been read so far.
func Diagnose(input Input) *Result { return diagnose(input, Filters, Relations) }

func diagnose(input Input, filters []*Filter, relations []*Relation) *Result {
	run := newRun(input)
	run.group(run.exclude(filters))
	return run.rank(run.relate(relations))
}
