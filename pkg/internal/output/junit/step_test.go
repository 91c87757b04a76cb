package junit_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

func renderStep(t *testing.T, r *report.Report) (suites parsed) {
	t.Helper()
	var out strings.Builder
	require.NoError(t, junit.Step(&out, r))
	require.NoError(t, xml.Unmarshal([]byte(out.String()), &suites))
	for _, c := range suites.Cases {
		assert.Equal(t, "informing", c.Lifecycle)
	}
	return suites
}

func TestEveryCaseThatAStepCanFailPassesWhenNoStepHasFailed(t *testing.T) {
	pending := &report.Report{Category: report.None, Job: report.Job{Result: report.ResultPending}}
	for _, green := range []*report.Report{pending, rendertest.Green()} {
		suites := renderStep(t, green)
		assert.Zero(t, suites.Failures)
		var passed []string
		for _, c := range suites.Cases {
			assert.Nil(t, c.Skipped)
			passed = append(passed, c.Name)
		}
		for _, category := range report.Categories()[1:] {
			red := rendertest.Red()
			red.Category, red.Findings[0].Category = category, category
			failed := renderStep(t, red)
			require.Len(t, failed.Cases, 1)
			assert.Equal(t, 1, failed.Failures)
			assert.Contains(t, passed, failed.Cases[0].Name)
		}
	}
}

func TestCausesOfOneCategoryShareTheStepsCase(t *testing.T) {
	r := rendertest.Red()
	second := report.Finding{Role: report.Cause, Category: r.Category, Subject: "operator/dns", Summary: "Operator `dns` is <down>."}
	third := report.Finding{Role: report.Cause, Category: report.ImagePull, Subject: "pod/shop/cart", Summary: "No image."}
	r.Findings = append(r.Findings[:1], second, third)
	suites := renderStep(t, r)
	require.Len(t, suites.Cases, 2)
	assert.Equal(t, 2, suites.Failures)
	assert.Contains(t, suites.Cases[0].Failure, "operator/ingress")
	assert.Contains(t, suites.Cases[0].Failure, "Also: Operator `dns` is <down>.")
	assert.Equal(t, string(report.ImagePull), suites.Cases[1].Name)
}

func TestAnUnreadRunClosesNoAlert(t *testing.T) {
	suites := renderStep(t, &report.Report{Category: report.Unknown, Gaps: []report.Gap{{Path: "artifacts", Reason: "cut short"}}})
	require.Len(t, suites.Cases, 1)
	assert.NotNil(t, suites.Cases[0].Skipped)
}
