package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/publish"
	"github.com/whyred/whyred/pkg/internal/runs/sweep"
)

const (
	// defaultIdleLimit leaves out the pull requests that nobody is waiting on.
	defaultIdleLimit = 7 * 24 * time.Hour
	// mergedLimit is how long a merged pull request's comment is still corrected. Tide merges
	// within minutes of the last job, so a pass seldom sees the PR both green and open.
	mergedLimit = 24 * time.Hour
)

// runMany goes through the pull requests of a repository or an organisation.
func (o *prOptions) runMany(ctx context.Context, p *process, publisher *publish.Publisher, target github.Target) error {
	publisher.DryRun = !o.comment.posts()
	if err := checkToken(publisher); err != nil {
		return err
	}
	pulls, listErr := o.listPulls(ctx, p, publisher.GitHub, target)
	if github.IsRateLimit(listErr) || listErr != nil && len(pulls) == 0 {
		return listErr
	}
	if o.comment.posts() {
		pulls = inFairOrder(pulls, rand.IntN)
	}
	keeper := publisher.NewPass(shareOf(o.maxNew, o.shard.Count))
	pass := commentPass[github.Pull]{
		pulls: pulls, keeper: keeper, refresh: keeper.Update, timeout: o.analysis.timeout, posts: o.comment.posts(),
	}
	switch {
	case o.comment.dryRun:
		pass.print = p.printDraft
	case !o.comment.post || o.format != formatText:
		pass.print = func(outcome publish.Outcome) error { return o.printAmongMany(p, outcome) }
	}
	return errors.Join(listErr, pass.run(ctx, p))
}

// inFairOrder takes by turns the first that is left, and one at random. A pass that cannot finish then
// serves the newest pull requests, and still reaches the others in time without knowing where the last one stopped.
func inFairOrder[T any](newestFirst []T, randomBelow func(int) int) []T {
	ordered := slices.Clone(newestFirst)
	for next := 1; next < len(ordered); next += 2 {
		chosen := next + randomBelow(len(ordered)-next)
		item := ordered[chosen]
		copy(ordered[next+1:], ordered[next:chosen])
		ordered[next] = item
	}
	return ordered
}

func (o *prOptions) printAmongMany(p *process, outcome publish.Outcome) error {
	if o.format == formatMarkdown {
		fmt.Fprintf(p.stdout, "## %s\n", outcome.Pull)
	}
	if err := o.print(p, outcome.Digest); err != nil {
		return err
	}
	_, err := fmt.Fprintln(p.stdout)
	return err
}

// listPulls returns this shard's share, the most recently updated first. After
// an error it holds those of the repositories that could be listed.
func (o *prOptions) listPulls(ctx context.Context, p *process, client *github.Client, target github.Target) ([]github.Pull, error) {
	defer p.spin("Listing the pull requests of " + target.String())()
	repos := []github.Activity{{Repo: target.Repo}}
	if target.Name == "" {
		var err error
		if repos, err = client.ActiveRepos(ctx, target.Org); err != nil {
			return nil, err
		}
	}
	type listing struct {
		pulls []github.Pull
		err   error
	}
	var pulls []github.Pull
	var errs []error
	listed := 0
	for l := range sweep.InOrder(ctx, repos, parallelPulls, func(ctx context.Context, repo github.Activity) (l listing) {
		l.pulls, l.err = o.pullsOf(ctx, client, repo)
		return l
	}) {
		if github.IsRateLimit(l.err) {
			return nil, fmt.Errorf("stopped before any pull request, with %d of %d repositories listed: %w", listed, len(repos), l.err)
		}
		listed, pulls, errs = listed+1, append(pulls, l.pulls...), append(errs, l.err)
	}
	if ctx.Err() != nil {
		return nil, errors.New("interrupted before any pull request")
	}
	pulls = slices.DeleteFunc(pulls, func(pull github.Pull) bool { return !o.shard.HasName(pull.String()) })
	slices.SortStableFunc(pulls, func(a, b github.Pull) int { return b.Updated.Compare(a.Updated) })
	// A pull request that merged between the two listings, or moved to another page, is there twice.
	seen := map[github.PullRef]bool{}
	return slices.DeleteFunc(pulls, func(pull github.Pull) bool {
		again := seen[pull.PullRef]
		seen[pull.PullRef] = true
		return again
	}), errors.Join(errs...)
}

// pullsOf lists a repository's open pull requests and, where there are comments to correct, those that have just merged.
func (o *prOptions) pullsOf(ctx context.Context, client *github.Client, repo github.Activity) (pulls []github.Pull, err error) {
	since := cmp.Or(time.Time(o.since), time.Now().Add(-defaultIdleLimit))
	if !repo.NothingOpen {
		if pulls, err = client.OpenPulls(ctx, repo.Repo, since); err != nil {
			return nil, err
		}
	}
	if earliest := time.Now().Add(-mergedLimit); earliest.After(since) {
		since = earliest
	}
	if !o.comment.wanted() || !client.HasToken() || !repo.Pushed.IsZero() && repo.Pushed.Before(since) {
		return pulls, nil
	}
	merged, err := client.MergedPulls(ctx, repo.Repo, since)
	return append(pulls, merged...), err
}
