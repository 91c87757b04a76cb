package artifact

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// The limits on input, set above what real jobs produce.
const (
	// MaxFileBytes bounds a file after decompression.
	MaxFileBytes = 2 << 30
	// MaxLineBytes bounds a line or a Kubernetes object.
	MaxLineBytes = 16 << 20
	// MaxDepth bounds the nesting of a document.
	MaxDepth = 200
	// MaxFiles bounds the entries of a job or an archive.
	MaxFiles = 200_000

	// maxNameBytes bounds the names in an archive, which are all kept in memory.
	maxNameBytes = 32 << 20
	// maxGzipLayers allows for a file that was compressed by its job, by Prow's
	// uploader and by whoever saved it.
	maxGzipLayers = 3
)

// LimitError says that input is past a limit.
type LimitError struct {
	// Limit is the largest amount allowed, in units of What.
	Limit int64
	// What completes "over the limit of 200 …", as in "levels of nesting". If it
	// starts with "bytes", Limit is shown in MiB or GiB.
	What string
}

func (e *LimitError) Error() string {
	if rest, ok := strings.CutPrefix(e.What, "bytes"); ok {
		switch {
		case e.Limit%(1<<30) == 0:
			return fmt.Sprintf("over the limit of %d GiB%s", e.Limit>>30, rest)
		case e.Limit%(1<<20) == 0:
			return fmt.Sprintf("over the limit of %d MiB%s", e.Limit>>20, rest)
		}
	}
	digits := strconv.FormatInt(e.Limit, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return fmt.Sprintf("over the limit of %s %s", digits, e.What)
}

func tooManyFiles(limit int) error { return &LimitError{Limit: int64(limit), What: "files"} }

const decompressedBytes = "bytes in a decompressed file"

// limitedReader returns an error past its limit, where io.LimitedReader would return EOF, and
// once its context has ended. The error is sticky, because a Peek would otherwise consume it.
type limitedReader struct {
	ctx   context.Context //nolint:containedctx // io.Reader has no other place for it
	r     io.Reader
	left  int64
	limit LimitError
	err   error
}

func limitBytes(ctx context.Context, r io.Reader, bytes int64, what string) io.Reader {
	return &limitedReader{ctx: ctx, r: r, left: bytes, limit: LimitError{Limit: bytes, What: what}}
}

func (l *limitedReader) Read(p []byte) (n int, err error) {
	l.err = cmp.Or(l.err, l.ctx.Err())
	if l.err != nil {
		return 0, l.err
	}
	n, l.err = l.r.Read(p)
	l.left -= int64(n)
	if l.left < 0 {
		n += int(l.left) // drop the bytes past the limit
		l.err = &l.limit
	}
	return n, l.err
}

func tooManyNames() error {
	return &LimitError{Limit: maxNameBytes, What: "bytes in an archive's index"}
}
