package publish

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// The states of a commit status, besides "failure" and "error".
const (
	statePending = "pending"
	stateSuccess = "success"
)

func isRed(status github.Status) bool { return status.State == "failure" || status.State == "error" }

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

func (j job) succeededWith(words string) bool {
	return j.shown.State == stateSuccess && strings.HasPrefix(j.shown.Description, words)
}

func (j job) overridden() bool {
	return j.succeededWith("Overridden by") || j.id != "" && j.succeededWith("Skipped")
}

// hasRun is false for another CI system's context, and for a Prow job that is
// queued or whose pod was never made: Prow adds the link once there is a pod.
func (j job) hasRun() bool {
	if _, linked := runOf(j.shown.TargetURL); linked || j.known {
		return true
	}
	return j.id != "" && j.shown.State != statePending && !isRed(j.shown)
}

// jobsOf returns a job for each context in a commit's statuses, which come newest first.
func jobsOf(statuses []github.Status) []job {
	byContext := map[string][]github.Status{}
	for _, status := range statuses {
		byContext[status.Context] = append(byContext[status.Context], status)
	}
	// Tide is pending until the PR has its labels, and tests nothing.
	delete(byContext, "tide")
	var jobs []job
	for _, history := range byContext {
		if j := fromStatuses(history); !j.succeededWith("Context retired") {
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

// An aborted run has the state "failure" too. Prow describes it as "Aborted by
// trigger plugin.", and Deck as "[USER] successfully aborted NAME.".
var aborted = regexp.MustCompile(`^Aborted|(?i)\bsuccessfully aborted\b`)

func fromStatuses(history []github.Status) job {
	j := job{context: history[0].Context, shown: history[0]}
	for _, status := range history {
		if run, ok := runOf(status.TargetURL); ok && (j.id == "" || prow.CompareIDs(run.ID(), j.id) > 0) {
			j.run, j.name, j.id, j.status = run, run.JobName(), run.ID(), status
		}
	}
	for _, status := range history {
		if run, ok := runOf(status.TargetURL); ok && run.ID() != j.id && isRed(status) && !aborted.MatchString(status.Description) {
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

// isWhyred recognises a job that only runs whyred, which would otherwise count
// itself as running for as long as it can write.
func (p *Publisher) isWhyred(j job) bool {
	return j.name != "" && (j.name == p.OwnJob || j.name == "whyred" || strings.HasSuffix(j.name, "-whyred"))
}
