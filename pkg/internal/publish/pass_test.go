package publish

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/citest"
	"github.com/whyred/whyred/pkg/internal/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/render/markdown"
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
	assert.Equal(t, []string{"GET /pulls/7", "GET /commits/" + citest.Head + "/statuses", "GET /issues/7/comments"}, f.GitHub.Requests())
}

func TestWhatIsNews(t *testing.T) {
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
		"a rule file":     {func(f *fixture) { f.GitHub.SetFile("main", rulesFile, "known") }, Edited},
		"another release": {func(f *fixture) { f.publisher.Settings = "v2" }, Edited},
		"a deletion":      {func(f *fixture) { f.GitHub.DeleteComment(1) }, Created},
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

func TestAProvisionalCommentIsRebuiltAtGrowingIntervals(t *testing.T) {
	verdict := func(verdict report.Verdict, retest report.Retest) func(*report.Report) {
		return func(r *report.Report) { r.History, r.Retest = &report.History{Verdict: verdict}, retest }
	}
	growing := []int{1, 3, 7, 15}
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
			f.failing("e2e", "boom").Finish(false)
			f.update()
			requests := f.countBucketRequests()
			var rebuilt []int
			for halfHours := 1; halfHours <= 16; halfHours++ {
				f.GitHub.AgeComments(30 * time.Minute)
				if f.update(); requests.Swap(0) > 0 {
					rebuilt = append(rebuilt, halfHours)
				}
			}
			assert.Equal(t, tc.want, rebuilt)
		})
	}
}
