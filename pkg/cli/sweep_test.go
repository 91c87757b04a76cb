package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

const (
	sweptPeriodic  = "gs://acme-ci/logs/periodic-gears-e2e"
	sweptPresubmit = "gs://acme-ci/pr-logs/directory/presubmit-gears-e2e"
)

// nightlies makes three denials, two failures that no rule knows, and two passes.
func (c *prowCase) nightlies() (newest *citest.FakeRun) {
	job := citest.Job{Test: "e2e", Type: "periodic"}
	for range 3 {
		c.denied(job).Finish(false)
	}
	for range 2 {
		c.Start(job).Step("seed", false, "error: the gears do not mesh\n").Finish(false)
		newest = c.Start(job).Step("seed", true, "done\n").Finish(true)
	}
	return newest
}

func TestSweepRanksCausesAndReportsAnUnreadableRun(t *testing.T) {
	c := newProwCase(t)
	refused := c.nightlies()
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, refused.Path) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	stdout, stderr := c.whyred(0, "sweep", sweptPeriodic, "--output=json", "--html", filepath.Join(c.artifacts, "sweep.html"))
	assert.Empty(t, stderr)
	var d report.Digest
	require.NoError(t, json.Unmarshal([]byte(stdout), &d))
	require.Len(t, d.Groups, 2)
	assert.Equal(t, []any{report.AdmissionRejection, 3, 2}, []any{d.Groups[0].Category, d.Groups[0].Runs, d.Groups[1].Runs})
	assert.Nil(t, d.Groups[0].Examples[0].History)
	assert.Equal(t, []report.Gap{{Path: refused.String(), Reason: "the bucket refused access"}}, d.Unreadable)
	assert.Contains(t, c.artifact("sweep.html"), "the gears do not mesh")

	stdout, stderr = c.whyred(0, "sweep", sweptPeriodic, "--output=ndjson")
	assert.Equal(t, 6, strings.Count(stdout, "\n"))
	assert.Contains(t, stderr, refused.String())
	_, stderr = c.whyred(1, "sweep", sweptPeriodic, "--output=ndjson", "--shard=0/1")
	assert.Contains(t, stderr, "this shard lacks 1 run")

	_, stderr = c.whyred(1, "sweep", sweptPeriodic, "--limit=1")
	assert.Contains(t, stderr, "cannot read any run")
	stdout, stderr = c.whyred(1, "sweep", sweptPeriodic+"-typo", sweptPeriodic)
	assert.Contains(t, stdout, "5 of 6 runs failed")
	assert.Contains(t, stderr, "e2e-typo: it has no runs")
}

func TestMergedShardsEqualOneSweep(t *testing.T) {
	c := newProwCase(t)
	c.nightlies()
	args := []string{"sweep", "--merge"}
	for _, index := range []int{2, 0, 1, 0} {
		lines, _ := c.whyred(0, "sweep", sweptPeriodic, "--output=ndjson", fmt.Sprintf("--shard=%d/3", index))
		file := filepath.Join(t.TempDir(), "shard.ndjson")
		require.NoError(t, os.WriteFile(file, []byte(lines), 0o600))
		args = append(args, file)
	}
	for _, format := range []string{"--output=text", "--output=json", "--output=markdown"} {
		whole, _ := c.whyred(0, "sweep", sweptPeriodic, format)
		merged, _ := c.whyred(0, append(args, format)...)
		assert.Contains(t, whole, deniedBy)
		assert.Equal(t, whole, merged)
	}
}

// The file is as the released whyred, commit 8e7e0e8, wrote it.
func TestReleasedReportsMergeWhole(t *testing.T) {
	const file = "testdata/released-sweep.ndjson"
	stored, err := os.ReadFile(file)
	require.NoError(t, err)
	c := newProwCase(t)
	stdout, _ := c.whyred(0, "sweep", "--merge", file, "--output=ndjson")
	asArray := func(lines string) string { return "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]" }
	assert.JSONEq(t, asArray(string(stored)), asArray(stdout))

	stdout, _ = c.whyred(0, "sweep", "--merge", file)
	assert.Contains(t, stdout, "50% (1 of 2)")
	assert.Contains(t, stdout, "require-limits.policy.example.com")
}

func TestABugReportsEntryLabelsItsCauseAndNoOther(t *testing.T) {
	c := newProwCase(t)
	c.nightlies()
	for _, pod := range []string{"gears-76c5cbbd7c-xkqzp", "gears-5d8f9b6c44-7tq2m"} {
		c.Start(citest.Job{Test: "unit", Type: "periodic"}).
			Step("seed", false, `Error from server (Forbidden): pods "`+pod+`" is forbidden: `+
				`exceeded quota: it's (very) full, requested: cpu=2`+"\n").Finish(false)
	}
	c.Start(citest.Job{Test: "unit", Type: "periodic"}).
		Step("test", false, "--- FAIL: TestMesh/a+b (0.01s)\n    mesh_test.go:9: no\nFAIL\n").Finish(false)
	const jobs = "gs://acme-ci/logs/periodic-*"
	sweep := func(args ...string) []report.Group {
		stdout, _ := c.whyred(0, append([]string{"sweep", jobs, "--output=json"}, args...)...)
		var d report.Digest
		require.NoError(t, json.Unmarshal([]byte(stdout), &d))
		return d.Groups
	}
	groups := sweep()
	require.GreaterOrEqual(t, len(groups), 4)
	for _, filed := range groups {
		bug, _ := c.whyred(0, "sweep", jobs, "--cause", filed.Signature)
		_, entry, _ := strings.Cut(bug, "```yaml\n")
		file := filepath.Join(t.TempDir(), "known.yaml")
		require.NoError(t, os.WriteFile(file, []byte(strings.TrimSuffix(entry, "```\n")), 0o600))
		for _, g := range sweep("--rules", file) {
			for _, r := range g.Examples {
				assert.Equal(t, g.Signature == filed.Signature, r.Findings[0].KnownIssue != "", "%s\non %s", entry, r.Summary)
			}
		}
		bug, _ = c.whyred(0, "sweep", jobs, "--cause", filed.Signature, "--rules", file)
		assert.Contains(t, bug, "labelled already")
		assert.Len(t, sweep("--cause", filed.Signature), 1)
	}
	_, stderr := c.whyred(1, "sweep", jobs, "--cause", "typo")
	assert.Contains(t, stderr, `none of these runs has "typo"`)
}

func TestSweepSaysWhenTheLimitCutsItsWindow(t *testing.T) {
	c := newProwCase(t)
	c.nightlies()
	stdout, stderr := c.whyred(0, "sweep", sweptPeriodic, "--since=2020-01-01", "--until=2099-01-01", "--limit=4")
	assert.Contains(t, stdout, "2 of 4 runs failed")
	assert.Contains(t, stderr, "--limit 4 leaves out runs")
	stdout, _ = c.whyred(0, "sweep", sweptPeriodic, "--until=2020-01-01")
	assert.Equal(t, "No runs\n", stdout)
}

func TestSweepKeepsTheCommentsOfOpenPulls(t *testing.T) {
	c := newProwCase(t)
	for _, pull := range []int{5, 6} {
		c.GitHub.SetPull(githubtest.Pull{Number: pull, Head: fmt.Sprint("head", pull), Closed: true})
		c.denied(citest.Job{Test: "e2e", Pull: pull, Commit: fmt.Sprint("head", pull)}).Finish(false)
	}
	c.denied(citest.Job{Test: "e2e"}).Finish(false)

	draft, _ := c.whyred(0, "sweep", sweptPresubmit, "--dry-run")
	assert.Empty(t, c.GitHub.Writes())
	for index := range 3 {
		c.whyred(0, "sweep", sweptPresubmit, "--comment", fmt.Sprintf("--shard=%d/3", index))
	}
	assert.Contains(t, draft, strings.Split(c.comment(), "\n\n<!-- whyred-state ")[0])
	assert.Contains(t, c.comment(), "The same failure in 2 of 2 runs on other PRs")
	_, stderr := c.whyred(0, "sweep", sweptPresubmit, "--comment")
	assert.Contains(t, stderr, "3 pull requests: 0 created, 0 edited, 1 unchanged, 2 skipped")
	assert.Len(t, c.GitHub.Writes(), 1)

	c.Start(citest.Job{Test: "e2e"}).Finish(true)
	c.whyred(0, "sweep", sweptPresubmit, "--comment")
	assert.Contains(t, c.comment(), "✅")
}

func TestSweepStillRanksWhenItCannotPost(t *testing.T) {
	c := newProwCase(t)
	c.denied(citest.Job{Test: "e2e"}).Finish(false)
	c.refuseGitHub()
	stdout, stderr := c.whyred(1, "sweep", sweptPresubmit, "--comment")
	assert.Contains(t, stdout, deniedBy)
	assert.Contains(t, stderr, "could not refresh 1 comment")

	delete(c.env, "GITHUB_TOKEN")
	stdout, stderr = c.whyred(1, "sweep", sweptPresubmit, "--comment")
	assert.Contains(t, stdout, deniedBy)
	assert.Contains(t, stderr, "no GitHub token")
}

func TestSweepUsage(t *testing.T) {
	c := newProwCase(t)
	for args, want := range map[string]string{
		"":                                   "missing the jobs",
		"--merge":                            "missing the files",
		"nightly":                            "gs://BUCKET/logs/JOB",
		"sweep.go":                           "pass --merge",
		sweptPeriodic + "/1":                 "names one run",
		sweptPeriodic + " --shard=3/3":       "I from 0 to N-1",
		sweptPeriodic + " --limit=0":         "1 or more",
		sweptPeriodic + " --since=yesterday": "12h or 7d",
		sweptPeriodic + " --merge":           "--merge reads files",
		sweptPeriodic + " --since=7d --until=14d": "--until must be later",
		sweptPeriodic + " --cause=x --comment":    "--cause prints one bug report",
		"gs://acme-ci/pr-logs/pull/*/7/e2e":       "only in the job's name",
		"a.ndjson --merge --comment":              "takes no --comment",
	} {
		_, stderr := c.whyred(2, append([]string{"sweep"}, strings.Fields(args)...)...)
		assert.Contains(t, stderr, want)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
	_, stderr := c.whyred(1, "sweep", "--merge", "sweep.go")
	assert.Contains(t, stderr, "sweep.go:1: not a report")
}

func TestParseMoment(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for value, hours := range map[string]float64{"90m": 1.5, "7d": 168, "2026-03-10": 12, "2026-03-10T12:00:00+02:00": 2} {
		parsed, err := parseMoment(value, now)
		require.NoError(t, err)
		assert.InDelta(t, hours, now.Sub(parsed).Hours(), 0, value)
	}
	for _, value := range []string{"", "0d", "-1h", "7"} {
		_, err := parseMoment(value, now)
		assert.Error(t, err, value)
	}
}

func FuzzParseMoment(f *testing.F) {
	for _, value := range []string{"7d", "90m", "2026-03-10", "2026-03-10T12:00:00+02:00"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
		if parsed, err := parseMoment(value, now); err == nil && !strings.Contains(value, "-") {
			assert.True(t, parsed.Before(now), "an age lies in the past")
		}
	})
}

// Whatever --merge accepts, every output can show.
func FuzzMergedReportsRender(f *testing.F) {
	f.Add(`{"version":1,"job":{"id":"1","started":"2026-03-10T12:00:00Z"},` +
		`"category":"unknown","findings":[{"role":"cause","evidence":[{"text":"x"}]}]}
{"version":1,"job":{"id":"2","started":"0001-01-02T00:00:00Z"},"category":"aborted","signature":"a"}
{"version":1,"job":{"id":"3","result":"PENDING","started":"9999-12-31T23:00:00-02:00"},"category":"none"}`)
	f.Fuzz(func(t *testing.T, lines string) {
		var statuses []int
		for _, format := range []string{formatText, formatMarkdown, formatJSON} {
			var out strings.Builder
			p := &process{stdin: strings.NewReader(lines), stdout: &out, stderr: io.Discard, getenv: func(string) string { return "" }}
			statuses = append(statuses, run(t.Context(), p, []string{"sweep", "--merge", "-", "--output", format, "--html", os.DevNull}))
			assert.NotContains(t, out.String(), "\x1b")
		}
		assert.Contains(t, [][]int{{0, 0, 0}, {1, 1, 1}}, statuses)
	})
}
