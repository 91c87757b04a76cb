package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

const (
	deniedBy  = "teeth.gears.example.com"
	deniedLog = `Error from server (Forbidden): error when creating "gear.yaml": admission webhook "` + deniedBy +
		`" denied the request: spec.teeth must be even` + "\n"
	pullLink = "https://github.com/acme/gears/pull/7"
)

// prowCase runs commands against a bucket and a GitHub of their own.
type prowCase struct {
	*citest.World
	t         *testing.T
	artifacts string
	env       map[string]string
}

func newProwCase(t *testing.T) *prowCase {
	c := &prowCase{World: citest.New(t), t: t, artifacts: t.TempDir()}
	t.Setenv("STORAGE_EMULATOR_HOST", c.BucketURL)
	c.env = map[string]string{"GITHUB_API_URL": c.GitHub.URL, "GITHUB_TOKEN": githubtest.Token, "ARTIFACT_DIR": c.artifacts}
	return c
}

func (c *prowCase) whyred(status int, args ...string) (stdout, stderr string) {
	c.t.Helper()
	var out, log strings.Builder
	p := &process{stdin: strings.NewReader(""), stdout: &out, stderr: &log, getenv: func(name string) string { return c.env[name] }}
	require.Equal(c.t, status, run(c.t.Context(), p, args), log.String())
	require.NotContains(c.t, out.String()+log.String(), githubtest.Token)
	return out.String(), log.String()
}

// denied starts a run whose test step has failed.
func (c *prowCase) denied(job citest.Job) *citest.FakeRun {
	return c.Start(job).Step("install", true, "done\n").Step("deploy", false, deniedLog)
}

func (c *prowCase) comment() string {
	c.t.Helper()
	comments := c.GitHub.Comments(citest.Pull, githubtest.Login)
	require.Len(c.t, comments, 1)
	return comments[0].Body
}

func (c *prowCase) artifact(name string) string {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.artifacts, name))
	require.NoError(c.t, err)
	return string(content)
}

func (c *prowCase) refuseGitHub() {
	c.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet {
			next.ServeHTTP(w, r)
		} else {
			githubtest.Fail(w, http.StatusForbidden, "Resource not accessible by personal access token")
		}
	})
}

func TestAnalyzeComments(t *testing.T) {
	c := newProwCase(t)
	link := c.denied(citest.Job{Test: "e2e"}).Finish(false).PageURL()
	c.denied(citest.Job{Test: "e2e-too"})

	c.whyred(0, "analyze", link)
	draft, _ := c.whyred(0, "analyze", link, "--dry-run")
	assert.Empty(t, c.GitHub.Writes())

	stdout, stderr := c.whyred(0, "analyze", link, "--comment", "--output", "json")
	assert.True(t, json.Valid([]byte(stdout)))
	assert.Contains(t, stderr, "created the comment on acme/gears#7")
	assert.True(t, strings.HasPrefix(c.comment(), draft+"\n<!-- whyred-state "), "a dry run leaves out only the hidden line")
	assert.Contains(t, draft, "1 job failed, and a step in 1 unfinished job")

	_, stderr = c.whyred(0, "pr", pullLink, "--comment")
	assert.Contains(t, stderr, "is up to date", "every writer builds the same text")
	assert.Equal(t, []string{"POST"}, c.GitHub.Writes())
}

func TestAFailedPostKeepsTheReport(t *testing.T) {
	c := newProwCase(t)
	link := c.denied(citest.Job{Test: "e2e"}).Finish(false).PageURL()
	c.refuseGitHub()
	for _, args := range [][]string{{"analyze", link, "--comment"}, {"pr", pullLink, "--comment"}} {
		c.env["GITHUB_TOKEN"] = githubtest.Token
		stdout, stderr := c.whyred(1, args...)
		assert.Contains(t, stdout, deniedBy)
		assert.Contains(t, stderr, "the token needs write access")

		c.env["GITHUB_TOKEN"] = ""
		stdout, stderr = c.whyred(1, args...)
		assert.Contains(t, stdout, deniedBy)
		assert.Contains(t, stderr, "set GITHUB_TOKEN")
	}
}

// closeBucket makes the bucket private, and returns the file of a key to it.
func (c *prowCase) closeBucket() string {
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
		case r.Header.Get("Authorization") == "Bearer granted":
			next.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	key := filepath.Join(c.t.TempDir(), "key.json")
	require.NoError(c.t, os.WriteFile(key, fmt.Appendf(nil,
		`{"type": "external_account_authorized_user", "token_url": "%s/token", `+
			`"client_id": "a", "client_secret": "b", "refresh_token": "c"}`, c.BucketURL), 0o600))
	return key
}

func TestAPrivateBucketIsQuotedOnlyWithAFlag(t *testing.T) {
	c := newProwCase(t)
	link := c.denied(citest.Job{Test: "e2e"}).Finish(false).PageURL()
	key := c.closeBucket()
	for _, args := range [][]string{{"analyze", link}, {"pr", pullLink}, {"sweep", sweptPresubmit}} {
		args = append(args, "--comment", "--gcs-credentials", key)
		stdout, _ := c.whyred(0, args...)
		assert.Equal(t, args[0] != "sweep", strings.Contains(stdout, deniedBy), "only a pass keeps the text out of its own output")
		assert.Contains(t, c.comment(), "admission-rejection")
		assert.NotContains(t, c.comment(), deniedBy)
		c.whyred(0, append(args, "--quote-private")...)
		assert.Contains(t, c.comment(), deniedBy)
	}

	// Markdown is made to be pasted.
	for _, args := range [][]string{{"analyze", link}, {"pr", pullLink}} {
		args = append(args, "--output=markdown", "--gcs-credentials", key)
		stdout, _ := c.whyred(0, args...)
		assert.NotContains(t, stdout, deniedBy)
		stdout, _ = c.whyred(0, append(args, "--quote-private")...)
		assert.Contains(t, stdout, deniedBy)
	}
}

func TestAPullCannotHaveAnotherPrivateRunQuoted(t *testing.T) {
	for name, point := range map[string]func(c *prowCase, link string){
		"by a status": func(c *prowCase, link string) {
			c.GitHub.AddStatus(citest.Head, githubtest.Status{Context: "e2e", State: "failure", TargetURL: link})
		},
		"by passing for an aggregated job": func(c *prowCase, link string) {
			run := c.Start(citest.Job{Test: "e2e"})
			run.Put(run.StepDir("test")+"/artifacts/junit-aggregated.xml", `<testsuite><testcase name="a">
<failure message="Passed 0 times: we require at least 6 attempts"/><system-out>name: a
failures:
- humanurl: `+link+`
</system-out></testcase></testsuite>`)
			run.Step("test", false, "Some tests failed aggregation.\n").Finish(false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newProwCase(t)
			point(c, c.denied(citest.Job{Repo: "vault", Test: "e2e", Type: "periodic", Silent: true}).Finish(false).PageURL())
			stdout, _ := c.whyred(0, "pr", pullLink, "--dry-run", "--quote-private", "--gcs-credentials", c.closeBucket())
			assert.Contains(t, stdout, markdown.Marker)
			assert.NotContains(t, stdout, deniedBy)
		})
	}
}

func TestADryRunOfAFileNeedsNoGitHub(t *testing.T) {
	c := newProwCase(t)
	file := filepath.Join(t.TempDir(), "build-log.txt")
	require.NoError(t, os.WriteFile(file, []byte(deniedLog), 0o600))
	stdout, _ := c.whyred(0, "analyze", file, "--dry-run")
	assert.True(t, strings.HasPrefix(stdout, markdown.Marker))
	assert.Contains(t, stdout, deniedBy)
	assert.Empty(t, c.GitHub.Requests())
}

func TestHistoryLearnsTheChangedFilesAndCanDoWithout(t *testing.T) {
	c := newProwCase(t)
	c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, Files: []string{"pkg/gear/teeth.go"}})
	run := c.Start(citest.Job{Test: "unit"}).Step("build", false, "# example.com/gears/pkg/gear\n"+
		"pkg/gear/teeth.go:12:9: undefined: count\nmake: *** [Makefile:4: build] Error 1\n").Finish(false)
	verdict := func() report.Verdict {
		var r report.Report
		stdout, _ := c.whyred(0, "analyze", run.PageURL(), "--output", "json")
		require.NoError(t, json.Unmarshal([]byte(stdout), &r))
		require.NotNil(t, r.History)
		return r.History.Verdict
	}
	assert.Equal(t, report.VerdictThisChange, verdict())
	delete(c.env, "GITHUB_TOKEN")
	assert.Equal(t, report.VerdictThisChange, verdict(), "a public repository needs no token")
	for _, token := range []string{"expired", "not\none word"} {
		c.env["GITHUB_TOKEN"] = token
		assert.Equal(t, report.VerdictUnknown, verdict())
	}
}

func TestVerboseShowsTheRequestsToGitHub(t *testing.T) {
	c := newProwCase(t)
	run := c.denied(citest.Job{Test: "e2e"}).Finish(false)
	_, log := c.whyred(0, "analyze", run.PageURL(), "--comment", "--verbose")
	assert.Contains(t, log, `msg="asked GitHub" method=POST path=/api/v3/repos/acme/gears/issues/7/comments status=201`)
}

func TestPRPrintsEveryJob(t *testing.T) {
	c := newProwCase(t)
	delete(c.env, "GITHUB_TOKEN")
	c.denied(citest.Job{Test: "e2e-aws"}).Finish(false)
	c.denied(citest.Job{Test: "e2e-gcp"})
	c.Start(citest.Job{Test: "unit"}).Finish(true)
	c.Start(citest.Job{Test: "slow"})

	stdout, _ := c.whyred(0, "pr", pullLink)
	const heading = "acme/gears#7: 1 job failed, and a step in 1 unfinished job.\ncommit aaaa111 · 1 passed · 1 running\n"
	assert.True(t, strings.HasPrefix(stdout, heading), stdout)
	for _, want := range []string{deniedBy, "e2e-aws, e2e-gcp (unfinished)", "Running    slow"} {
		assert.Contains(t, stdout, want)
	}

	var d report.Digest
	stdout, _ = c.whyred(0, "pr", pullLink, "--output", "json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &d))
	assert.Equal(t, []int{4, 2}, []int{d.Runs, d.Groups[0].Runs})

	stdout, _ = c.whyred(0, "pr", pullLink, "--output", "markdown")
	assert.True(t, strings.HasPrefix(stdout, markdown.Marker))
}

func TestPRMistakesNameTheirFix(t *testing.T) {
	c := newProwCase(t)
	_, stderr := c.whyred(1, "pr", "https://github.com/acme/gears/pull/99")
	assert.Contains(t, stderr, "cannot read acme/gears#99: GitHub answered 404")
	_, stderr = c.whyred(2, "pr", "gs://acme-ci/logs/e2e/1")
	assert.Contains(t, stderr, "paste a link like")
	_, stderr = c.whyred(2, "pr", pullLink, "--github-token-path", githubtest.Token)
	assert.Contains(t, stderr, "--github-token-path")

	noEndpoint := &process{getenv: func(string) string { return "" }}
	require.ErrorContains(t, checkHost(noEndpoint, "ghe.example.com"), "GITHUB_API_URL=https://ghe.example.com/api/v3")
	require.NoError(t, checkHost(noEndpoint, "github.com"))
}
