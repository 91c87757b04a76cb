package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/publish"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

type prOptions struct {
	analysis analysisFlags
	comment  commentFlags
	format   string
	explain  bool
	since    moment
	shard    shardValue
	maxNew   int
}

func newPRCommand(p *process) *cobra.Command {
	opts := prOptions{maxNew: publish.DefaultMaxNew}
	opts.comment.github.needed = true
	cmd := &cobra.Command{
		Use:   "pr URL|ORG/REPO#N|ORG/REPO|ORG",
		Short: "Diagnose every job of a pull request, or of all open ones",
		Long: `Diagnose the newest run of every job on a pull request's head commit, and group
the red ones by cause. For a merged pull request, use the jobs on its merge
commit, if there are any.

Given a repository or an organisation, do so for each open pull request that has
a red job. --comment then skips the comments that are up to date, and also
updates those on pull requests that merged in the last day. --timeout applies to
each pull request.

Reading a public repository needs no token, but GitHub then allows only 60
requests an hour. For GitHub Enterprise or ghproxy, set GITHUB_API_URL.`,
		Example: `  # Why is my PR red?
  whyred pr https://github.com/ORG/REPO/pull/123
  whyred pr ORG/REPO#123

  # See the comments of a whole organisation, then post them
  whyred pr ORG --dry-run
  whyred pr ORG --comment --github-token-path token`,
		Args:              oneArgument("a pull request, a repository or an organisation"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return opts.run(cmd.Context(), p, args[0]) },
	}
	opts.analysis.register(cmd)
	opts.comment.register(cmd)
	registerFormat(cmd, &opts.format, formatText, formatJSON, formatMarkdown)
	cmd.Flags().BoolVar(&opts.explain, "explain", false, "show every finding, and why it was chosen or set aside")
	cmd.Flags().Var(&opts.since, "since", "leave out pull requests last updated before `WHEN`: 12h, 30d or 2026-03-01 (default 7d)")
	cmd.Flags().Var(&opts.shard, "shard", "take only shard `I/N` of the pull requests, counting from 0")
	cmd.Flags().Var(count{&opts.maxNew, 0}, "max-new-comments", "create at most `N` new comments in a pass, across all shards")
	return cmd
}

func (o *prOptions) run(ctx context.Context, p *process, name string) error {
	if pull, ok := prow.ParsePullHistory(name); ok {
		name = pull
	}
	target, err := github.ParseTarget(name)
	if err != nil {
		return usageError{err}
	}
	if target.Number != 0 && (o.shard.Count != 0 || !time.Time(o.since).IsZero()) {
		return usagef("--shard and --since need a repository or an organisation, but %s is a single pull request", target)
	}
	if err := cmp.Or(checkHost(p, target.Host), o.comment.checkOutput(o.format)); err != nil {
		return err
	}
	o.comment.github.shards = o.shard.Count
	client, err := o.comment.github.client(p)
	if err != nil {
		return err
	}
	s, err := o.comment.open(ctx, p, &o.analysis, client)
	if err != nil {
		return err
	}
	defer s.Close()
	if target.Number == 0 {
		return o.runMany(ctx, p, s.publisher, target)
	}
	return o.runOne(ctx, p, s, target.PullRef)
}

func (o *prOptions) runOne(ctx context.Context, p *process, s *session, ref github.PullRef) error {
	ctx, cancel := context.WithTimeout(ctx, o.analysis.timeout)
	defer cancel()

	outcome, err := o.gather(ctx, p, s, ref)
	if outcome.Digest != nil && !o.comment.dryRun {
		err = errors.Join(o.print(p, outcome.Digest), err)
	}
	if err != nil || !o.comment.wanted() {
		return err
	}
	return o.comment.printOutcome(p, outcome)
}

func (o *prOptions) gather(ctx context.Context, p *process, s *session, ref github.PullRef) (outcome publish.Outcome, err error) {
	defer p.spin("Reading the jobs of " + ref.String())()
	if o.comment.wanted() {
		outcome, err = s.publisher.Refresh(ctx, ref)
	}
	// A closed PR gets no comment, but its diagnosis is still printed.
	if err == nil && outcome.Digest == nil {
		outcome.Digest, err = s.publisher.Digest(ctx, ref)
	}
	return outcome, err
}

func (o *prOptions) print(p *process, d *report.Digest) error {
	switch o.format {
	case formatJSON:
		return writeJSON(p.stdout, d)
	case formatMarkdown:
		_, err := io.WriteString(p.stdout, markdown.Comment(d, markdown.Options{QuotePrivate: o.comment.quotePrivate}))
		return err
	}
	opts := p.textOptions()
	opts.Explain = o.explain
	return text.Pull(p.stdout, d, opts)
}
