package summary

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// These bound Report.Errors.
const (
	maxErrorLines   = 100
	errorLineLength = 120
)

// failedTests lists the tests that history counts by name. Those that no cause accounts for come first, so the limit drops them last.
func (e explainer) failedTests() []report.FailedTest {
	var tests []report.FailedTest
	for _, test := range e.unaccountedTests() {
		tests = append(tests, asFailedTest(test))
	}
	for _, test := range e.Tests {
		if len(tests) < report.MaxFailedTests && e.isAccountedFor(test) {
			failed := asFailedTest(test)
			failed.CausedBy = e.Root(test).Subject.String()
			tests = append(tests, failed)
		}
	}
	return tests
}

func (e explainer) unaccountedTests() (tests []*diagnose.Finding) {
	for _, test := range e.Tests {
		if len(tests) < report.MaxFailedTests && !e.isAccountedFor(test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// isAccountedFor is true for a test whose failure is part of a listed cause. Two
// tests that only share a common message, such as a timeout, are two failures.
func (e explainer) isAccountedFor(test *diagnose.Finding) bool {
	root := e.Root(test)
	isListed := indexOf(e.listedCauses(), root) >= 0
	if root == test || !isListed {
		return false
	}
	isCopy := root.Subject.Kind == observation.Test && e.Links[test].Relation.Kind == diagnose.SameAs
	return !isCopy || root.Message().IsUnique()
}

func asFailedTest(test *diagnose.Finding) report.FailedTest {
	said := test.Message()
	sum := sha256.Sum256([]byte(observation.TestKey(test.Subject.Name) + "\x00" + said.Key()))
	return report.FailedTest{
		Name: test.Subject.Name, Package: test.FailedTest().Package,
		Signature: string(report.TestFailure) + ":" + hex.EncodeToString(sum[:8]),
		Generic:   said.IsEmpty() || vocabulary.Name.UmbrellaTest.In(test.Subject.Name) && !said.IsUnique(),
	}
}

// errorLines lists the clear errors of the failed output, except those that green runs print too.
func (e explainer) errorLines() []report.ErrorLine {
	var lines []report.ErrorLine
	for _, line := range e.Output {
		if line.IsClear && len(lines) < maxErrorLines {
			lines = append(lines, report.ErrorLine{Text: message.Cut(line.Text, errorLineLength), Key: uint64(line.Fingerprint)})
		}
	}
	return lines
}
