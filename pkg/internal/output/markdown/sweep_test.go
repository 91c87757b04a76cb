package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

func TestSweep(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Sweep(&out, rendertest.Sweep()))
	rendertest.Golden(t, "sweep.md", out.String(), *update)
}

func TestBugReport(t *testing.T) {
	d := rendertest.Sweep()
	d.Groups = slices.DeleteFunc(d.Groups, func(g report.Group) bool { return g.Trend != report.TrendNew })
	var out strings.Builder
	require.NoError(t, BugReport(&out, d, Options{}))
	rendertest.Golden(t, "sweep-bug.md", out.String(), *update)
}

func TestABugReportIsInert(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		for d := rendertest.HostileSweep(hostileText().Draw(t, "text")); len(d.Groups) > 0; d.Groups = d.Groups[1:] {
			var out strings.Builder
			require.NoError(t, BugReport(&out, d, Options{}))
			body, entry, _ := strings.Cut(out.String(), "\n```yaml\n")
			requireInert(t, Marker+"\n"+body)
			require.Regexp(t, "^(version: 1\nknown_issues:\n(  [^\n\r`<]*\n)+```\n)?$", entry)
		}
	})
}

func TestASweepIsInert(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		var out strings.Builder
		require.NoError(t, Sweep(&out, rendertest.HostileSweep(hostileText().Draw(t, "text"))))
		requireInert(t, Marker+"\n"+out.String())
	})
}
