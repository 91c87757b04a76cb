package artifact

import (
	"context"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

// IsOutage is true for a gap whose [Reason] lies in the way to the file and not
// in the file, so that another attempt may read it.
func IsOutage(reason string) bool {
	outages := []error{
		context.DeadlineExceeded, context.Canceled, ErrForbidden, errStalled, errKeptBreaking,
		syscall.ECONNREFUSED, syscall.ECONNRESET, &net.DNSError{}, &net.OpError{}, &url.Error{Err: io.EOF},
	}
	return strings.Contains(reason, bucketAnswered) || slices.ContainsFunc(outages, func(err error) bool { return strings.Contains(reason, Reason(err)) })
}

const bucketAnswered = "the bucket answered"
