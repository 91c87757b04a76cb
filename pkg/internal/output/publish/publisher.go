// Package publish gathers a pull request's runs and keeps its one comment up to date.
//
// Jobs end at the same time and GitHub has no compare-and-swap, so no writer adds
// to what another wrote. Each rebuilds the whole comment from the bucket, writes, and
// checks again, so whoever writes last has seen the last change. The comment's hidden state
// is used only to skip a needless rebuild, and to keep the diagnoses of runs that an outage hides.
package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

const maxRewrites = 3

// AnalyzeFunc is called for red runs only, with a link, from several goroutines.
type AnalyzeFunc func(ctx context.Context, link string) (*report.Report, error)

// Publisher is safe for concurrent use. Between calls it remembers only the repositories' rule files.
//
// Its methods take reports that the caller has already, and do not analyse those
// runs again. Such a run appears even when its commit status is not there yet.
type Publisher struct {
	GitHub *github.Client
	// Bucket is used to read each run's progress.
	Bucket *artifact.Client
	// Private is true for a bucket that is read with credentials.
	Private func(bucket string) bool
	Analyze AnalyzeFunc
	// WithRules returns Analyze with a repository's rule file applied, or that file's mistakes.
	WithRules func(file []byte) (AnalyzeFunc, error)
	// Settings identifies the options that affect a diagnosis. When it changes, every comment is due for a recheck.
	Settings string
	// Release is whyred's version. A comment from another version is rechecked like a provisional one.
	Release  string
	Markdown markdown.Options
	// DryRun builds the comment and writes nothing.
	DryRun bool
	// Previews makes a dry run skip the pull requests that a real run would not comment on.
	Previews bool
	// OwnJob is the name of the job that whyred runs as, which is listed only if it is red.
	OwnJob string

	repositories sync.Map
}

// Action is what was done to the comment.
type Action string

// The actions.
const (
	Created   Action = "created"
	Edited    Action = "edited"
	Unchanged Action = "unchanged"
	Skipped   Action = "skipped"
	// Deferred is a new comment left to the next pass, since this one has reached its limit.
	Deferred Action = "deferred"
)

// Outcome is the result of a refresh. After an error it holds what was built by then.
type Outcome struct {
	Pull   github.PullRef
	Action Action
	// Reason says why the action is Skipped.
	Reason string
	// Digest and Body are empty when there was no need to build them. Body is the visible part.
	Digest *report.Digest
	Body   string
	// URL is the comment's.
	URL string
}

// String says what happened in one line.
func (o Outcome) String() string {
	switch o.Action {
	case Skipped:
		return "posted nothing: " + o.Reason
	case Deferred:
		return fmt.Sprintf("left the comment on %s to the next pass", o.Pull)
	case Unchanged:
		return fmt.Sprintf("the comment on %s is up to date: %s", o.Pull, o.URL)
	}
	return fmt.Sprintf("%s the comment on %s: %s", o.Action, o.Pull, o.URL)
}

func skipped(ref github.PullRef, format string, args ...any) Outcome {
	return Outcome{Pull: ref, Action: Skipped, Reason: fmt.Sprintf(format, args...)}
}

// ErrNoToken is returned when a comment is to be posted and there is no token.
var ErrNoToken = errors.New("there is no GitHub token; set GITHUB_TOKEN or pass --github-token-path")

// Digest gathers the runs of a pull request.
func (p *Publisher) Digest(ctx context.Context, ref github.PullRef, known ...*report.Report) (*report.Digest, error) {
	pull, err := p.GitHub.Pull(ctx, ref)
	if err != nil {
		return nil, err
	}
	view, err := p.newCollector(known).snapshot(ctx, pull)
	if err != nil {
		return nil, err
	}
	digest, _ := view.digest(nil)
	return digest, nil
}

// Refresh brings a pull request's comment up to date. Known reports of other
// commits, or of runs that have been retested, are ignored.
func (p *Publisher) Refresh(ctx context.Context, ref github.PullRef, known ...*report.Report) (Outcome, error) {
	pull, err := p.GitHub.Pull(ctx, ref)
	if err != nil {
		return Outcome{Pull: ref}, err
	}
	return p.refresh(ctx, pull, known)
}

// Announce refreshes the comment of the pull request that the runs tested or, for
// postsubmits, that their commit merged. The runs are of one commit, and there is at least one.
func (p *Publisher) Announce(ctx context.Context, runs ...*report.Report) (Outcome, error) {
	job := runs[0].Job
	ref := github.PullRef{Repo: github.Repo{Org: job.Org, Name: job.Repo}, Number: job.Pull}
	// With no commit status to find it by, the next writer would drop such a run again.
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *report.Report) bool { return r.Job.SkipReport })
	switch {
	case len(runs) == 0:
		return skipped(ref, "%s has skip_report, so it stays off the pull request", job.Name), nil
	case job.Type == "periodic":
		return skipped(ref, "a periodic run has no pull request"), nil
	case job.Type == "batch":
		return skipped(ref, "a batch run tests several pull requests at once"), nil
	case job.Org == "" || job.Repo == "" || job.Commit == "" || job.Pull == 0 && job.Type != "postsubmit":
		return skipped(ref, "the run's files name no pull request and commit"), nil
	case !p.DryRun && !p.GitHub.HasToken():
		return Outcome{Pull: ref}, ErrNoToken
	}

	var pull github.Pull
	var err error
	if job.Pull == 0 {
		var found bool
		pull, found, err = p.GitHub.MergedBy(ctx, ref.Repo, job.Commit)
		if err != nil {
			return Outcome{Pull: ref}, err
		}
		if !found {
			return skipped(ref, "commit %.7s merged no pull request", job.Commit), nil
		}
		ref = pull.PullRef
	}
	// Most post steps are green on a PR that never was red. They cost one request.
	if !p.DryRun && !slices.ContainsFunc(runs, func(r *report.Report) bool { return !runningGreen(r) }) {
		if comments, err := p.marked(ctx, ref); err != nil || len(comments) == 0 {
			return skipped(ref, "nothing has failed here, and %s has no comment to correct", ref), err
		}
	}
	if job.Pull != 0 {
		pull, err = p.GitHub.Pull(ctx, ref)
		if err != nil {
			return Outcome{Pull: ref}, err
		}
		if pull.MergeCommit != "" {
			return skipped(ref, "%s has merged since this run", ref), nil
		}
		if pull.Head != job.Commit {
			return skipped(ref, "the run is of commit %.7s, and %s has moved on to %.7s", job.Commit, ref, pull.Head), nil
		}
	}
	return p.refresh(ctx, pull, runs)
}

func (p *Publisher) refresh(ctx context.Context, pull github.Pull, known []*report.Report) (Outcome, error) {
	ref := pull.PullRef
	if !pull.Open && pull.MergeCommit == "" {
		return skipped(ref, "%s is closed", ref), nil
	}
	runs := p.newCollector(known)
	outcome := Outcome{Pull: ref}
	current, err := runs.snapshot(ctx, pull)
	if err != nil {
		return outcome, err
	}
	for rewrites := 0; ; rewrites++ {
		w := writer{Publisher: p, ref: ref, view: current, outcome: &outcome}
		// The listing comes last, so as to keep what another writer has just said.
		w.ours, err = p.listOurs(ctx, ref)
		if err != nil {
			w.compose() // the caller can still show the diagnosis
			return outcome, err
		}
		if err := w.write(ctx); err != nil || !w.wrote || rewrites == maxRewrites {
			return outcome, err
		}
		pull, err = p.GitHub.Pull(ctx, ref)
		if err != nil {
			return outcome, err
		}
		current, err = runs.snapshot(ctx, pull)
		if err != nil || current.sameAs(w.view) {
			return outcome, err
		}
	}
}

func runningGreen(r *report.Report) bool {
	return r.Category == report.None && r.Job.Result == report.ResultPending
}
