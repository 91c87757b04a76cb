package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/publish"
	"github.com/whyred/whyred/pkg/internal/sweep"
)

// parallelListings is low because GitHub limits concurrent requests.
const parallelListings = 4

// runMany goes through the open pull requests of a repository or an organisation.
func (o *prOptions) runMany(ctx context.Context, p *process, publisher *publish.Publisher, target github.Target) error {
	publisher.OpenOnly, publisher.DryRun = true, !o.comment.posts()
	if err := checkToken(publisher); err != nil {
		return err
	}
	pulls, listErr := o.openPulls(ctx, p, publisher.GitHub, target)
	if github.IsRateLimit(listErr) || listErr != nil && len(pulls) == 0 {
		return listErr
	}
	pass := commentPass[github.Pull]{pulls: pulls, refresh: publisher.Update, timeout: o.analysis.timeout, posts: o.comment.posts()}
	switch {
	case o.comment.dryRun:
		pass.print = p.printDraft
	case !o.comment.post || o.format != formatText:
		pass.print = func(outcome publish.Outcome) error { return o.printAmongMany(p, outcome) }
	}
	return errors.Join(listErr, pass.run(ctx, p))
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

// openPulls returns this shard's share, the most recently updated first. After
// an error it holds those of the repositories that could be listed.
func (o *prOptions) openPulls(ctx context.Context, p *process, client *github.Client, target github.Target) ([]github.Pull, error) {
	defer p.spin("Listing the pull requests of " + target.String())()
	repos := []github.Repo{target.Repo}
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
	since := cmp.Or(time.Time(o.since), time.Now().Add(-defaultIdleLimit))
	var pulls []github.Pull
	var errs []error
	listed := 0
	for l := range sweep.InOrder(ctx, repos, parallelListings, func(ctx context.Context, repo github.Repo) (l listing) {
		l.pulls, l.err = client.OpenPulls(ctx, repo, since)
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
	return pulls, errors.Join(errs...)
}
