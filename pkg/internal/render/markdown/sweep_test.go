package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/whyred/whyred/pkg/internal/render/rendertest"
)

func TestSweep(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Sweep(&out, rendertest.Sweep()))
	rendertest.Golden(t, "sweep.md", out.String(), *update)
}

func TestASweepIsInert(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		var out strings.Builder
		require.NoError(t, Sweep(&out, rendertest.HostileSweep(hostileText().Draw(t, "text"))))
		requireInert(t, Marker+"\n"+out.String())
	})
}
