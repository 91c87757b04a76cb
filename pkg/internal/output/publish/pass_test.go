package publish

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestAPullThatWasNeverRedCostsNoBucketRequest(t *testing.T) {
	f := setUp(t)
	f.Start(citest.Job{Test: "unit"}).Finish(true)
	f.Start(citest.Job{Test: "e2e"})
	f.failing("waved", "boom").Finish(false).Report("success", "Overridden by an-admin")
	f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "coverage", State: "failure"})
	requests := f.countBucketRequests()
	assert.Equal(t, Skipped, f.update())
	assert.Zero(t, requests.Load())
	assert.Equal(t, []string{"GET /pulls/7", "GET /issues/7/comments", "GET /commits/" + citest.Head + "/status"}, f.GitHub.Requests())
}

func TestWhichChangesRebuildAComment(t *testing.T) {
	for name, tc := range map[string]struct {
		happen func(*fixture)
		want   Action
	}{
		"nothing": {func(*fixture) {}, Unchanged},
		"time":    {func(f *fixture) { f.GitHub.AgeComments(100 * time.Hour) }, Unchanged},
		"talk":    {func(f *fixture) { f.GitHub.AddComment(citest.Pull, "someone", "/lgtm") }, Unchanged},
		"Tide": {func(f *fixture) {
			f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "tide", State: "pending"})
		}, Unchanged},
		"a retest": {func(f *fixture) { f.Start(citest.Job{Test: "e2e"}) }, Edited},
		"a push":   {func(f *fixture) { f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: "cccc4444"}) }, Edited},
		"a check run": {func(f *fixture) {
			f.GitHub.SetCheckRuns(citest.Head, githubtest.CheckRun{Name: "lint", Status: "queued"})
		}, Edited},
		"a rule file":              {func(f *fixture) { f.GitHub.SetFile("main", rules.RepositoryFile, "known") }, Edited},
		"another release":          {func(f *fixture) { f.publisher.Release = "v2" }, Unchanged},
		"another system's success": {func(f *fixture) { f.status("cla", "success", "", "") }, Unchanged},
		"a deletion":               {func(f *fixture) { f.GitHub.DeleteComment(1) }, Created},
		"a lock": {func(f *fixture) {
			f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: "cccc4444", Locked: true})
		}, Skipped},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.signWithRules()
			f.failing("e2e", "boom").Finish(false)
			assert.Equal(t, Created, f.update())

			tc.happen(f)
			if tc.want == Created || tc.want == Edited {
				assert.Equal(t, tc.want, f.update())
				tc.want = Unchanged
			}
			requests, writes := f.countBucketRequests(), f.GitHub.Writes()
			assert.Equal(t, tc.want, f.update())
			assert.Zero(t, requests.Load())
			assert.Equal(t, writes, f.GitHub.Writes())
		})
	}
}

func TestAPassAcceptsWhatAStepWrote(t *testing.T) {
	f := setUp(t)
	f.announce(f.Start(citest.Job{Test: "e2e", Silent: true}).Step("test", false, "boom"))
	assert.Equal(t, Unchanged, f.update())
	assert.Contains(t, f.comment(), "boom")
}

func TestAPassRewritesACommentWithoutAFingerprint(t *testing.T) {
	f := setUp(t)
	f.Start(citest.Job{Test: "e2e"}).Finish(true)
	f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\nold")
	assert.Equal(t, []Action{Edited, Unchanged}, []Action{f.update(), f.update()})
}

func TestAProvisionalCommentIsRebuiltAtGrowingAgesAndNotWritten(t *testing.T) {
	verdict := func(verdict report.Verdict, retest report.Retest) func(*report.Report) {
		return func(r *report.Report) { r.History, r.Retest = &report.History{Verdict: verdict}, retest }
	}
	growing := []int{1, 2, 4, 8, 16}
	for name, tc := range map[string]struct {
		amend func(*report.Report)
		want  []int
	}{
		"a gap":                   {func(r *report.Report) { r.Gaps = []report.Gap{{Path: "pods.json", Reason: "cut short"}} }, growing},
		"no verdict yet":          {verdict(report.VerdictUnknown, report.RetestUnknown), growing},
		"blame":                   {verdict(report.VerdictThisChange, report.RetestNo), growing},
		"an outage that goes on":  {verdict(report.VerdictElsewhere, report.RetestLater), growing},
		"an outage that has gone": {verdict(report.VerdictElsewhere, report.RetestYes), nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.amend = tc.amend
			run := f.failing("e2e", "boom").Finish(false)
			f.GitHub.AddStatus(citest.Head,
				githubtest.Status{Context: "ci/prow/e2e", State: "failure", TargetURL: run.PageURL(), Created: time.Now()})
			f.update()
			f.GitHub.AgeComments(time.Hour) // the result's age counts, and not the comment's
			requests := f.countBucketRequests()
			var rebuilt []int
			for halfHours := 1; halfHours <= 16; halfHours++ {
				f.later += 30 * time.Minute
				assert.Equal(t, Unchanged, f.update())
				if requests.Swap(0) > 0 {
					rebuilt = append(rebuilt, halfHours)
				}
			}
			assert.Equal(t, tc.want, rebuilt)
			assert.Equal(t, []string{"POST"}, f.GitHub.Writes())
		})
	}
}

func TestARecheckWritesWhatHasChanged(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.update()
	f.publisher.Release, f.amend = "v2", func(r *report.Report) { r.Summary = "It is put better now." }
	assert.Equal(t, Unchanged, f.update())
	f.later = 45 * time.Minute
	assert.Equal(t, Edited, f.update())
	assert.Contains(t, f.comment(), "put better")
}

func TestNewSettingsThatChangeNothingWriteNothingAndCostLimitedTime(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.update()
	f.publisher.Settings = "other rules"
	assert.Equal(t, Unchanged, f.update())
	assert.Len(t, f.analysed, 2)
	assert.Equal(t, []string{"POST"}, f.GitHub.Writes())

	spent := f.newPass()
	spent.recheckLeft.Store(0)
	_, err := spent.Update(t.Context(), f.listed())
	require.NoError(t, err)
	assert.Len(t, f.analysed, 2)

	f.failing("unit", "bang").Finish(false)
	outcome, err := spent.Update(t.Context(), f.listed())
	require.NoError(t, err)
	assert.Equal(t, Edited, outcome.Action, "news never waits")
}

func TestAnEditedCommentIsRestored(t *testing.T) {
	for name, edit := range map[string]func(string) string{
		"in the middle":   func(body string) string { return strings.Replace(body, "boom", "nothing", 1) },
		"at the top":      func(body string) string { return "All fine.\r\n" + strings.ReplaceAll(body, "\n", "\r\n") },
		"after the state": func(body string) string { return body + "\nAll fine." },
		"in the state":    func(body string) string { return strings.Replace(body, statePrefix, statePrefix+"x", 1) },
	} {
		f := setUp(t)
		f.failing("e2e", "boom").Finish(false)
		f.update()
		written := f.comment()
		f.GitHub.EditComment(1, edit(written))
		assert.Equal(t, []Action{Edited, Unchanged}, []Action{f.update(), f.update()}, name)
		assert.Equal(t, written, f.comment(), name)
	}
}

func TestAMergedPullIsCorrectedAndGetsNoNewComment(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.update()
	f.Start(citest.Job{Test: "e2e"}).Finish(true)
	f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: "eeee6666"})
	assert.Equal(t, []Action{Edited, Unchanged}, []Action{f.update(), f.update()})
	assert.Contains(t, f.comment(), "✅")

	f.GitHub.DeleteComment(1)
	f.failing("optional", "boom").Finish(false)
	assert.Equal(t, Skipped, f.update())
}

func TestFilesThatArriveAfterTheirStatusReachTheNextPass(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	late := f.Start(citest.Job{Test: "unit"})
	late.Report("failure", "Job failed.")
	assert.Equal(t, []Action{Created, Unchanged}, []Action{f.update(), f.update()})
	assert.Len(t, f.analysed, 1, "waiting for one run analyses no other again")

	late.Step("test", false, "bang").Put("finished.json", `{"passed":false}`)
	assert.Equal(t, Edited, f.update())
	assert.Contains(t, f.comment(), "bang")
	requests := f.countBucketRequests()
	assert.Equal(t, Unchanged, f.update())
	assert.Zero(t, requests.Load())
}

func TestAbortedRunsStartNoCommentAndGetNoTick(t *testing.T) {
	f := setUp(t)
	f.Start(citest.Job{Test: "e2e"}).Report("failure", "Aborted by trigger plugin.")
	requests := f.countBucketRequests()
	assert.Equal(t, Skipped, f.update())
	assert.Zero(t, requests.Load())

	f.failing("unit", "boom").Finish(false)
	assert.Equal(t, Created, f.update())
	assert.Regexp(t, `(?s)1 job failed.*1 aborted`, f.comment())
	f.Start(citest.Job{Test: "unit"}).Finish(true)
	f.update()
	assert.NotContains(t, f.comment(), "✅")
}

func TestAPodThatWasNeverMadeIsExplainedByItsStatus(t *testing.T) {
	f := setUp(t)
	for _, pod := range []string{"1a2b", "3c4d"} {
		f.status("ci/prow/e2e-"+pod, "error", "",
			`Pod can not be created: pods "`+pod+`" is forbidden: exceeded quota`+"\u2001\u2001 BaseSHA:bbbb0000")
	}
	assert.Equal(t, []Action{Created, Unchanged}, []Action{f.update(), f.update()})
	assert.Regexp(t, "(?s)2 jobs failed\\..*is forbidden: exceeded quota`.*e2e-1a2b.*e2e-3c4d", f.comment())
	warnings, err := f.pass.Unread(t.Context())
	require.NoError(t, err)
	assert.Empty(t, warnings)
}

func TestACancelledOverrideBringsTheDiagnosisBack(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.status("ci/prow/e2e", "success", commentLink, "Overridden by an-admin")
	assert.Equal(t, Skipped, f.update())
	f.status("ci/prow/e2e", "failure", commentLink, "Override cancelled by an-admin")
	assert.Equal(t, []Action{Created, Unchanged}, []Action{f.update(), f.update()})
	assert.Contains(t, f.comment(), "boom")
	assert.Len(t, f.analysed, 1)
}

func TestARepositoryCanSwitchCommentsOffOrLeaveAJobOut(t *testing.T) {
	for _, setting := range []string{"enabled: false", "ignore_jobs: -e2e$"} {
		f := setUp(t)
		f.publisher.WithRules = func([]byte) (AnalyzeFunc, error) { return f.publisher.Analyze, nil }
		f.GitHub.SetFile("main", rules.RepositoryFile, "version: 1\ncomment:\n  "+setting+"\n")
		run := f.failing("e2e", "boom").Finish(false)
		assert.Equal(t, Skipped, f.update(), setting)
		assert.Empty(t, f.analysed, setting)
		assert.Equal(t, Skipped, f.announce(run).Action, setting)

		f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\nold")
		f.Start(citest.Job{Test: "unit"}).Finish(true)
		assert.Equal(t, Edited, f.update(), "a comment from before is still kept true")
		assert.NotContains(t, f.comment(), "✅", setting)
		assert.Equal(t, setting == "enabled: false", strings.Contains(f.comment(), "boom"), setting)
	}
}

func TestAPassAsksForNothingTwice(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.update()
	f.failing("unit", "bang").Finish(false)
	pull, before := f.listed(), len(f.GitHub.Requests())
	outcome, err := f.newPass().Update(t.Context(), pull)
	require.NoError(t, err)
	assert.Equal(t, Edited, outcome.Action)
	requests := slices.Sorted(slices.Values(f.GitHub.Requests()[before:]))
	assert.Equal(t, slices.Compact(slices.Clone(requests)), requests)
}

func TestAPullThatMovedOnSinceTheListingIsLeftToTheNextPass(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	pull := f.listed()
	f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: "cccc4444"})
	outcome, err := f.newPass().Update(t.Context(), pull)
	require.NoError(t, err)
	assert.Equal(t, "acme/gears#7 has changed since it was listed", outcome.Reason)
	assert.Empty(t, f.GitHub.Writes())

	f.announce(f.Start(citest.Job{Test: "e2e", Commit: "cccc4444"}).Step("test", false, "newer"))
	_, err = f.newPass().Update(t.Context(), pull)
	require.NoError(t, err)
	assert.Contains(t, f.comment(), "newer", "another writer's comment on the new commit stays")
}

func TestAPassDoesNotWriteAroundAnOutageOfGitHub(t *testing.T) {
	for _, part := range []string{"/check-runs", "/contents/"} {
		f := setUp(t)
		f.failing("e2e", "boom").Finish(false)
		f.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.Contains(r.URL.Path, part) {
				githubtest.Fail(w, http.StatusBadGateway, "Bad Gateway")
			} else {
				next.ServeHTTP(w, r)
			}
		})
		_, err := f.newPass().Update(t.Context(), f.listed())
		require.ErrorContains(t, err, "502", part)
		assert.Empty(t, f.GitHub.Writes(), part)

		// Another writer has no second chance. It gives up only if the repository may have switched comments off.
		_, err = f.publisher.Refresh(t.Context(), ref())
		assert.Equal(t, part == "/contents/", err != nil, part)
		assert.Equal(t, part == "/contents/", len(f.GitHub.Writes()) == 0, part)
	}
}
