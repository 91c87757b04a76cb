package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

const maxTests = 100

// testID tells tests apart. Runners shorten a package's path in different ways, so only its end counts.
type testID struct{ key, pkg string }

// testCount is all that a sweep keeps of one test.
type testCount struct {
	// name is as the newest run wrote it.
	name   string
	newest *run
	failed int
	byJob  map[string]int
}

type testCounts map[testID]*testCount

func (t testCounts) add(r *report.Report, of *run) {
	counted := map[testID]bool{}
	for _, test := range failedTests(r) {
		id := testID{key: observation.TestKey(test.Name), pkg: lastElement(test.Package)}
		if counted[id] {
			continue
		}
		counted[id] = true
		count := t[id]
		if count == nil {
			count = &testCount{byJob: map[string]int{}}
			t[id] = count
		}
		count.failed++
		count.byJob[of.job()]++
		if count.newest == nil || oldestFirst(count.newest, of) < 0 {
			count.name, count.newest = strings.Clone(test.Name), of
		}
	}
}

// failedTests falls back on the findings, for a report that an earlier release stored.
func failedTests(r *report.Report) []report.FailedTest {
	if len(r.FailedTests) > 0 {
		return r.FailedTests
	}
	var tests []report.FailedTest
	for _, finding := range r.Findings {
		name, isTest := strings.CutPrefix(finding.Subject, "test/")
		if isTest && (finding.Role == report.Cause || finding.Role == report.Consequence) {
			tests = append(tests, report.FailedTest{Name: name})
		}
	}
	return tests
}

// lastElement is "lease" for "example.com/gears/lease", and "TestStore" for "org.example.TestStore".
func lastElement(pkg string) string {
	separator := "."
	if strings.Contains(pkg, "/") {
		separator = "/"
	}
	return strings.Clone(pkg[strings.LastIndex(pkg, separator)+1:])
}

// commonest returns the tests that failed in the most runs.
func (t testCounts) commonest() []report.TestResults {
	ids := slices.SortedFunc(maps.Keys(t), func(a, b testID) int {
		return cmp.Or(t[b].failed-t[a].failed, strings.Compare(a.key, b.key), strings.Compare(a.pkg, b.pkg))
	})
	var tests []report.TestResults
	for _, id := range ids[:min(len(ids), maxTests)] {
		count := t[id]
		tests = append(tests, report.TestResults{
			Name: count.name, Package: id.pkg, Failed: count.failed, Jobs: jobRuns(count.byJob), Newest: count.newest.link(),
		})
	}
	return tests
}
