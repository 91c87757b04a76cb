package artifact

import (
	"context"
	"errors"
	"io"
	"strings"
)

// Source returns the objects of bucket below the directory prefix.
func (g *GCS) Source(bucket, prefix string) Source {
	return bucketSource{gcs: g, bucket: bucket, prefix: dirPrefix(prefix)}
}

type bucketSource struct {
	gcs            *GCS
	bucket, prefix string
}

func (b bucketSource) List(ctx context.Context, dir string) ([]Entry, error) {
	return b.entries(ctx, Query{Prefix: b.prefix + dirPrefix(dir)}, MaxFiles)
}

func (b bucketSource) Walk(ctx context.Context, dir string, limit int) ([]Entry, error) {
	return b.entries(ctx, Query{Prefix: b.prefix + dirPrefix(dir), Recursive: true}, limit)
}

func (b bucketSource) entries(ctx context.Context, query Query, limit int) ([]Entry, error) {
	var entries []Entry
	for object, err := range b.gcs.Objects(ctx, b.bucket, query) {
		switch {
		case err != nil:
			return sortEntries(entries), err
		case !object.Dir && strings.HasSuffix(object.Name, "/"), object.Name == query.Prefix+"/":
			continue // a folder's placeholder, or a directory with no name
		case len(entries) >= limit:
			return sortEntries(entries), tooManyFiles(limit)
		}
		path := strings.TrimSuffix(strings.TrimPrefix(object.Name, b.prefix), "/")
		entries = append(entries, Entry{Path: path, Size: object.Size, Dir: object.Dir})
	}
	return sortEntries(entries), nil
}

func (b bucketSource) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, cap(b.gcs.transport.slots), func(path string) (io.ReadCloser, error) {
		// Taken as stored, a compressed object can be resumed and checked against its CRC.
		object := b.gcs.client.Bucket(b.bucket).Object(b.prefix + path).ReadCompressed(true)
		reader, err := object.NewReader(withRequestBudget(ctx, maxDownloadRequests))
		if err != nil {
			return nil, bucketError(ctx, err)
		}
		return download{ctx, reader}, nil
	}, visit)
}

// download gives errors in mid-file the same form as errors on opening it.
type download struct {
	ctx context.Context
	io.ReadCloser
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	switch {
	case err == nil, err == io.EOF: // a wrapped EOF is a dropped connection, not the file's end
		return n, err
	case errors.Is(err, io.EOF):
		return n, errKeptBreaking
	}
	return n, bucketError(d.ctx, err)
}
