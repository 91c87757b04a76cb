package artifact

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
)

// IsTar reports whether head, at least 262 bytes of a decompressed file, starts a tar archive.
func IsTar(head []byte) bool {
	const offset, magic = 257, "ustar"
	// A tar header has a zero byte before the magic, which rules out text that happens to have "ustar" there.
	return len(head) >= offset+len(magic) && string(head[offset:offset+len(magic)]) == magic && head[offset-1] == 0
}

// EachMember streams the tar archive r, which is already decompressed, and
// visits each regular file that want accepts. It returns an error if it could not
// read the archive to the end.
func EachMember(ctx context.Context, r io.Reader, want func(path string) bool, visit Visit) error {
	return scanTar(ctx, r, func(m member, stored io.Reader) error {
		if want(m.path) {
			deliver(ctx, m.path, stored, visit)
		}
		return nil
	})
}

// scanTar calls each for the regular files of a tar archive, until it returns
// an error. fs.SkipAll ends the scan without one.
func scanTar(ctx context.Context, r io.Reader, each func(m member, stored io.Reader) error) error {
	archive := tar.NewReader(r)
	for position := 0; ; position++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // nothing is unpacked, so no path is insecure
			return err
		case position == MaxFiles:
			return tooManyFiles(MaxFiles)
		case header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse:
			continue
		}
		path := memberPath(header.Name)
		if path == "" {
			continue
		}
		if err := each(member{path, header.Size, position}, archive); errors.Is(err, fs.SkipAll) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
