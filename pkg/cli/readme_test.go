package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/markdown"
)

func TestTheReadmeShowsRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	analyze := func(format string) string {
		var out strings.Builder
		env := map[string]string{"COLUMNS": "100"}
		p := &process{stdout: &out, stderr: &out, getenv: func(name string) string { return env[name] }}
		require.Equal(t, exitOK, run(t.Context(), p, []string{"analyze", "../../fixtures/demo", "--output", format}))
		return out.String()
	}
	verdict, _, _ := strings.Cut(analyze(formatText), "Recovered")
	assert.Contains(t, string(readme), verdict)
}

func TestTheReadmeShowsARealComment(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	sample, err := os.ReadFile("../internal/output/markdown/testdata/five-jobs.md")
	require.NoError(t, err)
	// The sample's links lead nowhere, so the README has only their text.
	unlinked := regexp.MustCompile(`\[([^]]*)]\(http[^)]*\)`).ReplaceAllString(string(sample), "$1")
	toFirstFold, _, _ := strings.Cut(strings.TrimPrefix(unlinked, markdown.Marker), "</details>")
	for line := range strings.Lines(toFirstFold) {
		assert.Contains(t, string(readme), strings.TrimSpace("> "+line)+"\n")
	}
}
