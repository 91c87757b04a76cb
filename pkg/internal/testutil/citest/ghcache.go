package citest

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// StartCache puts the program of ci/e2e/ghcache in front of the world's GitHub until
// the test ends. It returns the URL for GITHUB_API_URL, and the cache's directory.
func (w *World) StartCache(t testing.TB, program string) (url, dir string) {
	dir = t.TempDir()
	cmd := exec.Command(program, w.GitHub.Root, dir)
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, stdin.Close())
		assert.NoError(t, cmd.Wait())
	})
	_, err = fmt.Fscanln(stdout, &url)
	require.NoError(t, err)
	return url, dir
}
