package publish

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestAnAbortedRunIsNoEarlierFailure(t *testing.T) {
	for description, earlier := range map[string]int{
		"Job failed.":                         1,
		"Aborted by trigger plugin.":          0,
		"a-user successfully aborted 5f0c1e.": 0,
		"Successfully aborted 5f0c1e.":        0,
	} {
		f := setUp(t)
		f.Start(citest.Job{Test: "e2e"}).Report("failure", description)
		f.Start(citest.Job{Test: "e2e"}).Finish(true)
		assert.Len(t, f.refresh().Digest.Pull.Retested, earlier, description)
	}
}

func TestEveryCheckRunReachesTheDigest(t *testing.T) {
	f := setUp(t)
	ended := func(conclusion string) githubtest.CheckRun {
		return githubtest.CheckRun{Name: conclusion, Status: "completed", Conclusion: conclusion}
	}
	f.GitHub.SetCheckRuns(citest.Head,
		ended("success"), ended("timed_out"), ended("failure"), ended("cancelled"), ended("action_required"), ended("skipped"), ended("neutral"),
		githubtest.CheckRun{Name: "queued", Status: "queued"}, githubtest.CheckRun{Name: "going", Status: "in_progress"})
	pull := f.refresh().Digest.Pull
	assert.Equal(t, []string{"action_required", "cancelled", "failure", "timed_out"}, pull.OtherFailed)
	assert.Equal(t, []string{"neutral", "skipped"}, pull.OtherSkipped)
	assert.Equal(t, []string{"queued"}, pull.NotStarted)
	assert.Equal(t, []string{"going"}, pull.OtherRunning)
}

func TestATokenThatMayNotReadCheckRunsStillComments(t *testing.T) {
	f := setUp(t)
	f.refuseGitHub("/check-runs")
	f.failing("e2e", "boom").Finish(false)
	assert.Equal(t, []Action{Created, Unchanged}, []Action{f.update(), f.update()})
	assert.Contains(t, f.comment(), "boom")

	f.Start(citest.Job{Test: "e2e"}).Finish(true)
	assert.True(t, f.refresh().Digest.Pull.ChecksUnread)
	assert.NotContains(t, f.comment(), "✅", "a check run may be red")
}

func TestTideDoesNotWithholdTheTick(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.refresh()
	f.Start(citest.Job{Test: "e2e"}).Finish(true)
	f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "tide", State: "pending", Description: "Not mergeable. Needs lgtm label."})
	f.refresh()
	assert.Contains(t, f.comment(), "✅")

	f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "ci/prow/second-stage", State: "pending"})
	f.refresh()
	assert.NotContains(t, f.comment(), "✅")
}

func TestALinkToAnotherRunIsNotFollowed(t *testing.T) {
	const otherRepo = `{"spec":{"type":"presubmit","refs":{"org":"acme-private","repo":"gears","pulls":[{"number":7,"sha":"` +
		citest.Head + `"}]}}}`
	for name, tc := range map[string]struct {
		commit, prowJob   string
		private, followed bool
	}{
		"its own private run":                   {private: true, followed: true},
		"another commit's private run":          {commit: "dddd5555", private: true},
		"a private fork's run of this commit":   {prowJob: otherRepo, private: true},
		"a private run that names no commit":    {prowJob: "{}", private: true},
		"another commit's public run":           {commit: "dddd5555"},
		"a public run that names no commit":     {prowJob: "{}", followed: true},
		"a public run from before a repo moved": {prowJob: otherRepo, followed: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.publisher.Private = func(string) bool { return tc.private }
			run := f.Start(citest.Job{Test: "e2e", Commit: tc.commit, Silent: true}).Step("test", false, "boom").Finish(false)
			if tc.prowJob != "" {
				run.Put("prowjob.json", tc.prowJob)
			}
			f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "e2e", State: "failure", TargetURL: run.PageURL()})
			outcome := f.refresh()
			assert.Equal(t, tc.followed, len(f.analysed) == 1)
			assert.Equal(t, tc.followed, strings.Contains(outcome.Body, "boom"))
			assert.Equal(t, tc.followed, outcome.Digest.Unread == 0)
		})
	}
}

// signWithRules makes every summary the content of the rule file.
func (f *fixture) signWithRules() {
	f.publisher.WithRules = func(file []byte) (AnalyzeFunc, error) {
		if string(file) == "broken" {
			return nil, errors.New("first mistake\nsecond\nthird")
		}
		return func(ctx context.Context, link string) (*report.Report, error) {
			r, err := f.analyze(ctx, link)
			r.Summary += " " + string(file)
			return r, err
		}, nil
	}
}

func TestTheBaseBranchsRulesApplyToEveryWritersRuns(t *testing.T) {
	f := setUp(t)
	f.signWithRules()
	f.GitHub.SetFile("main", rules.RepositoryFile, "from the base")
	f.GitHub.SetFile(citest.Head, rules.RepositoryFile, "from the head")
	outcome := f.announce(f.failing("e2e", "boom"))
	assert.Equal(t, "It said `boom`. from the base", outcome.Digest.Groups[0].Summary)
	assert.Equal(t, Unchanged, f.refresh().Action)
}

func TestRulesThatCannotBeUsedCostOneLine(t *testing.T) {
	f := setUp(t)
	f.signWithRules()
	f.GitHub.SetFile("main", rules.RepositoryFile, "broken")
	f.failing("e2e", "boom")

	f.refuseGitHub(rules.RepositoryFile)
	assert.Equal(t, "cannot read .whyred.yaml on main: the token may not read the repository's contents",
		f.refresh().Digest.Pull.RulesError)
	assert.Contains(t, f.comment(), "boom")

	f.GitHub.Intercept(nil)
	f.publisher.repositories.Clear()
	assert.Equal(t, "first mistake (and 2 more)", f.refresh().Digest.Pull.RulesError)
	assert.Contains(t, f.comment(), "boom")
}

func TestACheckCountsOnceAndLinksToItsFailure(t *testing.T) {
	f := setUp(t)
	run := func(id int64, name, conclusion string) githubtest.CheckRun {
		return githubtest.CheckRun{ID: id, Name: name, Status: "completed", Conclusion: conclusion,
			URL: "https://ci.example.com/" + conclusion}
	}
	f.GitHub.SetCheckRuns(citest.Head, run(1, "title", "failure"), run(2, "title", "success"), run(3, "lint", "failure"),
		run(3, "lint", "success"))
	f.status("coverage", "failure", "https://coverage.example.com/1", "")
	pull := f.refresh().Digest.Pull
	assert.Equal(t, []string{"lint", "coverage"}, pull.OtherFailed)
	assert.Equal(t, map[string]string{"lint": "https://ci.example.com/failure", "coverage": "https://coverage.example.com/1"}, pull.Links)
}
