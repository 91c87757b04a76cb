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

	"github.com/whyred/whyred/pkg/internal/citest"
	"github.com/whyred/whyred/pkg/internal/github/githubtest"
	"github.com/whyred/whyred/pkg/report"
)

const (
	sweptPeriodic  = "gs://acme-ci/logs/periodic-gears-e2e"
	sweptPresubmit = "gs://acme-ci/pr-logs/directory/presubmit-gears-e2e"
)

// nightlies makes three denials, two failures that no rule knows, and two passes.
func (c *prowCase) nightlies() (newest *citest.Run) {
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
	assert.Equal(t, []any{report.AdmissionRejection, 3, report.Unknown, 2}, []any{d.Groups[0].Category, d.Groups[0].Runs, d.Groups[1].Category, d.Groups[1].Runs})
	assert.Nil(t, d.Groups[0].Examples[0].History)
	assert.Equal(t, []report.Gap{{Path: refused.String(), Reason: "the bucket refused access"}}, d.Unreadable)
	assert.Contains(t, c.artifact("sweep.html"), "the gears do not mesh")

	stdout, stderr = c.whyred(0, "sweep", sweptPeriodic, "--output=ndjson")
	assert.Equal(t, 6, strings.Count(stdout, "\n"))
	assert.Contains(t, stderr, refused.String())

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
		"a.ndjson --merge --comment":         "takes no --comment",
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
	f.Add(`{"version":1,"job":{"id":"1","started":"2026-03-10T12:00:00Z"},"category":"unknown","findings":[{"role":"cause","evidence":[{"text":"x"}]}]}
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
