package history

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// jobSearch is the budget for one kind of the repository's other jobs: how many are
// listed, how many of their runs have their metadata read, and how many red ones are diagnosed.
type jobSearch struct {
	jobs, runs, analyses int
	window               time.Duration
}

var (
	// Other presubmits are checked for an outage, so only runs within a day count.
	presubmitSearch = jobSearch{jobs: 8, runs: 24, analyses: 6, window: 24 * time.Hour}
	// A periodic may run only once a week.
	branchSearch = jobSearch{jobs: 3, runs: 12, analyses: 4, window: recentWindow}
)

// branchKinds are the first words of periodics' and postsubmits' names, in OpenShift's and Kubernetes' Prow.
var branchKinds = []string{"periodic", "branch", "post", "postsubmit", "ci"}

// otherJobs holds the runs of the repository's other jobs that are worth a look, the nearest first.
type otherJobs struct {
	presubmits, branch []prow.Location
	// err is set if any listing failed.
	err error
}

func (s *Survey) listOtherJobs(ctx context.Context, category report.Category) otherJobs {
	job, _ := s.location.Job()
	prefix := prow.SiblingPrefix(s.subject.described.Job)
	var listed otherJobs
	var presubmitsErr error
	var group sync.WaitGroup
	if category != report.BuildFailure { // many PRs break a build in the same way
		group.Go(func() { listed.presubmits, presubmitsErr = s.listJobs(ctx, presubmitSearch, job, []string{prefix}) })
	}

	var prefixes []string
	if _, stem, _ := strings.Cut(prefix, "-"); stem != "" {
		for _, kind := range branchKinds {
			prefixes = append(prefixes, kind+"-"+stem)
		}
	}
	inLogs := job // from pr-logs/directory/JOB
	inLogs.Path = path.Join(job.Path, "../../../logs", job.Name())
	listed.branch, listed.err = s.listJobs(ctx, branchSearch, inLogs, prefixes)
	group.Wait()
	listed.err = cmp.Or(listed.err, presubmitsErr)
	return listed
}

// listJobs finds the jobs in job's directory whose names have one of the prefixes, and lists the runs
// of those with the most similar names, nearest in time first. It may return both runs and an error.
func (s *Survey) listJobs(ctx context.Context, search jobSearch, job prow.JobLocation, prefixes []string) ([]prow.Location, error) {
	jobs, jobsErr := listEach(prefixes, func(prefix string) ([]prow.JobLocation, error) { return s.Jobs(ctx, job, prefix) })
	slices.SortStableFunc(jobs, func(a, b prow.JobLocation) int {
		return cmp.Or(likeness(b.Name(), job.Name())-likeness(a.Name(), job.Name()), len(a.Name())-len(b.Name()))
	})
	runs, runsErr := listEach(jobs[:min(len(jobs), search.jobs)], func(job prow.JobLocation) ([]prow.Location, error) {
		return s.List(ctx, job, s.location.ID(), search.window)
	})
	return slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool {
		return run.Pull() == s.location.Pull() || prow.FartherApart(run.ID(), s.location.ID(), search.window)
	}), cmp.Or(jobsErr, runsErr)
}

// readOtherJobs diagnoses red runs of the other presubmits, on other authors' PRs
// to the same branch, and of the periodics and postsubmits.
func (s *Survey) readOtherJobs(ctx context.Context, listed otherJobs) selection {
	read := func(search jobSearch, runs []prow.Location, fits func(*candidate) bool) selection {
		red := s.newPicker(search.analyses, func(c *candidate) bool {
			return c.described.failed() && fits(c) && c.described.within(search.window, s.subject.described)
		})
		red.budget, red.spare = search.runs, search.runs // one wave
		red.pickFrom(ctx, runs)
		return red.wait()
	}
	var presubmits selection
	var group sync.WaitGroup
	group.Go(func() { presubmits = read(presubmitSearch, listed.presubmits, s.isOtherPresubmit) })
	branch := read(branchSearch, listed.branch, s.testsBaseBranch)
	group.Wait()
	return selection{wanted: slices.Concat(presubmits.wanted, branch.wanted), unread: presubmits.unread + branch.unread}
}

// isOtherPresubmit reports whether c tested an unrelated PR to the same branch. The branch
// matters because a backport shares its original's bugs but often has another author.
func (s *Survey) isOtherPresubmit(c *candidate) bool {
	ours, theirs := s.subject.described, c.described
	sameRepository := theirs.Job.Org == ours.Job.Org && theirs.Job.Repo == ours.Job.Repo
	return sameRepository && c.base == s.subject.base && theirs.relationTo(ours) == independent
}

// testsBaseBranch reports whether c tested the subject's base branch. A periodic that
// states no repository is accepted on its name alone.
func (s *Survey) testsBaseBranch(c *candidate) bool {
	ours, theirs := s.subject.described.Job, c.described.Job
	sameBranch := theirs.Org == ours.Org && theirs.Repo == ours.Repo && c.base == s.subject.base
	return len(c.described.Pulls) == 0 && (sameBranch || theirs.Repo == "")
}

// listEach makes several listings at once.
func listEach[Key, Item any](keys []Key, list func(Key) ([]Item, error)) ([]Item, error) {
	listed, errs := make([][]Item, len(keys)), make([]error, len(keys))
	var group sync.WaitGroup
	for i, key := range keys {
		group.Go(func() { listed[i], errs[i] = list(key) })
	}
	group.Wait()
	return slices.Concat(listed...), errors.Join(errs...)
}

// likeness counts the words that two jobs' names share: "e2e-aws-upgrade" is likely to hit the outages of "e2e-aws".
func likeness(a, b string) int {
	theirs := strings.Split(b, "-")
	return len(slices.DeleteFunc(strings.Split(a, "-"), func(word string) bool { return !slices.Contains(theirs, word) }))
}
