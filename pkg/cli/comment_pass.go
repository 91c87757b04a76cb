package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/whyred/whyred/pkg/internal/english"
	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/publish"
	"github.com/whyred/whyred/pkg/internal/sweep"
)

// parallelComments is low because GitHub limits concurrent writes, and each
// comment analyses several runs at once.
const parallelComments = 2

// commentPass refreshes the comments of many pull requests, in their order.
type commentPass[Pull fmt.Stringer] struct {
	pulls   []Pull
	refresh func(context.Context, Pull) (publish.Outcome, error)
	// timeout is for each pull request.
	timeout time.Duration
	// posts is false for a pass that only prints.
	posts bool
	// print, if set, is given each outcome that has a digest.
	print func(publish.Outcome) error
}

// tally counts what became of a pass's pull requests.
type tally struct {
	actions           map[publish.Action]int
	done, red, failed int
}

// run goes on after a pull request that fails. It stops at the rate limit, which would fail all the rest.
func (c commentPass[Pull]) run(ctx context.Context, p *process) error {
	type result struct {
		publish.Outcome
		err error
	}
	results := sweep.InOrder(ctx, c.pulls, parallelComments, func(ctx context.Context, pull Pull) result {
		ctx, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		outcome, err := c.refresh(ctx, pull)
		return result{outcome, err}
	})

	bar := p.newBar("Reading pull requests", len(c.pulls), c.print != nil)
	defer bar.close()
	t, stop := tally{actions: map[publish.Action]int{}}, "interrupted"
	for r := range results {
		if github.IsRateLimit(r.err) {
			stop = r.err.Error()
			break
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
	switch left := c.pulls[t.done:]; {
	case len(left) > 0:
		return fmt.Errorf("stopped with %s left, from %s on: %s", english.Count(len(left), "pull request"), left[0], stop)
	case t.failed > 0:
		return fmt.Errorf("could not refresh %s", english.Count(t.failed, "comment"))
	}
	return nil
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

// checkToken fails a pass once, and not for each of its pull requests.
func checkToken(publisher *publish.Publisher) error {
	if !publisher.DryRun && !publisher.GitHub.HasToken() {
		return publish.ErrNoToken
	}
	return nil
}
