package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

// privateText matches the messages, the test, the files and the step of the runs below.
var privateText = regexp.MustCompile(`teeth|TestHidden|hidden_test|build-log|deploy`)

func TestASweepsMarkdownQuotesPrivateRunsOnlyWithAFlag(t *testing.T) {
	c := newProwCase(t)
	job := citest.Job{Test: "e2e", Type: "periodic"}
	c.Start(job).Step("deploy", true, "done\n").Finish(true)
	c.Start(job).Step("deploy", true, "done\n").Step("test", false, "--- FAIL: TestHidden (0.01s)\n    hidden_test.go:9: no\nFAIL\n").
		Finish(false)
	c.denied(job).Finish(false)
	newest := c.denied(job).Finish(false)
	sweep := []string{"sweep", sweptPeriodic, "--gcs-credentials", c.closeBucket()}

	stdout, _ := c.whyred(0, append(sweep, "--output=json")...)
	var d report.Digest
	require.NoError(t, json.Unmarshal([]byte(stdout), &d))
	require.Len(t, d.Groups, 2)
	signature := d.Groups[0].Signature

	stdout, _ = c.whyred(0, append(sweep, "--output=ndjson")...)
	shard := filepath.Join(t.TempDir(), "shard.ndjson")
	require.NoError(t, os.WriteFile(shard, []byte(stdout), 0o600))

	figures := regexp.MustCompile(`\d+ of \d+ runs (failed|that got as far).*`)
	for _, source := range [][]string{sweep, {"sweep", "--merge", shard}} {
		for _, output := range []string{"--output=markdown", "--cause=" + signature} {
			public, stderr := c.whyred(0, append(source, output, "--html", filepath.Join(c.artifacts, "sweep.html"))...)
			assert.NotRegexp(t, privateText, public+stderr)
			assert.NotContains(t, public, "known_issues", "an entry made from the general summary would match nothing")
			assert.Contains(t, public, signature)
			assert.Contains(t, public, newest.Path)
			assert.Contains(t, stderr, "left out the text of 3 failed runs")
			assert.Contains(t, c.artifact("sweep.html"), deniedBy)

			quoted, stderr := c.whyred(0, append(source, output, "--quote-private")...)
			assert.Contains(t, quoted, deniedBy)
			assert.Empty(t, stderr)
			require.Regexp(t, figures, public)
			assert.Equal(t, figures.FindString(quoted), figures.FindString(public))
		}
	}

	stdout, _ = c.whyred(0, sweep...)
	assert.Contains(t, stdout, deniedBy, "text is for the terminal of whoever has the credentials")
}

func TestTheLogOfAPassQuotesNoPrivateRun(t *testing.T) {
	for name, pass := range map[string][]string{
		"an organisation": {"pr", "acme"},
		"as Markdown":     {"pr", "acme/gears", "--output=markdown"},
		"a sweep":         {"sweep", sweptPresubmit},
	} {
		t.Run(name, func(t *testing.T) {
			c := newProwCase(t)
			c.denied(citest.Job{Test: "e2e"}).Finish(false)
			key := c.closeBucket()
			for _, mode := range []string{"--dry-run", "--comment"} {
				stdout, stderr := c.whyred(0, append(pass, mode, "--gcs-credentials", key)...)
				assert.NotRegexp(t, privateText, stdout+stderr)
			}
			assert.Contains(t, c.comment(), "admission-rejection")
		})
	}
}
