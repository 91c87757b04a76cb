package triage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func TestALineThatNoGreenRunPrintsCanBeTheReasonFarFromTheEnd(t *testing.T) {
	const (
		quiet = "the index lists 41 bundles and the manifest 42"
		loud  = "error: the catalogue has a duplicate bundle"
		exit  = "make: *** [Makefile:12: verify] Error 1\n"
	)
	routine := strings.Repeat("copying a bundle\nchecking its digest\n", 200)
	green := filepath.Join(t.TempDir(), "green.log")
	require.NoError(t, os.WriteFile(green, []byte(routine), 0o600))
	analyze := func(red string, baseline ...string) *report.Report {
		path := filepath.Join(t.TempDir(), "red.log")
		require.NoError(t, os.WriteFile(path, []byte(red), 0o600))
		analyzer, err := New(t.Context(), Options{})
		require.NoError(t, err)
		r, err := analyzer.AnalyzeWithBaseline(t.Context(), path, baseline...)
		require.NoError(t, err)
		return r
	}

	red := routine + quiet + "\n" + routine + exit
	assert.NotContains(t, analyze(red).Summary, quiet)
	compared := analyze(red, green)
	assert.Contains(t, compared.Summary, quiet)
	assert.NotEqual(t, report.ConfidenceHigh, compared.Confidence)
	assert.Contains(t, analyze(routine+loud+"\n"+red, green).Summary, "duplicate bundle", "a new error still wins")
}
