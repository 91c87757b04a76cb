package artifact

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/klauspost/compress/flate"
)

type zipArchive struct {
	index
	file   storedFile
	reader *zip.Reader
}

func openZip(file storedFile) (*zipArchive, error) {
	guard := &zipGuard{r: file}
	reader, err := zip.NewReader(guard, file.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked, so no path is insecure
		return nil, err
	}
	guard.off = true
	if len(reader.File) > MaxFiles {
		return nil, tooManyFiles(MaxFiles)
	}
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	members := make([]member, 0, len(reader.File))
	for position, entry := range reader.File {
		// Windows PowerShell writes names with backslashes.
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		if path := memberPath(name); path != "" && entry.Mode().IsRegular() && !strings.HasSuffix(name, "/") {
			members = append(members, member{path, int64(min(entry.UncompressedSize64, math.MaxInt64)), position})
		}
	}
	return &zipArchive{index: newIndex(members), file: file, reader: reader}, nil
}

func (z *zipArchive) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, localReaders, func(path string) (io.ReadCloser, error) {
		m, ok := z.find(path)
		if !ok {
			return nil, fs.ErrNotExist
		}
		if m.size > MaxFileBytes {
			return nil, &LimitError{Limit: MaxFileBytes, What: decompressedBytes}
		}
		return z.reader.File[m.position].Open()
	}, visit)
}

func (z *zipArchive) Close() error { return z.file.Close() }

// zipGuard stops zip.NewReader once it is past the limits. NewReader loads every entry
// of the archive's directory, whatever count the archive declares.
type zipGuard struct {
	r              io.ReaderAt
	entries, bytes int
	off            bool
}

func (g *zipGuard) ReadAt(p []byte, offset int64) (int, error) {
	n, err := g.r.ReadAt(p, offset)
	if g.off {
		return n, err
	}
	// The search for the directory reads up to this many entries a second time.
	const readTwice = 1500
	g.entries += bytes.Count(p[:n], []byte("PK\x01\x02"))
	g.bytes += n
	switch {
	case g.entries > MaxFiles+readTwice:
		return 0, tooManyFiles(MaxFiles)
	case g.bytes > maxNameBytes:
		return 0, tooManyNames()
	}
	return n, err
}
