package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writing(content string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return errors.Join(err, failure)
	}
}

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "junit.xml")
	require.NoError(t, writeFile(path, writing("old", nil)))
	reader, err := os.Open(path)
	require.NoError(t, err)
	defer reader.Close()

	require.ErrorContains(t, writeFile(path, writing("ha", errors.New("broke off"))), "junit.xml: broke off")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))

	require.NoError(t, writeFile(path, writing("new", nil)))
	content, err = io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content), "a reader never sees the file change")
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestAPipeIsWrittenToNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	defer reader.Close()

	require.NoError(t, writeFile(path, writing("text", nil)))
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "text", string(content))
}
