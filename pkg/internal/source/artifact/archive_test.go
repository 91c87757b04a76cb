package artifact_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// noise is text that hardly compresses.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return base64.StdEncoding.EncodeToString(data)[:size]
}

func TestOnlyWrapperDirectoriesAreStripped(t *testing.T) {
	for _, c := range []struct{ stored, want []string }{
		{[]string{"input/a", "input/artifacts/b"}, []string{"a", "artifacts/b"}},
		{[]string{"input/artifacts/a", "input/artifacts/b"}, []string{"artifacts/a", "artifacts/b"}},
		{[]string{"must-gather/image/cluster-scoped-resources/a"}, []string{"cluster-scoped-resources/a"}},
		{[]string{"a/x", "ab/x"}, []string{"a/x", "ab/x"}},
		{[]string{"._input", "__MACOSX/input/._a", "input/a"}, []string{"a"}},
		{[]string{"../../a", "/etc/b"}, []string{"a", "etc/b"}},
	} {
		stored := files{}
		for _, name := range c.stored {
			stored[name] = "x"
		}
		assert.Equal(t, c.want, walk(t, open(t, writeFile(t, tarred(t, stored)))))
		assert.Equal(t, c.want, walk(t, open(t, writeFile(t, zipped(t, stored)))))
	}
}

func TestTheLaterOfTwoMembersCountsAndLinksDoNot(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	require.NoError(t, w.WriteHeader(&tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "log"}))
	for _, content := range []string{"old", "new"} {
		require.NoError(t, w.WriteHeader(&tar.Header{Name: "log", Size: 3}))
		_, err := io.WriteString(w, content)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	assert.Equal(t, files{"log": "new", "link": "gap: no such file"},
		read(t.Context(), open(t, writeFile(t, archive.String())), "log", "link"))
}

func TestShallowFilesOfATarGzNeedNoSecondPass(t *testing.T) {
	run := files{"finished.json": "{}", "artifacts/e2e/test/build-log.txt": strings.Repeat("log\n", 200_000)}
	pod := strings.Repeat("x", 500_000)
	for i := range 60 {
		run[fmt.Sprintf("artifacts/e2e/gather/artifacts/pods/%02d.log", i)] = pod
	}
	path := writeFile(t, gzipped(t, tarred(t, run)))
	src := open(t, path)
	const deep = "artifacts/e2e/gather/artifacts/pods/59.log"
	assert.Len(t, read(t.Context(), src, deep)[deep], len(pod))

	require.NoError(t, os.Truncate(path, 0))
	got := read(t.Context(), src, "finished.json", "artifacts/e2e/test/build-log.txt", deep)
	assert.Equal(t, "{}", got["finished.json"])
	assert.Len(t, got["artifacts/e2e/test/build-log.txt"], 800_000)
	assert.Equal(t, "gap: cut short", got[deep])
}

func TestACutArchiveKeepsItsFirstFiles(t *testing.T) {
	whole := tarred(t, files{"a": "first", "b": noise(100_000), "c": "last"})
	require.NoError(t, artifact.Damage(open(t, writeFile(t, whole))))
	for _, stored := range []string{whole, gzipped(t, whole)} {
		src := open(t, writeFile(t, stored[:len(stored)/2]))
		assert.Equal(t, files{"a": "first", "b": "gap: cut short", "c": "gap: no such file"}, read(t.Context(), src, "a", "b", "c"))
		assert.ErrorIs(t, artifact.Damage(src), io.ErrUnexpectedEOF)
	}

	stored := zipped(t, files{"a": noise(1000)})
	_, err := artifact.OpenLocal(t.Context(), writeFile(t, stored[:500]))
	require.Error(t, err)
	assert.Equal(t, "damaged zip archive", artifact.Reason(err))
}

func TestAHugeMemberIsNotInflated(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	require.NoError(t, w.WriteHeader(&tar.Header{Name: "empty"}))
	require.NoError(t, w.WriteHeader(&tar.Header{Name: "bomb", Size: 19 << 30}))
	src := open(t, writeFile(t, gzipped(t, archive.String())))
	const reason = "over the limit of 2 GiB in a decompressed file"
	assert.Equal(t, files{"empty": "", "bomb": "gap: " + reason}, read(t.Context(), src, "empty", "bomb"))
	assert.EqualError(t, artifact.Damage(src), reason)
}

func TestTooManyEntriesAreRefused(t *testing.T) {
	header := tarred(t, files{"a": ""})[:512]
	million := strings.Repeat(gzipped(t, strings.Repeat(header, 1000)), 1000)

	var many bytes.Buffer
	w := zip.NewWriter(&many)
	for range artifact.MaxFiles + 5000 {
		_, err := w.CreateRaw(&zip.FileHeader{Name: "a"})
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())

	for _, stored := range []string{million, many.String()} {
		_, err := artifact.OpenLocal(t.Context(), writeFile(t, stored))
		assert.ErrorContains(t, err, "over the limit of 200,000 files")
	}

	longName := tarred(t, files{strings.Repeat("n", 500_000): ""})
	_, err := artifact.OpenLocal(t.Context(), writeFile(t, strings.Repeat(gzipped(t, longName[:len(longName)-1024]), 100)))
	assert.ErrorContains(t, err, "over the limit of 32 MiB in an archive's index")
}

func TestEachMemberStreamsTheWantedFiles(t *testing.T) {
	archive := tarred(t, files{"./dump/a.yaml": gzipped(t, "a"), "./dump/b.log": noise(5000)})
	assert.True(t, artifact.IsTar([]byte(archive)))
	assert.False(t, artifact.IsTar([]byte(strings.Repeat("m", 257)+"ustard")))

	got := files{}
	err := artifact.EachMember(t.Context(), strings.NewReader(archive[:3000]),
		func(path string) bool { return strings.HasSuffix(path, ".yaml") },
		func(path string, content io.Reader, err error) {
			require.NoError(t, err)
			data, err := io.ReadAll(content)
			require.NoError(t, err)
			got[path] = string(data)
		})
	assert.Equal(t, files{"dump/a.yaml": "a"}, got)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func FuzzArchive(f *testing.F) {
	run := files{"run/a": "x", "run/b/c": "y"}
	f.Add([]byte(tarred(f, run)))
	f.Add([]byte(gzipped(f, tarred(f, run))))
	f.Add([]byte(zipped(f, run)))
	f.Fuzz(func(t *testing.T, stored []byte) {
		src, err := artifact.OpenLocal(t.Context(), writeFile(t, string(stored)))
		if err != nil {
			return
		}
		defer artifact.Close(src)
		paths, visits := walk(t, src), make(chan string, len(stored)+1)
		assert.IsIncreasing(t, paths)
		assert.Len(t, walk(t, piped(t, string(stored))), len(paths), "a pipe holds the same files")
		src.Read(t.Context(), paths, func(path string, _ io.Reader, _ error) { visits <- path })
		assert.Len(t, visits, len(paths))
		_, err = src.List(t.Context(), "")
		assert.NoError(t, err)
	})
}

func FuzzEachMember(f *testing.F) {
	f.Add([]byte(tarred(f, files{"../a": "x", "/b/./c": gzipped(f, "y"), "._d": "z"})))
	f.Fuzz(func(t *testing.T, stored []byte) {
		all := func(string) bool { return true }
		_ = artifact.EachMember(t.Context(), bytes.NewReader(stored), all, func(path string, content io.Reader, err error) {
			assert.True(t, fs.ValidPath(path) || !utf8.ValidString(path), path)
			assert.NotEqual(t, content == nil, err == nil)
		})
	})
}
