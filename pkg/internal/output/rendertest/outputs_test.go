package rendertest_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/html"
	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/report"
)

// everyOutput renders r alone and, where the output shows a pull request, beside a bare second cause.
func everyOutput(t *testing.T, r *report.Report) map[string]string {
	t.Helper()
	other := &report.Report{Job: r.Job, Category: report.MergeConflict, Summary: "The PR does not merge."}
	pull := &report.Digest{
		Pull: &report.Pull{}, Failed: 2, Groups: []report.Group{{Examples: []*report.Report{r}}, {Examples: []*report.Report{other}}},
	}
	outputs := map[string]string{"comment": markdown.Comment(pull, markdown.Options{})}
	for name, write := range map[string]func(io.Writer) error{
		"text":     func(w io.Writer) error { return text.Report(w, r, text.Options{}) },
		"pr":       func(w io.Writer) error { return text.Pull(w, pull, text.Options{}) },
		"markdown": func(w io.Writer) error { return markdown.Report(w, r, markdown.Options{}) },
		"html":     func(w io.Writer) error { return html.Report(w, r) },
		"junit":    func(w io.Writer) error { return junit.Report(w, r) },
	} {
		var out strings.Builder
		require.NoError(t, write(&out))
		outputs[name] = out.String()
	}
	return outputs
}

func TestEveryOutputWordsLowConfidenceAndNoOther(t *testing.T) {
	for _, level := range []report.Confidence{report.ConfidenceLow, report.ConfidenceMedium, ""} {
		r := rendertest.Red()
		r.Confidence = level
		for name, output := range everyOutput(t, r) {
			assert.Equal(t, level == report.ConfidenceLow, strings.Contains(output, "low confidence"), name)
			assert.Equal(t, level != report.ConfidenceLow, strings.Contains(output, "Also failing elsewhere"), name)
		}
	}
}

func TestEveryOutputLinksTheKnownIssueOfAnyFinding(t *testing.T) {
	const link = "https://issues.example.com/BUG-1"
	for i := range rendertest.Red().Findings {
		r := rendertest.Red()
		r.Findings[i].KnownIssue = link
		for name, output := range everyOutput(t, r) {
			assert.Contains(t, output, link, "%s of %s", name, r.Findings[i].Subject)
		}
	}
}

func TestEveryOutputCountsTheFailedTestsThatAReportDoesNotList(t *testing.T) {
	for name, output := range everyOutput(t, rendertest.Red()) {
		assert.Contains(t, output, "140 failed tests", name)
	}
}

func TestEveryOutputGivesTheAdviceAsItIsOrNotAtAll(t *testing.T) {
	r := rendertest.Red()
	r.Advice = "For whoever owns it: Raise the quota."
	for name, output := range everyOutput(t, r) {
		assert.Equal(t, 1, strings.Count(output, "For whoever owns it"), name)
	}
	r.Advice = ""
	for name, output := range everyOutput(t, r) {
		assert.NotContains(t, output, "Next", name)
	}
}

func TestNoOutputSaysThatAnUnfinishedJobFailed(t *testing.T) {
	r := rendertest.Red()
	r.Job.Result = report.ResultPending
	for name, output := range everyOutput(t, r) {
		assert.NotRegexp(t, `jobs? failed|failed in step|required|retest now`, output, name)
	}
}

func TestEveryOutputShowsTheMessageTheLinesAndTheCommand(t *testing.T) {
	for name, output := range everyOutput(t, rendertest.FailedTest()) {
		assert.Regexp(t, `expected: 37.*\n.*actual  : 25`, output, name)
		assert.Contains(t, output, "/blob/7c1d90e55aa/pkg/gear/gear_test.go#L13", name)
		assert.Contains(t, output, "gear_test.go:20", name)
		assert.Contains(t, output, "go test ./pkg/gear -run '^TestTeeth$'", name)
	}
}

func TestNoOutputAsksWhetherAChangeBrokeAPeriodic(t *testing.T) {
	r := rendertest.Red()
	r.Job.Type, r.Job.Pull, r.History.Verdict = "periodic", 0, report.VerdictUnknown
	for name, output := range everyOutput(t, r) {
		assert.NotRegexp(t, `this change|History: \.`, output, name)
	}
}
