package triage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/triage"
)

func TestAFileThatCannotBeReadIsNamedOnceWithItsFix(t *testing.T) {
	analyzer := historyAnalyzer(t, triage.Options{})
	for content, fix := range map[string]string{
		"\xfd7zXZ" + strings.Repeat("\x00\x00\x01\x02", 200): "give a text file, or a job's artifacts as a directory",
		"PK\x03\x04 and no more":                             "damaged zip archive; download it again",
	} {
		file := filepath.Join(t.TempDir(), "saved.bin")
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
		_, err := analyzer.Analyze(t.Context(), file)
		require.ErrorContains(t, err, fix)
		assert.Equal(t, 1, strings.Count(err.Error(), "saved.bin"), err)
	}
}

func TestOnlyARunIsUnwrapped(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "logs"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "logs/deploy.log"), []byte(denial), 0o600))
	r, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), dir)
	require.NoError(t, err)
	assert.Equal(t, "logs/deploy.log", r.Findings[0].Evidence[0].Path)
}
