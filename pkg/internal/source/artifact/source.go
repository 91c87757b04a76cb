// Package artifact lists and opens a job's files, wherever they are: in a
// directory, a single file, an archive or a bucket in GCS or S3.
package artifact

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Entry is a file or directory of a Source.
type Entry struct {
	// Path is relative to the source's root, with forward slashes.
	Path string
	// Size is the stored size, which understates a compressed file.
	Size int64
	Dir  bool
}

// Source is a tree of files. The root directory is "". It is safe for concurrent use.
type Source interface {
	// List returns the entries directly in dir, sorted by path. A missing
	// directory is empty.
	List(ctx context.Context, dir string) ([]Entry, error)
	// Walk returns the files anywhere below dir, sorted by path. Past limit
	// files it stops, and returns those it has with an error.
	Walk(ctx context.Context, dir string, limit int) ([]Entry, error)
	// Read calls visit once for each path, possibly from several goroutines at
	// once, and returns when all calls have. Taking the paths together lets a
	// bucket fetch them in parallel and an archive serve them in one pass.
	Read(ctx context.Context, paths []string, visit Visit)
}

// Visit receives one file, decompressed and in UTF-8, or the reason why it
// could not be opened. A missing file is fs.ErrNotExist. The content is valid
// until Visit returns. Visit must not call the Source, which may be waiting for
// this file's connection to come free.
type Visit func(path string, content io.Reader, err error)

// ReadAll returns a small file's content. Past MaxLineBytes it fails.
func ReadAll(ctx context.Context, src Source, path string) (data []byte, err error) {
	src.Read(ctx, []string{path}, func(_ string, content io.Reader, openErr error) {
		err = openErr
		if err == nil {
			data, err = io.ReadAll(limitBytes(ctx, content, MaxLineBytes, "bytes in a file that is read whole"))
		}
	})
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return data, nil
}

// localReaders is how many files on disk are read at once. Reading them is
// bound by the CPU, and each reader holds buffers.
const localReaders = 4

// readEach implements Source.Read for a source that can open any file at any time.
func readEach(ctx context.Context, paths []string, workers int, open func(path string) (io.ReadCloser, error), visit Visit) {
	var group errgroup.Group
	group.SetLimit(workers)
	for _, path := range paths {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				visit(path, nil, err)
				return nil
			}
			file, err := open(path)
			if err != nil {
				visit(path, nil, err)
				return nil
			}
			defer file.Close()
			deliver(ctx, path, file, visit)
			return nil
		})
	}
	_ = group.Wait() // errors go to visit
}

// deliver decodes one stored file for visit.
func deliver(ctx context.Context, path string, stored io.Reader, visit Visit) {
	content, err := decode(ctx, stored)
	visit(path, content, err)
}

func sortEntries(entries []Entry) []Entry {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// dirPrefix is what the paths below dir start with.
func dirPrefix(dir string) string {
	dir = strings.Trim(dir, "/")
	if dir == "" || dir == "." {
		return ""
	}
	return dir + "/"
}
