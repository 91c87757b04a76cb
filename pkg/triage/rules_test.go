package triage_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

const licenceRule = `version: 1
rules:
  - {id: licence, category: ci-infrastructure, match: cannot reach licence server, summary: The licence server is down, jobs: -e2e$}
`

func firstCause(t *testing.T, analyzer *triage.Analyzer, target string) report.Finding {
	t.Helper()
	r, err := analyzer.Analyze(t.Context(), target)
	require.NoError(t, err)
	require.NotEmpty(t, r.Causes())
	return r.Causes()[0]
}

func withRepositoryRules(t *testing.T, analyzer *triage.Analyzer, file string) *triage.Analyzer {
	t.Helper()
	scoped, err := analyzer.WithRepositoryRules([]byte(file))
	require.NoError(t, err)
	return scoped
}

func TestARepositorysRulesReachNoOtherRepositorysReports(t *testing.T) {
	h := newJobHistory(t)
	run := h.run(7).Step("deploy", false, "error: cannot reach licence server\n").Finish(false).String()
	shared := historyAnalyzer(t, triage.Options{})
	before := firstCause(t, shared, run)

	assert.Equal(t, "licence", firstCause(t, withRepositoryRules(t, shared, licenceRule), run).Rule)
	reads := h.requestsFor("/artifacts/")
	known := withRepositoryRules(t, shared, "version: 1\nknown_issues: [{link: 'https://issues.example.com/1', message: licence}]")
	assert.Equal(t, "https://issues.example.com/1", firstCause(t, known, run).KnownIssue)
	assert.Equal(t, "licence", firstCause(t, withRepositoryRules(t, shared, licenceRule), run).Rule)
	assert.Equal(t, before, firstCause(t, shared, run))
	assert.Equal(t, reads, h.requestsFor("/artifacts/"), "known issues, and rules seen before, need no second reading")
}

func TestADownloadedRunGetsTheRulesOfItsJob(t *testing.T) {
	analyzer := withRepositoryRules(t, historyAnalyzer(t, triage.Options{}), licenceRule)
	for job, applies := range map[string]bool{"gears-e2e": true, "gears-unit": false} {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"prowjob.json":  `{"spec":{"job":"` + job + `"},"status":{"state":"failure"}}`,
			"build-log.txt": "error: cannot reach licence server\n",
		} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		assert.Equal(t, applies, firstCause(t, analyzer, dir).Rule == "licence", job)
	}
}

func TestAnOwnerByNamespace(t *testing.T) {
	pods := filepath.Join(t.TempDir(), "pods.txt")
	require.NoError(t, os.WriteFile(pods, []byte(`NAMESPACE   NAME                   READY   STATUS             RESTARTS   AGE
shop        web-6649bbf6c6-9bgcl   0/1     ImagePullBackOff   0          19m
`), 0o600))
	analyzer := withRepositoryRules(t, historyAnalyzer(t, triage.Options{}), "version: 1\nowners: [{namespace: ^shop$, owner: Shop}]")
	cause := firstCause(t, analyzer, pods)
	assert.Equal(t, []string{"shop", "Shop"}, []string{cause.Namespace, cause.Owner})
}
