package triage

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCacheLoadsAFinishedRunOnce(t *testing.T) {
	for final, want := range map[bool]int32{true: 1, false: 20} {
		c := newCache[int](2)
		var loads atomic.Int32
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() {
				value, err := c.get(t.Context(), "run", func() (int, bool, error) {
					loads.Add(1)
					return 7, final, nil
				})
				assert.NoError(t, err)
				assert.Equal(t, 7, value)
			})
		}
		group.Wait()
		assert.Equal(t, want, loads.Load())
	}
}

func TestCacheForgetsWhatADeadlineCutShort(t *testing.T) {
	c := newCache[string](2)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := c.get(ctx, "run", func() (string, bool, error) { cancel(); return "part", true, nil })
	require.NoError(t, err)
	value, err := c.get(t.Context(), "run", func() (string, bool, error) { return "whole", true, nil })
	require.NoError(t, err)
	assert.Equal(t, "whole", value)
}
