package artifact

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"syscall"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// ErrForbidden is a bucket's 401 or 403.
var ErrForbidden = errors.New("the bucket refused access")

// PrivateError names the bucket that refused an anonymous reader.
type PrivateError struct{ Bucket string }

func (e *PrivateError) Error() string { return Address(e.Bucket) + " is private" }

// ErrNoBucket is returned when a bucket does not exist. It wraps fs.ErrNotExist.
var ErrNoBucket = fmt.Errorf("no such bucket: %w", fs.ErrNotExist)

var (
	errNotRegular   = errors.New("not a regular file")
	errOutside      = errors.New("a link that leads outside the directory")
	errReadOnce     = errors.New("a stream can be read only once")
	errStalled      = errors.New("the download stalled")
	errKeptBreaking = errors.New("the download kept breaking off")
)

// statusError is an HTTP status that a bucket answered with.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("%s %d %s", bucketAnswered, int(s), http.StatusText(int(s)))
}

func errorForStatus(code int) error {
	if code == http.StatusUnauthorized || code == http.StatusForbidden {
		return ErrForbidden
	}
	return statusError(code)
}

// IsDamage reports whether err means that a file is corrupt or truncated, rather than that it could not be fetched.
func IsDamage(err error) bool {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	damage := []error{io.ErrUnexpectedEOF, gzip.ErrHeader, gzip.ErrChecksum, tar.ErrHeader, zip.ErrFormat, zip.ErrChecksum}
	return corrupt || slices.ContainsFunc(damage, func(target error) bool { return errors.Is(err, target) })
}

// Reason describes an error for use as a gap's reason. It is short and the same in every
// run: it has no ports, addresses or absolute paths.
func Reason(err error) string {
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return limit.Error()
	}
	for _, known := range []struct {
		err    error
		reason string
	}{
		{context.DeadlineExceeded, "not read before the time limit"},
		{context.Canceled, "not read before the interrupt"},
		{ErrForbidden, ErrForbidden.Error()},
		{errStalled, errStalled.Error()},
		{errKeptBreaking, errKeptBreaking.Error()},
		{ErrNoBucket, "no such bucket"},
		{fs.ErrNotExist, "no such file"},
		{fs.ErrPermission, "permission denied"},
		{io.ErrUnexpectedEOF, "cut short"},
		{gzip.ErrHeader, "damaged gzip data"},
		{gzip.ErrChecksum, "damaged gzip data"},
		{tar.ErrHeader, "damaged tar archive"},
		{zip.ErrFormat, "damaged zip archive"},
		{zip.ErrChecksum, "damaged zip archive"},
		{syscall.ECONNREFUSED, "the connection was refused"},
		{syscall.ECONNRESET, "the connection was reset"},
	} {
		if errors.Is(err, known.err) {
			return known.reason
		}
	}
	if _, ok := errors.AsType[flate.CorruptInputError](err); ok {
		return "damaged gzip data"
	}
	if status, ok := errors.AsType[statusError](err); ok {
		return status.Error()
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the storage host's name does not resolve"
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return "the connection failed"
	}
	return withoutLocation(err)
}

// withoutLocation drops the wrappers that name a file or a URL.
func withoutLocation(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		if errors.Is(request.Err, io.EOF) {
			return "the connection was closed"
		}
		return withoutLocation(request.Err)
	}
	if file, ok := errors.AsType[*os.PathError](err); ok {
		return withoutLocation(file.Err)
	}
	return err.Error()
}
