package cli

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func (c *prowCase) step(own *citest.FakeRun, status int, args ...string) (stderr string) {
	c.t.Helper()
	c.env["JOB_SPEC"] = own.Spec
	_, stderr = c.whyred(status, append([]string{"step"}, args...)...)
	return stderr
}

func (c *prowCase) assertFilesName(text string) {
	c.t.Helper()
	for _, name := range []string{"whyred.json", "junit_whyred.xml", "whyred-summary.html"} {
		assert.Contains(c.t, c.artifact(name), text, name)
	}
}

func (c *prowCase) stepReport(name string) report.Report {
	c.t.Helper()
	var r report.Report
	require.NoError(c.t, json.Unmarshal([]byte(c.artifact(name)), &r))
	return r
}

type junitCase struct {
	Name      string    `xml:"name,attr"`
	Lifecycle string    `xml:"lifecycle,attr"`
	Skipped   *struct{} `xml:"skipped"`
	Failure   *struct{} `xml:"failure"`
}

// stepCase returns the one case of the step's JUnit, which must not count in an aggregated job.
func (c *prowCase) stepCase() junitCase {
	c.t.Helper()
	var suites struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	require.NoError(c.t, xml.Unmarshal([]byte(c.artifact("junit_whyred.xml")), &suites))
	require.Len(c.t, suites.Cases, 1)
	only := suites.Cases[0]
	assert.Equal(c.t, "informing", only.Lifecycle)
	assert.False(c.t, only.Skipped != nil && only.Failure != nil)
	return only
}

func TestStepWritesItsFilesBeforeItPosts(t *testing.T) {
	c := newProwCase(t)
	c.GitHub.InterceptOnce(http.MethodPost, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		assert.FileExists(t, filepath.Join(c.artifacts, "whyred-summary.html"))
		next.ServeHTTP(w, r)
	})
	own := c.denied(citest.Job{Test: "e2e", Silent: true})
	own.Put("prowjob.json", "{cut")
	c.step(own, 0, "--strict")
	c.assertFilesName(deniedBy)
	assert.Contains(t, c.comment(), own.Path, "JOB_SPEC is enough, with no status and no prowjob.json")
}

func TestStepOfAGreenRetestCorrectsTheComment(t *testing.T) {
	c := newProwCase(t)
	c.step(c.denied(citest.Job{Test: "e2e"}), 0)
	c.step(c.Start(citest.Job{Test: "e2e"}).Step("deploy", true, "done\n").Step("gather-extra", false, "error: timed out\n"), 0, "--strict")
	assert.Equal(t, report.None, c.stepReport("whyred.json").Category)
	assert.Contains(t, c.comment(), "No failures so far")
}

func TestStepSaysWhyItPostedNothing(t *testing.T) {
	for reason, job := range map[string]citest.Job{
		"a periodic run has no pull request":    {Type: "periodic"},
		"a batch run tests several":             {Type: "batch"},
		"commit dddd555 merged no pull request": {Type: "postsubmit", Commit: "dddd5555"},
		"there is no GitHub token":              {},
		"presubmit-gears-e2e has skip_report":   {Type: "presubmit", SkipReport: true},
	} {
		c := newProwCase(t)
		job.Test = "e2e"
		if job.Type == "" {
			delete(c.env, "GITHUB_TOKEN")
		}
		assert.Contains(t, c.step(c.denied(job), 0, "--strict"), "posted nothing: "+reason)
		c.assertFilesName(deniedBy)
		assert.Empty(t, c.GitHub.Writes())
	}
}

func TestStepRefusesAnAppsKeyNearAPullRequestsCode(t *testing.T) {
	const refusal = "will not use an App's key"
	app := []string{"--strict", "--github-app-id=1", "--github-app-private-key-path=missing.pem"}
	for _, kind := range []string{"presubmit", "batch"} {
		c := newProwCase(t)
		assert.Contains(t, c.step(c.denied(citest.Job{Test: "e2e", Type: kind}), 2, app...), refusal)
		c.assertFilesName(deniedBy)
		assert.Empty(t, c.GitHub.Requests())
	}
	c := newProwCase(t)
	assert.Contains(t, c.step(c.denied(citest.Job{Test: "e2e", Type: "postsubmit"}), 2, app...), "cannot read the file")
}

func TestStepFailsOnlyWhenStrict(t *testing.T) {
	refuse := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusForbidden) }
	stall := func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }
	for name, tc := range map[string]struct {
		arrange func(*prowCase)
		args    []string
		status  int
		says    string
		wrote   report.Category
	}{
		"GitHub refuses":     {arrange: (*prowCase).refuseGitHub, status: 1, says: "403", wrote: report.AdmissionRejection},
		"the bucket refuses": {arrange: func(c *prowCase) { c.InterceptBucket(refuse) }, status: 1, says: "private", wrote: report.Unknown},
		"the bucket stalls": {
			arrange: func(c *prowCase) { c.InterceptBucket(stall) }, args: []string{"--timeout=200ms"},
			status: 1, says: "--timeout", wrote: report.Unknown,
		},
		"no token file": {
			args:   []string{"--github-token-path=missing"},
			status: 2, says: "--github-token-path", wrote: report.AdmissionRejection,
		},
		"no rule file":     {args: []string{"--rules=missing.yaml"}, status: 2, says: "missing.yaml", wrote: report.Unknown},
		"a mistyped flag":  {args: []string{"--histroy=3"}, status: 2, says: "--histroy"},
		"waits for itself": {args: []string{"--job=presubmit-gears-e2e"}, status: 2, says: "wait for itself"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newProwCase(t)
			own := c.denied(citest.Job{Test: "e2e"})
			if tc.arrange != nil {
				tc.arrange(c)
			}
			assert.Contains(t, c.step(own, 0, tc.args...), tc.says)
			c.step(own, tc.status, append(tc.args, "--strict")...)
			if tc.wrote != "" {
				assert.Equal(t, tc.wrote, c.stepReport("whyred.json").Category)
				assert.Equal(t, tc.wrote == report.Unknown, c.stepCase().Skipped != nil, "an unread run is skipped")
			}
			assert.Empty(t, c.GitHub.Comments(citest.Pull, githubtest.Login))
		})
	}
}

func TestStepNeverCallsAnIncompleteUploadHealthy(t *testing.T) {
	c := newProwCase(t)
	own := c.Start(citest.Job{Test: "e2e"}).Step("install", true, "done\n")
	own.Put(own.StepDir("deploy")+"/artifacts/notes.txt", "started\n")
	assert.Contains(t, c.step(own, 0, "--timeout=3s"), "stopped waiting for the upload of artifacts/e2e/deploy")
	assert.NotEmpty(t, c.stepReport("whyred.json").Gaps)
}

func TestStepFailsNoCaseOfAGreenRunThatItReadInPart(t *testing.T) {
	c := newProwCase(t)
	own := c.Start(citest.Job{Test: "e2e"}).Step("install", true, "done\n").Step("deploy", true, "done\n")
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "deploy/finished.json") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	c.step(own, 0, "--timeout=3s")
	assert.NotEmpty(t, c.stepReport("whyred.json").Gaps)
	assert.NotNil(t, c.stepCase().Skipped)
}

func TestStepAsAPostsubmitOfItsOwn(t *testing.T) {
	c := newProwCase(t)
	const merge = "eeee6666"
	c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: merge})
	job := func(test string) citest.Job { return citest.Job{Test: test, Type: "postsubmit", Commit: merge} }
	green, red := c.Start(job("unit")).Finish(true), c.denied(job("e2e")).Finish(false)
	delete(c.env, "ARTIFACT_DIR")
	c.env["ARTIFACTS"] = c.artifacts

	stderr := c.step(c.Start(job("reporter")), 1, "--strict", "--wait=2s",
		"--job", green.JobName(), "--job", red.JobName(), "--job", "misspelt")
	assert.Contains(t, stderr, "logs/misspelt had no run on commit eeee666")
	c.assertFilesName(deniedBy)
	assert.Equal(t, report.None, c.stepReport("whyred-"+green.JobName()+".json").Category)
	assert.Equal(t, report.Unknown, c.stepReport("whyred-misspelt.json").Category)
	assert.Contains(t, c.comment(), "1 job failed after the merge")
	assert.Contains(t, c.comment(), "1 passed · newest")
}

func TestTheStepsOwnFilesDoNotChangeALaterDiagnosis(t *testing.T) {
	c := newProwCase(t)
	own := c.denied(citest.Job{Test: "e2e"})
	c.env["JOB_SPEC"] = own.Spec
	log, _ := c.whyred(0, "step", "--strict")
	for _, name := range []string{"whyred.json", "junit_whyred.xml", "whyred-summary.html"} {
		own.Put(own.StepDir("whyred-report")+"/artifacts/"+name, c.artifact(name))
	}
	own.Step("whyred-report", true, log).Finish(false)

	var later report.Report
	stdout, _ := c.whyred(0, "analyze", own.String(), "--output=json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &later))
	assert.Equal(t, c.stepReport("whyred.json").Findings, later.Findings)
}

func TestNoWriterPutsASkipReportJobOnThePullRequest(t *testing.T) {
	c := newProwCase(t)
	hidden := c.denied(citest.Job{Test: "hidden", SkipReport: true}).Finish(false)
	c.whyred(0, "analyze", hidden.String(), "--comment")
	c.whyred(0, "sweep", "gs://acme-ci/pr-logs/directory/"+hidden.JobName(), "--comment", "--since=100000h")
	assert.Empty(t, c.GitHub.Writes())

	shown := c.denied(citest.Job{Test: "shown"}).Finish(false)
	c.step(c.Start(citest.Job{Test: "whyred"}), 0, "--strict", "--job", hidden.JobName(), "--job", shown.JobName())
	assert.Contains(t, c.comment(), shown.Path)
	assert.NotContains(t, c.comment(), "hidden")
}
