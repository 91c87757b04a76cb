//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

const (
	failingTest, passingTest = "TestTeeth", "TestTurns"
	reason                   = "lists 13 teeth, want 12"
	postStep                 = "artifacts/e2e/whyred-report/artifacts"
)

func goTest(name string) []string {
	return []string{"go", "-C", "testdata/gears", "test", "-count=1", "-v", "-run", name}
}

func multiStage(command ...string) []string {
	return append([]string{"bash", "testdata/multi-stage.sh"}, command...)
}

func assertTestFailed(t *testing.T, got result) {
	t.Helper()
	assert.Equal(t, report.TestFailure, got.Category)
	assert.Contains(t, got.Summary, failingTest)
	require.NotNil(t, got.cases[0].Failure)
	assert.Contains(t, *got.cases[0].Failure, reason)
}

func assertCommentOnTest(t *testing.T, comment string, r run) {
	t.Helper()
	for _, fact := range []string{failingTest, reason, r.dir} {
		assert.Contains(t, comment, fact)
	}
	assert.NotContains(t, comment, "✅")
}

func TestAJobFailsAndItsRetestPasses(t *testing.T) {
	p := newProw(t)
	red := p.run(job{name: "unit"}, goTest(failingTest)...)
	require.False(t, red.passed)
	require.Contains(t, string(p.uploaded(red, "build-log.txt")), password)
	got := p.analyze(red)
	assertTestFailed(t, got)
	assert.Equal(t, report.ResultFailure, got.Job.Result)
	assert.Equal(t, citest.Pull, got.Job.Pull)
	assert.Equal(t, citest.Head, got.Job.Commit)
	assert.Equal(t, "/test unit", got.Job.RerunCommand)
	assertCommentOnTest(t, p.comment(), red)

	green := p.run(job{name: "unit"}, goTest(passingTest)...)
	require.True(t, green.passed)
	got = p.analyze(green)
	assert.Equal(t, report.None, got.Category)
	assert.Equal(t, testCase{}, got.cases[0], "a case that passed")
	assert.Contains(t, p.comment(), "✅")
}

func TestThePostStepOfAFailedTest(t *testing.T) {
	for _, store := range []string{"gs", "s3"} {
		t.Run(store, func(t *testing.T) { testThePostStepOfAFailedTest(t, store) })
	}
}

func testThePostStepOfAFailedTest(t *testing.T, store string) {
	p := newProw(t)
	red := p.run(job{name: "e2e", gzip: true, store: store}, multiStage(goTest(failingTest)...)...)
	require.False(t, red.passed)
	during := p.stepResult(red, postStep)
	assertTestFailed(t, during)
	assert.Equal(t, report.ResultPending, during.Job.Result)
	assert.Contains(t, during.Job.FailedStep, "test")
	assertCommentOnTest(t, p.comment(), red)
	assert.Contains(t, string(p.uploaded(red, "artifacts/e2e/whyred-report/finished.json")), `"passed":true`)

	after := p.analyze(red)
	assertTestFailed(t, after)
	assert.Equal(t, during.Signature, after.Signature, "the step's own JUnit is no second failure")
	assertCommentOnTest(t, p.comment(), red)

	alias := run{url: store + "://acme-ci/pr-logs/directory/gears-e2e/" + after.Job.ID}
	assert.Equal(t, after.Job.Location, p.analyze(alias).Job.Location)
}

func TestThePostStepOfAPassedTest(t *testing.T) {
	p := newProw(t)
	green := p.run(job{name: "e2e", gzip: true}, multiStage(goTest(passingTest)...)...)
	require.True(t, green.passed)
	during := p.stepResult(green, postStep)
	assert.Equal(t, report.None, during.Category)
	for _, c := range during.cases {
		assert.Equal(t, testCase{Lifecycle: "informing"}, c, "a case that passed")
	}

	assert.Equal(t, report.None, p.analyze(green).Category)
	assert.Empty(t, p.GitHub.Writes())
}

func TestThePostStepOfAJobThatTimedOut(t *testing.T) {
	p := newProw(t)
	red := p.run(job{name: "e2e", timeout: "10s"}, multiStage("sleep", "600")...)
	require.False(t, red.passed)
	during := p.stepResult(red, postStep)
	assert.Equal(t, report.JobTimeout, during.Category)
	assert.NotNil(t, during.cases[0].Failure)
	assert.Contains(t, p.comment(), red.dir)
	assert.Equal(t, report.JobTimeout, p.analyze(red).Category)
}

func TestAPostsubmitOfItsOwn(t *testing.T) {
	const merged = "cccc444455556666"
	p := newProw(t)
	p.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: merged})
	red := p.run(job{name: "unit", postsubmitOn: merged}, goTest(failingTest)...)
	own := p.run(job{name: "whyred", postsubmitOn: merged},
		"bash", "-c", `whyred step --strict --job=gears-unit --wait=1m --github-token-path="$WHYRED_TOKEN_PATH"`)
	require.True(t, own.passed, "%s", p.uploaded(own, "build-log.txt"))
	assertTestFailed(t, p.stepResult(own, "artifacts"))
	assertCommentOnTest(t, p.comment(), red)
}
