package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

	comment, _, _ := strings.Cut(analyze(formatMarkdown), "<details>")
	for line := range strings.Lines(comment) {
		if strings.ContainsAny(line[:1], "#-*") {
			assert.Contains(t, string(readme), "> "+line)
		}
	}
}
