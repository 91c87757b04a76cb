package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/await"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

const (
	greenPatience = 3 * time.Second
	redPatience   = 2 * time.Minute
	// readAfterSignal is how long reading continues after a signal. By default Prow kills the process 15 seconds after it.
	readAfterSignal = 4 * time.Second
)

// diagnosis always has a report. With an error, it is one that says the run could not be read.
type diagnosis struct {
	report *report.Report
	err    error
}

func diagnoseOwnRun(ctx context.Context, p *process, s *session, spec prow.JobSpec, deadline time.Time) diagnosis {
	run := spec.Location
	patience := await.Patience{Green: min(greenPatience, time.Until(deadline)/4), Red: min(redPatience, time.Until(deadline)/4)}
	waiting, cancel := context.WithTimeout(ctx, time.Until(deadline)/3)
	defer cancel()
	incomplete := await.Steps(waiting, s.publisher.Bucket.Source(run.Bucket, run.Path), patience)

	d := diagnose(ctx, s, spec.Job, run, deadline)
	for _, dir := range incomplete {
		p.notef("stopped waiting for the upload of %s", dir)
		if !slices.ContainsFunc(d.report.Gaps, func(gap report.Gap) bool { return strings.HasPrefix(gap.Path+"/", dir+"/") }) {
			d.report.Gaps = append(d.report.Gaps, report.Gap{Path: dir, Reason: "the step's upload was not complete"})
		}
	}
	return d
}

// diagnoseJobs waits for the jobs of --job. The time limit starts when they have ended.
func (o *stepOptions) diagnoseJobs(ctx context.Context, p *process, s *session, spec prow.JobSpec) ([]diagnosis, time.Time) {
	p.notef("waiting up to %s for %s on commit %.7s", o.wait, strings.Join(o.jobs, ", "), spec.Job.Commit)
	waiting, cancel := context.WithTimeout(ctx, o.wait)
	defer cancel()
	runs, errs := make([]prow.Location, len(o.jobs)), make([]error, len(o.jobs))
	var group sync.WaitGroup
	for i, name := range o.jobs {
		group.Go(func() {
			runs[i], errs[i] = await.Job(waiting, s.publisher.Bucket, spec.OtherJob(name), spec.Job.Commit, time.Second)
		})
	}
	group.Wait()

	deadline := time.Now().Add(o.analysis.timeout)
	found := make([]diagnosis, len(o.jobs))
	for i, name := range o.jobs {
		job := spec.Job
		job.Name, job.ID = name, ""
		if errs[i] != nil {
			found[i] = unread(job, spec.OtherJob(name).String(), errs[i])
		} else {
			job.ID = runs[i].ID()
			group.Go(func() { found[i] = diagnose(ctx, s, job, runs[i], deadline) })
		}
	}
	group.Wait()
	for _, d := range found {
		if d.report.Job.Result == report.ResultPending {
			p.notef("%s had not ended when the wait did; this covers its steps so far", d.report.Job.Name)
		}
	}
	return found, deadline
}

// diagnose keeps reading briefly after a signal, so that the files say more than "interrupted".
func diagnose(ctx context.Context, s *session, job report.Job, run prow.Location, deadline time.Time) diagnosis {
	reading, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(readAfterSignal, cancel) })()

	r, err := s.analyzeInTime(reading, run.String())
	if err != nil {
		return unread(job, run.String(), err)
	}
	// Take these from JOB_SPEC, since prowjob.json may be missing or broken.
	r.Job.Name, r.Job.ID, r.Job.Type, r.Job.Org, r.Job.Repo = job.Name, job.ID, job.Type, job.Org, job.Repo
	r.Job.Pull, r.Job.Author, r.Job.Commit = job.Pull, job.Author, cmp.Or(job.Commit, r.Job.Commit)
	return diagnosis{report: r}
}

// unread returns a placeholder report for a run that could not be read.
// It has a gap and no finding, since the run may well be green.
func unread(job report.Job, location string, err error) diagnosis {
	return diagnosis{err: err, report: &report.Report{
		Version: report.Version, Job: job, Category: report.Unknown, Retest: report.RetestUnknown, Findings: []report.Finding{},
		Summary: "whyred could not read the run, so whether and why it failed is not known.",
		Advice:  "Read the log of whyred's step.",
		Gaps:    []report.Gap{{Path: location, Reason: strings.TrimPrefix(err.Error(), "cannot read "+location+": ")}},
	}}
}
