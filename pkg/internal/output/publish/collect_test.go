package publish

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

const commentLink = "https://github.com/acme/gears/pull/7#issuecomment-9"

func TestWhichRunsCountAndHow(t *testing.T) {
	type counts struct{ failed, passed, running, unread, overridden, notStarted, otherFailed, otherRunning, aborted, undiagnosed int }
	const lost = "https://prow.example.com/view/gs/acme-ci/pr-logs/pull/acme_gears/7/lost/1"
	for name, tc := range map[string]struct {
		arrange func(*fixture)
		want    counts
	}{
		"a failed step is red before the run ends": {func(f *fixture) { f.failing("e2e", "boom") }, counts{failed: 1}},
		"a failed gather is not": {func(f *fixture) {
			f.Start(citest.Job{Test: "e2e"}).Step("test", true, "").Step("gather-extra", false, "")
		}, counts{running: 1}},
		"a run has passed only once its status says so": {func(f *fixture) {
			f.Start(citest.Job{Test: "e2e"}).Finish(true).Report("pending", "Job triggered.")
		}, counts{running: 1}},
		"a red status whose run shows no failure": {func(f *fixture) {
			f.Start(citest.Job{Test: "e2e"}).Report("failure", "Job failed.")
		}, counts{otherFailed: 1}},
		"a pod that was lost": {func(f *fixture) {
			f.Start(citest.Job{Test: "e2e"}).Report("error", "Pod got deleted unexpectedly")
		}, counts{failed: 1, undiagnosed: 1}},
		"runs that were aborted, one before it had a pod": {func(f *fixture) {
			f.failing("e2e", "boom").Report("failure", "Aborted by trigger plugin.")
			f.status("ci/prow/unit", "failure", "", "Aborted by trigger plugin.")
		}, counts{aborted: 2}},
		"an override that was cancelled": {func(f *fixture) {
			f.failing("e2e", "boom").Finish(false).Report("success", "Overridden by an-admin")
			f.status("ci/prow/e2e", "success", commentLink, "Overridden by an-admin")
			f.status("ci/prow/e2e", "failure", commentLink, "Override cancelled by an-admin")
		}, counts{failed: 1}},
		"a context that Tide passed with an older batch": {func(f *fixture) {
			batch := f.Start(citest.Job{Test: "e2e", Type: "batch", Silent: true}).Finish(true)
			f.Start(citest.Job{Test: "e2e"})
			f.status("ci/prow/e2e", "success", batch.PageURL(), "Job succeeded.")
		}, counts{passed: 1}},
		"a run that fails after Tide passed its context with a newer batch": {func(f *fixture) {
			own := f.failing("e2e", "boom")
			f.status("ci/prow/e2e", "success", f.Start(citest.Job{Test: "e2e", Type: "batch", Silent: true}).PageURL(), "Job succeeded.")
			own.Finish(false)
		}, counts{failed: 1}},
		"jobs of any name": {func(f *fixture) {
			f.failing("whyred", "boom").Finish(false)
			f.Start(citest.Job{Test: "e2e-whyred"})
			f.publisher.OwnJob = f.failing("reporter", "boom").Finish(false).JobName()
			f.status("tide", "failure", f.Start(citest.Job{Test: "tide", Silent: true}).Step("test", false, "boom").PageURL(), "")
		}, counts{failed: 3, running: 1}},
		"an older run that fails while the newer is going": {func(f *fixture) {
			older := f.failing("e2e", "boom")
			f.Start(citest.Job{Test: "e2e"})
			older.Finish(false)
		}, counts{running: 1}},
		"a retest whose pod was never made": {func(f *fixture) {
			f.Start(citest.Job{Test: "e2e"}).Finish(true)
			f.status("ci/prow/e2e", "error", "", "Pod can not be created")
		}, counts{failed: 1, undiagnosed: 1}},
		"another CI system": {func(f *fixture) {
			f.status("coverage", "failure", "https://storage.googleapis.com/acme-ci/coverage/index.html", "")
			f.status("netlify", "pending", "https://netlify.example.com/1", "")
			f.status("cla", "success", "", "")
		}, counts{otherFailed: 1, otherRunning: 1}},
		"an older run that ends last, and leaves the context red": {func(f *fixture) {
			older := f.failing("e2e", "boom")
			f.Start(citest.Job{Test: "e2e"}).Finish(true)
			older.Finish(false)
		}, counts{otherFailed: 1}},
		"a retest that has no build id yet": {func(f *fixture) {
			f.failing("e2e", "boom").Finish(false)
			f.status("ci/prow/e2e", "pending", "", "Job triggered.")
			f.status("ci/prow/unit", "pending", "", "")
		}, counts{notStarted: 2}},
		"an override": {func(f *fixture) {
			f.failing("e2e", "boom").Finish(false).Report("success", "Overridden by an-admin")
		}, counts{overridden: 1}},
		"a retired job": {func(f *fixture) {
			f.failing("e2e", "boom").Finish(false)
			f.status("ci/prow/e2e", "success", "", "Context retired without replacement.")
		}, counts{}},
		"what is no job": {func(f *fixture) {
			f.status("tide", "pending", "https://prow.example.com/pr?query=x", "Not mergeable.")
			f.publisher.OwnJob = f.Start(citest.Job{Test: "reporter"}).JobName()
		}, counts{}},
		"a run that has uploaded nothing yet": {func(f *fixture) { f.status("lost", "pending", lost, "") }, counts{running: 1}},
		"a red run that the bucket has lost":  {func(f *fixture) { f.status("lost", "failure", lost, "") }, counts{unread: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			tc.arrange(f)
			d, err := f.publisher.Digest(t.Context(), ref())
			require.NoError(t, err)
			// Only red runs are analysed.
			assert.Equal(t, tc.want, counts{
				d.Failed, d.Passed, d.Running, d.Unread, len(d.Pull.Overridden), len(d.Pull.NotStarted),
				len(d.Pull.OtherFailed), len(d.Pull.OtherRunning), len(d.Pull.Aborted), d.Failed - len(f.analysed),
			})
		})
	}
}

func TestAPodThatWasEvictedIsRunningWhileItsStatusIsPending(t *testing.T) {
	for _, result := range []string{"ABORTED", "FAILURE"} {
		f := setUp(t)
		dead := f.Start(citest.Job{Test: "e2e"})
		dead.Put("finished.json", `{"passed":false,"result":"`+result+`"}`)
		outcome := f.refresh()
		assert.Equal(t, []any{Skipped, 0, 1}, []any{outcome.Action, outcome.Digest.Failed, outcome.Digest.Running}, result)

		dead.Step("test", false, "interrupted")
		revived := f.Start(citest.Job{Test: "e2e", Silent: true})
		assert.Equal(t, 1, f.refresh().Digest.Running, result)

		revived.Step("test", false, "boom")
		f.refresh()
		assert.Contains(t, f.comment(), "1 unfinished job", result)
		assert.Contains(t, f.comment(), revived.PageURL(), result)
		assert.NotContains(t, f.comment(), dead.PageURL(), result)
	}
}

func TestAWritersOwnAbortedRunStartsNoComment(t *testing.T) {
	f := setUp(t)
	run := f.Start(citest.Job{Test: "e2e"})
	run.Put("finished.json", `{"passed":false,"result":"ABORTED"}`)
	assert.Equal(t, 1, f.announce(run).Digest.Running)
	run.Report("failure", "a-user successfully aborted 5f0c1e.")
	assert.Equal(t, []string{"ci/prow/e2e"}, f.announce(run).Digest.Pull.Aborted)
	assert.Empty(t, f.GitHub.Writes())

	run.Report("failure", "Pod running timeout.")
	assert.Equal(t, Created, f.announce(run).Action, "Prow ends a job that hangs by aborting it")
}

func TestAFailedStepStillCountsWhileTheStatusIsLate(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Put("finished.json", `{"passed":false,"result":"FAILURE"}`)
	f.refresh()
	assert.Contains(t, f.comment(), "A step failed in 1 unfinished job")
}

func TestKnownRuns(t *testing.T) {
	f := setUp(t)
	superseded := f.failing("unit", "old news").Finish(false)
	f.Start(citest.Job{Test: "unit"}).Finish(true)
	f.Start(citest.Job{Test: "e2e"}).Finish(true)
	noStatusYet := f.Start(citest.Job{Test: "e2e", Silent: true}).Step("test", false, "boom")
	otherCommit := f.Start(citest.Job{Test: "lint", Commit: "dddd5555"}).Step("test", false, "old news")

	_, err := f.publisher.Refresh(t.Context(), ref(), f.reportOf(superseded), f.reportOf(noStatusYet), f.reportOf(otherCommit))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)in 1 unfinished job.* · 1 passed`, f.comment())
	assert.Contains(t, f.comment(), noStatusYet.PageURL())
	assert.Empty(t, f.analysed)
}

func TestRunsThatWriteNothing(t *testing.T) {
	f := setUp(t)
	f.GitHub.SetPull(githubtest.Pull{Number: 8, Head: citest.Head, Closed: true})
	f.GitHub.SetPull(githubtest.Pull{Number: 9, Head: citest.Head, MergeCommit: "eeee6666"})
	for reason, job := range map[string]citest.Job{
		"has moved on to aaaa111": {Commit: "dddd5555"},
		"periodic":                {Type: "periodic"},
		"batch":                   {Type: "batch"},
		"merged no pull request":  {Type: "postsubmit", Commit: "dddd5555"},
		"is closed":               {Pull: 8},
		"has merged since":        {Pull: 9},
	} {
		job.Test = "e2e"
		assert.Contains(t, f.announce(f.Start(job).Step("test", false, "boom")).Reason, reason)
	}
	assert.Empty(t, f.GitHub.Writes())
}

func TestAGreenStepMakesOneRequest(t *testing.T) {
	f := setUp(t)
	f.failing("other", "boom")
	assert.Equal(t, Skipped, f.announce(f.Start(citest.Job{Test: "e2e"}).Step("test", true, "")).Action)
	assert.Equal(t, []string{"GET /issues/7/comments"}, f.GitHub.Requests())
}

func TestAMergedPullShowsItsPostsubmits(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "before").Finish(false)
	f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: "eeee6666"})
	d, err := f.publisher.Digest(t.Context(), ref())
	require.NoError(t, err)
	assert.Equal(t, citest.Head, d.Pull.Commit, "with no postsubmit, the head's runs are all there is")

	f.announce(f.Start(citest.Job{Test: "e2e", Type: "postsubmit", Commit: "eeee6666", Silent: true}).Step("test", false, "afterwards"))
	assert.Contains(t, f.comment(), "after the merge. It said `afterwards`")
}

func TestAnInterruptedRebuildWritesNothing(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom")
	ctx, cancel := context.WithCancel(t.Context())
	f.publisher.Analyze = func(context.Context, string) (*report.Report, error) {
		cancel()
		return &report.Report{Category: report.Unknown}, nil
	}
	_, err := f.publisher.Refresh(ctx, ref())
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, f.GitHub.Writes())
}

func FuzzStatuses(f *testing.F) {
	const page = "https://prow.example.com/view/gs/ci/logs/e2e/"
	f.Add("e2e|pending||Job triggered.\ne2e|failure|" + page + "2|\nold name|success|" + page + "1|Context retired\ntide|pending||")
	f.Fuzz(func(t *testing.T, table string) {
		var statuses []github.Status
		for line := range strings.SplitSeq(table, "\n") {
			cells := strings.Split(line+"|||", "|")
			statuses = append(statuses, github.Status{Context: cells[0], State: cells[1], TargetURL: cells[2], Description: cells[3]})
		}
		jobs, contexts := jobsOf(statuses), map[string]bool{}
		for _, j := range jobs {
			assert.False(t, contexts[j.context], "one run for each job")
			contexts[j.context] = true
			assert.True(t, !j.hasRun() || j.run.JobName() != "", "a run is in Prow's layout")
		}
		assert.Equal(t, jobs, jobsOf(statuses), "every writer finds the same")
	})
}
