package artifact

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
)

// maxSniffBytes is far more than gzip needs to yield a file's first bytes.
const maxSniffBytes = 1 << 20

// OpenStream is OpenLocal for input that cannot be read twice. Unless it is an
// archive it becomes one file, called name, whose size is 0.
func OpenStream(ctx context.Context, name string, r io.Reader) (Source, error) {
	return openStream(ctx, name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil })
}

func openStream(ctx context.Context, name string, open func() (io.ReadCloser, error)) (Source, error) {
	input := interruptible(ctx, open)
	var sniffed bytes.Buffer
	kind := sniff(ctx, io.TeeReader(io.LimitReader(input, maxSniffBytes), &sniffed))
	whole := io.MultiReader(&sniffed, input)
	if kind != oneFile {
		defer input.Close()
		return spool(ctx, name, whole)
	}
	content := bufio.NewReader(whole)
	if _, err := content.Peek(1); errors.Is(err, io.EOF) {
		return &stream{Closer: input}, nil
	}
	return &stream{index: index{{path: name}}, content: content, Closer: input}, nil
}

// interruptible returns a reader that fails when the context ends. Opening or reading a pipe
// can block forever, so a goroutine does both, and is abandoned if it stays blocked.
func interruptible(ctx context.Context, open func() (io.ReadCloser, error)) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
		defer stop()
		r, err := open()
		if err == nil {
			defer r.Close()
			_, err = io.Copy(writer, r)
		}
		writer.CloseWithError(err)
	}()
	return reader
}

// spool copies an archive, still packed, to an unlinked temporary file. We only know which
// members matter after reading its index and metadata, so it must be read more than once.
func spool(ctx context.Context, name string, archive io.Reader) (Source, error) {
	file, err := os.CreateTemp("", "whyred-")
	if err != nil {
		return nil, fmt.Errorf("a piped archive needs a temporary file (%s); set TMPDIR, or give the archive's path", Reason(err))
	}
	err = os.Remove(file.Name())
	var size int64
	if err == nil {
		size, err = io.Copy(file, limitBytes(ctx, archive, MaxFileBytes, "bytes in a piped archive"))
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return openFile(ctx, storedFile{file, size}, name)
}

// stream is a source whose one file can be read once.
type stream struct {
	index
	io.Closer
	content io.Reader
	used    atomic.Bool
}

func (s *stream) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, 1, func(path string) (io.ReadCloser, error) {
		if _, ok := s.find(path); !ok {
			return nil, fs.ErrNotExist
		}
		if s.used.Swap(true) {
			return nil, errReadOnce
		}
		return io.NopCloser(s.content), nil
	}, visit)
}
