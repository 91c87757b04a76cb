package history

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

func locate(run RunRecord) prow.Location {
	dir := "logs"
	switch run.Job.Type {
	case "batch":
		dir = "pr-logs/pull/batch"
	case "presubmit":
		dir = fmt.Sprint("pr-logs/pull/", run.Job.Pull)
	}
	return prow.Location{Bucket: "ci", Path: dir + "/" + run.Job.Name + "/" + run.Job.ID, Deck: "https://prow.example.com"}
}

// timedID is the first build id that tells a time.
const timedID = 1_000_000_000_000_000_000

// checker serves the job's runs from memory.
func (j *job) checker(limit int) Checker {
	find := func(location prow.Location) RunRecord {
		id, _ := strconv.Atoi(location.ID())
		return j.runs[id%timedID-1]
	}
	return Checker{
		Limit: limit,
		List: func(_ context.Context, dir prow.JobLocation, _ string, _ time.Duration) (locations []prow.Location, _ error) {
			for _, run := range slices.Backward(j.runs) {
				if run.Job.Name != dir.Name() {
					continue
				}
				if location := locate(run); strings.HasPrefix(dir.Path, "pr-logs/directory/") || location.Siblings() == dir {
					locations = append(locations, location)
				}
			}
			return locations, nil
		},
		Jobs: func(_ context.Context, ours prow.JobLocation, prefix string) (jobs []prow.JobLocation, _ error) {
			for _, run := range j.runs {
				job, _ := locate(run).Job()
				if job.Path != ours.Path && strings.HasPrefix(job.Path, path.Dir(ours.Path)+"/"+prefix) && !slices.Contains(jobs, job) {
					jobs = append(jobs, job)
				}
			}
			return jobs, nil
		},
		Describe: func(_ context.Context, location prow.Location) (prow.Location, prow.Metadata, error) {
			return location, prow.Metadata{Job: find(location).Job, Pulls: find(location).Pulls, Base: j.branches[location.ID()]}, nil
		},
		Analyze: func(_ context.Context, location prow.Location) (*report.Report, error) {
			return find(location).Report, nil
		},
	}
}

func collect(t *testing.T, checker Checker, subject RunRecord) Evidence {
	t.Helper()
	return checker.Survey(locate(subject)).Evidence(t.Context(), subject.Report)
}

func ids(runs []RunRecord) (ids []string) {
	for _, run := range newestFirst(runs) {
		ids = append(ids, run.Job.ID)
	}
	return ids
}

func ended(result report.Result) edit { return func(r *RunRecord) { r.Job.Result = result } }

func TestCollectTakesTheNearestFinishedRunsOfOtherAuthors(t *testing.T) {
	j := new(job).others(3, green).
		add(ourPR, "a").                             // 4
		add(7, "a", by("author-42")).                // 5
		add(8, "a", ended(report.ResultAborted)).    // 6
		add(ourPR, "a").                             // 7, the subject
		add(9, "b").                                 // 8
		add(10, "a", batchOf(10, ourPR)).            // 9
		add(11, green, ended(report.ResultPending)). // 10
		others(6, green)
	checker := j.checker(3)
	analyze := checker.Analyze
	var analyses atomic.Int32
	checker.Analyze = func(ctx context.Context, location prow.Location) (*report.Report, error) {
		analyses.Add(1)
		return analyze(ctx, location)
	}

	evidence := collect(t, checker, j.runs[6])
	assert.Equal(t, []string{"11", "8", "3"}, ids(evidence.Others))
	assert.Equal(t, []string{"16", "15", "14"}, ids(evidence.Newest))
	assert.Equal(t, []string{"4"}, ids(evidence.Own))
	assert.EqualValues(t, 2, analyses.Load(), "only red runs that count are analysed")
}

func TestCollectLooksOnlyBackOnABranch(t *testing.T) {
	j := new(job).repeat(2, 0, green).repeat(2, 0, "a", at("x")).repeat(2, 0, "a")
	evidence := collect(t, j.checker(20), j.runs[3])
	assert.Equal(t, []string{"2", "1"}, ids(evidence.Others))
	assert.Equal(t, []string{"3"}, ids(evidence.Own))
	assert.Equal(t, []string{"6", "5", "2"}, ids(evidence.Newest))
}

func daysAgo(days int) edit {
	return func(r *RunRecord) { r.Job.Started = r.Job.Started.AddDate(0, 0, -days) }
}

func TestCollectLooksFurtherBackOnlyInAQuietRepository(t *testing.T) {
	j := new(job).others(1, green, daysAgo(100)).others(2, green, daysAgo(30)).others(2, green).add(ourPR, "a")
	j.runs[5].Job.ID = strconv.Itoa(timedID + 6)
	var spans []time.Duration // only one goroutine lists the job
	compared := func(limit int) []string {
		checker, plain := j.checker(limit), j.checker(limit)
		checker.List = func(ctx context.Context, dir prow.JobLocation, id string, span time.Duration) ([]prow.Location, error) {
			runs, err := plain.List(ctx, dir, id, span)
			if dir.Path != "pr-logs/directory/e2e" {
				return runs, err
			}
			spans = append(spans, span)
			if span == recentWindow {
				return runs[:3], err
			}
			return runs, err
		}
		return ids(collect(t, checker, j.runs[5]).Others)
	}
	assert.Equal(t, []string{"5", "4"}, compared(2))
	assert.Equal(t, []string{"5", "4", "3", "2"}, compared(20))
	assert.Equal(t, []time.Duration{recentWindow, recentWindow, longWindow}, spans)
}

func TestARunWithoutMetadataOfItsPRIsNoCleanWitness(t *testing.T) {
	j := new(job).add(7, "a", batchOf()).add(ourPR, "a")
	assert.Equal(t, report.VerdictUnknown, Judge(collect(t, j.checker(20), j.runs[1])).History.Verdict)
}

func TestCollectNotesWhatItCannotRead(t *testing.T) {
	j := new(job).others(2, "a").others(3, green).add(ourPR, "a")
	checker := j.checker(20)
	checker.Analyze = func(context.Context, prow.Location) (*report.Report, error) { return nil, context.DeadlineExceeded }
	evidence := collect(t, checker, j.runs[5])
	assert.Equal(t, []int{3, 2}, []int{len(evidence.Others), evidence.Unread})

	checker.List = func(context.Context, prow.JobLocation, string, time.Duration) ([]prow.Location, error) {
		return nil, errors.New("no listing")
	}
	got := Judge(collect(t, checker, j.runs[5])).History
	assert.Equal(t, report.VerdictUnknown, got.Verdict)
	assert.Equal(t, "Other runs could not be compared: no listing.", got.Reason)
}

func TestGreenRunsAreTheNearestAndOnABranchTheEarlierFirst(t *testing.T) {
	find := func(j *job, subject, limit int) (ids []string) {
		runs, err := j.checker(limit).GreenRuns(t.Context(), locate(j.runs[subject-1]), 3)
		assert.NoError(t, err)
		for _, run := range runs {
			ids = append(ids, run.ID())
		}
		return ids
	}
	pulls := new(job).others(3, green).add(7, "a").add(ourPR, green).add(8, green, ended(report.ResultPending)).add(ourPR, "a")
	assert.Equal(t, []string{"5", "3", "2"}, find(pulls, 7, 20))
	assert.Equal(t, []string{"5"}, find(pulls, 7, 2), "no more finished runs than history compares")
	branch := new(job).repeat(2, 0, green).repeat(3, 0, "a").repeat(2, 0, green)
	assert.Equal(t, []string{"2", "1", "6"}, find(branch, 5, 20))
}
