package digest

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func TestTestsAreCountedByNameAndPackage(t *testing.T) {
	election := report.FailedTest{Name: "TestElection", Package: "example.com/gears/lease"}
	failing := func(at int, job string, tests ...report.FailedTest) *report.Report {
		r := ran(at, hour(at).String()) // no two runs share a signature
		r.Job.Name, r.FailedTests = job, tests
		return r
	}
	stored := ran(5, "stored by an earlier release")
	stored.Findings = []report.Finding{{Role: report.Cause, Subject: "test/old"}, {Role: report.Noise, Subject: "test/passed on retry"}}
	runs := []*report.Report{
		failing(1, "unit", election, election),
		failing(2, "race", report.FailedTest{Name: "TestElection", Package: "gears/lease"}),
		failing(3, "unit", election, report.FailedTest{Name: "TestElection", Package: "example.com/gears/raft"}),
		ran(4, ""), stored,
	}

	want := []report.TestResults{
		{Name: "TestElection", Package: "lease", Failed: 3, Jobs: []report.JobRuns{{Name: "unit", Runs: 2}, {Name: "race", Runs: 1}}},
		{Name: "TestElection", Package: "raft", Failed: 1, Jobs: []report.JobRuns{{Name: "unit", Runs: 1}}},
		{Name: "old", Failed: 1, Jobs: []report.JobRuns{{Name: "e2e", Runs: 1}}},
	}
	want[0].Newest, want[1].Newest, want[2].Newest = newRun(runs[2]).link(), newRun(runs[2]).link(), newRun(stored).link()
	require.Equal(t, want, sweepOf(runs...).Digest().Tests)

	// Shards are merged from JSON, in any order.
	data, err := json.Marshal(runs)
	require.NoError(t, err)
	var merged []*report.Report
	require.NoError(t, json.Unmarshal(data, &merged))
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		random.Shuffle(len(merged), func(i, j int) { merged[i], merged[j] = merged[j], merged[i] })
		assert.Equal(t, want, sweepOf(merged...).Digest().Tests)
	}
}
