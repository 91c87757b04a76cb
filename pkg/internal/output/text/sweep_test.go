package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

func renderSweep(t *testing.T, d *report.Digest) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, text.Sweep(&out, d, text.Options{Width: 100}))
	return out.String()
}

func TestSweep(t *testing.T) {
	rendertest.Golden(t, "sweep.txt", renderSweep(t, rendertest.Sweep()), *update)
	assert.Equal(t, "No runs\n", renderSweep(t, digest.ForSweep().Digest()))
	assert.NotRegexp(t, "[\x00\x07\r\x1b]", renderSweep(t, rendertest.HostileSweep("\x1b]0;x\x07\r\x00\x1b[2J")))
}

func TestASweepCountsTheCausesThatItLeavesOut(t *testing.T) {
	builder := digest.ForSweep()
	for i := range 20 {
		r := rendertest.Red()
		r.Signature = strings.Repeat("x", i)
		builder.Add(r)
	}
	assert.Contains(t, renderSweep(t, builder.Digest()), "11 more causes cost another 11 runs")
}
