package artifact_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

type files map[string]string

func (f files) under(dir string) files {
	moved := files{}
	for name, content := range f {
		moved[dir+name] = content
	}
	return moved
}

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	require.NoError(t, err)
	_, err = io.WriteString(w, content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func tarred(t testing.TB, f files) string {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		require.NoError(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name])), Mode: 0o644}))
		_, err := io.WriteString(w, f[name])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func zipped(t testing.TB, f files) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file, err := w.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(file, f[name])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func writeTree(t testing.TB, f files) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range f {
		path := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return root
}

func writeFile(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(writeTree(t, files{"saved": content}), "saved")
}

func open(t testing.TB, path string) artifact.Source {
	t.Helper()
	src, err := artifact.OpenLocal(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, artifact.Close(src)) })
	return src
}

// read returns each file's content, or "gap: " and the reason.
func read(ctx context.Context, src artifact.Source, paths ...string) files {
	var lock sync.Mutex
	got := files{}
	src.Read(ctx, paths, func(path string, content io.Reader, err error) {
		var data []byte
		if err == nil {
			data, err = io.ReadAll(content)
		}
		if err != nil {
			data = []byte("gap: " + artifact.Reason(err))
		}
		lock.Lock()
		defer lock.Unlock()
		got[path] += string(data)
	})
	return got
}

func walk(t testing.TB, src artifact.Source) []string {
	t.Helper()
	entries, err := src.Walk(t.Context(), "", artifact.MaxFiles)
	require.NoError(t, err)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	return paths
}
