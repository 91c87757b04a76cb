package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func TestCommentSettings(t *testing.T) {
	assert.Equal(t, Comment{}, CommentSettings(nil))
	assert.False(t, CommentSettings([]byte("version: 1\n")).Ignores("unit", "ci/prow/unit"))
	assert.False(t, CommentSettings([]byte("version: 1\ncomment: {enabled: true}\n")).Disabled)
	for _, rest := range []string{"", "rules:\n  - id: no-match\n", "rulez: []\n"} {
		assert.True(t, CommentSettings([]byte("\ufeffversion: 1\r\ncomment:\r\n  enabled: false\r\n"+rest)).Disabled, rest)
	}

	settings := CommentSettings([]byte("version: 1\ncomment:\n  ignore_jobs: [-unit$, ^ci/prow/lint$]\n"))
	assert.True(t, settings.Ignores("pull-shop-unit", ""))
	assert.True(t, settings.Ignores("pull-shop-checks", "ci/prow/lint"))
	assert.False(t, settings.Ignores("pull-shop-unit-arm", "ci/prow/unit-arm"))
}

func TestAMistakeInTheSettingsIsReportedWithItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"comment: false":                `.whyred.yaml:2: comment is a mapping`,
		"comment:\n  enable: false":     `.whyred.yaml:3: unknown field "enable"`,
		"comment:\n  ignore_jobs: '(e'": `.whyred.yaml:3: comment: ignore_jobs: error parsing regexp`,
		"known_issues:\n- {link: 'https://example.com/1', test: A, retest: soon}": `.whyred.yaml:3: known issue: retest "soon" is not one of`,
	} {
		_, err := builtIn(t).WithRepository([]byte("version: 1\n" + file))
		assert.ErrorContains(t, err, want)
	}
}

func TestAKnownIssueSaysWhetherARetestHelps(t *testing.T) {
	cause := report.Finding{Role: report.Cause, Subject: "test/TestLease", Advice: "Fix it.", Retest: report.RetestUnknown}
	r := &report.Report{Advice: cause.Advice, Retest: cause.Retest, Findings: []report.Finding{cause}}
	for retest, advice := range map[report.Retest]string{report.RetestYes: "", report.RetestLater: "", report.RetestNo: "Fix it."} {
		file := "version: 1\nknown_issues:\n- link: https://example.com/1\n  test: TestLease\n  retest: " + string(retest)
		set, err := builtIn(t).WithRepository([]byte(file))
		require.NoError(t, err)
		got := set.Annotate(r)
		assert.Equal(t, []report.Retest{retest, retest}, []report.Retest{got.Retest, got.Findings[0].Retest})
		assert.Equal(t, advice, got.Advice)
	}
	assert.Equal(t, cause, r.Findings[0], "the report that was given stays as it was")
}
