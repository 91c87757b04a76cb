package history

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

// failure is one thing that went wrong in the subject, and gets a verdict of its
// own: a cause, or a failed test that no cause accounts for.
type failure struct {
	report.Finding
	// at is the finding's index in the report, or -1 for a test that is not among the findings.
	at int
	// test is set for a failed test, and testKey is then the key of its name.
	test    *report.FailedTest
	testKey string
}

// failuresOf returns a run's causes in their order, and then its other failed tests.
func failuresOf(r *report.Report) []failure {
	var failures []failure
	for i, finding := range r.Findings {
		if finding.Role == report.Cause {
			failures = append(failures, failure{Finding: finding, at: i})
		}
	}
	for _, test := range r.FailedTests {
		if test.CausedBy != "" {
			continue
		}
		at := slices.IndexFunc(failures, func(f failure) bool { return f.test == nil && f.Subject == "test/"+test.Name })
		if at < 0 {
			at = len(failures)
			failures = append(failures, unlistedTest(r, test))
		}
		f := &failures[at]
		f.test = &test
		f.testKey = observation.TestKey(test.Name)
		f.Generic = f.Generic || test.Generic
	}
	return failures
}

// unlistedTest builds a cause for a failed test that the report does not list as a cause.
func unlistedTest(r *report.Report, test report.FailedTest) failure {
	f := failure{Finding: report.Finding{
		Category: report.TestFailure, Subject: "test/" + test.Name, Summary: "Test " + code(test.Name) + " failed.",
		Count: 1, Evidence: []report.Evidence{},
	}}
	f.at = slices.IndexFunc(r.Findings, func(other report.Finding) bool {
		return other.Role == report.Consequence && other.Subject == f.Subject
	})
	if test.Unlisted != nil {
		f.Finding = *test.Unlisted
	} else if f.at >= 0 {
		f.Finding = r.Findings[f.at]
	}
	f.Role = report.Cause
	f.Signature = test.Signature
	f.Retest = report.RetestUnknown
	f.CausedBy, f.DecidedBy = "", nil
	f.Why = "Other runs do not explain it."
	return f
}

// isKnownFlake is true when a rule file says that the failure is known and transient.
func (f failure) isKnownFlake() bool { return f.KnownIssue != "" && f.isTransient() }

func (f failure) isTransient() bool {
	return f.Retest == report.RetestYes || f.Retest == report.RetestLater
}

// withTestIndex indexes the runs' failed tests for sameTest, since each run may have hundreds.
func withTestIndex(runs []RunRecord) []RunRecord {
	runs = slices.Clone(runs)
	for i := range runs {
		runs[i].tests = map[string][]report.FailedTest{}
		for _, test := range runs[i].FailedTests {
			key := observation.TestKey(test.Name)
			runs[i].tests[key] = append(runs[i].tests[key], test)
		}
	}
	return runs
}

// sameTest returns how the same test failed in r, if it did.
func (r RunRecord) sameTest(f failure) (report.FailedTest, bool) {
	if f.test != nil {
		for _, test := range r.tests[f.testKey] {
			if (observation.TestInfo{Package: test.Package}).SamePlace(observation.TestInfo{Package: f.test.Package}) {
				return test, true
			}
		}
	}
	return report.FailedTest{}, false
}

// failedTest is true when the failure's test failed in r, with any message.
func (r RunRecord) failedTest(f failure) bool {
	_, found := r.sameTest(f)
	return found
}

// failedWith reports whether r has the failure's signature. Callers must handle generic signatures themselves.
func (r RunRecord) failedWith(f failure) bool {
	if r.passed() {
		return false
	}
	test, failedTest := r.sameTest(f)
	if failedTest && test.Signature == f.test.Signature {
		return true
	}
	return f.Signature != "" && slices.ContainsFunc(r.Findings, func(other report.Finding) bool {
		// A signature does not distinguish tests of the same name in different packages.
		inOtherPackage := f.test != nil && other.Subject == f.Subject && !failedTest
		return other.Role == report.Cause && other.Signature == f.Signature && (f.Generic || !other.Generic) && !inOtherPackage
	})
}

// shows is true for any sign of the failure in r: the same signature, or the same test.
func (r RunRecord) shows(f failure) bool { return r.failedWith(f) || r.failedTest(f) }

// confirms is true when r is proof that the failure occurs without the subject's change.
func (r RunRecord) confirms(f failure) bool { return !f.Generic && !r.unsure() && r.failedWith(f) }

// name returns the failure's name for use in a sentence.
func (f failure) name() string { return code(strings.TrimPrefix(f.Subject, "test/")) }
