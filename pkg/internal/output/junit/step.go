package junit

import (
	"io"
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

// Step writes the file that goes among a job's own artifacts, where dashboards track cases by name.
//
// TestGrid closes an alert only when the same case passes. So the cases are named after the categories, a fixed set,
// and all of them pass when no step has failed.
//
// OpenShift's job aggregator fails a payload over a case that it never saw pass, unless the case has
// lifecycle="informing". Report leaves that out, since Jenkins's schema forbids it.
func Step(w io.Writer, r *report.Report) error { return write(w, r, stepCases(r), "informing") }

func stepCases(r *report.Report) []testCase {
	switch {
	case isUnread(r):
		return cases(r)
	case r.Category == report.None:
		return passedCategories(r)
	}
	return failedCategories(r)
}

func passedCategories(r *report.Report) []testCase {
	var passed []testCase
	for _, category := range report.Categories() {
		if category != report.None {
			passed = append(passed, testCase{Name: string(category)})
		}
	}
	passed[0].Output = summary(r)
	return passed
}

// failedCategories merges the causes of each category into one case. The other categories get no result, since
// the run may have stopped before it could fail in those ways.
func failedCategories(r *report.Report) []testCase {
	var merged []testCase
	for _, c := range failedCases(r) {
		c.Name = c.Failure.Type
		i := slices.IndexFunc(merged, func(other testCase) bool { return other.Name == c.Name })
		if i < 0 {
			merged = append(merged, c)
			continue
		}
		first := merged[i].Failure
		first.add("Also: ", c.Failure.Message)
		first.Escaped += c.Failure.Escaped
	}
	return merged
}
