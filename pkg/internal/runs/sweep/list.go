package sweep

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

var (
	errNoRuns  = errors.New("it has no runs; check the job's name, and note that a presubmit's runs are below pr-logs/directory")
	errNoMatch = errors.New("no job's name matches; note that presubmits are below pr-logs/directory")
)

func listError(job prow.JobLocation, err error) error {
	problem := artifact.Reason(err)
	if errors.Is(err, artifact.ErrForbidden) {
		problem += "; pass " + artifact.CredentialsFlag(job.Bucket) + " for an account that may list it"
	}
	return fmt.Errorf("cannot list %s: %s", job, problem)
}

// Listing is what a sweep will read.
type Listing struct {
	// Runs are this shard's, job by job and newest first.
	Runs []prow.Location
	// Limited names the jobs that have more runs after Since than Limit.
	Limited []string
}

// List finds the runs of the given jobs, whose names may contain the wildcard *. A job
// that cannot be listed adds an error, and the other jobs' runs are still returned.
func (s Sweep) List(ctx context.Context, given []prow.JobLocation) (Listing, error) {
	var jobs []prow.JobLocation
	var errs []error
	for _, job := range given {
		matches, err := s.expand(ctx, job)
		if err != nil {
			errs = append(errs, listError(job, err))
		}
		jobs = append(jobs, matches...)
	}

	var listing Listing
	seen := map[string]bool{}
	for listed := range InOrder(ctx, jobs, s.Workers, s.listJob) {
		// A pattern also finds jobs whose runs have all expired.
		expired := errors.Is(listed.err, errNoRuns) && !slices.Contains(given, listed.job)
		if listed.err != nil && !expired {
			errs = append(errs, listError(listed.job, listed.err))
		}
		if listed.limited {
			listing.Limited = append(listing.Limited, listed.job.Name())
		}
		for _, run := range listed.runs {
			if !seen[runKey(run)] && s.owns(run) {
				listing.Runs = append(listing.Runs, run)
			}
			seen[runKey(run)] = true
		}
	}
	return listing, errors.Join(errs...)
}

// expand returns the jobs that match a pattern. It lists only the names with the pattern's prefix, and nothing below them.
func (s Sweep) expand(ctx context.Context, pattern prow.JobLocation) ([]prow.JobLocation, error) {
	prefix, _, isPattern := strings.Cut(pattern.Path, "*")
	if !isPattern {
		return []prow.JobLocation{pattern}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	var jobs []prow.JobLocation
	for object, err := range s.Bucket.Objects(ctx, pattern.Bucket, artifact.Query{Prefix: prefix}) {
		if err != nil {
			return nil, err
		}
		job := pattern
		job.Path = strings.TrimSuffix(object.Name, "/")
		if matches, _ := path.Match(pattern.Path, job.Path); matches && object.Dir {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 {
		return nil, errNoMatch
	}
	return jobs, nil
}

func (s Sweep) owns(run prow.Location) bool {
	if s.ByPull {
		return s.Shard.has(pullKey(run))
	}
	return s.Shard.has(runKey(run))
}

type listedJob struct {
	job     prow.JobLocation
	runs    []prow.Location
	limited bool
	err     error
}

func (s Sweep) listJob(ctx context.Context, job prow.JobLocation) listedJob {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	runs, err := s.newestInWindow(ctx, job)
	if err != nil {
		return listedJob{job: job, err: err}
	}
	listed := listedJob{job: job, runs: runs[:min(len(runs), s.Limit)]}
	if len(runs) > s.Limit && !s.Since.IsZero() {
		listed.limited = s.has(s.started(ctx, runs[s.Limit]))
	}
	if s.ByPull && s.Shard.Count > 1 {
		s.resolveAll(ctx, listed.runs)
	}
	return listed
}

// resolveAll finds the PR behind each alias that the listing left unresolved.
// One that fails stays as it is, to be reported when it is analysed.
func (s Sweep) resolveAll(ctx context.Context, runs []prow.Location) {
	var group errgroup.Group
	group.SetLimit(s.Workers)
	for i, alias := range runs {
		group.Go(func() error {
			if run, err := prow.Resolve(ctx, s.Bucket, alias); err == nil {
				runs[i] = run
			}
			return nil
		})
	}
	_ = group.Wait()
}
