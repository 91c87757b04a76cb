package history

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// The budget for a repository's other jobs: how many are listed, how many of
// their runs have their metadata read, and how many red ones are diagnosed.
const (
	siblingJobs     = 8
	siblingRuns     = 24
	siblingAnalyses = 6
	// siblingWindow is short, since these runs are to show an outage.
	siblingWindow = 24 * time.Hour
)

// needsSiblings is true when the repository's other jobs could clear the change.
// Many PRs break a build in the same way, so those are left to the job's own runs.
func (t tally) needsSiblings() bool {
	unfit := t.cause.Generic || t.Subject.unsure() || t.cause.Category == report.BuildFailure
	return !unfit && t.Subject.Job.Pull > 0 && !t.isRehearsal() && !t.witnessed()
}

// siblings returns red runs of the repository's other jobs, on other authors' PRs to the same branch.
func (s *survey) siblings(ctx context.Context) selection {
	runs, err := s.siblingRuns(ctx)
	picked := selection{err: err}
	if len(runs) == 0 {
		return picked
	}
	_, ours, err := s.Describe(ctx, s.location)
	if err != nil {
		return selection{unread: len(runs)}
	}
	wave := s.candidatesFor(runs)
	inParallel(wave, func(c *candidate) { c.describe(ctx, s) })
	wave = slices.DeleteFunc(wave, func(c *candidate) bool {
		if c.describeErr != nil && !errors.Is(c.describeErr, fs.ErrNotExist) {
			picked.unread++
		}
		// A backport to another branch has its original's bugs, and another author.
		return c.describeErr != nil || c.base != ours.Base || !s.isSiblingWitness(c.described)
	})
	wave = wave[:min(len(wave), siblingAnalyses)]
	inParallel(wave, func(c *candidate) { c.analyze(ctx, s) })
	for _, c := range wave {
		if c.analyzeErr != nil {
			picked.unread++
		} else {
			picked.wanted = append(picked.wanted, c.analyzed)
		}
	}
	return picked
}

func (s *survey) isSiblingWitness(run Run) bool {
	ours, theirs := s.subject.Job, run.Job
	failed := hasVerdict(theirs.Result) && !run.passed()
	sameRepository := theirs.Org == ours.Org && theirs.Repo == ours.Repo
	return failed && sameRepository && run.relationTo(s.subject) == independent && run.within(siblingWindow, s.subject)
}

// siblingRuns lists the runs nearest in time of the jobs nearest in name. It may return both runs and an error.
func (s *survey) siblingRuns(ctx context.Context) ([]prow.Location, error) {
	job, _ := s.location.Job()
	jobs, err := s.Jobs(ctx, job, prow.SiblingPrefix(s.subject.Job))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(jobs, func(a, b prow.JobLocation) int {
		return likeness(b.Name(), job.Name()) - likeness(a.Name(), job.Name())
	})
	jobs = jobs[:min(len(jobs), siblingJobs)]
	listed, errs := make([][]prow.Location, len(jobs)), make([]error, len(jobs))
	inParallel(jobs, func(job prow.JobLocation) {
		i := slices.Index(jobs, job)
		listed[i], errs[i] = s.List(ctx, job, s.location.ID(), siblingWindow)
	})
	runs := slices.DeleteFunc(s.byDistance(slices.Concat(listed...)), func(run prow.Location) bool {
		return run.Pull() == s.location.Pull() || prow.FartherApart(run.ID(), s.location.ID(), siblingWindow)
	})
	return runs[:min(len(runs), siblingRuns)], errors.Join(errs...)
}

// likeness counts the words that two jobs' names share: "e2e-aws-upgrade" meets the outages of "e2e-aws".
func likeness(a, b string) int {
	theirs := strings.Split(b, "-")
	return len(slices.DeleteFunc(strings.Split(a, "-"), func(word string) bool { return !slices.Contains(theirs, word) }))
}

// outageInSiblings returns the sibling jobs' runs that failed alike. A job is left
// out if this one passed between such a run and the subject: then what fails
// there, perhaps always, had not been striking here.
func (t tally) outageInSiblings() []Run {
	alike := filter(t.Siblings, func(run Run) bool { return run.confirms(t.cause) })
	passes := filter(slices.Concat(t.Others, t.Own), Run.passed)
	apart := filter(alike, func(run Run) bool {
		return slices.ContainsFunc(passes, func(pass Run) bool { return run.before(pass) == pass.before(t.Subject) })
	})
	return newestFirst(filter(alike, func(run Run) bool {
		return !slices.ContainsFunc(apart, func(other Run) bool { return other.Job.Name == run.Job.Name })
	}))
}
