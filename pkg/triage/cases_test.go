package triage_test

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

const casesDir = "../../fixtures/cases"

// labelled is a case's case.json, which fixtures/README.md describes.
type labelled struct {
	Category report.Category   `json:"category"`
	AlsoOK   []report.Category `json:"also_ok"`
	Mentions []string          `json:"mentions"`
	NotCause []string          `json:"not_cause"`

	name, input string
}

func labelledCases(t testing.TB, pattern string) []labelled {
	t.Helper()
	labels, err := filepath.Glob(filepath.Join(casesDir, pattern, "case.json"))
	require.NoError(t, err)
	require.NotEmpty(t, labels)
	cases := make([]labelled, len(labels))
	for i, label := range labels {
		data, err := os.ReadFile(label)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &cases[i]), label)
		cases[i].name, cases[i].input = filepath.Base(filepath.Dir(label)), filepath.Join(filepath.Dir(label), "input")
	}
	return cases
}

// files returns a case's input by path.
func (c labelled) files(t require.TestingT) map[string][]byte {
	files, root := map[string][]byte{}, os.DirFS(c.input)
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	}))
	return files
}

func localAnalyzer(t testing.TB) *triage.Analyzer {
	t.Helper()
	analyzer, err := triage.New(t.Context(), triage.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, analyzer.Close()) })
	return analyzer
}

// analyzeFiles diagnoses files as a directory. It takes a property test's T as well.
func analyzeFiles(t testing.TB, check require.TestingT, analyzer *triage.Analyzer, files map[string][]byte) *report.Report {
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(check, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(check, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	r, err := analyzer.Analyze(t.Context(), dir)
	require.NoError(check, err)
	return r
}

func TestLabelledCases(t *testing.T) {
	analyzer := localAnalyzer(t)
	seen := map[report.Category]bool{}
	for _, c := range labelledCases(t, "*/*") {
		seen[c.Category] = true
		t.Run(c.name, func(t *testing.T) {
			r, err := analyzer.Analyze(t.Context(), c.input)
			require.NoError(t, err)
			require.Contains(t, append(c.AlsoOK, c.Category), r.Category, r.Summary)
			checkCauses(t, c, r)
			checkEvidence(t, c, r)

			again, err := analyzer.Analyze(t.Context(), c.input)
			require.NoError(t, err)
			assert.Equal(t, r, again, "the same input gives the same report")
		})
	}
	for _, category := range slices.DeleteFunc(report.Categories(), func(c report.Category) bool { return c == report.ScriptFailure }) {
		assert.True(t, seen[category], "no case is labelled %s", category)
	}
}

func checkCauses(t *testing.T, c labelled, r *report.Report) {
	if r.Category == report.None {
		assert.Empty(t, r.Causes())
		return
	}
	headline := r.Summary
	for _, cause := range r.Causes() {
		headline += " " + cause.Subject + " " + cause.Summary
		assert.NotEmpty(t, cause.Advice)
		assert.NotEmpty(t, cause.Why)
		for _, name := range c.NotCause {
			assert.NotContains(t, strings.ToLower(cause.Subject), strings.ToLower(name))
		}
	}
	if r.Category != report.Unknown && len(c.Mentions) > 0 {
		require.NotEmpty(t, r.Findings[0].Evidence)
		headline = strings.ToLower(headline + " " + r.Findings[0].Evidence[0].Text)
		mentioned := slices.ContainsFunc(c.Mentions, func(m string) bool { return strings.Contains(headline, strings.ToLower(m)) })
		assert.True(t, mentioned, "%q names none of %q", headline, c.Mentions)
	}
}

func checkEvidence(t *testing.T, c labelled, r *report.Report) {
	files := c.files(t)
	for _, finding := range r.Findings {
		for _, e := range finding.Evidence {
			require.Contains(t, files, e.Path)
			assert.Positive(t, e.Line)
			if e.Member == "" {
				content, err := artifact.Decode(bytes.NewReader(files[e.Path]))
				require.NoError(t, err)
				text, err := io.ReadAll(content)
				require.NoError(t, err)
				assert.LessOrEqual(t, e.Line, bytes.Count(text, []byte("\n"))+1, e.Path)
			}
		}
	}
}
