package phrases

import (
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

// TestRow is one line of a sweep's table of tests.
type TestRow struct {
	// Name and Jobs are prose. Failed is as in "6 of 15", out of all runs of the jobs that the test failed in.
	Name, Failed, Jobs string
	Newest             report.Run
}

// WorstTests returns up to limit of the tests that failed in the most runs.
func WorstTests(d *report.Digest, limit int) []TestRow {
	var rows []TestRow
	for _, test := range d.Tests[:min(len(d.Tests), limit)] {
		runs := 0
		for _, job := range d.Jobs {
			if slices.ContainsFunc(test.Jobs, func(failed report.JobRuns) bool { return failed.Name == job.Name }) {
				runs += job.Passed + job.Failed
			}
		}
		rows = append(rows, TestRow{
			Name: Join(" in ", Quote(test.Name), Quote(test.Package)), Failed: fmt.Sprintf("%d of %d", test.Failed, runs),
			Jobs: GroupJobs(report.Group{Jobs: test.Jobs}, 2), Newest: test.Newest,
		})
	}
	return rows
}
