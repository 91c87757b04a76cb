package artifact

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// index lists the files of an archive, sorted by path.
type index []member

type member struct {
	path string
	size int64
	// position counts the archive's entries before this one.
	position int
}

// newIndex sorts members, and makes their paths relative to the run in them.
func newIndex(members []member) index {
	// If two members have the same name the later one wins, as it does when unpacking.
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(strings.Compare(a.path, b.path), b.position-a.position)
	})
	members = slices.CompactFunc(members, func(a, b member) bool { return a.path == b.path })
	if len(members) > 0 {
		cut := wrapperLength(members[0].path, members[len(members)-1].path)
		for i := range members {
			members[i].path = members[i].path[cut:]
		}
	}
	return members
}

// wrapperLength returns the length of the leading directories that only wrap an
// archive's content, given its first and last path.
func wrapperLength(first, last string) int {
	length := 0
	for {
		dir, _, found := strings.Cut(first[length:], "/")
		if !found || !strings.HasPrefix(last[length:], dir+"/") {
			return length
		}
		switch dir {
		case "artifacts", "cluster-scoped-resources", "namespaces": // part of a run's or a must-gather's layout
			return length
		}
		length += len(dir) + 1
	}
}

// memberPath cleans a name from an archive. It returns "" for the metadata that
// macOS adds, which would hide a wrapper directory.
func memberPath(name string) string {
	clean := name
	if !fs.ValidPath(name) || name == "." {
		clean = path.Clean("/" + name)[1:]
	}
	if base := path.Base(clean); strings.HasPrefix(clean, "__MACOSX/") || strings.HasPrefix(base, "._") || base == ".DS_Store" {
		return ""
	}
	return clean
}

func (x index) search(path string) (int, bool) {
	return slices.BinarySearchFunc(x, path, func(m member, path string) int { return strings.Compare(m.path, path) })
}

func (x index) find(path string) (member, bool) {
	if i, ok := x.search(path); ok {
		return x[i], true
	}
	return member{}, false
}

// below returns the members whose paths start with prefix, which is "" or ends in a slash.
func (x index) below(prefix string) index {
	if prefix == "" {
		return x
	}
	start, _ := x.search(prefix)
	end, _ := x.search(prefix[:len(prefix)-1] + "0") // '0' follows '/'
	return x[start:end]
}

func (x index) List(_ context.Context, dir string) ([]Entry, error) {
	prefix := dirPrefix(dir)
	var entries []Entry
	for rest := x.below(prefix); len(rest) > 0; {
		name, _, isDir := strings.Cut(rest[0].path[len(prefix):], "/")
		if isDir {
			entries = append(entries, Entry{Path: prefix + name, Dir: true})
			rest = rest[len(rest.below(prefix+name+"/")):]
		} else {
			entries = append(entries, Entry{Path: rest[0].path, Size: rest[0].size})
			rest = rest[1:]
		}
	}
	return sortEntries(entries), nil
}

func (x index) Walk(_ context.Context, dir string, limit int) ([]Entry, error) {
	var entries []Entry
	for _, m := range x.below(dirPrefix(dir)) {
		if len(entries) >= limit {
			return entries, tooManyFiles(limit)
		}
		entries = append(entries, Entry{Path: m.path, Size: m.size})
	}
	return entries, nil
}
