package steplog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

func TestHowEachStepEnded(t *testing.T) {
	for log, want := range map[string]string{
		"Running step e2e-a.": "e2e-a",
		"Running step e2e-a.\nStep e2e-a succeeded after 2s.":                          "e2e-a passed",
		"Running step e2e-a.\nStep e2e-a failed after 2s.":                             "e2e-a failed",
		"Step e2e-a failed after 2s.\nPod e2e-a is running in best-effort mode":        "e2e-a failed best-effort",
		"Build src-amd64 failed, printing logs:":                                       "src-amd64 failed build",
		"Build src-amd64 failed, printing logs:\nBuild src-amd64 succeeded after 2m1s": "src-amd64 passed build",
		`* could not run steps: step e2e failed: "e2e" pod "e2e-a" failed: exit 1`:     "e2e-a failed",
		`the operator says that pod "web-0" failed: exit 1`:                            "",
		"Step phase test failed after 2s.":                                             "",
		"Running step two of the recipe":                                               "",
	} {
		var got []string
		for _, step := range readtest.Read(t, log+"\n").Steps {
			got = append(got, step.Name)
			for i, is := range []bool{step.Passed, step.Failed, step.BestEffort, step.Build} {
				if is {
					got = append(got, []string{"passed", "failed", "best-effort", "build"}[i])
				}
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), log)
	}
}

func TestAStepHasItsTestItsTimesAndItsFirstFailure(t *testing.T) {
	steps := readtest.Read(t, `INFO[2026-01-05T10:00:00Z] Running multi-stage test e2e
INFO[2026-01-05T10:00:00Z] Running step e2e-a.
INFO[2026-01-05T10:03:00Z] Step e2e-a failed after 3m0s.
ERRO[2026-01-05T10:09:00Z] Some steps failed:
ERRO[2026-01-05T10:09:00Z]   * could not run steps: step e2e failed: "e2e" pod "e2e-a" failed: exit 1
`).Steps
	require.Len(t, steps, 1)
	assert.Equal(t, "e2e", steps[0].Test)
	assert.Equal(t, 3*time.Minute, steps[0].End.Sub(steps[0].Start))
	assert.Equal(t, 3, steps[0].Evidence.Line)
}

func TestWhoseOutputALineIs(t *testing.T) {
	const output = "Logs for container test in pod e2e-a:\n"
	const summary = "Some steps failed:\n* could not run steps: pod \"e2e-a\" failed: exit 1\n"
	for before, want := range map[string]string{
		"Running step e2e-a.\n":                    "",
		output:                                     "e2e-a",
		output + "Step e2e-a failed after 2s.\n":   "",
		output + "Running step e2e-b.\n":           "",
		"Build src-amd64 failed, printing logs:\n": "src-amd64",
		summary:                                  "e2e-a",
		summary + "* could not release leases\n": "",
		summary + "Reporting job state 'failed'\n": "",
	} {
		observations := readtest.Read(t, before+`admission webhook "a.example.com" denied the request: no`+"\n").Observations
		require.NotEmpty(t, observations)
		assert.Equal(t, want, observations[len(observations)-1].Step, before)
	}
}

func TestEndlessStepsStayBounded(t *testing.T) {
	var log strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&log, "Running step e2e-%d.\n", i)
	}
	steps := readtest.Read(t, log.String()).Steps
	require.NotEmpty(t, steps)
	assert.Less(t, len(steps), 3000)
}
