package publish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// job is the newest run of one job on a commit.
type job struct {
	name, context, id string
	// run is zero when no status links to one.
	run prow.Location
	// pending is true when the status expects the run to be going.
	pending bool
	// queued is true when a newer run is triggered and has no build id yet.
	queued     bool
	overridden bool
	// earlierFailure is the page of a run that this one is the retest of.
	earlierFailure string
}

func (j job) key() string { return cmp.Or(j.name, j.context) + "/" + j.id }

// newestRuns finds a commit's jobs in its statuses, which come newest first, and
// in the known reports. Statuses of other systems, and Tide's, link to no run.
func newestRuns(statuses []github.Status, known []*report.Report) []job {
	byContext := map[string][]github.Status{}
	for _, status := range statuses {
		byContext[status.Context] = append(byContext[status.Context], status)
	}
	var jobs []job
	for _, history := range byContext {
		if j, ok := fromStatuses(history); ok {
			jobs = append(jobs, j)
		}
	}
	for _, r := range known {
		own := job{name: r.Job.Name, context: r.Job.Context, id: r.Job.ID}
		own.run, _ = runOf(r.Job.Location) // a local copy of a run has none
		i := slices.IndexFunc(jobs, func(j job) bool { return j.name == own.name || j.context == own.context && own.context != "" })
		if i < 0 {
			jobs = append(jobs, own)
		} else if prow.CompareIDs(own.id, jobs[i].id) > 0 {
			jobs[i] = own
		}
	}
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(strings.Compare(a.key(), b.key()), strings.Compare(a.context, b.context))
	})
	return slices.CompactFunc(jobs, func(a, b job) bool { return a.key() == b.key() })
}

func fromStatuses(history []github.Status) (job, bool) {
	newest := history[0]
	j := job{context: newest.Context}
	for _, status := range history {
		if run, ok := runOf(status.TargetURL); ok && (j.id == "" || prow.CompareIDs(run.ID(), j.id) > 0) {
			j.run, j.name, j.id, j.pending = run, run.JobName(), run.ID(), status.State == "pending"
		}
	}
	for _, status := range history {
		// An aborted run has the state "failure" too.
		failed := (status.State == "failure" || status.State == "error") && !strings.HasPrefix(status.Description, "Aborted")
		if run, ok := runOf(status.TargetURL); ok && failed && run.ID() != j.id && j.earlierFailure == "" {
			j.earlierFailure = run.PageURL()
		}
	}
	_, linked := runOf(newest.TargetURL)
	switch says := func(words string) bool { return strings.HasPrefix(newest.Description, words) }; {
	case newest.State == "success" && says("Context retired"):
		return job{}, false
	case newest.State == "success" && (says("Overridden by") || says("Skipped")):
		j.overridden = true
	case newest.State == "pending" && !linked:
		j.queued = j.id != "" || says("Job triggered")
	}
	return j, j.id != "" || j.queued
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
