package artifact

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"time"
)

// DefaultCredentials asks for the credentials that the cloud's own tools would find.
const DefaultCredentials = "default"

// Options configures a Client. The zero value reads public buckets.
type Options struct {
	// GCSCredentials is the path of a Google JSON key, or DefaultCredentials. Empty is anonymous.
	GCSCredentials string
	// S3Credentials is the path of a file in the format of Prow's --s3-credentials-file, or DefaultCredentials.
	// Empty is anonymous.
	S3Credentials string
	// GCSEndpoint and S3Endpoint replace the clouds' own, as in "http://127.0.0.1:4443". When they are empty,
	// STORAGE_EMULATOR_HOST and AWS_ENDPOINT_URL_S3 apply.
	GCSEndpoint, S3Endpoint string
	// Concurrency limits the requests in flight to each store. The default is 64: the metadata of 20 runs in one round trip.
	Concurrency int
	// StallTimeout is how long the server may be silent before a request is retried. The default is 10 seconds.
	StallTimeout time.Duration
	// RetryDelay is the longest wait before the first retry. It triples with each one. The default is 100 milliseconds.
	RetryDelay time.Duration
}

// Client reads buckets in Google Cloud Storage and S3. As in Prow's configuration, a bucket is "s3://NAME" in S3 and
// a bare name in GCS. It is safe for concurrent use.
type Client struct {
	opts Options
	gcs  *gcsStore
	s3   *s3Store
}

// store makes single requests to one cloud, and returns this package's errors. The Client adds retries and limits.
type store interface {
	// list returns the page for a token, and the next page's token.
	list(ctx context.Context, bucket string, q Query, token string) (objects []Object, next string, err error)
	// open returns an object's stored bytes from an offset, and its version. If version is set, only that version is opened.
	open(ctx context.Context, bucket, name string, offset int64, version string) (io.ReadCloser, string, error)
}

// NewClient returns a Client. It fails if the credentials in opts cannot be used.
func NewClient(ctx context.Context, opts Options) (*Client, error) {
	opts.Concurrency = cmp.Or(opts.Concurrency, 64)
	opts.StallTimeout = cmp.Or(opts.StallTimeout, 10*time.Second)
	opts.RetryDelay = cmp.Or(opts.RetryDelay, 100*time.Millisecond)
	s3, err := newS3Store(ctx, opts)
	if err != nil {
		return nil, err
	}
	gcs, err := newGCSStore(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &Client{opts: opts, gcs: gcs, s3: s3}, nil
}

// Close releases the client's connections.
func (c *Client) Close() error {
	c.s3.transport.base.CloseIdleConnections()
	c.gcs.transport.base.CloseIdleConnections()
	return c.gcs.client.Close()
}

// S3Prefix starts the name of a bucket in S3.
const S3Prefix = "s3://"

// IsS3 is true for a bucket in S3.
func IsS3(bucket string) bool { return strings.HasPrefix(bucket, S3Prefix) }

// Address returns a bucket as "gs://NAME" or "s3://NAME".
func Address(bucket string) string {
	if IsS3(bucket) {
		return bucket
	}
	return "gs://" + bucket
}

// CredentialsFlag names the flag that gives access to a bucket, for error messages.
func CredentialsFlag(bucket string) string {
	if IsS3(bucket) {
		return "--s3-credentials"
	}
	return "--gcs-credentials"
}

// HasCredentials is true when requests to the bucket are authenticated, so that what it holds may be private.
func (c *Client) HasCredentials(bucket string) bool {
	if IsS3(bucket) {
		return c.s3.credentials != nil
	}
	return c.opts.GCSCredentials != ""
}

// storeOf returns a bucket's store, and its name there.
func (c *Client) storeOf(bucket string) (store, string) {
	if name, ok := strings.CutPrefix(bucket, S3Prefix); ok {
		return c.s3, name
	}
	return c.gcs, bucket
}

// Query selects objects of a bucket by their full names.
type Query struct {
	Prefix string
	// Recursive lists every object below Prefix. Otherwise names with a further
	// slash are grouped into directories.
	Recursive bool
	// Start leaves out the names that sort before it.
	Start string
	// Details asks for Metadata, which only GCS lists.
	Details bool
}

// Object is an object or a directory of a bucket.
type Object struct {
	// Name is the full name. A directory's ends in a slash.
	Name     string
	Dir      bool
	Size     int64
	Metadata map[string]string
}

var errEndlessListing = errors.New("the bucket's listing does not advance")

// Objects lists a bucket at one request for each 1,000 names, fetched as the
// loop needs them. Within a page objects come before directories, each in byte
// order. An error ends the sequence; a missing bucket is fs.ErrNotExist.
func (c *Client) Objects(ctx context.Context, bucket string, q Query) iter.Seq2[Object, error] {
	store, name := c.storeOf(bucket)
	return func(yield func(Object, error) bool) {
		for token := ""; ; {
			var page []Object
			var next string
			err := c.retry(ctx, func() (err error) {
				page, next, err = store.list(ctx, name, q, token)
				return err
			})
			if err == nil && next != "" && next == token {
				err = errEndlessListing
			}
			if err != nil {
				yield(Object{}, err)
				return
			}
			for _, object := range page {
				if !yield(object, nil) {
					return
				}
			}
			if next == "" {
				return
			}
			token = next
		}
	}
}
