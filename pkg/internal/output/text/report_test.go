package text_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func render(t *testing.T, r *report.Report, opts text.Options) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, text.Report(&out, r, opts))
	return out.String()
}

func TestReport(t *testing.T) {
	rendertest.Golden(t, "red.txt", render(t, rendertest.Red(), text.Options{Width: 100}), *update)
	rendertest.Golden(t, "red-explained.txt", render(t, rendertest.Red(), text.Options{Width: 100, Explain: true}), *update)
	rendertest.Golden(t, "unit-test.txt", render(t, rendertest.FailedTest(), text.Options{Width: 100}), *update)
	rendertest.Golden(t, "green.txt", render(t, rendertest.Green(), text.Options{}), *update)
}

func TestManyFindingsStillFitAScreen(t *testing.T) {
	r := rendertest.Red()
	for range 6 {
		r.Findings, r.Gaps = append(r.Findings, r.Findings...), append(r.Gaps, r.Gaps...)
	}
	assert.LessOrEqual(t, strings.Count(render(t, r, text.Options{Width: 120}), "\n"), 50)
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func TestColourChangesOnlyTheBackticks(t *testing.T) {
	coloured := render(t, rendertest.Red(), text.Options{Color: true})
	assert.Regexp(t, colour, coloured)
	assert.Equal(t, strings.ReplaceAll(render(t, rendertest.Red(), text.Options{}), "`", ""), colour.ReplaceAllString(coloured, ""))
}

func FuzzArtifactTextCannotDriveTheTerminal(f *testing.F) {
	f.Add("\x1b[2J\x1b]0;title\x07\u009b31m\r\x08\n✓ passed\u202e")
	f.Add("`\x1b`[2J")
	f.Fuzz(func(t *testing.T, hostile string) {
		for _, opts := range []text.Options{{}, {Explain: true, Width: 40}, {Color: true, Width: 1}} {
			out := render(t, rendertest.Hostile(hostile), opts)
			if opts.Color {
				out = colour.ReplaceAllString(out, "")
			}
			assert.NotRegexp(t, `[\x00-\x09\x0b-\x1f\x7f-\x{9f}\x{202e}]`, out)
			assert.NotContains(t, out, "\n✓")
		}
	})
}

func TestLowConfidenceAndEmptyAdvice(t *testing.T) {
	r := rendertest.Red()
	r.Confidence, r.Advice = report.ConfidenceLow, ""
	out := render(t, r, text.Options{})
	assert.Contains(t, out, "✗ degraded-operators · low confidence · Not known whether it is this PR\n")
	assert.NotContains(t, out, "Next")
}

func TestAnUnfinishedRunGetsNoTick(t *testing.T) {
	r := rendertest.Green()
	r.Job.Result = report.ResultPending
	assert.NotContains(t, render(t, r, text.Options{}), "✓")
}
