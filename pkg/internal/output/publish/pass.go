package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
)

// DefaultMaxNew keeps three passes an hour below GitHub's limit of 500 new comments.
const DefaultMaxNew = 100

// passAnalyses is how many runs a pass analyses at once, over all its pull requests.
const passAnalyses = 8

// Pass brings the comments of many pull requests up to date. It is safe for concurrent use.
//
// Unlike the other writers it does not check again after a write, so it asks GitHub for
// each thing once. If another writer got in between, the next pass sees that and corrects it.
type Pass struct {
	*Publisher
	now      func() time.Time
	analyses chan struct{}
	// newLeft is how many more comments it may create, and recheckLeft how long it may still spend on rechecks.
	newLeft, recheckLeft atomic.Int64
	buckets              bucketLog
}

// NewPass starts a pass that makes at most maxNew new comments.
func (p *Publisher) NewPass(maxNew int) *Pass {
	pass := &Pass{Publisher: p, now: time.Now, analyses: make(chan struct{}, passAnalyses)}
	pass.newLeft.Store(int64(maxNew))
	pass.recheckLeft.Store(int64(recheckBudget))
	return pass
}

// Update refreshes the comment on a pull request from a listing. If its statuses have not
// changed, it reads no bucket. A dry run builds the comment regardless.
func (p *Pass) Update(ctx context.Context, pull github.Pull) (Outcome, error) {
	ours, skip, err := p.start(ctx, pull)
	if skip.Action != "" || err != nil {
		return skip, err
	}
	ref := pull.PullRef
	sha, latest, err := statusesOf(ctx, p.GitHub.LatestStatuses, pull, nil)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	if len(ours) == 0 {
		skip, err := p.skipWithoutComment(ctx, pull, latest)
		if skip.Action != "" || err != nil {
			return skip, err
		}
	}
	described, err := p.describeFully(ctx, pull, sha)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	if len(ours) == 1 && !p.DryRun {
		switch p.needOf(ctx, ref, p.withStatuses(described, latest, nil), ours[0]) {
		case needNothing:
			return Outcome{Pull: ref, Action: Unchanged, URL: ours[0].URL}, context.Cause(ctx)
		case needUpdate:
		case needRecheck:
			started := time.Now()
			defer func() { p.recheckLeft.Add(-int64(time.Since(started))) }()
		}
	}
	// Only the whole list shows a context's earlier runs, and a newer run behind an older one that ended last.
	statuses, err := p.GitHub.Statuses(ctx, pull.Repo, sha)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	return p.rebuild(ctx, p.withStatuses(described, statuses, nil), writer{ref: ref, ours: ours, listed: &pull})
}

// Rebuild builds a pull request's comment whether or not its statuses have changed.
func (p *Pass) Rebuild(ctx context.Context, ref github.PullRef) (Outcome, error) {
	pull, err := p.GitHub.Pull(ctx, ref)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	ours, skip, err := p.start(ctx, pull)
	if skip.Action != "" || err != nil {
		return skip, err
	}
	sha, statuses, err := statusesOf(ctx, p.GitHub.Statuses, pull, nil)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	described, err := p.describeFully(ctx, pull, sha)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	return p.rebuild(ctx, p.withStatuses(described, statuses, nil), writer{ref: ref, ours: ours})
}

// start lists our comments. The outcome has an action if there is nothing more to do.
func (p *Pass) start(ctx context.Context, pull github.Pull) ([]github.Comment, Outcome, error) {
	ref := pull.PullRef
	switch {
	case pull.Locked:
		return nil, skipped(ref, "%s is locked", ref), nil
	case !pull.Open && pull.MergeCommit == "":
		return nil, skipped(ref, "%s is closed", ref), nil
	}
	ours, err := p.listOurs(ctx, ref)
	if err == nil && len(ours) == 0 && !pull.Open {
		return nil, skipped(ref, "%s has merged, and has no comment to correct", ref), nil
	}
	return ours, Outcome{Pull: ref}, err
}

// skipWithoutComment gives the outcome an action if the pull request is to get no comment in this pass.
func (p *Pass) skipWithoutComment(ctx context.Context, pull github.Pull, latest []github.Status) (Outcome, error) {
	ref := pull.PullRef
	red := slices.DeleteFunc(jobsOf(latest), func(j job) bool { return !j.mayStartComment() })
	if len(red) == 0 {
		return skipped(ref, "nothing has failed, and %s has no comment to correct", ref), nil
	}
	switch repo := p.repositoryOf(ctx, pull); {
	case github.IsOutage(repo.rulesErr):
		return Outcome{Pull: ref}, repo.rulesErr
	case p.DryRun && !p.Previews:
	case repo.comment.Disabled:
		return skipped(ref, "%s", switchedOff(ref)), nil
	case len(slices.DeleteFunc(red, repo.ignores)) == 0:
		return skipped(ref, "every red job of %s is in its repository's ignore_jobs", ref), nil
	case !p.DryRun && p.newLeft.Load() <= 0:
		return Outcome{Pull: ref, Action: Deferred}, nil
	}
	return Outcome{Pull: ref}, nil
}

// describeFully is describe, but fails when GitHub is down. A pass can leave the pull request to the next one.
func (p *Pass) describeFully(ctx context.Context, pull github.Pull, sha string) (commit, error) {
	c, err := p.describe(ctx, pull, sha)
	for _, missing := range []error{c.checksErr, c.rulesErr} {
		if github.IsOutage(missing) {
			err = cmp.Or(err, missing)
		}
	}
	return c, err
}

func (p *Pass) rebuild(ctx context.Context, c commit, w writer) (Outcome, error) {
	runs := p.newCollector(nil)
	runs.analyses = p.analyses
	v, err := runs.view(ctx, c)
	if err != nil {
		return Outcome{Pull: w.ref}, fmt.Errorf("cannot read the runs of %s: %w", w.ref, err)
	}
	for i, j := range v.jobs {
		p.buckets.add(w.ref, j, v.states[i])
	}
	outcome := Outcome{Pull: w.ref}
	w.Publisher, w.view, w.outcome = p.Publisher, v, &outcome
	w.mayCreate = func() bool { return p.newLeft.Add(-1) >= 0 }
	err = w.write(ctx)
	return outcome, err
}
