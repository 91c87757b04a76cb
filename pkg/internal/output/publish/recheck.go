package publish

import (
	"context"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/report"
)

// A provisional comment is rebuilt this long after its newest result, and then at twice
// the age each time. A recheck that changes nothing leaves no record, so each is due for a
// window of the same length, in which a periodic with a shorter interval makes a pass.
const recheckWindow = 30 * time.Minute

// recheckBudget bounds the time that a pass's workers together spend on comments with no news.
const recheckBudget = 10 * time.Minute

// need is why a pass would rebuild a comment.
type need int

const (
	needNothing need = iota
	// needRecheck is for a comment that may well come out the same.
	needRecheck
	needNews
)

// needOf compares a comment with the latest statuses. It reads no bucket, unless the comment waits for a run's files.
func (p *Pass) needOf(ctx context.Context, ref github.PullRef, latest commit, comment github.Comment) need {
	held := stateOf(comment.Body)
	if held.Fingerprint != latest.fingerprint || !held.describes(comment.Body) {
		return needNews
	}
	var waiting []job
	var sightings []sighting
	for _, j := range latest.jobs {
		if _, explained := held.Runs[j.key()]; explained {
			p.buckets.addExplained(j.run)
		}
		if slices.Contains(held.Awaited, j.key()) {
			_, job, err := p.metadata(ctx, j.run, latest.about)
			if err == nil && job.Result != report.ResultPending {
				return needNews
			}
			waiting, sightings = append(waiting, j), append(sightings, sighting{err: err, report: &report.Report{Job: job}})
		}
	}
	scheduled := (held.Provisional || held.Release != p.Release) && inRecheckWindow(p.now().Sub(newestResult(latest.jobs, comment)))
	due := scheduled || held.Outage || held.Settings != p.settings(latest)
	if due && p.recheckLeft.Load() > 0 {
		return needRecheck
	}
	for i, j := range waiting {
		p.buckets.add(ref, j, sightings[i])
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

// awaited returns the keys of the runs whose status is red, and whose end the bucket has not shown.
func (v view) awaited() []string {
	var keys []string
	for i, j := range v.jobs {
		s := v.sightings[i]
		if j.hasRun() && isRed(j.status) && (s.err != nil || s.report.Job.Result == report.ResultPending) {
			keys = append(keys, j.key())
		}
	}
	return keys
}

// metOutage is true when an outage hid some files of a run, so that the next pass should try again.
func (v view) metOutage() bool {
	return slices.ContainsFunc(v.sightings, func(s sighting) bool { return s.err == nil && isBucketDown(s.failure()) })
}
