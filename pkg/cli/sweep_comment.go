package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/publish"
	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/internal/sweep"
)

// parallelComments is low because GitHub limits concurrent writes, and each
// comment analyses several runs at once.
const parallelComments = 2

// refreshComments goes on after a PR that fails, such as one that is locked.
func (o *sweepOptions) refreshComments(ctx context.Context, p *process, publisher *publish.Publisher, seen map[github.PullRef]bool) error {
	if !o.comment.dryRun && !publisher.GitHub.HasToken() {
		return publish.ErrNoToken
	}
	publisher.OpenOnly = true
	pulls := slices.SortedFunc(maps.Keys(seen), func(a, b github.PullRef) int {
		return cmp.Or(cmp.Compare(a.Org, b.Org), cmp.Compare(a.Name, b.Name), b.Number-a.Number)
	})
	type result struct {
		publish.Outcome
		err error
	}
	results := sweep.InOrder(ctx, pulls, parallelComments, func(ctx context.Context, pull github.PullRef) result {
		ctx, cancel := context.WithTimeout(ctx, o.analysis.timeout)
		defer cancel()
		outcome, err := publisher.Refresh(ctx, pull)
		return result{outcome, err}
	})

	bar := p.newBar("Refreshing comments", len(pulls), o.comment.dryRun)
	defer bar.close()
	actions, failed := map[publish.Action]int{}, 0
	for r := range results {
		bar.step()
		switch {
		case r.err != nil:
			failed++
			bar.notef("%s: %s", r.Pull, r.err)
			continue
		case o.comment.dryRun && r.Body != "":
			if _, err := fmt.Fprintf(p.stdout, "<!-- for %s -->\n%s\n", r.Pull, r.Body); err != nil {
				return err
			}
		case r.Action == publish.Created, r.Action == publish.Edited:
			bar.notef("%s", r.Outcome)
		}
		actions[r.Action]++
	}
	bar.notef("comments on %s: %d created, %d edited, %d unchanged, %d skipped", wording.Count(len(pulls), "pull request"),
		actions[publish.Created], actions[publish.Edited], actions[publish.Unchanged], actions[publish.Skipped])
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted before every comment was refreshed")
	case failed > 0:
		return fmt.Errorf("could not refresh %s", wording.Count(failed, "comment"))
	}
	return nil
}
