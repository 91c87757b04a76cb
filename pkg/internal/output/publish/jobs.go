package publish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// job is a context of a commit, and its newest run.
type job struct {
	name, context, id string
	// run is zero when no status links to one.
	run prow.Location
	// shown is the status that GitHub shows for the context, and status the newest
	// of the run. They differ when an older run ended last, or a newer one has no link.
	shown, status github.Status
	// known is true for a run that only the caller knows of so far.
	known bool
	// earlierFailure is the page of a run that this one is the retest of.
	earlierFailure string
}

func (j job) key() string { return cmp.Or(j.name, j.context) + "/" + j.id }

func (j job) overridden() bool {
	return isOverride(j.shown) || j.id != "" && says(j.shown, stateSuccess, "Skipped")
}

// passed is true when the status alone shows that the newest run did.
func (j job) passed() bool { return j.status.State == stateSuccess && j.status == j.shown }

func (j job) aborted() bool {
	if j.hasRun() {
		return isAbort(j.status)
	}
	return isAbort(j.shown)
}

// hasRun is false for another CI system's context, and for a Prow job that is
// queued or whose pod was never made: Prow adds the link once there is a pod.
func (j job) hasRun() bool {
	if _, linked := runOf(j.shown.TargetURL); j.known || linked && j.id != "" {
		return true
	}
	// These link to a comment or to nothing, so the previous run still counts.
	return j.id != "" && (j.shown.State == stateSuccess || isCancelledOverride(j.shown))
}

// mayStartComment needs only the job's latest status.
func (j job) mayStartComment() bool {
	return isRed(j.shown) && !isAbort(j.shown) && (j.hasRun() || isPodFailure(j.shown) || isCancelledOverride(j.shown))
}

// jobsOf returns a job for each context in a commit's statuses, which come newest first.
func jobsOf(statuses []github.Status) []job {
	var jobs []job
	for _, history := range byContext(statuses) {
		j := fromStatuses(history)
		// Tide's own context is pending until the PR has its labels, and tests nothing.
		isTide := j.context == "tide" && !j.hasRun()
		if !isTide && !says(j.shown, stateSuccess, "Context retired") {
			jobs = append(jobs, j)
		}
	}
	return inOrder(jobs)
}

// inOrder also drops a run's second context, which a renamed job leaves behind.
func inOrder(jobs []job) []job {
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(strings.Compare(a.key(), b.key()), strings.Compare(a.context, b.context))
	})
	return slices.CompactFunc(jobs, func(a, b job) bool { return a.key() == b.key() && a.shown.State == b.shown.State })
}

func fromStatuses(history []github.Status) job {
	j := job{context: history[0].Context, shown: history[0]}
	for _, status := range history {
		run, linked := runOf(status.TargetURL)
		// Tide passes a pending context with a batch's run, whose id may be older or newer than the PR's own.
		batch := linked && run.OnPR() && run.Pull() == 0 && status.State == stateSuccess
		if !linked || isOverride(status) || isCancelledOverride(status) || batch && status != j.shown {
			continue
		}
		if j.id == "" || prow.CompareIDs(run.ID(), j.id) > 0 {
			j.run, j.name, j.id, j.status = run, run.JobName(), run.ID(), status
		}
		if batch {
			break
		}
	}
	for _, status := range history {
		if run, linked := runOf(status.TargetURL); linked && run.ID() != j.id && isRed(status) && !isAbort(status) {
			j.earlierFailure = run.PageURL()
			break
		}
	}
	return j
}

// withKnown adds the runs of reports whose statuses are not there yet.
func withKnown(jobs []job, known []*report.Report) []job {
	jobs = slices.Clone(jobs)
	for _, r := range known {
		own := jobOf(r)
		i := slices.IndexFunc(jobs, func(j job) bool { return j.name == own.name || j.context == own.context && own.context != "" })
		if i < 0 {
			jobs = append(jobs, own)
		} else if jobs[i].id == "" || prow.CompareIDs(own.id, jobs[i].id) > 0 {
			own.shown.State = statePending // as it is about to be
			jobs[i] = own
		}
	}
	return inOrder(jobs)
}

func jobOf(r *report.Report) job {
	run, _ := runOf(r.Job.Location) // a local copy of a run has none
	return job{name: r.Job.Name, context: r.Job.Context, id: r.Job.ID, run: run, known: true}
}

// runOf accepts only Prow's layout: other systems link into buckets too.
func runOf(link string) (prow.Location, bool) {
	if run, err := prow.ParseRun(link); err == nil && run.JobName() != "" {
		return run, true
	}
	return prow.Location{}, false
}

// isOwnJob is true for the job that whyred runs as, which would otherwise count
// itself as running for as long as it can write. A red job always counts.
func (p *Publisher) isOwnJob(j job) bool {
	return j.name != "" && j.name == p.OwnJob && !isRed(j.shown)
}
