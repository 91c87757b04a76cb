package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/publish"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

// commentFlags are shared by the commands that can comment on a pull request.
type commentFlags struct {
	github                     githubFlags
	post, dryRun, quotePrivate bool
}

func (f *commentFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.post, "comment", false, "create or update whyred's comment on the pull request")
	f.registerWithoutComment(cmd)
}

func (f *commentFlags) registerWithoutComment(cmd *cobra.Command) {
	f.github.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the comment instead of the report, and post nothing")
	flags.BoolVar(&f.quotePrivate, "quote-private", false, "quote runs read with credentials in the comment, Markdown and bug reports")
}

// wanted is true when a comment is to be posted or printed.
func (f *commentFlags) wanted() bool { return f.post || f.dryRun }

// posts is false for a dry run.
func (f *commentFlags) posts() bool { return f.post && !f.dryRun }

// session is what a command needs to analyse runs and to publish what it finds.
type session struct {
	analyzer  *triage.Analyzer
	publisher *publish.Publisher
}

// checkOutput refuses a format that would be ignored.
func (f *commentFlags) checkOutput(format string) error {
	if f.dryRun && format != formatText && format != formatMarkdown {
		return usagef("--dry-run prints the comment, so it takes no --output %s", format)
	}
	return nil
}

// open reports mistakes in the flags' files before any work starts. The client
// may be nil for a session that will not publish.
func (f *commentFlags) open(ctx context.Context, p *process, analysis *analysisFlags, client *github.Client) (*session, error) {
	bucket, err := analysis.bucket(ctx)
	if err != nil {
		return nil, err
	}
	opts := analysis.options(p)
	if client != nil && f.github.configured(p) {
		opts.ChangedFiles = changedFiles(client)
	}
	analyzer, err := p.newAnalyzer(ctx, opts)
	if err != nil {
		return nil, errors.Join(err, bucket.Close())
	}
	release, _, _ := strings.Cut(version(), " ")
	s := &session{analyzer: analyzer}
	s.publisher = &publish.Publisher{
		GitHub: client, Bucket: bucket, Private: bucket.HasCredentials, Analyze: s.analyzeInTime,
		WithRules: func(file []byte) (publish.AnalyzeFunc, error) {
			scoped, err := analyzer.WithRepositoryRules(file)
			return (&session{analyzer: scoped}).analyzeInTime, err
		},
		Settings: settings(analysis), Release: release, Markdown: markdown.Options{QuotePrivate: f.quotePrivate},
		DryRun: f.dryRun, Previews: f.dryRun,
	}
	return s, nil
}

// settings sums up the options that affect a diagnosis. It hashes the rule files' content, since their paths differ from pod to pod.
func settings(analysis *analysisFlags) string {
	hash := sha256.New()
	for _, root := range analysis.rules {
		inside, _ := filepath.Glob(filepath.Join(root, "*.y*ml"))
		for _, path := range append(inside, root) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a pipe can be read only once
				content, _ := os.ReadFile(path) // loading the rules has just read it
				hash.Write(content)
			}
		}
	}
	return fmt.Sprintf("%d %t %x", analysis.history, analysis.hasCredentials(), hash.Sum(nil))
}

func (s *session) Close() error { return errors.Join(s.analyzer.Close(), s.publisher.Bucket.Close()) }

// analyzeInTime keeps a third of ctx's time in reserve, so that a slow run leaves
// a gap in the comment and does not prevent it from being posted.
func (s *session) analyzeInTime(ctx context.Context, link string) (*report.Report, error) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*2/3)
		defer cancel()
	}
	return s.analyzer.Analyze(ctx, link)
}

// announce updates the comment on the PR that the runs belong to. A dry run prints it.
func (f *commentFlags) announce(ctx context.Context, p *process, s *session, runs ...*report.Report) error {
	// A dry run needs no GitHub to show how the run itself would look.
	outcome := publish.Outcome{Action: publish.Skipped, Reason: "this is a dry run, and with no GITHUB_TOKEN it shows this run alone"}
	var err error
	if !f.dryRun || f.github.configured(p) {
		stop := p.spin("Reading the pull request's other jobs")
		outcome, err = s.publisher.Announce(ctx, runs...)
		stop()
	}
	if f.dryRun && outcome.Body == "" {
		err = errors.Join(err, markdown.Report(p.stdout, runs[0], s.publisher.Markdown))
	}
	if err != nil {
		return err
	}
	return f.printOutcome(p, outcome)
}

func (f *commentFlags) printOutcome(p *process, outcome publish.Outcome) (err error) {
	if f.dryRun {
		_, err = io.WriteString(p.stdout, outcome.Body)
	}
	p.notef("%s", outcome)
	return err
}
