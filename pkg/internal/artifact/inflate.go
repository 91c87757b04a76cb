package artifact

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// A file that inflates suspiciously well is measured before it is read on:
// inflating is many times quicker than diagnosing, and a bomb is small enough to hold.
const (
	// suspiciousRatio is far more than an ordinary log reaches.
	suspiciousRatio = 128
	suspiciousAfter = 8 << 20
	maxBombBytes    = MaxFileBytes / suspiciousRatio

	readAhead = 32 << 10
)

// inflater reads one layer of gzip, and refuses a bomb long before MaxFileBytes.
type inflater struct {
	content  io.Reader
	stored   *recorder
	inflated int64
	bomb     bool
}

func inflate(r io.Reader) (io.Reader, error) {
	stored := &recorder{r: r, seen: new(bytes.Buffer)}
	content, err := gzip.NewReader(bufio.NewReaderSize(stored, readAhead))
	return &inflater{content: content, stored: stored}, err
}

func (i *inflater) Read(p []byte) (int, error) {
	if i.inflated > suspiciousAfter && i.stored.seen != nil {
		i.bomb = i.stored.isBomb()
	}
	if i.bomb {
		return 0, &LimitError{Limit: MaxFileBytes, What: decompressedBytes}
	}
	n, err := i.content.Read(p)
	i.inflated += int64(n)
	return n, err
}

// recorder keeps a gzip stream's bytes, for as long as they are few enough to be a bomb's.
type recorder struct {
	r    io.Reader
	seen *bytes.Buffer
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	if r.seen != nil && r.seen.Len()+n <= suspiciousAfter/suspiciousRatio+readAhead {
		r.seen.Write(p[:n])
	} else {
		r.seen = nil
	}
	return n, err
}

// isBomb inflates the stream from its start, and leaves what it read ahead to be read again.
func (r *recorder) isBomb() bool {
	var ahead bytes.Buffer
	rest := &stickyReader{r: r.r}
	trial, err := gzip.NewReader(io.MultiReader(r.seen, io.TeeReader(io.LimitReader(rest, maxBombBytes), &ahead)))
	if err == nil {
		_, err = io.Copy(io.Discard, limitBytes(trial, MaxFileBytes, decompressedBytes))
	}
	r.r, r.seen = io.MultiReader(&ahead, rest), nil
	_, overLimit := errors.AsType[*LimitError](err)
	return overLimit
}

// stickyReader repeats its first error, so that a second reader meets it too.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}
