package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestStepPromisesNoHealth(t *testing.T) {
	for name, teardownPassed := range map[string]bool{"every step passed": true, "the teardown failed": false} {
		t.Run(name, func(t *testing.T) {
			c := newProwCase(t)
			own := c.Start(citest.Job{Test: "e2e"}).Step("deploy", true, "done\n").Step("ipi-deprovision", teardownPassed, "done\n")
			c.step(own, 0, "--strict", "--timeout=4s")
			r := c.stepReport("whyred.json")
			assert.Equal(t, report.None, r.Category)
			assert.Equal(t, report.RetestUnknown, r.Retest)
			assert.NotContains(t, r.Advice, "Nothing to do")
			c.assertFilesName("No step has failed so far")
			assert.Contains(t, c.artifact("junit_whyred.xml"), `failures="0" errors="0" time="0.000" skipped="0"`)
			if !teardownPassed {
				assert.Contains(t, r.Summary, "ipi-deprovision")
			}
		})
	}
}

// interrupted starts a run with a limit of four hours, whose step is deleted after a while.
func (c *prowCase) interrupted(after time.Duration) *citest.FakeRun {
	own := c.Start(citest.Job{Test: "e2e"})
	started, err := strconv.ParseInt(own.ID(), 10, 64) // citest's ids are start times
	require.NoError(c.t, err)
	at := time.Unix(started, 0).Add(after).UTC().Format(time.RFC3339)
	return own.Step("deploy", false, fmt.Sprintf(
		`{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated","severity":"error","time":%q}`+"\n", at))
}

func TestStepTellsTheJobsTimeoutFromAnAbort(t *testing.T) {
	for after, want := range map[time.Duration]report.Category{
		4*time.Hour - time.Second: report.Aborted,
		4 * time.Hour:             report.JobTimeout,
		4*time.Hour + time.Minute: report.JobTimeout,
	} {
		c := newProwCase(t)
		c.step(c.interrupted(after), 0, "--strict")
		assert.Equal(t, want, c.stepReport("whyred.json").Category, after)
	}
}

func TestATimeoutKeepsItsSignatureWhenTheJobEnds(t *testing.T) {
	c := newProwCase(t)
	own := c.interrupted(4 * time.Hour)
	c.step(own, 0, "--strict")
	own.Finish(false).Put("build-log.txt", `{"component":"entrypoint","level":"error",`+
		`"msg":"Process did not finish before 4h0m0s timeout","severity":"error"}`+"\n"+
		"INFO[2026-05-29T00:27:40Z] Step e2e-deploy failed after 3h58m0s.\n")

	var later report.Report
	stdout, _ := c.whyred(0, "analyze", own.String(), "--output=json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &later))
	assert.Equal(t, report.JobTimeout, later.Category)
	assert.Equal(t, later.Signature, c.stepReport("whyred.json").Signature)
}

func TestStepDoesNotCallTheJobFailedOverAStepThatMayBeBestEffort(t *testing.T) {
	c := newProwCase(t)
	own := c.Start(citest.Job{Test: "e2e"}).Step("deploy", true, "done\n").Step("libvirt-analyze-e2e-failure", false, deniedLog)
	c.step(own, 0, "--strict")
	assert.Contains(t, c.comment(), "libvirt-analyze-e2e-failure")
	assert.NotRegexp(t, `jobs? failed|required`, c.comment())

	c.whyred(0, "analyze", own.Finish(true).PageURL(), "--comment")
	assert.Contains(t, c.comment(), "✅")
}
