package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/publish"
	"github.com/whyred/whyred/pkg/internal/render/markdown"
	"github.com/whyred/whyred/pkg/internal/render/text"
	"github.com/whyred/whyred/pkg/report"
)

type prOptions struct {
	analysis analysisFlags
	comment  commentFlags
	format   string
	explain  bool
}

func newPRCommand(p *process) *cobra.Command {
	var opts prOptions
	opts.comment.github.needed = true
	cmd := &cobra.Command{
		Use:   "pr URL",
		Short: "Diagnose every job of a pull request",
		Long: `Diagnose the newest run of every job on a pull request's head commit, and group
the red ones by cause. Once it has merged, those are the jobs on its merge
commit, if there are any.

Reading a public repository needs no token. For GitHub Enterprise or ghproxy,
set GITHUB_API_URL.`,
		Example: `  # Why is my PR red?
  whyred pr https://github.com/ORG/REPO/pull/123

  # See the comment, then post it
  whyred pr https://github.com/ORG/REPO/pull/123 --dry-run
  whyred pr https://github.com/ORG/REPO/pull/123 --comment --github-token-path token`,
		Args:              oneArgument("the link to a pull request"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return opts.run(cmd.Context(), p, args[0]) },
	}
	opts.analysis.register(cmd)
	opts.comment.register(cmd)
	registerFormat(cmd, &opts.format, formatText, formatJSON, formatMarkdown)
	cmd.Flags().BoolVar(&opts.explain, "explain", false, "show every finding, and why it was chosen or set aside")
	return cmd
}

func (o *prOptions) run(ctx context.Context, p *process, link string) error {
	ref, host, err := github.ParsePullURL(link)
	if err != nil {
		return usageError{err}
	}
	if err := cmp.Or(checkHost(p, host), o.comment.checkOutput(o.format)); err != nil {
		return err
	}
	client, err := o.comment.github.client(p)
	if err != nil {
		return err
	}
	s, err := o.comment.open(ctx, p, &o.analysis, client)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, cancel := context.WithTimeout(ctx, o.analysis.timeout)
	defer cancel()

	outcome, err := o.gather(ctx, p, s, ref)
	if outcome.Digest != nil && !o.comment.dryRun {
		err = errors.Join(o.print(p, outcome.Digest), err)
	}
	if err != nil || !o.comment.wanted() {
		return err
	}
	return o.comment.tell(p, outcome)
}

func (o *prOptions) gather(ctx context.Context, p *process, s *session, ref github.PullRef) (outcome publish.Outcome, err error) {
	defer p.spin("Reading the jobs of " + ref.String())()
	if o.comment.wanted() {
		outcome, err = s.publisher.Refresh(ctx, ref)
	}
	// A closed PR gets no comment, but still has an answer.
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
		_, err := io.WriteString(p.stdout, markdown.Comment(d, markdown.Options{QuotePrivate: true}))
		return err
	}
	opts := p.textOptions()
	opts.Explain = o.explain
	return text.Pull(p.stdout, d, opts)
}
