package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"time"

	"cloud.google.com/go/auth/httptransport"
	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

// GCSOptions configures a GCS client. The zero value reads public buckets.
type GCSOptions struct {
	// Credentials is the path of a JSON key, or DefaultCredentials. Empty is anonymous.
	Credentials string
	// Endpoint replaces Google's, as in "http://127.0.0.1:4443". When it is empty
	// the storage library obeys STORAGE_EMULATOR_HOST.
	Endpoint string
	// Concurrency bounds the client's requests in flight. The default is 32.
	Concurrency int
	// StallTimeout is how long the server may be silent before a request is made
	// again. The default is 10 seconds.
	StallTimeout time.Duration
	// RetryDelay is the longest wait before the first retry. Each later one is
	// three times as long. The default is 100 milliseconds.
	RetryDelay time.Duration
}

const (
	maxAttempts = 5
	// maxDownloadRequests bounds one file's attempts and resumptions together.
	maxDownloadRequests = 10
)

// GCS is a client for Google Cloud Storage. It is safe for concurrent use.
type GCS struct {
	client    *storage.Client
	transport *guardedTransport
}

// NewGCS returns a client that retries a failed request a few times and resumes
// a download that is cut or stalls.
func NewGCS(ctx context.Context, opts GCSOptions) (*GCS, error) {
	concurrency := cmp.Or(opts.Concurrency, 32)
	transport := &guardedTransport{
		base: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			MaxIdleConnsPerHost: concurrency,
			IdleConnTimeout:     90 * time.Second,
			// HTTP/2 would buffer up to 4 MiB for each file whose reader is behind.
			Protocols: http1Only(),
		},
		slots: make(chan struct{}, concurrency),
		stall: cmp.Or(opts.StallTimeout, 10*time.Second),
	}
	httpClient := &http.Client{Transport: transport}
	if opts.Credentials != "" {
		creds, err := loadCredentials(opts.Credentials)
		if err != nil {
			return nil, err
		}
		if err := httptransport.AddAuthorizationMiddleware(httpClient, creds); err != nil {
			return nil, fmt.Errorf("cannot use Google credentials: %w", err)
		}
	}
	// The HTTP client alone authenticates. Unless told so, the library searches for
	// credentials of its own, and probes the metadata server.
	options := []option.ClientOption{option.WithHTTPClient(httpClient), option.WithoutAuthentication()}
	if opts.Endpoint != "" {
		options = append(options, option.WithEndpoint(opts.Endpoint+"/storage/v1/"))
	}
	client, err := storage.NewClient(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the storage client: %w", err)
	}
	delay := cmp.Or(opts.RetryDelay, 100*time.Millisecond)
	client.SetRetry(
		storage.WithMaxAttempts(maxAttempts),
		storage.WithBackoff(gax.Backoff{Initial: delay, Multiplier: 3, Max: 20 * delay}),
		storage.WithErrorFunc(func(err error) bool {
			return errors.Is(err, errStalled) || errors.Is(err, io.EOF) || storage.ShouldRetry(err)
		}),
	)
	return &GCS{client: client, transport: transport}, nil
}

func http1Only() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	return protocols
}

// Close releases the client's connections.
func (g *GCS) Close() error {
	g.transport.base.CloseIdleConnections()
	return g.client.Close()
}

// Query selects objects of a bucket by their full names.
type Query struct {
	Prefix string
	// Recursive lists every object below Prefix. Otherwise the names that go on
	// past a slash come as one directory.
	Recursive bool
	// Start and End, where set, keep the names from Start up to but without End.
	Start, End string
	// Details asks for Metadata.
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

// Objects lists a bucket at one request for each 1,000 names, fetched as the
// loop needs them. Within a page objects come before directories, each in byte
// order. An error ends the sequence; a missing bucket is fs.ErrNotExist.
func (g *GCS) Objects(ctx context.Context, bucket string, q Query) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		query := &storage.Query{Prefix: q.Prefix, StartOffset: q.Start, EndOffset: q.End, Projection: storage.ProjectionNoACL}
		if !q.Recursive {
			query.Delimiter = "/"
		}
		fields := []string{"Name", "Size"}
		if q.Details {
			fields = append(fields, "Metadata")
		}
		if err := query.SetAttrSelection(fields); err != nil {
			yield(Object{}, err)
			return
		}
		for objects := g.client.Bucket(bucket).Objects(ctx, query); ; {
			attrs, err := objects.Next()
			if errors.Is(err, iterator.Done) {
				return
			} else if err != nil {
				yield(Object{}, bucketError(ctx, err))
				return
			}
			object := Object{Name: cmp.Or(attrs.Name, attrs.Prefix), Dir: attrs.Name == "", Size: attrs.Size, Metadata: attrs.Metadata}
			if !yield(object, nil) {
				return
			}
		}
	}
}

// bucketError turns the storage library's errors into this package's.
func bucketError(ctx context.Context, err error) error {
	reply, _ := errors.AsType[*googleapi.Error](err)
	switch {
	case errors.Is(err, storage.ErrObjectNotExist):
		return fs.ErrNotExist
	case errors.Is(err, storage.ErrBucketNotExist):
		return ErrNoBucket
	case reply != nil && (reply.Code == http.StatusUnauthorized || reply.Code == http.StatusForbidden):
		return ErrForbidden
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return err
}
