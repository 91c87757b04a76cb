package artifact

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// tarArchive serves each batch of files in one pass, which ends at the last
// file wanted. A pass over a plain archive seeks from header to header. One over
// a compressed archive has to inflate all that it skips, so the pass that builds
// the index keeps the files that are likeliest to be asked for.
type tarArchive struct {
	index
	file       storedFile
	compressed bool
	// kept holds the stored bytes of members, by position.
	kept   map[int][]byte
	damage error
}

func openTar(ctx context.Context, file storedFile, compressed bool) (*tarArchive, error) {
	t := &tarArchive{file: file, compressed: compressed}
	var (
		members   []member
		nameBytes int
		cache     memberCache
	)
	err := t.scan(ctx, func(m member, stored io.Reader) error {
		nameBytes += len(m.path)
		if nameBytes > maxNameBytes {
			return tooManyNames()
		}
		m.path = strings.Clone(m.path) // it may be a slice of a header of 1 MiB
		members = append(members, m)
		if !compressed {
			return nil
		}
		if m.size > MaxFileBytes { // skipping it would mean decompressing all of it
			return &LimitError{Limit: MaxFileBytes, What: decompressedBytes}
		}
		return cache.offer(m, stored)
	})
	// The first files of a truncated archive, or of one that decompresses past the limit, are
	// still usable. An archive with too many entries is refused.
	limit, _ := errors.AsType[*LimitError](err)
	tooManyEntries := limit != nil && limit.What != decompressedBytes
	if err != nil && (len(members) == 0 || ctx.Err() != nil || tooManyEntries) {
		return nil, err
	}
	t.index = newIndex(members)
	t.kept = cache.byPosition()
	t.damage = err
	return t, nil
}

func (t *tarArchive) scan(ctx context.Context, each func(member, io.Reader) error) error {
	if !t.compressed {
		return scanTar(ctx, t.file.fromStart(), each)
	}
	content, err := decompress(ctx, t.file.fromStart())
	if err != nil {
		return err
	}
	return scanTar(ctx, content, each)
}

func (t *tarArchive) Read(ctx context.Context, paths []string, visit Visit) {
	var repeated []string
	wanted := map[int]string{}
	for _, path := range paths {
		m, found := t.find(path)
		stored, kept := t.kept[m.position]
		switch {
		case !found:
			visit(path, nil, fs.ErrNotExist)
		case m.size > MaxFileBytes:
			visit(path, nil, &LimitError{Limit: MaxFileBytes, What: decompressedBytes})
		case kept:
			deliver(ctx, path, bytes.NewReader(stored), visit)
		case wanted[m.position] != "":
			repeated = append(repeated, path)
		default:
			wanted[m.position] = path
		}
	}
	if len(wanted) > 0 {
		t.pass(ctx, wanted, visit)
	}
	if len(repeated) > 0 {
		t.Read(ctx, repeated, visit)
	}
}

// pass visits the members at the wanted positions.
func (t *tarArchive) pass(ctx context.Context, wanted map[int]string, visit Visit) {
	err := t.scan(ctx, func(m member, stored io.Reader) error {
		if path, ok := wanted[m.position]; ok {
			delete(wanted, m.position)
			deliver(ctx, path, stored, visit)
		}
		if len(wanted) == 0 {
			return fs.SkipAll
		}
		return nil
	})
	if err == nil {
		err = io.ErrUnexpectedEOF // matters only if the archive shrank after it was indexed
	}
	for _, path := range slices.Sorted(maps.Values(wanted)) {
		visit(path, nil, err)
	}
}

func (t *tarArchive) Close() error { return t.file.Close() }
