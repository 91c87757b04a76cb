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
	pass := publisher.NewPass(shareOf(o.maxNew, o.shard.Count))
	comments := commentPass[github.Pull]{
		pulls: pulls, pass: pass, refresh: pass.Update, timeout: o.analysis.timeout, posts: o.comment.posts(),
	}
	switch {
	case o.comment.dryRun:
		comments.print = p.printDraft
	case !o.comment.post || o.format != formatText:
		comments.print = func(outcome publish.Outcome) error { return o.printAmongMany(p, outcome) }
	}
	return errors.Join(listErr, comments.run(ctx, p))
}

// inFairOrder alternates between the newest remaining item and a random one. Passes that run out of time
// then handle the newest pull requests first, and still reach the old ones eventually, with no saved position.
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
		active, err := client.ActiveRepos(ctx, target.Org)
		if err != nil {
			return nil, err
		}
		repos = active
	}
	type listing struct {
		pulls []github.Pull
		err   error
	}
	list := func(ctx context.Context, repo github.Activity) listing {
		pulls, err := o.pullsOf(ctx, client, repo)
		return listing{pulls, err}
	}
	var pulls []github.Pull
	var errs []error
	listed := 0
	for l := range sweep.InOrder(ctx, repos, parallelPulls, list) {
		if github.IsRateLimit(l.err) {
			return nil, fmt.Errorf("stopped before any pull request, with %d of %d repositories listed: %w", listed, len(repos), l.err)
		}
		listed++
		pulls = append(pulls, l.pulls...)
		errs = append(errs, l.err)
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
		pulls, err = client.OpenPulls(ctx, repo.Repo, since)
		if err != nil {
			return nil, err
		}
	}
	if earliest := time.Now().Add(-mergedLimit); earliest.After(since) {
		since = earliest
	}
	nothingMerged := !repo.Pushed.IsZero() && repo.Pushed.Before(since)
	if !o.comment.wanted() || !client.HasToken() || nothingMerged {
		return pulls, nil
	}
	merged, err := client.MergedPulls(ctx, repo.Repo, since)
	return append(pulls, merged...), err
}
