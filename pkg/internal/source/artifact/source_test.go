package artifact_test

import (
	"context"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

func TestEverySourceBehavesAlike(t *testing.T) {
	run := files{
		"finished.json":          "{}",
		"artifacts/e2e.log":      "one",
		"artifacts/e2e/journal":  gzipped(t, "two"),
		"artifacts/e2e/a b%23#?": "three",
		"artifacts/e2e2/empty":   "",
	}
	for name, src := range map[string]artifact.Source{
		"directory":    open(t, writeTree(t, run)),
		"tar":          open(t, writeFile(t, tarred(t, run.under("./")))),
		"tar.gz":       open(t, writeFile(t, gzipped(t, tarred(t, run.under("logs/job/7/"))))),
		"zip":          open(t, writeFile(t, zipped(t, run.under("input/")))),
		"piped tar.gz": piped(t, gzipped(t, tarred(t, run))),
		"piped zip":    piped(t, zipped(t, run)),
		"GCS":          newBucket(t, inGCS, run, nil).source,
		"S3":           newBucket(t, inS3, run, nil).source,
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			entries, err := src.List(ctx, "artifacts")
			require.NoError(t, err)
			assert.Equal(t, []artifact.Entry{
				{Path: "artifacts/e2e", Dir: true}, {Path: "artifacts/e2e.log", Size: 3}, {Path: "artifacts/e2e2", Dir: true},
			}, entries)

			for _, missing := range []string{"art", "finished.json", "finished.json/x"} {
				entries, err = src.List(ctx, missing)
				require.NoError(t, err)
				assert.Empty(t, entries)
			}

			assert.Equal(t, []string{
				"artifacts/e2e.log", "artifacts/e2e/a b%23#?", "artifacts/e2e/journal", "artifacts/e2e2/empty", "finished.json",
			}, walk(t, src))
			entries, err = src.Walk(ctx, "artifacts/e2e", 2)
			require.NoError(t, err)
			assert.Len(t, entries, 2)
			entries, err = src.Walk(ctx, "", 2)
			require.EqualError(t, err, "over the limit of 2 files")
			assert.Len(t, entries, 2)

			assert.Equal(t,
				files{
					"artifacts/e2e/journal": "two", "artifacts/e2e/a b%23#?": "three", "artifacts/e2e2/empty": "",
					"nope": "gap: no such file", "finished.json": "{}{}",
				},
				read(ctx, src, "artifacts/e2e/journal", "artifacts/e2e/a b%23#?", "artifacts/e2e2/empty", "nope", "finished.json", "finished.json"))
			_, err = artifact.ReadAll(ctx, src, "finished.json/x")
			require.ErrorIs(t, err, fs.ErrNotExist)

			ended, cancel := context.WithCancel(ctx)
			cancel()
			assert.Equal(t, files{"finished.json": "gap: not read before the interrupt"}, read(ended, src, "finished.json"))
		})
	}
}

func TestOneFileIsASourceOfItsOwn(t *testing.T) {
	src := open(t, writeFile(t, gzipped(t, "text")))
	assert.Equal(t, []string{"saved"}, walk(t, src))
	assert.Equal(t, files{"saved": "texttext", "other": "gap: no such file"}, read(t.Context(), src, "saved", "other", "saved"))
}

func piped(t *testing.T, content string) artifact.Source {
	t.Helper()
	src, err := artifact.OpenStream(t.Context(), "stdin", strings.NewReader(content))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, artifact.Close(src)) })
	return src
}

func TestAPipedArchiveLeavesNoFileBehind(t *testing.T) {
	temporary, archive := t.TempDir(), tarred(t, files{"a": "x", "b": "y"})
	t.Setenv("TMPDIR", temporary)
	assert.Equal(t, files{"b": "y"}, read(t.Context(), piped(t, archive), "b"))
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)

	t.Setenv("TMPDIR", temporary+"/missing")
	_, err = artifact.OpenStream(t.Context(), "stdin", strings.NewReader(archive))
	require.ErrorContains(t, err, "give the archive's path")
	long := strings.Repeat("only archives need a file\n", 100_000)
	assert.Equal(t, files{"stdin": long}, read(t.Context(), piped(t, gzipped(t, long)), "stdin"))
}

func TestAStreamIsReadOnce(t *testing.T) {
	src := piped(t, "text")
	assert.Equal(t, files{"stdin": "text", "other": "gap: no such file"}, read(t.Context(), src, "other", "stdin"))
	assert.Equal(t, files{"stdin": "gap: a stream can be read only once"}, read(t.Context(), src, "stdin"))
}

func TestASilentStreamEndsWithTheContext(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(writer, "the reader has started")
		cancel()
	}()
	src, err := artifact.OpenStream(ctx, "stdin", silent)
	require.NoError(t, err)
	assert.Equal(t, files{"stdin": "gap: not read before the interrupt"}, read(ctx, src, "stdin"))
}

func TestReadAllRefusesALargeFile(t *testing.T) {
	src := open(t, writeFile(t, gzipped(t, strings.Repeat("x", artifact.MaxLineBytes+1))))
	_, err := artifact.ReadAll(t.Context(), src, "saved")
	assert.EqualError(t, err, "read saved: over the limit of 16 MiB in a file that is read whole")
}
