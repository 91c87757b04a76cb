package triage_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/triage"
)

func TestAKnownSecretIsHiddenWhereverItRecurs(t *testing.T) {
	const (
		secret  = "marlinfin"
		trace   = "+ PASSWORD=" + secret + "\n"
		failure = "+ '[' -z " + secret + " ']'\nerror: the registry refused " + secret + " for robot\nmake: *** [Makefile:9: push] Error 1\n"
		test    = "--- FAIL: TestPush (0.01s)\n    push_test.go:9: the registry refused " + secret + " for robot\nFAIL\n"
	)
	routine := strings.Repeat("copied a file to its place\n", 100)
	for name, files := range map[string]map[string]string{
		"far above":           {"build-log.txt": trace + routine + failure},
		"below":               {"build-log.txt": failure + routine + trace},
		"deep in a large log": {"build-log.txt": strings.Repeat(routine, 2000) + trace + routine + failure},
		"in a test's message": {"build-log.txt": trace + routine + test},
		"in another file":     {"build-log.txt": failure, "setup.log": trace + routine},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for path, text := range files {
				require.NoError(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
			}
			r, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), dir)
			require.NoError(t, err)
			assert.Contains(t, r.Summary, "refused [REDACTED] for robot")
			printed, err := json.Marshal(r)
			require.NoError(t, err)
			assert.NotContains(t, string(printed), secret)
		})
	}
}
