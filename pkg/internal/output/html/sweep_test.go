package html

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

func renderSweep(t *testing.T, d *report.Digest) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Sweep(&out, d))
	return out.String()
}

func TestSweep(t *testing.T) {
	_, body, _ := strings.Cut(renderSweep(t, rendertest.Sweep()), "</head>\n")
	rendertest.Golden(t, "sweep.html", body, *update)
	assert.Contains(t, renderSweep(t, digest.ForSweep().Digest()), "<h1>No runs</h1>")
}

func TestInABrowserEachCellOfTheGridLinksToItsRun(t *testing.T) {
	d := rendertest.Sweep()
	seen := browse(t, directly(renderSweep(t, d)))
	assert.Zero(t, seen.Foreign)
	for _, job := range d.Jobs {
		require.Len(t, job.Newest, 20)
		for _, run := range job.Newest {
			assert.Contains(t, seen.Links, run.URL)
		}
	}
	assert.Contains(t, seen.Links, "https://github.com/acme/gears/compare/31c0ffee11...35c0ffee11")
}

func TestJobPrefix(t *testing.T) {
	for names, want := range map[string]string{"a-b-c a-b-d": "a-b-", "a-b a-b-c": "a-", "a-bc a-bd": "a-", "a-b": "", "a-b b-b": "",
		"a- a-b": ""} {
		var jobs []report.JobResults
		for name := range strings.FieldsSeq(names) {
			jobs = append(jobs, report.JobResults{Name: name})
		}
		assert.Equal(t, want, jobPrefix(jobs), names)
	}
}

func TestALongSweepFitsTheChart(t *testing.T) {
	days := []report.Day{{Date: "2026-01-01", Runs: 4}, {Date: "2026-01-02", Runs: 4}, {Date: "2026-12-31", Runs: 1}}
	cells := newDayScale(days).cells([]report.Day{{Date: "2026-01-02", Runs: 4}, {Date: "2026-12-31", Runs: 1}}, days)
	require.Len(t, cells, 27)
	assert.Equal(t, dayCell{"14 days from 2026-01-01: 4 of 8 runs", "100"}, cells[0])
	assert.Empty(t, cells[1].Height)
	assert.Equal(t, "40", cells[26].Height)
}

func TestABrowserShowsASweepAsTextInSpyglass(t *testing.T) {
	hostile := strings.Join(hostileTexts, " ")
	page := renderSweep(t, rendertest.HostileSweep(hostile))
	require.NotContains(t, html.UnescapeString(page), "<script")
	seen := browse(t, throughSpyglass(page))
	assert.Zero(t, seen.Foreign)
	assert.Contains(t, seen.Text, hostile)
}
