package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/whyred/whyred/pkg/report"
)

// maxListedCauses is the most causes that a report lists. One that has so many
// may have left some out.
const maxListedCauses = 10

// run is the record that a sweep keeps of every report. Values that runs share are
// interned, which leaves about 100 bytes for each.
type run struct {
	origin  unique.Handle[origin]
	outcome unique.Handle[outcome]
	// cause is the signature of the first cause, and causes has those of all.
	cause      unique.Handle[string]
	causes     list
	id, commit string
	started    time.Time
	// took is 0 when it is not known.
	took time.Duration
}

type origin struct {
	job string
	// repo is "ORG/REPO" if the run's commit is on a branch, and pull is
	// "ORG/REPO#N" if it is a PR's head.
	repo, pull string
	// page is the run's URL, without its id if pageEndsInID.
	page         string
	pageEndsInID bool
}

// outcome is how far a run got.
type outcome struct {
	result      report.Result
	failedStep  string
	stage       report.Stage
	passedSteps list
	failedTests bool
	// cutShort is true when the report may not list every cause: it is full, or a file was not read.
	cutShort bool
	// oldSignatures marks a report from a release without the confidence field. That
	// release computed signatures differently.
	oldSignatures bool
}

func newRun(r *report.Report) *run {
	job := r.Job
	from := origin{job: job.Name}
	from.page, from.pageEndsInID = strings.CutSuffix(job.URL, job.ID)
	switch repo := job.Org + "/" + job.Repo; {
	case job.Repo == "", job.Type == "batch":
	case job.Pull > 0:
		from.pull = fmt.Sprint(repo, "#", job.Pull)
	default:
		from.repo = repo
	}
	var signatures []string
	for _, cause := range r.Causes() {
		signatures = append(signatures, cause.Signature)
	}
	kept := &run{
		origin: unique.Make(from), outcome: unique.Make(outcomeOf(r)), cause: unique.Make(r.Signature), causes: newList(signatures),
		id: strings.Clone(job.ID), commit: strings.Clone(job.Commit), started: job.Started,
	}
	if !job.Started.IsZero() && job.Finished.After(job.Started) {
		kept.took = job.Finished.Sub(job.Started)
	}
	return kept
}

func outcomeOf(r *report.Report) outcome {
	switch {
	case r.Category != report.None:
	case r.Job.Result == report.ResultPending:
		return outcome{result: report.ResultPending}
	default:
		return outcome{result: report.ResultSuccess}
	}
	var passed []string
	for _, span := range r.Timeline {
		if span.Kind == "step" && span.State == "passed" {
			passed = append(passed, span.Name)
		}
	}
	return outcome{
		result: report.ResultFailure, failedStep: r.Job.FailedStep, stage: r.Job.Stage, passedSteps: newList(passed),
		failedTests: r.Category == report.TestFailure, cutShort: len(r.Causes()) >= maxListedCauses || len(r.Gaps) > 0,
		oldSignatures: r.Confidence == "",
	}
}

func (r *run) job() string           { return r.origin.Value().job }
func (r *run) result() report.Result { return r.outcome.Value().result }
func (r *run) signature() string     { return r.cause.Value() }

func (r *run) has(signature string) bool {
	return (r.signature() == signature || r.causes.has(signature)) && r.result() == report.ResultFailure
}

func (r *run) link() report.Run {
	from := r.origin.Value()
	if from.pageEndsInID {
		from.page += r.id
	}
	return report.Run{ID: r.id, URL: from.page, Commit: r.commit, Started: r.started}
}

// gotPast reports whether a run ran far enough to fail as another did. If that is unknown, it is false.
func (o outcome) gotPast(failure outcome) bool {
	switch {
	case o.result != report.ResultFailure:
		return o.result == report.ResultSuccess
	case o.failedAlike(failure):
		// A suite goes on after a failed test. Any other failure may have come first.
		return o.failedTests && failure.failedTests && !o.cutShort
	case failure.failedStep != "":
		return o.passedSteps.has(failure.failedStep)
	}
	return failure.stage != "" && slices.Index(stages, o.stage) > slices.Index(stages, failure.stage)
}

// failedAlike is true for a run that failed at the same point as another.
func (o outcome) failedAlike(failure outcome) bool {
	if o.result != report.ResultFailure || o.failedStep != failure.failedStep {
		return false
	}
	return o.failedStep != "" || o.stage == failure.stage
}

var stages = []report.Stage{
	report.StageSchedule, report.StageClone, report.StageBuild, report.StageSetup,
	report.StageInstall, report.StageTest, report.StageCleanup,
}

func oldestFirst(a, b *run) int {
	if order := a.started.Compare(b.started); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.job(), b.job()), strings.Compare(a.id, b.id), strings.Compare(a.signature(), b.signature()))
}

// list is an interned list of names.
type list struct{ joined unique.Handle[string] }

const separator = "\x00"

func newList(names []string) list {
	return list{unique.Make(strings.Join(names, separator))}
}

func (l list) has(name string) bool {
	for listed := range strings.SplitSeq(l.joined.Value(), separator) {
		if listed == name && name != "" {
			return true
		}
	}
	return false
}
