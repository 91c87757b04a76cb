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

// IsOutage reports whether a gap's [Reason] is a failure to fetch the file, rather than
// a fault in the file, so that another attempt may succeed.
func IsOutage(reason string) bool {
	outages := []error{
		context.DeadlineExceeded, context.Canceled, ErrForbidden, errStalled, errKeptBreaking,
		syscall.ECONNREFUSED, syscall.ECONNRESET, &net.DNSError{}, &net.OpError{}, &url.Error{Err: io.EOF},
	}
	mentions := func(err error) bool { return strings.Contains(reason, Reason(err)) }
	return strings.Contains(reason, bucketAnswered) || slices.ContainsFunc(outages, mentions)
}

const bucketAnswered = "the bucket answered"
