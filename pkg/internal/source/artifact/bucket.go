package artifact

import (
	"context"
	"io"
	"strings"
)

// Source returns the objects of bucket below the directory prefix.
func (c *Client) Source(bucket, prefix string) Source {
	return bucketSource{client: c, bucket: bucket, prefix: dirPrefix(prefix)}
}

type bucketSource struct {
	client         *Client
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
	for object, err := range b.client.Objects(ctx, b.bucket, query) {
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
	readEach(ctx, paths, b.client.opts.Concurrency, func(path string) (io.ReadCloser, error) {
		return b.client.download(ctx, b.bucket, b.prefix+path)
	}, visit)
}
