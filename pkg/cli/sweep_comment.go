package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/publish"
)

// refreshComments rebuilds every comment, since a sweep also sees a step that has failed while its status is pending.
func (o *sweepOptions) refreshComments(ctx context.Context, p *process, publisher *publish.Publisher, seen map[github.PullRef]bool) error {
	if err := checkToken(publisher); err != nil {
		return err
	}
	pass := publisher.NewPass(shareOf(publish.DefaultMaxNew, o.shard.Count))
	comments := commentPass[github.PullRef]{
		pulls: slices.SortedFunc(maps.Keys(seen), func(a, b github.PullRef) int {
			return cmp.Or(cmp.Compare(a.Org, b.Org), cmp.Compare(a.Name, b.Name), b.Number-a.Number)
		}),
		pass: pass, refresh: pass.Rebuild,
		timeout: o.analysis.timeout, posts: o.comment.posts(),
	}
	if o.comment.dryRun {
		comments.print = p.printDraft
	}
	return comments.run(ctx, p)
}
