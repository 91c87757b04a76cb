package cli

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

const (
	knownIssueFile = "version: 1\nknown_issues: [{link: 'https://issues.example.com/GEARS-1', message: must be even}]\n"
	oneRuleFile    = "version: 1\nrules: [{id: webhook-denied, summary: The teeth are odd again}]\n"
	e2eRuns        = "gs://acme-ci/pr-logs/directory/presubmit-gears-e2e"
)

func (c *prowCase) fileReads() (reads int) {
	for _, request := range c.GitHub.Requests() {
		reads += strings.Count(request, ".whyred.yaml")
	}
	return reads
}

func TestAnalyzeAndSweepUseTheRepositorysFile(t *testing.T) {
	for file, want := range map[string]string{knownIssueFile: "GEARS-1", oneRuleFile: "The teeth are odd again"} {
		c := newProwCase(t)
		c.GitHub.SetFile("main", ".whyred.yaml", file)
		var link string
		for range 3 {
			link = c.denied(citest.Job{Test: "e2e"}).Finish(false).PageURL()
		}
		stdout, _ := c.whyred(0, "analyze", link)
		assert.Contains(t, stdout, want)
		stdout, _ = c.whyred(0, "sweep", e2eRuns, "--output", "ndjson")
		assert.Len(t, strings.Split(strings.TrimSpace(stdout), "\n"), 3)
		for line := range strings.Lines(stdout) {
			assert.Contains(t, line, want)
		}
		assert.Equal(t, 2, c.fileReads(), "each command reads it once")
	}
}

func TestADiagnosisGoesOnWithoutTheRepositorysFile(t *testing.T) {
	for want, breakIt := range map[string]func(*prowCase){
		`unknown field "rulez"`: func(c *prowCase) { c.GitHub.SetFile("main", ".whyred.yaml", "version: 1\nrulez: []\n") },
		"may not read": func(c *prowCase) {
			c.GitHub.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				githubtest.Fail(w, http.StatusForbidden, "no")
			})
		},
	} {
		c := newProwCase(t)
		link := c.denied(citest.Job{Test: "e2e"}).Finish(false).PageURL()
		breakIt(c)
		stdout, stderr := c.whyred(0, "analyze", link)
		assert.Contains(t, stdout, deniedBy)
		assert.Contains(t, stderr, "going on without the .whyred.yaml of acme/gears")
		assert.Contains(t, stderr, want)
	}
}

func TestAGreenRunCostsNoRequestToGitHub(t *testing.T) {
	c := newProwCase(t)
	c.whyred(0, "analyze", c.Start(citest.Job{Test: "e2e"}).Finish(true).PageURL())
	c.whyred(0, "sweep", e2eRuns)
	assert.Empty(t, c.GitHub.Requests())
}
