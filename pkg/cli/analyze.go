package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

type analyzeOptions struct {
	analysis analysisFlags
	output   reportFlags
	comment  commentFlags
	baseline []string
}

func newAnalyzeCommand(p *process) *cobra.Command {
	var opts analyzeOptions
	cmd := &cobra.Command{
		Use:     "analyze TARGET",
		Aliases: []string{"analyse"},
		Short:   "Diagnose one run, or one file",
		Long: `Diagnose one run of a job, or one file.

TARGET is a Prow, gcsweb or storage link, a gs:// address, a directory, a
.tar.gz, .tar or .zip archive, one file, or - for standard input.`,
		Example: `  # A run, by the link on its PR
  whyred analyze https://prow.example.com/view/gs/BUCKET/logs/JOB/BUILD

  # Downloaded artifacts, with the reasoning
  whyred analyze artifacts.tar.gz --explain

  # A log, ignoring the lines that a green run also prints
  whyred analyze red.log --baseline green.log

  # The output of another command
  oc get events -A -o json | whyred analyze -

  # Preview the comment for its PR; --comment posts it
  whyred analyze gs://BUCKET/pr-logs/pull/ORG_REPO/123/JOB/BUILD --dry-run

  # For other programs
  whyred analyze gs://BUCKET/logs/JOB/BUILD --output json --junit junit_whyred.xml`,
		Args: oneArgument("the target: a link to a run, a path, or - for standard input"),
		RunE: func(cmd *cobra.Command, args []string) error { return opts.run(cmd.Context(), p, args[0]) },
	}
	opts.analysis.register(cmd)
	cmd.Flags().StringArrayVar(&opts.baseline, "baseline", nil, "compare with the green run or log `TARGET` (repeatable)")
	opts.output.register(cmd)
	opts.comment.register(cmd)
	return cmd
}

var errInterrupted = errors.New("interrupted; the report covers only what was read until then")

func (o *analyzeOptions) run(ctx context.Context, p *process, target string) error {
	if err := o.comment.checkOutput(o.output.format); err != nil {
		return err
	}
	client, err := o.comment.github.client(p)
	if err != nil && (o.comment.wanted() || o.comment.github.given()) {
		return err
	}
	s, err := o.comment.open(ctx, p, &o.analysis, client)
	if err != nil {
		return err
	}
	defer s.Close()

	r, err := o.analyze(ctx, p, o.comment.github.withRepositoryFiles(p, s.analyzer, client), target)
	if err != nil {
		return err
	}
	o.output.quiet = o.comment.dryRun
	o.output.markdown = s.publisher.Markdown
	err = o.output.write(p, r)
	if ctx.Err() != nil {
		return errors.Join(err, errInterrupted)
	}
	if o.comment.wanted() {
		ctx, cancel := context.WithTimeout(ctx, o.analysis.timeout)
		defer cancel()
		return errors.Join(err, o.comment.announce(ctx, p, s, r))
	}
	return err
}

func (o *analyzeOptions) analyze(ctx context.Context, p *process, analyzer *triage.Analyzer, target string) (*report.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, o.analysis.timeout)
	defer cancel()
	if target == "-" && p.isTerminal(p.stdin) {
		p.notef("reading standard input: paste the text, then press Ctrl-D")
	} else {
		defer p.spin("Reading")()
	}
	return analyzer.AnalyzeWithBaseline(ctx, target, o.baseline...)
}
