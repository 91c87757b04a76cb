package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"

	"cloud.google.com/go/auth/httptransport"
	"cloud.google.com/go/storage"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

// gcsStore is Google Cloud Storage.
type gcsStore struct {
	client    *storage.Client
	transport *guardedTransport
}

func newGCSStore(ctx context.Context, opts Options) (*gcsStore, error) {
	transport := newGuardedTransport(opts)
	httpClient := &http.Client{Transport: transport}
	if opts.GCSCredentials != "" {
		creds, err := loadGoogleCredentials(opts.GCSCredentials)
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
	if opts.GCSEndpoint != "" {
		options = append(options, option.WithEndpoint(opts.GCSEndpoint+"/storage/v1/"))
	}
	client, err := storage.NewClient(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the storage client: %w", err)
	}
	client.SetRetry(storage.WithPolicy(storage.RetryNever))
	return &gcsStore{client: client, transport: transport}, nil
}

func (g *gcsStore) list(ctx context.Context, bucket string, q Query, token string) ([]Object, string, error) {
	query := &storage.Query{Prefix: q.Prefix, StartOffset: q.Start, Projection: storage.ProjectionNoACL}
	if !q.Recursive {
		query.Delimiter = "/"
	}
	fields := []string{"Name", "Size"}
	if q.Details {
		fields = append(fields, "Metadata")
	}
	if err := query.SetAttrSelection(fields); err != nil {
		return nil, "", err
	}
	objects := g.client.Bucket(bucket).Objects(ctx, query)
	objects.PageInfo().Token = token
	var page []Object
	for len(page) == 0 || objects.PageInfo().Remaining() > 0 {
		attrs, err := objects.Next()
		if errors.Is(err, iterator.Done) {
			break
		}
		if err != nil {
			return nil, "", gcsError(err)
		}
		page = append(page, Object{Name: cmp.Or(attrs.Name, attrs.Prefix), Dir: attrs.Name == "", Size: attrs.Size, Metadata: attrs.Metadata})
	}
	return page, objects.PageInfo().Token, nil
}

func (g *gcsStore) open(ctx context.Context, bucket, name string, offset int64, version string) (io.ReadCloser, string, error) {
	// When read as stored, a compressed object can be resumed and checked against its CRC.
	object := g.client.Bucket(bucket).Object(name).ReadCompressed(true)
	if generation, _ := strconv.ParseInt(version, 10, 64); generation > 0 {
		object = object.Generation(generation)
	}
	reader, err := object.NewRangeReader(ctx, offset, -1)
	if err != nil {
		return nil, "", gcsError(err)
	}
	return gcsReader{reader}, strconv.FormatInt(reader.Attrs.Generation, 10), nil
}

// gcsReader translates the errors of the requests that the library makes in the middle of a file.
type gcsReader struct{ io.ReadCloser }

func (r gcsReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil {
		err = gcsError(err)
	}
	return n, err
}

func gcsError(err error) error {
	switch {
	case errors.Is(err, storage.ErrObjectNotExist):
		return fs.ErrNotExist
	case errors.Is(err, storage.ErrBucketNotExist):
		return ErrNoBucket
	}
	if reply, ok := errors.AsType[*googleapi.Error](err); ok {
		return errorForStatus(reply.Code)
	}
	return err
}
