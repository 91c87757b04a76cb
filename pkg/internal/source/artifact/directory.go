package artifact

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// directory is a tree on disk. Symlinks that lead outside it are not followed.
type directory struct{ root *os.Root }

func openDirectory(path string) (Source, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return directory{root}, nil
}

func (d directory) Close() error { return d.root.Close() }

func (d directory) List(ctx context.Context, dir string) ([]Entry, error) {
	return d.list(ctx, dir, true)
}

func (d directory) list(ctx context.Context, dir string, withLinkedDirs bool) ([]Entry, error) {
	prefix := dirPrefix(dir)
	file, err := d.open(prefix+".", fs.ModeDir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotRegular) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()

	var entries []Entry
	for ctx.Err() == nil {
		infos, err := file.Readdir(1024)
		for _, info := range infos {
			entry, ok := d.entry(prefix+info.Name(), info)
			if ok && (withLinkedDirs || entry.Dir == info.IsDir()) {
				entries = append(entries, entry)
			}
		}
		switch {
		case len(entries) > MaxFiles:
			return nil, tooManyFiles(MaxFiles)
		case errors.Is(err, io.EOF):
			return sortEntries(entries), nil
		case err != nil:
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// entry describes a file or directory. Pipes, sockets and devices are neither.
func (d directory) entry(path string, info fs.FileInfo) (Entry, bool) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := d.root.Stat(path)
		if err != nil {
			return Entry{Path: path}, true // list it anyway: reading it reports the error
		}
		info = target
	}
	if info.IsDir() {
		return Entry{Path: path, Dir: true}, true
	}
	return Entry{Path: path, Size: info.Size()}, info.Mode().IsRegular()
}

// Walk does not follow links to directories, which may form a loop. It carries
// on past a directory that it cannot read.
func (d directory) Walk(ctx context.Context, dir string, limit int) ([]Entry, error) {
	var (
		files    []Entry
		firstErr error
	)
	queue := []string{dir}
	for next := 0; next < len(queue); next++ {
		if len(queue) > MaxFiles {
			return sortEntries(files), tooManyFiles(MaxFiles)
		}
		entries, err := d.list(ctx, queue[next], false)
		if ctx.Err() != nil {
			return sortEntries(files), ctx.Err()
		}
		firstErr = cmp.Or(firstErr, err)
		for _, entry := range entries {
			switch {
			case entry.Dir:
				queue = append(queue, entry.Path)
			case len(files) >= limit:
				return sortEntries(files), tooManyFiles(limit)
			default:
				files = append(files, entry)
			}
		}
	}
	return sortEntries(files), firstErr
}

func (d directory) Read(ctx context.Context, paths []string, visit Visit) {
	readEach(ctx, paths, localReaders, func(path string) (io.ReadCloser, error) { return d.open(path, 0) }, visit)
}

// open opens path if it has the given type, 0 being a regular file. Opening a
// pipe or a device can block, and O_NONBLOCK covers one that appears after the check.
func (d directory) open(path string, kind fs.FileMode) (*os.File, error) {
	info, err := d.root.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fs.ErrNotExist
	case err != nil && strings.HasSuffix(err.Error(), "path escapes from parent"): // os does not export this error
		return nil, errOutside
	case err != nil:
		return nil, err
	case info.Mode().Type() != kind:
		return nil, errNotRegular
	}
	return d.root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
