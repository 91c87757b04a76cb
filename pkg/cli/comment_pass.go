package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"sync/atomic"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/publish"
	"github.com/whyred/whyred/pkg/internal/runs/sweep"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

// parallelPulls is low because GitHub limits concurrent requests.
const parallelPulls = 4

// commentPass refreshes the comments of many pull requests, in their order.
type commentPass[Pull fmt.Stringer] struct {
	pulls   []Pull
	pass    *publish.Pass
	refresh func(context.Context, Pull) (publish.Outcome, error)
	// timeout is for each pull request.
	timeout time.Duration
	// posts is false for a pass that only prints.
	posts bool
	// print, if set, is given each outcome that has a digest.
	print func(publish.Outcome) error
}

// tally counts the outcomes of a pass.
type tally struct {
	actions           map[publish.Action]int
	done, red, failed int
}

// shareOf returns one shard's part of a limit. With 0 shards the work is not sharded.
func shareOf(total, shards int) int { return int(math.Ceil(float64(total) / float64(max(shards, 1)))) }

type passResult struct {
	publish.Outcome
	err error
}

// results refreshes each pull request. Once the rate limit is hit, it yields that error for the rest without trying them.
func (c commentPass[Pull]) results(ctx context.Context) iter.Seq[passResult] {
	var limit atomic.Pointer[error]
	return sweep.InOrder(ctx, c.pulls, parallelPulls, func(ctx context.Context, pull Pull) passResult {
		if err := limit.Load(); err != nil {
			return passResult{err: *err}
		}
		ctx, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		outcome, err := c.refresh(ctx, pull)
		if github.IsRateLimit(err) {
			limit.Store(&err)
		}
		return passResult{outcome, err}
	})
}

// run continues past a pull request that fails, and returns an error at the end.
func (c commentPass[Pull]) run(ctx context.Context, p *process) error {
	bar := p.newBar("Reading pull requests", len(c.pulls), c.print != nil)
	defer bar.close()
	t := tally{actions: map[publish.Action]int{}}
	stopReason := "interrupted"
	for r := range c.results(ctx) {
		if github.IsRateLimit(r.err) {
			stopReason = r.err.Error()
			continue
		}
		bar.step()
		t.add(bar, r.Outcome, r.err)
		if c.print != nil && r.Digest != nil {
			if err := c.print(r.Outcome); err != nil {
				return err
			}
		}
	}
	bar.notef("%s", t.summary(c.posts))
	if deferred := t.actions[publish.Deferred]; deferred > 0 {
		bar.notef("left %s to later passes, since GitHub limits how many an account may start", english.Count(deferred, "new comment"))
	}
	warnings, err := c.pass.Unread(ctx)
	for _, warning := range warnings {
		bar.notef("%s", warning)
	}
	if t.failed > 0 {
		err = errors.Join(err, fmt.Errorf("could not refresh %s", english.Count(t.failed, "comment")))
	}
	if left := len(c.pulls) - t.done; left > 0 {
		err = errors.Join(err, fmt.Errorf("stopped with %s left: %s", english.Count(left, "pull request"), stopReason))
	}
	return err
}

func (t *tally) add(bar *progressBar, outcome publish.Outcome, err error) {
	t.done++
	if err != nil {
		t.failed++
		bar.notef("%s: %s", outcome.Pull, err)
		return
	}
	t.actions[outcome.Action]++
	if outcome.Digest != nil && outcome.Digest.Failed > 0 {
		t.red++
	}
	if outcome.Action == publish.Created || outcome.Action == publish.Edited {
		bar.notef("%s", outcome)
	}
}

func (t *tally) summary(posted bool) string {
	pulls := english.Count(t.done, "pull request")
	if !posted {
		return fmt.Sprintf("looked at %s, %d with a failed job, and posted nothing", pulls, t.red)
	}
	return fmt.Sprintf("comments on %s: %d created, %d edited, %d unchanged, %d skipped", pulls,
		t.actions[publish.Created], t.actions[publish.Edited], t.actions[publish.Unchanged], t.actions[publish.Skipped])
}

// printDraft prints one of many comments.
func (p *process) printDraft(outcome publish.Outcome) error {
	_, err := fmt.Fprintf(p.stdout, "<!-- for %s -->\n%s\n", outcome.Pull, outcome.Body)
	return err
}

// checkToken reports a missing token up front, instead of once for each pull request.
func checkToken(publisher *publish.Publisher) error {
	if !publisher.DryRun && !publisher.GitHub.HasToken() {
		return publish.ErrNoToken
	}
	return nil
}
