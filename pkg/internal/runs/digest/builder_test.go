package digest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func hour(n int) time.Time { return time.Date(2026, 3, 3, n, 0, 0, 0, time.UTC) }

// ran returns a run that started at the given hour, and passed if it has no signature.
func ran(at int, signature string) *report.Report {
	r := &report.Report{
		Job: report.Job{Name: "e2e", ID: strconv.Itoa(at), URL: fmt.Sprint("https://prow.example.com/", at),
			Result: report.ResultSuccess, Started: hour(at), Finished: hour(at + 1)},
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

func sweepOf(runs ...*report.Report) *Builder {
	b := ForSweep()
	for _, r := range runs {
		b.Add(r)
	}
	return b
}

func TestSweepRanksByRunsInAnyOrder(t *testing.T) {
	runs := []*report.Report{ran(1, "common"), ran(2, ""), ran(3, "common"), ran(25, "common"), ran(26, "common"), ran(30, "rare")}
	build := func() *report.Digest {
		b := sweepOf(runs...)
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
	assert.Equal(t, ran(1, "common"), runs[0], "the caller's report is left alone")

	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		require.Equal(t, d, build())
	}
}

func TestOfEquallyCommonCausesTheOneThatTookLongerIsFirst(t *testing.T) {
	slow := ran(1, "slow")
	slow.Job.Finished = hour(5)
	assert.Equal(t, "slow", sweepOf(slow, ran(2, "quick")).Digest().Groups[0].Signature)
}

func TestPastItsBoundsASweepStillCountsExactlyAndInAnyOrder(t *testing.T) {
	var runs []*report.Report
	for i := range maxAllExamples + 200 {
		runs = append(runs, ran(i+10, fmt.Sprint("once-", i)))
		if i%100 == 0 {
			runs = append(runs, ran(i+10, "steady"))
		}
	}
	for i := range 5 {
		early := ran(i, "early")
		early.Findings[0].KnownIssue = "https://issues.example.com/1"
		runs = append(runs, early)
	}
	b := sweepOf(runs...)
	assert.Len(t, b.examples.reports, maxAllExamples)
	d := b.Digest()
	require.Len(t, d.Groups, maxGroups)
	assert.Len(t, d.Jobs[0].Newest, maxNewest)
	assert.Equal(t, d.Failed-22-5-(maxGroups-2), d.Ungrouped)
	assert.Equal(t, 22, d.Groups[0].Runs)
	early := d.Groups[slices.IndexFunc(d.Groups, func(g report.Group) bool { return g.Signature == "early" })]
	assert.Equal(t, []any{5, "early at 4", "https://issues.example.com/1"},
		[]any{early.Runs, early.Summary, early.Examples[0].Causes()[0].KnownIssue})
	assert.Len(t, b.DigestOf("once-0").Groups, 1, "also one that is too rare to be listed")

	rand.New(rand.NewPCG(1, 2)).Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	assert.True(t, assert.ObjectsAreEqual(d, sweepOf(runs...).Digest()))
}

func TestASweepListsOnlySomeUnreadableRuns(t *testing.T) {
	b := ForSweep()
	for i := range 2 * maxUnreadable {
		b.AddUnreadable(strconv.Itoa(i), "gone")
	}
	assert.Len(t, b.Digest().Unreadable, maxUnreadable)
	assert.Equal(t, 2*maxUnreadable, b.Digest().Unread)
}

func TestJobsAndHours(t *testing.T) {
	other, unfinished, running := ran(2, "a"), ran(3, "a"), ran(5, "")
	other.Job.Name, other.Job.Finished = "unit", hour(2).Add(30*time.Minute)
	unfinished.Job.Result, unfinished.Job.Finished = report.ResultPending, time.Time{}
	running.Job.Result, running.Job.URL = report.ResultPending, "https://prow.example.com/5?tab=1"
	d := sweepOf(ran(1, "a"), other, unfinished, ran(4, ""), running).Digest()

	g := d.Groups[0]
	assert.Equal(t, []report.JobRuns{{Name: "e2e", Runs: 2}, {Name: "unit", Runs: 1}}, g.Jobs)
	assert.Equal(t, []any{1.5, 1}, []any{g.Hours, g.Untimed})
	result := func(r *report.Report, result report.Result) report.RunResult {
		return report.RunResult{
			Run: report.Run{ID: r.Job.ID, URL: r.Job.URL, Started: r.Job.Started}, Result: result, Signature: r.Signature,
		}
	}
	assert.Equal(t, []report.JobResults{
		{Name: "e2e", Runs: 4, Passed: 1, Failed: 2, Newest: []report.RunResult{
			result(running, report.ResultPending), result(ran(4, ""), report.ResultSuccess),
			result(unfinished, report.ResultFailure), result(ran(1, "a"), report.ResultFailure),
		}},
		{Name: "unit", Runs: 1, Failed: 1, Newest: []report.RunResult{result(other, report.ResultFailure)}},
	}, d.Jobs)
}

func TestPullKeepsEveryRunWhole(t *testing.T) {
	b := ForPull(report.Pull{Number: 42})
	for i := range 5 {
		b.Add(ran(i, "same"))
	}
	running, redAlready := ran(6, ""), ran(7, "same")
	running.Job.Result, redAlready.Job.Result = report.ResultPending, report.ResultPending
	b.Add(running)
	b.Add(redAlready)
	d := b.Digest()
	assert.Equal(t, []int{6, 1}, []int{d.Failed, d.Running})
	assert.Equal(t, []report.Job{running.Job}, d.Unfinished)
	require.Len(t, d.Groups[0].Examples, 6)
	assert.Empty(t, d.Groups[0].Trend)
	assert.Same(t, redAlready, d.Groups[0].Examples[0])
}
