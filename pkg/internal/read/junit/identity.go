package junit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	// ginkgoName is how Ginkgo v2 begins a case's name: with the type of its node (reporters/junit_report.go).
	ginkgoName = search.MustCompile(`^\[(?:It|\w+Suite|DeferCleanup \(Suite\))\]`)
	goName     = search.MustCompile(`^(?:Test|Example|Fuzz|Benchmark)(?:$|[^a-z\s]\S*$)`)
	// className ends in a capitalised word, as a Java or .NET class does and a Go package does not.
	className = search.MustCompile(`^(?:[\w$]+\.)*[A-Z][\w$]*$`)
)

// infoOf infers a failed case's runner from the form of its names.
func infoOf(tc *Case) *observation.TestInfo {
	switch {
	case tc.OfSuite:
		return &observation.TestInfo{}
	case ginkgoName.MatchString(tc.Name):
		return &observation.TestInfo{Runner: observation.Ginkgo, Suite: tc.Class, Dir: tc.SuitePackage}
	case strings.HasPrefix(tc.Suite, "openshift-tests"):
		return &observation.TestInfo{Runner: observation.OpenShiftTests}
	case tc.Suite == "pytest":
		return &observation.TestInfo{Runner: observation.Pytest, Package: tc.Class, NodeID: nodeID(tc)}
	case goName.MatchString(tc.Name) && !className.MatchString(tc.Class) && !strings.Contains(tc.Class, " "):
		// go-junit-report v1 has the import path as the suite, and only its last element as the class.
		if tc.Class == "" && !strings.Contains(tc.Suite, " ") || strings.HasSuffix(tc.Suite, "/"+tc.Class) {
			return &observation.TestInfo{Runner: observation.GoTest, Package: tc.Suite}
		}
		return &observation.TestInfo{Runner: observation.GoTest, Package: tc.Class}
	case className.MatchString(tc.Class):
		return &observation.TestInfo{Package: tc.Class}
	case strings.Contains(tc.Name, tc.Class) && tc.File == "":
		// Jest's and Mocha's writers repeat the test's title as its class.
		return &observation.TestInfo{}
	}
	return &observation.TestInfo{Package: cmp.Or(tc.File, tc.Class)}
}

// nodeID undoes what pytest does to a node id: "tests/test_a.py::TestB::test_c" has
// the class "tests.test_a.TestB" (mangle_test_address in _pytest/junitxml.py).
func nodeID(tc *Case) string {
	parts := strings.Split(tc.Class, ".")
	firstClass := slices.IndexFunc(parts, func(part string) bool { return className.MatchString(part) })
	if firstClass < 0 {
		firstClass = len(parts)
	}
	if tc.Class == "" || firstClass == 0 {
		return ""
	}
	file := strings.Join(parts[:firstClass], "/") + ".py"
	return strings.Join(slices.Concat([]string{file}, parts[firstClass:], []string{tc.Name}), "::")
}

// nameOf is a case's name as its runner's log gives it.
func nameOf(tc *Case) string {
	return testlog.SpecName(cmp.Or(tc.Name, tc.Class, tc.Suite, "unnamed"))
}
