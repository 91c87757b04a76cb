package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/digest"
	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// Looking at a run is a few small requests; analysing one takes memory.
const (
	parallelLooks    = 16
	parallelAnalyses = 4
)

// collector serves one rebuild, and remembers reports from one look to the next.
type collector struct {
	*Publisher
	known    []*report.Report
	seen     map[string]sighting
	analyses chan struct{}
}

// sighting is what is known of a run.
type sighting struct {
	report *report.Report
	err    error
	// failedSteps is how many had failed when an unfinished run was analysed.
	failedSteps int
}

// view is one look at a pull request.
type view struct {
	digest *report.Digest
	// states differs between two looks when a run has appeared, failed or ended.
	states []string
}

func (p *Publisher) newCollector(known []*report.Report) *collector {
	c := &collector{Publisher: p, known: known, seen: map[string]sighting{}, analyses: make(chan struct{}, parallelAnalyses)}
	for _, r := range known {
		c.seen[job{name: r.Job.Name, context: r.Job.Context, id: r.Job.ID}.key()] = sighting{report: r}
	}
	return c
}

func (c *collector) look(ctx context.Context, pull github.Pull) (view, error) {
	about := report.Pull{Org: pull.Org, Repo: pull.Name, Number: pull.Number, URL: pull.URL}
	jobs, err := c.jobs(ctx, pull, &about)
	if err != nil {
		return view{}, err
	}
	sightings := make([]sighting, len(jobs))
	var group errgroup.Group
	group.SetLimit(parallelLooks)
	for i, j := range jobs {
		group.Go(func() error {
			sightings[i] = c.sight(ctx, j)
			return nil
		})
	}
	_ = group.Wait() // a run's error is part of its sighting
	if ctx.Err() != nil {
		// Reports that were cut short would replace a better comment.
		return view{}, fmt.Errorf("cannot read the runs of %s: %w", pull.PullRef, context.Cause(ctx))
	}

	for i, j := range jobs {
		if r := sightings[i].report; j.earlierFailure != "" && r != nil && r.Job.Result == report.ResultSuccess {
			about.Retested = append(about.Retested, j.earlierFailure)
		}
	}
	builder := digest.ForPull(about)
	states := append([]string{about.Commit}, about.Overridden...)
	for i, j := range jobs {
		s := sightings[i]
		if !j.queued {
			c.seen[j.key()] = s
		}
		if s.err != nil {
			builder.AddUnreadable(j.run.PageURL(), artifact.Reason(s.err))
			states = append(states, j.key()+" unreadable")
			continue
		}
		builder.Add(j.label(s.report))
		states = append(states, fmt.Sprint(j.key(), " ", s.report.Job.Result, " ", s.report.Category))
	}
	return view{digest: builder.Digest(), states: states}, nil
}

// jobs returns those of the merge commit or, when it has none, those of the head.
func (c *collector) jobs(ctx context.Context, pull github.Pull, about *report.Pull) ([]job, error) {
	var jobs []job
	for _, commit := range []string{pull.MergeCommit, pull.Head} {
		if commit == "" || len(jobs) > 0 {
			continue
		}
		statuses, err := c.GitHub.Statuses(ctx, pull.Repo, commit)
		if err != nil {
			return nil, err
		}
		known := slices.DeleteFunc(slices.Clone(c.known), func(r *report.Report) bool { return r.Job.Commit != commit })
		jobs = slices.DeleteFunc(newestRuns(statuses, known), c.isWhyred)
		about.Commit, about.Merged = commit, commit == pull.MergeCommit
	}
	for _, j := range jobs {
		if j.overridden {
			about.Overridden = append(about.Overridden, j.context)
		}
	}
	return slices.DeleteFunc(jobs, func(j job) bool { return j.overridden }), nil
}

// sight asks the bucket how a run stands, and analyses it only if it has turned red
// or ended since the last look.
func (c *collector) sight(ctx context.Context, j job) sighting {
	before := c.seen[j.key()]
	switch {
	case j.queued:
		return stillGreen(report.Job{Result: report.ResultPending})
	case before.report != nil && (before.report.Job.Result != report.ResultPending || j.run.Path == ""):
		return before
	}
	now := c.read(ctx, j, before)
	if now.err != nil && before.report != nil {
		return before
	}
	return now
}

func (c *collector) read(ctx context.Context, j job, before sighting) sighting {
	run, err := prow.Resolve(ctx, c.Bucket, j.run)
	if err != nil {
		return sighting{err: err}
	}
	src := c.Bucket.Source(run.Bucket, run.Path)
	meta, err := prow.ReadMetadata(ctx, src)
	switch {
	case err != nil:
		return sighting{err: err}
	case meta.Job.Result == report.ResultSuccess:
		return stillGreen(meta.Job)
	case len(meta.Files) == 0 && before.report != nil:
		return before
	case len(meta.Files) == 0 && j.pending:
		return stillGreen(report.Job{Result: report.ResultPending})
	case len(meta.Files) == 0:
		return sighting{err: errors.New("the bucket does not hold the run")}
	case meta.Job.Result != report.ResultPending:
		return c.analyze(ctx, run, 0)
	case before.report != nil && before.report.Category != report.None:
		return before
	}
	steps, gaps := prow.ReadSteps(ctx, src)
	failed := 0
	for _, step := range steps {
		if step.Finished && !step.Passed && !prow.IsCleanup(step.Name) {
			failed++
		}
	}
	switch {
	case failed > before.failedSteps:
		return c.analyze(ctx, run, failed)
	case failed > 0:
		return before
	case len(gaps) > 0:
		return sighting{err: errors.New(gaps[0].Reason)}
	}
	return stillGreen(meta.Job)
}

func (c *collector) analyze(ctx context.Context, run prow.Location, failedSteps int) sighting {
	c.analyses <- struct{}{}
	defer func() { <-c.analyses }()
	link := run.String()
	if run.Deck != "" {
		link = run.PageURL()
	}
	r, err := c.Analyze(ctx, link)
	if err != nil {
		return sighting{err: err}
	}
	return sighting{report: r, failedSteps: failedSteps}
}

func stillGreen(job report.Job) sighting {
	return sighting{report: &report.Report{Version: report.Version, Job: job, Category: report.None}}
}

// label names a run as its status does, so that every writer names it alike.
func (j job) label(r *report.Report) *report.Report {
	labelled := *r
	if j.name != "" {
		labelled.Job.Name = j.name
	}
	if j.context != "" {
		labelled.Job.Context = j.context
	}
	if j.run.Deck != "" && !j.queued {
		labelled.Job.URL = j.run.PageURL()
	}
	return &labelled
}
