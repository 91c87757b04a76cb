package publish

import (
	"context"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/report"
)

// firstRecheck is how long a provisional comment stands. Each later wait is twice the last.
const firstRecheck = 30 * time.Minute

// Update is Refresh for one of many pull requests. It asks GitHub whether there is
// any news, and reads no bucket if there is none. A dry run builds the comment regardless.
func (p *Publisher) Update(ctx context.Context, pull github.Pull) (Outcome, error) {
	outcome := Outcome{Pull: pull.PullRef}
	if pull.Locked {
		return skipped(pull.PullRef, "%s is locked", pull.PullRef), nil
	}
	sha, contexts, err := p.contexts(ctx, pull, nil)
	if err != nil {
		return outcome, err
	}
	ours, err := p.ours(ctx, pull.PullRef)
	if err != nil {
		return outcome, err
	}
	if len(ours) == 0 && !slices.ContainsFunc(contexts, job.mayBeRed) {
		return skipped(pull.PullRef, "nothing has failed, and %s has no comment to correct", pull.PullRef), nil
	}
	if len(ours) != 1 || p.DryRun {
		return p.Refresh(ctx, pull.PullRef)
	}
	commit, err := p.describe(ctx, pull, sha, contexts, nil)
	if err != nil {
		return outcome, err
	}
	if held := stateOf(ours[0].Body); held.Fingerprint == commit.fingerprint && !held.dueForRecheck(ours[0].Edited) {
		outcome.Action, outcome.URL = Unchanged, ours[0].URL
		return outcome, nil
	}
	return p.Refresh(ctx, pull.PullRef)
}

// mayBeRed is true for a run whose status is red.
func (j job) mayBeRed() bool { return j.hasRun() && !j.overridden() && isRed(j.status) }

func (s state) dueForRecheck(edited time.Time) bool {
	const longest = 10 // doublings, or three weeks
	return s.Provisional && time.Since(edited) >= firstRecheck<<min(max(s.Rechecks, 0), longest)
}

// isProvisional is true when something was not read, or when later runs of the
// job could change a verdict or end the wait for an outage.
func isProvisional(d *report.Digest) bool {
	if d.Unread > 0 || len(d.Pull.Remembered) > 0 {
		return true
	}
	return slices.ContainsFunc(d.Groups, func(g report.Group) bool { return slices.ContainsFunc(g.Examples, mayChange) })
}

func mayChange(r *report.Report) bool {
	if len(r.Gaps) > 0 || r.Job.Result == report.ResultPending {
		return true
	}
	return r.History != nil && (r.History.Verdict != report.VerdictElsewhere || r.Retest == report.RetestLater)
}
