package observation

import "strings"

// Runner is the program that ran a test. It is empty where the input does not show which.
type Runner string

// The runners that whyred knows.
const (
	GoTest         Runner = "go test"
	Ginkgo         Runner = "ginkgo"
	OpenShiftTests Runner = "openshift-tests"
	Kuttl          Runner = "kuttl"
	Pytest         Runner = "pytest"
	Unittest       Runner = "unittest"
	Maven          Runner = "maven"
	Gradle         Runner = "gradle"
	Jest           Runner = "jest"
	Mocha          Runner = "mocha"
	Cargo          Runner = "cargo"
)

// Verdict is the runner's final result for a test that failed at least once.
type Verdict int8

// The verdicts.
const (
	// NoVerdict means that this file does not say; another file of the run may.
	NoVerdict Verdict = iota
	// Blocks means that the failure failed the run, even if some attempt passed.
	Blocks
	// PassedOnRetry means that a later attempt passed, and this file does not say whether that was enough.
	PassedOnRetry
)

// TestInfo is what is known of a failed test besides its name. Its text comes from artifacts: check or quote it before use.
type TestInfo struct {
	Runner Runner
	// Package holds the test: a Go import path, a Java class, a Python module with its class, or a JavaScript file.
	// Some JUnit writers give only the end of a Go import path.
	Package string
	// Suite and Dir are a Ginkgo suite's description and its directory on the machine that ran it.
	Suite, Dir string
	// NodeID is pytest's, as in "tests/test_cart.py::TestCart::test_adds[2]".
	NodeID  string
	Verdict Verdict
}

// SamePlace is false when two tests of one name are known to be in different packages or suites.
func (t TestInfo) SamePlace(other TestInfo) bool {
	return samePath(t.Package, other.Package) && (t.Suite == "" || other.Suite == "" || t.Suite == other.Suite)
}

// samePath allows for a runner that leaves out the start of a package's path.
func samePath(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	start, found := strings.CutSuffix(a, b)
	return b == "" || found && (start == "" || strings.HasSuffix(start, "/") || strings.HasSuffix(start, "."))
}

// SameTest reports whether two failures with the same name can be the same test. Packages from different runners are not comparable.
func (t TestInfo) SameTest(other TestInfo) bool {
	return t.Runner != other.Runner || t.SamePlace(other)
}

// NonBlockingTest is a failed test that does not count: a flake, or an informing test.
type NonBlockingTest struct {
	Name string
	TestInfo
}
