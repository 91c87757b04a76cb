package artifact

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// OpenLocal is OpenLocalContext with no way to give up.
func OpenLocal(path string) (Source, error) {
	return OpenLocalContext(context.Background(), path)
}

// OpenLocalContext opens a directory, a tar, tar.gz or zip archive, or one
// file, which becomes a source with only that file. It tells them apart by
// their bytes. The context bounds the reading of an archive's index. Close the
// source with [Close].
func OpenLocalContext(ctx context.Context, path string) (Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return openDirectory(path)
	}
	if !info.Mode().IsRegular() { // a pipe, as the shell makes for <(command)
		return newStream(filepath.Base(path), func() (io.ReadCloser, error) { return os.Open(path) }), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	src, err := openFile(ctx, storedFile{file, info.Size()}, filepath.Base(path))
	if err != nil {
		_ = file.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return src, nil
}

// Close releases what src holds open, if anything.
func Close(src Source) error {
	if closer, ok := src.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Damage returns why src may lack some of its files, as an archive does that
// was cut short. It is nil for a source that is whole.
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

func openFile(ctx context.Context, file storedFile, name string) (Source, error) {
	head := peek(file.fromStart()).head
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")) {
		return openZip(file)
	}
	// A file that does not decompress is reported by whoever reads it.
	if content, err := decompress(contextReader{ctx, file.fromStart()}); err == nil && IsTar(content.head) {
		return openTar(ctx, file, isGzip(head))
	}
	return &singleFile{index: index{{path: name, size: file.size}}, file: file}, nil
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
