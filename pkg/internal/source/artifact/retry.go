package artifact

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"

	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
)

const (
	maxAttempts = 5
	// maxDownloadRequests limits one file's attempts and resumptions together.
	maxDownloadRequests = 10
)

// retry repeats a request while it fails with a transient error.
func (c *Client) retry(ctx context.Context, request func() error) error {
	backoff := gax.Backoff{Initial: c.opts.RetryDelay, Multiplier: 3, Max: 20 * c.opts.RetryDelay}
	for attempt := 1; ; attempt++ {
		err := request()
		if err == nil {
			return nil
		}
		if attempt == maxAttempts || !isTransient(err) || gax.Sleep(ctx, backoff.Pause()) != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
}

func isTransient(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500
	}
	// ShouldRetry knows the network's errors, which are the same for any store.
	return errors.Is(err, errStalled) || errors.Is(err, io.EOF) || storage.ShouldRetry(err)
}

// download reads an object, and resumes where it was when the connection breaks or stalls.
type download struct {
	ctx                   context.Context //nolint:containedctx // io.Reader has no other place for it
	client                *Client
	bucket, name, version string
	offset                int64
	body                  io.ReadCloser
}

func (c *Client) download(ctx context.Context, bucket, name string) (io.ReadCloser, error) {
	d := &download{ctx: withRequestBudget(ctx, maxDownloadRequests), client: c, bucket: bucket, name: name}
	if err := d.open(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *download) open() error {
	store, bucket := d.client.storeOf(d.bucket)
	return d.client.retry(d.ctx, func() error {
		body, version, err := store.open(d.ctx, bucket, d.name, d.offset, d.version)
		if err == nil {
			d.body, d.version = body, version
		}
		return err
	})
}

func (d *download) Read(p []byte) (int, error) {
	for {
		n, err := d.body.Read(p)
		d.offset += int64(n)
		if err == nil || err == io.EOF { //nolint:errorlint // a wrapped EOF is a dropped connection, not the file's end
			return n, err
		}
		err = d.resume(err)
		if n > 0 || err != nil {
			return n, err
		}
	}
}

func (d *download) resume(cause error) error {
	_ = d.body.Close() // it has already failed
	if d.ctx.Err() != nil || !isTransient(cause) {
		return cmp.Or(d.ctx.Err(), cause)
	}
	err := d.open()
	// A caller would mistake these for the end of the file, or for a missing file.
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		return errKeptBreaking
	}
	return err
}

func (d *download) Close() error { return d.body.Close() }
