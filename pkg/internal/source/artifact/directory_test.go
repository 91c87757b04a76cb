//go:build unix

package artifact_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSymlinksOutOfTheDirectoryAreNotFollowed(t *testing.T) {
	parent := writeTree(t, files{"outside/private": "private", "run/log": "text"})
	for link, target := range map[string]string{
		"inside":   "log",
		"loop":     ".",
		"relative": "../outside/private",
		"absolute": filepath.Join(parent, "outside/private"),
		"dir":      "../outside",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(parent, "run", link)))
	}
	src := open(t, filepath.Join(parent, "run"))
	const refused = "gap: a link that leads outside the directory"
	assert.Equal(t,
		files{"inside": "text", "relative": refused, "absolute": refused, "dir/private": refused, "../outside/private": refused},
		read(t.Context(), src, "inside", "relative", "absolute", "dir/private", "../outside/private"))
	assert.Equal(t, []string{"absolute", "dir", "inside", "log", "relative"}, walk(t, src))
	_, err := src.List(t.Context(), "dir")
	assert.Error(t, err)
}

func TestAPipeInADirectoryNeverBlocks(t *testing.T) {
	root := writeTree(t, files{"log": "text"})
	require.NoError(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o644))
	src := open(t, root)
	assert.Equal(t, []string{"log"}, walk(t, src))
	assert.Equal(t, files{"pipe": "gap: not a regular file", "pipe/log": "gap: no such file"}, read(t.Context(), src, "pipe", "pipe/log"))
	entries, err := src.List(t.Context(), "pipe")
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestAPipeAsTheTargetIsStreamed(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o644))
	go func() { _ = os.WriteFile(pipe, []byte("text"), 0o644) }()
	src := open(t, pipe)
	assert.Equal(t, files{"pipe": "text"}, read(t.Context(), src, "pipe"))
}
