// Package triage diagnoses Prow jobs: it is "whyred analyze" as a library.
//
// Make one [Analyzer] and give it targets. It reads the few files of a run that
// an expert would, and returns a [report.Report].
package triage

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// Options configures an Analyzer. The zero value uses the built-in rules, reads
// buckets anonymously and compares no other runs.
type Options struct {
	// Rules are files, or directories of files, that add to the built-in rules.
	Rules []string
	// History is how many other runs of the job a red run in a bucket is compared with.
	// Up to five green ones among them also show which lines of a log are normal.
	History int
	// ChangedFiles lists the paths that a presubmit's PR changes, which lets history
	// tell that an error is in one of them. It may be nil, and may fail.
	ChangedFiles func(ctx context.Context, job report.Job) ([]string, error)
	// Credentials is the path of a Google JSON key, or "default" for Application
	// Default Credentials.
	Credentials string
	// S3Credentials is the path of a file in the format of Prow's --s3-credentials-file,
	// or "default" for those that the AWS SDK finds.
	S3Credentials string
	// Brief reads only the metadata of a run that passed, so its report has no findings.
	Brief bool
	// Stdin is what the target "-" reads.
	Stdin io.Reader
	// Log records what is read and why. It may be nil.
	Log *slog.Logger
}

// Analyzer diagnoses runs. It is safe for concurrent use, and remembers the
// finished runs that it read last, so as not to read them again.
type Analyzer struct {
	opts     Options
	rules    *rules.Set
	buckets  *artifact.Client
	reports  *cache[*report.Report]
	metadata *cache[prow.Metadata]
	aliases  *cache[prow.Location]
	green    *greenCache
	// repositories is nil unless each run gets its repository's rules.
	repositories *repositoryRules
	// These are set only in the copy that analyses one target.
	baseline baselineFunc
	fetched  *fetched
}

// New returns an Analyzer. It fails if the rules or credentials in opts cannot be loaded.
func New(ctx context.Context, opts Options) (*Analyzer, error) {
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	set, err := rules.Load(opts.Rules, time.Now())
	if err != nil {
		return nil, err
	}
	buckets, err := artifact.NewClient(ctx, artifact.Options{GCSCredentials: opts.Credentials, S3Credentials: opts.S3Credentials})
	if err != nil {
		return nil, err
	}
	return &Analyzer{
		opts: opts, rules: set, buckets: buckets, reports: newReportCache(opts), green: newGreenCache(opts.History),
		metadata: newCache[prow.Metadata](cachedMetadata), aliases: newCache[prow.Location](cachedMetadata),
	}, nil
}

// WithRepositoryRules returns an Analyzer that also applies the content of a
// repository's .whyred.yaml, within the limits that docs/rules.md gives. The error
// has one line for each mistake. It shares a's connections and caches, so close only a.
func (a *Analyzer) WithRepositoryRules(file []byte) (*Analyzer, error) {
	set, err := a.rules.WithRepository(file)
	if err != nil {
		return nil, err
	}
	scoped := *a
	scoped.rules = set
	return &scoped, nil
}

// Warnings returns warnings about the user's rules, such as a rule that has expired.
func (a *Analyzer) Warnings() []string { return a.rules.Warnings() }

// Close releases the Analyzer's connections.
func (a *Analyzer) Close() error { return a.buckets.Close() }

// Analyze diagnoses a target: a Prow, gcsweb or storage link, a gs:// or s3:// address,
// a directory, a tar or zip archive, one file, or "-" for Options.Stdin.
//
// A red job is not an error, and nor is a file that cannot be read: that is one
// of the report's gaps. When ctx ends, Analyze returns what it has by then. It
// fails only when it read too little to say anything.
func (a *Analyzer) Analyze(ctx context.Context, target string) (*report.Report, error) {
	if prow.IsLink(target) {
		return a.analyzeLink(ctx, target)
	}
	r, err := a.analyzeLocal(ctx, target)
	if err != nil {
		return nil, err
	}
	return a.rules.Annotate(r), nil
}

func (a *Analyzer) analyzeLink(ctx context.Context, target string) (*report.Report, error) {
	link, err := prow.ParseRun(strings.TrimSpace(target))
	if err != nil {
		return nil, err
	}
	run, err := prow.Resolve(ctx, a.buckets, link)
	if err != nil {
		return nil, a.runError(link, err)
	}
	return a.withLikelyRules(run).analyzeTarget(ctx, run)
}

func (a *Analyzer) analyzeTarget(ctx context.Context, run prow.Location) (*report.Report, error) {
	shared := a
	a = a.forTarget(run)
	a.opts.ChangedFiles = cacheChangedFiles(a.opts.ChangedFiles)
	waitForRules := a.fetchRules(ctx, run)
	survey, stop := a.startSurvey(ctx, run)
	defer stop()
	r, err := a.analyzeRun(ctx, run, a.opts.Brief)
	set := waitForRules()
	if err != nil {
		return nil, err
	}
	// Most repositories' files hold only known issues and owners, which need no second diagnosis.
	if set.Variant() != a.rules.Variant() && ctx.Err() == nil {
		stop()
		return shared.withRules(set).analyzeTarget(ctx, run)
	}
	a.refineLocations(ctx, r)
	return a.withHistory(ctx, survey, run, set.Annotate(r)), nil
}

// analyzeRun diagnoses a run in a bucket on its own evidence, without its history.
func (a *Analyzer) analyzeRun(ctx context.Context, run prow.Location, brief bool) (*report.Report, error) {
	a.opts.Log.InfoContext(ctx, "diagnosing", "run", run.String())
	r, err := a.cachedReport(ctx, run, brief)
	if err != nil {
		return nil, a.runError(run, err)
	}
	run = run.WithDeckOf(r.Job.URL)
	r.Job.Location = run.String()
	r.Job.URL = run.PageURL()
	r.Job.Private = a.buckets.HasCredentials(run.Bucket)
	if name := run.JobName(); name != "" { // fill in from the path what the metadata lacks
		r.Job.Name = cmp.Or(r.Job.Name, name)
		r.Job.ID = cmp.Or(r.Job.ID, run.ID())
		r.Job.Pull = cmp.Or(r.Job.Pull, run.Pull())
	}
	linkEvidence(r, run)
	return r, nil
}
