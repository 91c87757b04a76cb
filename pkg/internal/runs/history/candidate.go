package history

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

var errUnfetched = errors.New("some of the run's files could not be read")

// candidate is a run that may be compared. It is read once, even if several selections include it.
type candidate struct {
	location                  prow.Location
	describeOnce, analyzeOnce sync.Once
	described, analyzed       RunRecord
	describeErr, analyzeErr   error
	base                      string
}

func (c *candidate) describe(ctx context.Context, s *Survey) {
	c.describeOnce.Do(func() {
		location, meta, err := s.Describe(ctx, c.location)
		if err == nil && Unfetched(meta.Gaps) {
			err = errUnfetched // without prowjob.json, the run's author and commit are not known
		}
		c.describeErr = err
		if err == nil {
			c.location = location.WithDeckOf(meta.Job.URL)
			c.base = meta.Base
			c.described = newRun(c.location, &report.Report{Job: meta.Job}, meta.Pulls)
		}
	})
}

func (c *candidate) analyze(ctx context.Context, s *Survey) {
	c.analyzeOnce.Do(func() {
		if c.described.passed() {
			c.analyzed = c.described
			return
		}
		s.analyses <- struct{}{}
		defer func() { <-s.analyses }()
		diagnosis, err := s.Analyze(ctx, c.location)
		c.analyzeErr = err
		if err == nil {
			c.analyzed = newRun(c.location, diagnosis, c.described.Pulls)
		}
	})
}

// newRun fills in from the run's path what its files leave out. A run below pr-logs must
// never be mistaken for one with no PR, since one such run is enough to clear a change.
func newRun(location prow.Location, diagnosis *report.Report, pulls []prow.Pull) RunRecord {
	filled := *diagnosis
	job := &filled.Job
	job.ID, job.URL, job.Name = location.ID(), location.PageURL(), location.JobName()
	number := cmp.Or(job.Pull, location.Pull())
	if number > 0 || (len(pulls) == 0 && location.OnPR()) {
		pulls = []prow.Pull{{Org: job.Org, Repo: job.Repo, Number: number, Author: job.Author, Commit: job.Commit}}
	}
	return RunRecord{Report: &filled, Pulls: pulls}
}
