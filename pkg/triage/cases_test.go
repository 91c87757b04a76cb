package triage_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

var update = flag.Bool("update", false, "rewrite the golden sections of fixtures/cases")

// fixture keeps the report on its unchanged files, which every test starts from.
type fixture struct {
	*citest.Fixture
	report *report.Report
}

var loadFixtures = sync.OnceValues(func() ([]*fixture, error) {
	paths, err := filepath.Glob("../../fixtures/cases/*/*.txtar")
	fixtures := make([]*fixture, len(paths))
	for i := 0; i < len(paths) && err == nil; i++ {
		fixtures[i] = &fixture{}
		fixtures[i].Fixture, err = citest.LoadFixture(paths[i])
	}
	return fixtures, err
})

func allFixtures(t *testing.T) []*fixture {
	fixtures, err := loadFixtures()
	require.NoError(t, err)
	require.NotEmpty(t, fixtures)
	return fixtures
}

// forEachFixture runs check as the subtest GROUP/BEHAVIOUR.
func forEachFixture(t *testing.T, check func(*testing.T, *triage.Analyzer, *fixture)) {
	analyzer := localAnalyzer(t)
	for _, f := range allFixtures(t) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			if f.report == nil {
				f.report = analyzeFiles(t, t, analyzer, f.Files)
			}
			check(t, analyzer, f)
		})
	}
}

func localAnalyzer(t testing.TB) *triage.Analyzer {
	t.Helper()
	analyzer, err := triage.New(t.Context(), triage.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, analyzer.Close()) })
	return analyzer
}

// analyzeFiles diagnoses files as a directory. It takes a property test's T as well.
func analyzeFiles(t testing.TB, check require.TestingT, analyzer *triage.Analyzer, files citest.Files) *report.Report {
	r, err := analyzer.Analyze(t.Context(), files.Write(t))
	require.NoError(check, err)
	return r
}

func TestEveryCategoryHasAFixture(t *testing.T) {
	missing := report.Categories()
	for _, f := range allFixtures(t) {
		missing = slices.DeleteFunc(missing, func(c report.Category) bool { return c == f.Category })
	}
	assert.Empty(t, missing)
}

func TestFixtureLabels(t *testing.T) {
	forEachFixture(t, func(t *testing.T, _ *triage.Analyzer, f *fixture) {
		r := f.report
		require.Contains(t, append([]report.Category{f.Category}, f.AlsoOK...), r.Category, r.Summary)
		if r.Category == report.None {
			assert.Empty(t, r.Causes())
			return
		}
		if len(f.Reason) > 0 {
			assert.True(t, holdsAny(r.Summary, f.Reason), "the summary %q holds none of %q", r.Summary, f.Reason)
		}
		headline := r.Summary
		for _, cause := range r.Causes() {
			headline += " " + cause.Subject + " " + cause.Summary
			assert.NotEmpty(t, cause.Why)
			assert.False(t, holdsAny(cause.Subject, f.NotCause), "%s is no cause", cause.Subject)
		}
		if r.Category != report.Unknown && len(f.Mentions) > 0 {
			require.NotEmpty(t, r.Findings[0].Evidence)
			headline += " " + r.Findings[0].Evidence[0].Text
			assert.True(t, holdsAny(headline, f.Mentions), "%q names none of %q", headline, f.Mentions)
		}
	})
}

func holdsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) })
}

func TestFixtureGoldens(t *testing.T) {
	forEachFixture(t, func(t *testing.T, _ *triage.Analyzer, f *fixture) {
		got := golden(f.report)
		if *update && got != f.Golden {
			require.NoError(t, f.UpdateGolden(got))
		}
		assert.Equal(t, f.Golden, got, "if the change is meant, run again with -update")
	})
}

// golden is a report on one screen.
func golden(r *report.Report) string {
	const mostFindings = 20
	lines := []string{"category: " + string(r.Category), "summary: " + r.Summary}
	if r.Signature != "" {
		lines = append(lines, "signature: "+r.Signature)
	}
	for i, finding := range r.Findings {
		if i == mostFindings {
			lines = append(lines, fmt.Sprintf("and %d more", len(r.Findings)-i))
			break
		}
		line := fmt.Sprintf("%s: %s (%s)", finding.Role, finding.Subject, finding.Category)
		if finding.CausedBy != "" {
			line += " <- " + finding.CausedBy
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n"
}
