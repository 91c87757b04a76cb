package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

func assertReadmeHas(t *testing.T, text string) {
	t.Helper()
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	assert.Contains(t, string(readme), text)
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	var out strings.Builder
	env := map[string]string{"COLUMNS": "100"}
	p := &process{stdout: &out, stderr: &out, getenv: func(name string) string { return env[name] }}
	require.Equal(t, exitOK, run(t.Context(), p, []string{"analyze", "../../fixtures/demo"}))

	answer, _, _ := strings.Cut(out.String(), "Recovered")
	assertReadmeHas(t, "```\n"+answer+"```\n")
}

func TestTheReadmeShowsARealComment(t *testing.T) {
	const log = "--- FAIL: TestTeeth (0.00s)\n    gear_test.go:13: got 25 teeth, want 37\nFAIL\nFAIL\tgithub.com/acme/gears/pkg/gear\t0.1s\n"
	c := newProwCase(t)
	for i := range 12 {
		c.Start(citest.Job{Test: "unit", Pull: 100 + i, Commit: fmt.Sprintf("cccc%012d", i)}).Finish(true)
	}
	c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, Files: []string{"pkg/gear/gear.go"}})
	red := c.Start(citest.Job{Test: "unit"}).Finish(false)
	red.Put("build-log.txt", log)
	comment, _ := c.whyred(0, "analyze", red.PageURL(), "--dry-run")

	// The README leaves out the hidden lines, the footer and the links to the fake Prow.
	body, _, _ := strings.Cut(strings.TrimPrefix(comment, markdown.Marker), "<sub>")
	body = regexp.MustCompile(`\[([^]]*)]\(https://prow\.example\.com[^)]*\)`).ReplaceAllString(body, "$1")
	var quoted strings.Builder
	for line := range strings.Lines(strings.TrimSpace(body)) {
		quoted.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	assert.Contains(t, body, "/pkg/gear/gear_test.go#L13)")
	assert.Contains(t, body, "go test ./pkg/gear")
	assertReadmeHas(t, "\n\n"+quoted.String()+"\n")
}
