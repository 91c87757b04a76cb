package artifact

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"syscall"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
)

func TestIsOutage(t *testing.T) {
	for _, err := range []error{statusError(503), context.DeadlineExceeded, errStalled, &net.OpError{Err: syscall.EHOSTUNREACH}} {
		assert.True(t, IsOutage("logs/a.txt: "+Reason(fmt.Errorf("read: %w", err))), err)
	}
	for _, err := range []error{fs.ErrNotExist, gzip.ErrChecksum, io.ErrUnexpectedEOF, &LimitError{}} {
		assert.False(t, IsOutage(Reason(err)), err)
	}
}
