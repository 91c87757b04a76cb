package prow

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// layout is what an object's path says, by Prow's conventions. All of it is
// empty for a path that does not follow them.
type layout struct {
	prefix string // the installation's path_prefix
	dir    string // the directory that holds the job's runs
	job    string
	id     string // empty when the path stops at the job
	pull   int
	onPR   bool // below pr-logs
	alias  bool // below pr-logs/directory
}

// index returns the directory that lists every run of the job.
func (l layout) index() string {
	if l.onPR {
		return path.Join(l.prefix, "pr-logs/directory", l.job)
	}
	return l.dir
}

// parseLayout returns the leftmost match that names a run, or else the leftmost that names
// a job. There can be several, since "logs" may also be a path prefix or a directory of artifacts.
func parseLayout(name string) layout {
	segments := splitPath(name)
	var jobOnly layout
	for start := range segments {
		found := layoutAt(segments, start)
		if found.id != "" {
			return found
		}
		if jobOnly.job == "" {
			jobOnly = found
		}
	}
	return jobOnly
}

func layoutAt(segments []string, start int) layout {
	at := func(offset int) string {
		if start+offset >= len(segments) {
			return ""
		}
		return segments[start+offset]
	}
	found := layout{onPR: at(0) == "pr-logs"}
	var job, pull int // offsets
	switch {
	case at(0) == "logs":
		job = 1
	case !found.onPR:
		return layout{}
	case at(1) == "directory":
		job, found.alias = 2, true
	case at(1) != "pull":
		return layout{}
	case isNumber(at(3)):
		pull, job = 3, 4
	case isNumber(at(2)): // the default repository has no segment of its own
		pull, job = 2, 3
	case at(2) == "batch":
		job = 3
	default:
		return layout{}
	}
	if at(job) == "" {
		return layout{}
	}
	if pull > 0 {
		found.pull, _ = strconv.Atoi(at(pull))
	}
	found.prefix = strings.Join(segments[:start], "/")
	found.dir = strings.Join(segments[:start+job+1], "/")
	found.job = at(job)
	id := at(job + 1)
	if found.alias {
		id = strings.TrimSuffix(id, ".txt")
	}
	if isNumber(id) {
		found.id = id
	}
	return found
}

func isNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}

// CompareIDs orders build ids as integers of any length, the older run first.
func CompareIDs(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
