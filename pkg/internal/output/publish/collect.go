package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// Checking a run's state takes a few small requests; analysing one takes memory.
const (
	parallelChecks   = 16
	parallelAnalyses = 4
)

// collector reads the runs for one rebuild of a comment. It caches their reports, since a rebuild may read them again.
type collector struct {
	*Publisher
	known    []*report.Report
	seen     map[string]runState
	analyses chan struct{}
	// analyzeLink is nil until the repository's rules are known. rulesError says why they could not be applied.
	analyzeLink AnalyzeFunc
	rulesError  string
}

// runState is what is known of a run.
type runState struct {
	report *report.Report
	err    error
	// failedSteps is how many had failed when an unfinished run was analysed.
	failedSteps int
	// revived is the run that Prow started in place of the one that the status links to.
	revived prow.Location
}

func (p *Publisher) newCollector(known []*report.Report) *collector {
	c := &collector{Publisher: p, known: known, seen: map[string]runState{}, analyses: make(chan struct{}, parallelAnalyses)}
	for _, r := range known {
		c.seen[jobOf(r).key()] = runState{report: r}
	}
	return c
}

func (c *collector) snapshot(ctx context.Context, pull github.Pull) (view, error) {
	sha, statuses, err := statusesOf(ctx, c.GitHub.Statuses, pull, c.known)
	if err != nil {
		return view{}, err
	}
	described, err := c.describe(ctx, pull, sha)
	if err != nil {
		return view{}, err
	}
	v, err := c.view(ctx, c.withStatuses(described, statuses, c.known))
	if err != nil {
		return view{}, fmt.Errorf("cannot read the runs of %s: %w", pull.PullRef, err)
	}
	return v, nil
}

// view reads a commit's runs. It fails only when ctx has ended.
func (c *collector) view(ctx context.Context, commit commit) (view, error) {
	if c.analyzeLink == nil {
		c.applyRules(ctx, commit)
	}
	commit.about.RulesError += c.rulesError

	v := view{commit: commit, states: make([]runState, len(commit.jobs))}
	var group errgroup.Group
	group.SetLimit(parallelChecks)
	for i, j := range v.jobs {
		group.Go(func() error {
			v.states[i] = c.checkRun(ctx, j, v.about)
			return nil
		})
	}
	_ = group.Wait() // a run's error is part of its runState
	if ctx.Err() != nil {
		// Reports that were cut short would replace a better comment.
		return view{}, context.Cause(ctx)
	}
	for i, j := range v.jobs {
		c.seen[j.key()] = v.states[i]
	}
	return v, nil
}

// applyRules also diagnoses the known red runs again, since their reports were made without the rules.
func (c *collector) applyRules(ctx context.Context, commit commit) {
	c.analyzeLink = c.Analyze
	if len(commit.rules) == 0 {
		return
	}
	analyze, err := c.WithRules(commit.rules)
	if err != nil {
		c.rulesError = firstMistake(err)
		return
	}
	c.analyzeLink = analyze
	for _, j := range commit.jobs {
		if r := c.seen[j.key()].report; r != nil && r.Category != report.None && j.run.Path != "" {
			again := c.analyze(ctx, j.run, 0)
			if again.err == nil && again.report.Category != report.None && !again.metOutage() {
				c.seen[j.key()] = again
			}
		}
	}
}

func firstMistake(err error) string {
	first, rest, more := strings.Cut(err.Error(), "\n")
	if more {
		return fmt.Sprintf("%s (and %d more)", first, strings.Count(rest, "\n")+1)
	}
	return first
}

// checkRun reads a run's current state from the bucket. It analyses the run only if
// it has failed or ended since the last check.
func (c *collector) checkRun(ctx context.Context, j job, about report.Pull) runState {
	before := c.seen[j.key()]
	switch {
	case !j.hasRun():
		return runState{err: errNoSuchRun}
	case j.passed():
		return stillGreen(report.Job{Result: report.ResultSuccess, Finished: j.status.Created})
	case before.report != nil && (before.report.Job.Result != report.ResultPending || j.run.Path == ""):
		return before
	}
	now := c.read(ctx, j, about, before)
	if now.err != nil && before.report != nil {
		return before
	}
	return now
}

// errNoSuchRun covers both a missing run and another commit's run, so that it reveals nothing about a private bucket.
var errNoSuchRun = errors.New("the bucket holds no such run of this commit")

// metadata resolves a link to a run, and reads the run's job metadata.
func (p *Publisher) metadata(ctx context.Context, link prow.Location, about report.Pull) (prow.Location, report.Job, error) {
	run, err := prow.Resolve(ctx, p.Bucket, link)
	if err != nil {
		return run, report.Job{}, err
	}
	meta, err := prow.ReadMetadata(ctx, p.Bucket.Source(run.Bucket, run.Path))
	missing := len(meta.Files) == 0 || !belongs(meta.Job, about, p.Private(run.Bucket))
	switch {
	case err != nil:
		return run, report.Job{}, err
	case missing && hasOutage(meta.Gaps):
		return run, report.Job{}, errors.New(meta.Gaps[0].Reason)
	case missing:
		return run, report.Job{}, errNoSuchRun
	}
	return run, meta.Job, nil
}

func (c *collector) read(ctx context.Context, j job, about report.Pull, before runState) runState {
	run, job, err := c.metadata(ctx, j.run, about)
	pending := j.status.State == statePending
	switch {
	case errors.Is(err, errNoSuchRun) && before.report == nil && pending:
		return stillGreen(report.Job{Result: report.ResultPending})
	case err != nil:
		return runState{err: err}
	case job.Result == report.ResultSuccess:
		return stillGreen(job)
	case job.Result != report.ResultPending && pending:
		j.run = run
		return c.readEndedEarly(ctx, j, job, about, before)
	case job.Result != report.ResultPending:
		return c.analyze(ctx, run, 0)
	case before.report != nil && before.report.Category != report.None:
		return before
	}
	return c.readUnfinished(ctx, run, job, before)
}

// readEndedEarly is for a run that has ended badly while its status is pending. Prow restarts an
// evicted pod under a new id and leaves the status as it is, and a retest would kill that run.
func (c *collector) readEndedEarly(ctx context.Context, j job, ended report.Job, about report.Pull, before runState) runState {
	run := j.run
	var newest []prow.Location
	if run.OnPR() { // a postsubmit's siblings are runs of other commits
		newest, _ = prow.NewestRuns(ctx, c.Bucket, run.Siblings(), 1) // if this fails, the job is running, as its status says
	}
	if len(newest) > 0 && prow.CompareIDs(newest[0].ID(), run.ID()) > 0 {
		if before.revived != newest[0] {
			before = runState{}
		}
		j.run = newest[0]
		s := c.read(ctx, j, about, before)
		s.revived = cmp.Or(s.revived, j.run)
		return s
	}
	s := stillGreen(ended)
	// The status may just be late. A step that failed before the run ended still counts.
	if ended.Result == report.ResultFailure {
		s = c.readUnfinished(ctx, run, ended, before)
	}
	if s.err == nil {
		unfinished := *s.report
		unfinished.Job.Result, unfinished.Job.Finished = report.ResultPending, time.Time{}
		s.report = &unfinished
	}
	return s
}

// belongs checks a status's link, which anyone who may set a status can point at
// any run. A run that takes credentials to read must itself name the repository
// and the commit; a public one must only not name another commit.
func belongs(run report.Job, about report.Pull, private bool) bool {
	if !private {
		return run.Commit == "" || strings.HasPrefix(about.Commit, run.Commit)
	}
	return run.Commit == about.Commit && strings.EqualFold(run.Org, about.Org) && strings.EqualFold(run.Repo, about.Repo)
}

func (c *collector) readUnfinished(ctx context.Context, run prow.Location, job report.Job, before runState) runState {
	steps, gaps := prow.ReadSteps(ctx, c.Bucket.Source(run.Bucket, run.Path))
	failed := 0
	for _, step := range steps {
		if step.Finished && !step.Passed && !vocabulary.IsCleanup(step.Name) {
			failed++
		}
	}
	switch {
	case failed > before.failedSteps:
		return c.analyze(ctx, run, failed)
	case failed > 0:
		return before
	case len(gaps) > 0:
		return runState{err: errors.New(gaps[0].Reason)}
	}
	return stillGreen(job)
}

func (c *collector) analyze(ctx context.Context, run prow.Location, failedSteps int) runState {
	select {
	case c.analyses <- struct{}{}:
		defer func() { <-c.analyses }()
	case <-ctx.Done():
		return runState{err: ctx.Err()}
	}
	link := run.String()
	if run.Deck != "" {
		link = run.PageURL()
	}
	r, err := c.analyzeLink(ctx, link)
	if err != nil {
		return runState{err: err}
	}
	return runState{report: r, failedSteps: failedSteps}
}

func stillGreen(job report.Job) runState {
	return runState{report: &report.Report{Version: report.Version, Job: job, Category: report.None}}
}
