package publish

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

func TestTheHiddenStateKeepsOnlyTheLeadingTest(t *testing.T) {
	rates := []report.TestHistory{{Name: "TestA", Failed: 6, Runs: 15}, {Name: "TestB", Runs: 15}}
	r := &report.Report{FailedTests: []report.FailedTest{{Name: "TestA"}, {Name: "TestB"}}, History: &report.History{Tests: rates}}
	short := gist(r, keptEvidence)
	assert.Empty(t, short.FailedTests)
	assert.Equal(t, rates[:1], short.History.Tests)
	assert.Len(t, r.History.Tests, 2, "the report itself is left alone")
}
