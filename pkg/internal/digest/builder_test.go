package digest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func hour(n int) time.Time { return time.Date(2026, 3, 3, n, 0, 0, 0, time.UTC) }

// run started at the given hour, and passed if it has no signature.
func run(at int, signature string) *report.Report {
	r := &report.Report{
		Job:      report.Job{Name: "e2e", ID: strconv.Itoa(at), Result: report.ResultSuccess, Started: hour(at), Finished: hour(at + 1)},
		Category: report.None,
	}
	if signature != "" {
		r.Job.Result, r.Category = report.ResultFailure, report.TestFailure
		r.Signature, r.Summary = signature, fmt.Sprint(signature, " at ", at)
		r.Findings = []report.Finding{
			{Role: report.Cause, Evidence: []report.Evidence{{Text: "boom", Before: []string{"context"}}}},
			{Role: report.Noise},
		}
	}
	return r
}

func TestSweepRanksByRunsInAnyOrder(t *testing.T) {
	runs := []*report.Report{run(1, "common"), run(2, ""), run(3, "common"), run(25, "common"), run(26, "common"), run(30, "rare")}
	build := func() *report.Digest {
		b := ForSweep()
		for _, r := range runs {
			b.Add(r)
		}
		b.AddUnreadable("gs://b/logs/e2e/9", "forbidden")
		return b.Digest()
	}
	d := build()
	assert.Equal(t, []int{7, 1, 5, 0, 1}, []int{d.Runs, d.Passed, d.Failed, d.Running, d.Unread})
	assert.Equal(t, hour(31), d.Newest)
	assert.Equal(t, []report.Day{{Date: "2026-03-03", Runs: 3}, {Date: "2026-03-04", Runs: 3}}, d.Days)
	require.Len(t, d.Groups, 2)
	top := d.Groups[0]
	assert.Equal(t, "common at 26", top.Summary)
	assert.Equal(t, []time.Time{hour(1), hour(26)}, []time.Time{top.FirstSeen, top.LastSeen})
	assert.Equal(t, []report.Day{{Date: "2026-03-03", Runs: 2}, {Date: "2026-03-04", Runs: 2}}, top.Days)
	require.Len(t, top.Examples, maxExamples)
	assert.Equal(t, []report.Finding{{Role: report.Cause, Evidence: []report.Evidence{{Text: "boom"}}}}, top.Examples[0].Findings)
	assert.Equal(t, run(1, "common"), runs[0], "the caller's report is left alone")

	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		require.Equal(t, d, build())
	}
}

func TestSweepIsBoundedAndStillFindsALateCommonCause(t *testing.T) {
	b := ForSweep()
	for i := range 3 * maxGroups {
		b.Add(run(i, fmt.Sprint("once-", i)))
		b.AddUnreadable(strconv.Itoa(i), "gone")
		if i >= 2*maxGroups && i%10 == 0 {
			b.Add(run(i, "late"))
		}
	}
	d := b.Digest()
	assert.LessOrEqual(t, len(d.Groups), maxGroups)
	assert.Len(t, d.Unreadable, maxUnreadable)
	assert.Equal(t, "late", d.Groups[0].Signature)
	assert.Equal(t, maxGroups/10, d.Groups[0].Runs)
	counted := d.Ungrouped
	for _, g := range d.Groups {
		counted += g.Runs
	}
	assert.Equal(t, d.Failed, counted)
}

func TestPullKeepsEveryRunWhole(t *testing.T) {
	b := ForPull(report.Pull{Number: 42})
	for i := range 5 {
		b.Add(run(i, "same"))
	}
	running, redAlready := run(6, ""), run(7, "same")
	running.Job.Result, redAlready.Job.Result = report.ResultPending, report.ResultPending
	b.Add(running)
	b.Add(redAlready)
	d := b.Digest()
	assert.Equal(t, []int{6, 1}, []int{d.Failed, d.Running})
	assert.Equal(t, []report.Job{running.Job}, d.Unfinished)
	require.Len(t, d.Groups[0].Examples, 6)
	assert.Same(t, redAlready, d.Groups[0].Examples[0])
}
