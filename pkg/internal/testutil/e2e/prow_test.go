//go:build e2e

// Package e2e runs whyred on what Prow's own pod utilities upload. "make e2e"
// builds them, and puts them on PATH together with whyred and ci/e2e/pod.
package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

// password is what the failing test prints.
const password = "marlinfin"

// prow runs jobs that upload to a bucket of its own, and report to its own GitHub.
type prow struct {
	*citest.World
	t *testing.T
	// env takes little from the process, which may itself be in a job with a token.
	env  []string
	runs int
}

const s3CredentialsFile = `{
  "region": "minio", "endpoint": %q, "s3_force_path_style": true,
  "access_key": "prow", "secret_key": "made-up", "request_checksum_calculation": "when_required"
}`

func newProw(t *testing.T) *prow {
	t.Parallel()
	p := &prow{World: citest.New(t), t: t}
	token := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(token, []byte(githubtest.Token), 0o600))
	s3Credentials := filepath.Join(t.TempDir(), "service-account.json")
	require.NoError(t, os.WriteFile(s3Credentials, fmt.Appendf(nil, s3CredentialsFile, p.S3URL), 0o600))
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	p.env = []string{
		"PATH=" + os.Getenv("PATH"), "GOCACHE=" + strings.TrimSpace(string(cache)), "GOPROXY=off",
		"STORAGE_EMULATOR_HOST=" + p.BucketURL, "GITHUB_API_URL=" + p.GitHub.URL, "WHYRED_TOKEN_PATH=" + token,
		"S3_CREDENTIALS_FILE=" + s3Credentials, "AWS_ENDPOINT_URL_S3=" + p.S3URL, "AWS_EC2_METADATA_DISABLED=true",
		"POST_STEP=../../../../ci/step-registry/whyred/report/whyred-report-commands.sh", "DB_PASSWORD=" + password,
	}
	return p
}

// job is a presubmit on the head of citest.Pull, or a postsubmit on a commit.
type job struct {
	name, timeout, postsubmitOn string
	// gzip has the sidecar compress what it uploads, as OpenShift's does.
	gzip bool
	// store is "gs", the default, or "s3".
	store string
}

type run struct {
	bucket, dir, url string
	passed           bool
}

const prowJob = `{
  "metadata": {"name": "prowjob-%[1]s"},
  "spec": {
    "type": %[2]q, "agent": "kubernetes", "job": "gears-%[3]s", "report": true,
    "context": "ci/prow/%[3]s", "rerun_command": "/test %[3]s",
    "refs": {"org": "acme", "repo": "gears", "base_ref": "main", %[4]s},
    "decoration_config": {
      "timeout": %[5]q, "grace_period": "5m", "utility_images": {},
      "gcs_configuration": {"bucket": "%[8]s://acme-ci", "path_strategy": "explicit", "compress_file_types": [%[6]s]}
    }
  },
  "status": {"build_id": %[1]q, "url": %[7]q}
}`

// run runs a command in the job's pod, and sets its commit status as crier does.
func (p *prow) run(j job, command ...string) run {
	p.t.Helper()
	p.runs++
	id := strconv.Itoa(1000 + p.runs)
	kind, commit, dir := "presubmit", citest.Head, fmt.Sprint("pr-logs/pull/acme_gears/", citest.Pull)
	refs := fmt.Sprintf(`"base_sha": "bbbb0000", "pulls": [{"number": %d, "author": "author", "sha": %q}]`, citest.Pull, commit)
	if j.postsubmitOn != "" {
		kind, commit, dir, refs = "postsubmit", j.postsubmitOn, "logs", fmt.Sprintf(`"base_sha": %q`, j.postsubmitOn)
	}
	var compressed string
	if j.gzip {
		compressed = `"txt", "log", "json", "xml", "html"`
	}
	store := cmp.Or(j.store, "gs")
	r := run{bucket: strings.TrimPrefix(store+"://acme-ci", "gs://"), dir: dir + "/gears-" + j.name + "/" + id}
	r.url = "https://prow.example.com/view/" + store + "/acme-ci/" + r.dir
	file := filepath.Join(p.t.TempDir(), "prowjob.json")
	content := fmt.Appendf(nil, prowJob, id, kind, j.name, refs, cmp.Or(j.timeout, "10m"), compressed, r.url, store)
	require.NoError(p.t, os.WriteFile(file, content, 0o600))

	status := githubtest.Status{Context: "ci/prow/" + j.name, State: "pending", Description: "Job triggered.", TargetURL: r.url}
	p.GitHub.AddStatus(commit, status)
	pod := exec.CommandContext(p.t.Context(), "pod", append([]string{"-job", file}, command...)...)
	pod.Env = p.env
	output, err := pod.CombinedOutput()
	require.Contains(p.t, []int{0, 1}, pod.ProcessState.ExitCode(), "%v: %s", err, output)

	status.State, status.Description = "failure", "Job failed."
	r.passed = err == nil
	if r.passed {
		status.State, status.Description = "success", "Job succeeded."
	}
	p.GitHub.AddStatus(commit, status)
	return r
}

// uploaded returns one of a run's files.
func (p *prow) uploaded(r run, name string) []byte {
	p.t.Helper()
	content, err := artifact.ReadAll(p.t.Context(), p.Bucket.Source(r.bucket, r.dir), name)
	require.NoError(p.t, err, name)
	return content
}

// result is what whyred wrote about a run.
type result struct {
	report.Report
	cases []testCase
}

type testCase struct {
	Lifecycle string    `xml:"lifecycle,attr"`
	Skipped   *struct{} `xml:"skipped"`
	Failure   *string   `xml:"failure"`
}

func (p *prow) parse(reportJSON, junitXML []byte) result {
	p.t.Helper()
	var parsed result
	require.NoError(p.t, json.Unmarshal(reportJSON, &parsed.Report))
	var suites struct {
		Cases []testCase `xml:"testsuite>testcase"`
	}
	require.NoError(p.t, xml.Unmarshal(junitXML, &suites))
	parsed.cases = suites.Cases
	require.NotEmpty(p.t, parsed.cases, "%s", junitXML)
	assert.Empty(p.t, parsed.Gaps)
	assert.NotContains(p.t, string(reportJSON)+string(junitXML), password)
	return parsed
}

// stepResult reads what "whyred step" left in a directory of the run.
func (p *prow) stepResult(r run, dir string) result {
	p.t.Helper()
	page := string(p.uploaded(r, dir+"/whyred-summary.html"))
	assert.Contains(p.t, page, "<title>")
	assert.NotContains(p.t, page, password)
	parsed := p.parse(p.uploaded(r, dir+"/whyred.json"), p.uploaded(r, dir+"/junit_whyred.xml"))
	assert.Equal(p.t, "informing", parsed.cases[0].Lifecycle)
	return parsed
}

// analyze gives whyred the run's URL, and has it comment.
func (p *prow) analyze(r run) result {
	p.t.Helper()
	junit := filepath.Join(p.t.TempDir(), "junit.xml")
	whyred := exec.CommandContext(p.t.Context(), "whyred", "analyze", r.url, "--output=json", "--junit", junit, "--comment")
	var stderr bytes.Buffer
	whyred.Env, whyred.Stderr = append([]string{"GITHUB_TOKEN=" + githubtest.Token}, p.env...), &stderr
	stdout, err := whyred.Output()
	require.NoError(p.t, err, "%s", &stderr)
	written, err := os.ReadFile(junit)
	require.NoError(p.t, err)
	return p.parse(stdout, written)
}

// comment returns the one comment on the pull request.
func (p *prow) comment() string {
	p.t.Helper()
	comments := p.GitHub.Comments(citest.Pull, githubtest.Login)
	require.Len(p.t, comments, 1)
	p.t.Log(comments[0].Body)
	assert.NotContains(p.t, comments[0].Body, password)
	return comments[0].Body
}
