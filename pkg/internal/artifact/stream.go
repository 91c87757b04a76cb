package artifact

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
)

// FromReader returns a source whose one file, called name, is r. The file is
// streamed, so it can be read only once, and its size is 0.
func FromReader(name string, r io.Reader) (Source, error) {
	if name == "" {
		return nil, errors.New("a stream needs a name")
	}
	return newStream(name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }), nil
}

type stream struct {
	index
	open func() (io.ReadCloser, error)
	used atomic.Bool
}

func newStream(name string, open func() (io.ReadCloser, error)) *stream {
	return &stream{index: index{{path: name}}, open: open}
}

func (s *stream) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, 1, func(path string) (io.ReadCloser, error) {
		if _, ok := s.find(path); !ok {
			return nil, fs.ErrNotExist
		}
		if s.used.Swap(true) {
			return nil, errReadOnce
		}
		// Opening or reading a pipe can block for ever, so a goroutine does both,
		// and is left behind if the context ends first.
		reader, writer := io.Pipe()
		go func() {
			stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
			defer stop()
			writer.CloseWithError(s.copyTo(writer))
		}()
		return reader, nil
	}, visit)
}

func (s *stream) copyTo(w io.Writer) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}
