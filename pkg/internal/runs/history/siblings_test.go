package history

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

func (j *job) judge(t *testing.T) Judgement {
	t.Helper()
	return Judge(collect(t, j.checker(20), j.runs[len(j.runs)-1]))
}

func TestSiblingJobsOnlyClear(t *testing.T) {
	const elsewhere, thisChange, unknown = report.VerdictElsewhere, report.VerdictThisChange, report.VerdictUnknown
	serial, build := in("e2e-serial"), failing(report.BuildFailure, report.StageBuild, "")
	otherRepo, old := ofRepo("other"), daysAgo(2)
	quiet := func() *job { return new(job).others(12, green) }
	backports := quiet().others(2, "a", serial).add(ourPR, "a")
	backports.branches = map[string]string{"13": "release-1", "14": "release-2"}

	for name, test := range map[string]struct {
		job     *job
		verdict report.Verdict
	}{
		"an outage":                  {quiet().others(2, "a", serial).add(ourPR, "a"), elsewhere},
		"an outage, retested":        {quiet().others(2, "a", serial).repeat(3, ourPR, "a"), elsewhere},
		"one witness in each job":    {quiet().others(1, "a").others(1, "a", serial).add(ourPR, "a"), elsewhere},
		"one PR in two jobs":         {quiet().add(7, "a").add(7, "a", serial).add(ourPR, "a"), unknown},
		"one witness ends the blame": {quiet().others(1, "a", serial).repeat(2, ourPR, "a"), unknown},
		"this job passed since": {
			quiet().others(1, "a", serial).others(1, green).others(2, "a", serial).repeat(2, ourPR, "a"), thisChange,
		},
		"the author's stack":           {quiet().others(3, "a", serial, by("author-42")).add(ourPR, "a"), unknown},
		"another repository":           {quiet().others(3, "a", serial, otherRepo).add(ourPR, "a"), unknown},
		"backports":                    {backports, unknown},
		"two days ago":                 {new(job).others(3, "a", serial, old).add(ourPR, "a"), unknown},
		"guesses":                      {quiet().others(3, "a", serial, unsure).add(ourPR, "a"), unknown},
		"a common mistake in a build":  {quiet().others(3, "a", serial, build).add(ourPR, "a", build), unknown},
		"a second cause":               {quiet().others(3, "a", serial).add(ourPR, "a", also("b")), unknown},
		"their passes blame no change": {new(job).others(12, green, serial).repeat(3, ourPR, "a"), unknown},
	} {
		got := test.job.judge(t).History
		assert.Equal(t, test.verdict, got.Verdict, "%s: %s", name, got.Reason)
	}
}

func TestPeriodicsAndPostsubmitsWitnessABrokenBase(t *testing.T) {
	const elsewhere, thisChange, unknown = report.VerdictElsewhere, report.VerdictThisChange, report.VerdictUnknown
	unit, build := in("pull-widget-unit"), failing(report.BuildFailure, report.StageBuild, "")
	nightly, post := in("periodic-widget-unit"), in("post-widget-images")
	quiet := func() *job { return new(job).others(12, green, unit) }
	release := quiet().add(0, "a", periodic, nightly, ofRepo("widget")).repeat(2, ourPR, "a", unit, ofRepo("widget"))
	release.branches = map[string]string{"13": "release-1"}

	for name, test := range map[string]struct {
		job     *job
		verdict report.Verdict
	}{
		"a periodic":            {quiet().add(0, "a", periodic, nightly).repeat(2, ourPR, "a", unit), elsewhere},
		"a postsubmit's build":  {quiet().add(0, "a", post, build).add(ourPR, "a", unit, build), elsewhere},
		"this job passed since": {quiet().add(0, "a", post).others(1, green, unit).repeat(2, ourPR, "a", unit), unknown},
		"another branch":        {release, thisChange},
		"another repository":    {quiet().add(0, "a", post, ofRepo("other")).repeat(2, ourPR, "a", unit), thisChange},
		"a payload job":         {quiet().add(0, "a", nightly, batchOf(7), periodic).repeat(2, ourPR, "a", unit), thisChange},
	} {
		got := test.job.judge(t).History
		assert.Equal(t, test.verdict, got.Verdict, "%s: %s", name, got.Reason)
	}
}

func TestAFlakyJobIsSearchedFurtherForARareFlake(t *testing.T) {
	rare, common := tests("sync/Replicas: got 1"), tests("lease/Election: two leaders")
	got := new(job).others(2, "x", rare).others(10, green).others(10, "x", common).add(ourPR, "x", rare).judge(t).History
	assert.Equal(t, report.VerdictElsewhere, got.Verdict)
	assert.Equal(t, "The same failure in 0 of 20 runs on other PRs. Further away in time, it failed 2 more runs.", got.Reason)
	assert.Len(t, got.Examples, 2)

	steady := new(job).others(2, "x", rare).others(20, green).add(ourPR, "x", rare).judge(t).History
	assert.Equal(t, report.VerdictUnknown, steady.Verdict)
	assert.Empty(t, steady.Examples, "a job whose tests seldom fail is not worth the requests")
}

func ofRepo(name string) edit { return func(r *RunRecord) { r.Job.Repo = name } }

func TestWhatASiblingJobsOutageSays(t *testing.T) {
	got := new(job).others(3, green).others(2, "a", in("e2e-serial")).add(ourPR, "a").judge(t)
	assert.Equal(t, "The same failure in 0 of 3 runs on other PRs. "+
		"It also occurred in 2 runs of `e2e-serial` (2 PRs, first seen 1 Mar 04:00, last 1 Mar 05:00 UTC).", got.History.Reason)
	assert.Equal(t, []string{"e2e-serial"}, got.History.OtherJobs)
	assert.Len(t, got.History.Examples, 2)
	assert.Equal(t, report.RetestLater, got.Retest, "the job's passes are from before the outage")
}

func TestSiblingJobsStayWithinTheirBudget(t *testing.T) {
	for witnesses, want := range map[int][2]int32{0: {24 + 1, 6}, 2: {2 + 1, 2}} {
		j := new(job).others(witnesses, "a")
		for i := range 40 {
			j.others(1, "b", in(fmt.Sprint("e2e-", i%presubmitSearch.jobs)))
		}
		j.add(ourPR, "a")
		var described, analyzed atomic.Int32
		checker, plain := j.checker(20), j.checker(20)
		checker.Describe = func(ctx context.Context, run prow.Location) (prow.Location, prow.Metadata, error) {
			described.Add(1)
			return plain.Describe(ctx, run)
		}
		checker.Analyze = func(ctx context.Context, run prow.Location) (*report.Report, error) {
			analyzed.Add(1)
			return plain.Analyze(ctx, run)
		}
		collect(t, checker, j.runs[len(j.runs)-1])
		assert.Equal(t, want, [2]int32{described.Load(), analyzed.Load()}, "with %d witnesses in the job itself", witnesses)
	}
}

func TestARehearsalIsComparedWithTheJobThatItRehearses(t *testing.T) {
	presubmit := new(job).others(3, "a", in("pull-e2e")).add(ourPR, "a", in("rehearse-42-pull-e2e")).judge(t).History
	assert.Equal(t, report.VerdictElsewhere, presubmit.Verdict)
	assert.Contains(t, presubmit.Reason, "3 of 3 runs of the rehearsed job")

	nightly := func() *job { return new(job).repeat(12, 0, green, periodic, in("periodic-e2e")) }
	rehearsal := in("rehearse-42-periodic-e2e")
	assert.Equal(t, report.VerdictThisChange, nightly().repeat(2, ourPR, "a", rehearsal).judge(t).History.Verdict)
	assert.Equal(t, report.VerdictElsewhere,
		nightly().add(0, "a", periodic, in("periodic-e2e")).add(ourPR, "a", rehearsal).judge(t).History.Verdict)
}
