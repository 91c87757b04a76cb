package artifact

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// OpenLocal opens a directory, a tar, tar.gz or zip archive, or one file, which
// becomes a source with only that file, or with none if it is empty. It tells
// them apart by their bytes. The context bounds the reading of an archive's
// index, and of a pipe. Close the source with [Close].
func OpenLocal(ctx context.Context, path string) (Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return openDirectory(path)
	}
	if !info.Mode().IsRegular() { // a pipe, as the shell makes for <(command)
		return openStream(ctx, filepath.Base(path), func() (io.ReadCloser, error) { return os.Open(path) })
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return openFile(ctx, storedFile{file, info.Size()}, filepath.Base(path))
}

// Close releases what src holds open, if anything.
func Close(src Source) error {
	if closer, ok := src.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Damage returns why src may be missing files, such as a truncated archive. It is nil for a complete source.
func Damage(src Source) error {
	if archive, ok := src.(*tarArchive); ok {
		return archive.damage
	}
	return nil
}

// storedFile is an open regular file that many goroutines can read.
type storedFile struct {
	*os.File
	size int64
}

func (f storedFile) fromStart() *io.SectionReader { return io.NewSectionReader(f.File, 0, f.size) }

// packing is how an input holds its files.
type packing int

const (
	oneFile packing = iota
	zipPacked
	tarPacked
	tarGzipPacked
)

// sniff detects how an input is packed. Input that fails to decompress counts as one file; reading it reports the error.
func sniff(ctx context.Context, r io.Reader) packing {
	stored := bufio.NewReader(r)
	magic := head(stored)
	if bytes.HasPrefix(magic, []byte("PK\x03\x04")) || bytes.HasPrefix(magic, []byte("PK\x05\x06")) {
		return zipPacked
	}
	kind := tarPacked
	if isGzip(magic) {
		kind = tarGzipPacked
	}
	if content, err := decompress(ctx, stored); err != nil || !IsTar(head(content)) {
		return oneFile
	}
	return kind
}

// openFile returns a source that owns the file. On an error it closes the file.
func openFile(ctx context.Context, file storedFile, name string) (src Source, err error) {
	switch kind := sniff(ctx, file.fromStart()); {
	case kind == zipPacked:
		src, err = openZip(file)
	case kind != oneFile:
		src, err = openTar(ctx, file, kind == tarGzipPacked)
	case file.size == 0:
		src = &singleFile{file: file}
	default:
		src = &singleFile{index: index{{path: name, size: file.size}}, file: file}
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return src, nil
}

// singleFile is a source that holds one file.
type singleFile struct {
	index
	file storedFile
}

func (s *singleFile) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, 1, func(path string) (io.ReadCloser, error) {
		if _, ok := s.find(path); !ok {
			return nil, fs.ErrNotExist
		}
		return io.NopCloser(s.file.fromStart()), nil
	}, visit)
}

func (s *singleFile) Close() error { return s.file.Close() }
