package publish

import (
	"context"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/report"
)

// recheckWindow schedules the rebuilds of a provisional comment: 30 minutes after its newest result,
// then at 1 hour, 2 hours and so on. A recheck that changes nothing leaves no record, so each one
// stays due for this long. A periodic that runs more often than that cannot miss it.
const recheckWindow = 30 * time.Minute

// recheckBudget bounds the time that a pass's workers together spend on comments whose statuses have not changed.
const recheckBudget = 10 * time.Minute

// need is why a pass would rebuild a comment.
type need int

const (
	needNothing need = iota
	// needRecheck means that the statuses are the same, but the diagnosis may have changed.
	needRecheck
	// needUpdate means that the comment is known to be out of date.
	needUpdate
)

// needOf compares a comment with the latest statuses. It reads no bucket, unless the comment waits for a run's files.
func (p *Pass) needOf(ctx context.Context, ref github.PullRef, latest commit, comment github.Comment) need {
	stored := stateOf(comment.Body)
	if stored.Fingerprint != latest.fingerprint || !stored.describes(comment.Body) {
		return needUpdate
	}
	var waiting []job
	var states []runState
	for _, j := range latest.jobs {
		if _, explained := stored.Runs[j.key()]; explained {
			p.buckets.addExplained(j.run)
		}
		if slices.Contains(stored.Awaited, j.key()) {
			_, job, err := p.metadata(ctx, j.run, latest.about)
			if err == nil && job.Result != report.ResultPending {
				return needUpdate
			}
			waiting = append(waiting, j)
			states = append(states, runState{err: err, report: &report.Report{Job: job}})
		}
	}
	scheduled := (stored.Provisional || stored.Release != p.Release) && inRecheckWindow(p.now().Sub(newestResult(latest.jobs, comment)))
	due := scheduled || stored.Outage || stored.Settings != p.settings(latest)
	if due && p.recheckLeft.Load() > 0 {
		return needRecheck
	}
	for i, j := range waiting {
		p.buckets.add(ref, j, states[i])
	}
	return needNothing
}

// settings is a hash of what shapes a diagnosis, besides the run and whyred's release.
func (p *Publisher) settings(c commit) string { return shortHash(p.Settings + "\n" + string(c.rules)) }

// newestResult falls back on the comment's last edit when no status has a time.
func newestResult(jobs []job, comment github.Comment) time.Time {
	var newest time.Time
	for _, j := range jobs {
		if j.shown.Created.After(newest) {
			newest = j.shown.Created
		}
	}
	if newest.IsZero() {
		return comment.Edited
	}
	return newest
}

func inRecheckWindow(age time.Duration) bool {
	start := recheckWindow
	for start <= age/2 {
		start *= 2
	}
	return age >= start && age-start < recheckWindow
}

// isProvisional is true when something was not read, or when later runs of the
// job could change a verdict or end the wait for an outage.
func isProvisional(d *report.Digest) bool {
	return d.Unread > 0 || slices.ContainsFunc(d.Groups, func(g report.Group) bool { return slices.ContainsFunc(g.Examples, mayChange) })
}

func mayChange(r *report.Report) bool {
	if len(r.Gaps) > 0 || r.Job.Result == report.ResultPending {
		return true
	}
	return r.History != nil && (r.History.Verdict != report.VerdictElsewhere || r.Retest == report.RetestLater)
}

// awaited returns the keys of the runs whose status is red, but whose files do not yet show that they ended.
func (v view) awaited() []string {
	var keys []string
	for i, j := range v.jobs {
		s := v.states[i]
		if j.hasRun() && isRed(j.status) && (s.err != nil || s.report.Job.Result == report.ResultPending) {
			keys = append(keys, j.key())
		}
	}
	return keys
}

// metOutage is true when an outage hid some files of a run, so that the next pass should try again.
func (v view) metOutage() bool {
	return slices.ContainsFunc(v.states, func(s runState) bool { return s.err == nil && isBucketDown(s.failure()) })
}
