// Package artifact lists and opens a job's files, wherever they lie: in a
// directory, a single file, an archive or a GCS bucket.
package artifact

import (
	"context"
	"io"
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
// until Visit returns.
type Visit func(path string, content io.Reader, err error)
