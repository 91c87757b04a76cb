package prow

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// A PR to openshift/release tries out the jobs that it changes as "rehearse-61234-JOB".
var rehearsalName = regexp.MustCompile(`^rehearse-\d+-(.+)`)

// Rehearsed returns the name of the job that a rehearsal tries out, or "" for any other job.
func Rehearsed(job string) string {
	if match := rehearsalName.FindStringSubmatch(job); match != nil {
		return match[1]
	}
	return ""
}

// Peers returns where the runs to compare this one with are listed: its job's, or
// for a rehearsal those of the job that it rehearses. It is false outside Prow's layout.
func (l Location) Peers() (JobLocation, bool) {
	job, inLayout := l.Job()
	if name := Rehearsed(l.JobName()); name != "" {
		// Periodics are rehearsed as presubmits, so only the name tells the two apart.
		rehearsed := layout{prefix: parseLayout(l.Path).prefix, job: name, onPR: strings.HasPrefix(name, "pull-")}
		rehearsed.dir = path.Join(rehearsed.prefix, "logs", name)
		job.Path = rehearsed.index()
	}
	return job, inLayout
}

// SiblingPrefix returns how the names of a repository's other jobs are likely to
// begin. It is a guess, so check the repository of their runs.
func SiblingPrefix(job report.Job) string {
	// "pull-ci-ORG-REPO-BRANCH-e2e-aws" reports as "ci/prow/e2e-aws".
	if prefix, ok := strings.CutSuffix(job.Name, "-"+path.Base(job.Context)); ok {
		return prefix + "-"
	}
	// "pull-kubernetes-e2e-gce" reports under its own name.
	if before, _, ok := strings.Cut(job.Name, job.Repo+"-"); ok && job.Repo != "" {
		return before + job.Repo + "-"
	}
	return job.Name[:strings.LastIndex(job.Name, "-")+1]
}

// JobsBeside returns the other jobs in a job's directory whose names begin with
// prefix, as far as one request lists them.
func JobsBeside(ctx context.Context, client *artifact.Client, job JobLocation, prefix string) ([]JobLocation, error) {
	const onePage = 1000
	var jobs []JobLocation
	listed := 0
	for object, err := range client.Objects(ctx, job.Bucket, artifact.Query{Prefix: path.Dir(job.Path) + "/" + prefix}) {
		if err != nil {
			return nil, err
		}
		if dir := strings.TrimSuffix(object.Name, "/"); object.Dir && dir != job.Path {
			jobs = append(jobs, JobLocation{Bucket: job.Bucket, Path: dir, Deck: job.Deck})
		}
		listed++
		if listed == onePage {
			break
		}
	}
	return jobs, nil
}
