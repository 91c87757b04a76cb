package read

import (
	"bytes"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// changes reads the diff or git status that a verify step prints when files have changed.
// A diff's lines are source code, so they are hidden from the rules and the other readers.
type changes struct {
	collector *collect.Collector
	list      *collect.Listing
	// diff is nil for git status.
	diff   *message.DiffScanner
	indent string
	lines  int
}

// line returns true when it has consumed the line.
func (r *changes) line(line *logline.Line) bool {
	if r.list != nil && r.extend(line) {
		return r.diff != nil
	}
	text := logline.TrimLeft(line.Body)
	if len(text) < len("M a.b") || !mayOpenChanges(text) || r.collector.InTest() {
		return false
	}
	form := "Status"
	switch {
	case message.OpensDiff(string(text)) && text[0] != '+':
		form, r.diff = "Diff", &message.DiffScanner{}
		if strings.HasSuffix(string(text), ".go") && bytes.Contains(text, []byte(".go.orig ")) {
			form = "Gofmt"
		}
	case !message.OpensGitStatus(string(text)):
		return false
	}
	r.indent = string(line.Body[:len(line.Body)-len(text)])
	r.lines = 0
	r.list = r.collector.List("Changes", "", collect.State{Aspect: "Form", Value: form}, nil)
	r.list.Entry(line)
	return true
}

func mayOpenChanges(text []byte) bool {
	switch text[0] {
	case 'd':
		return logline.HasPrefix(text, "diff ")
	case '-':
		return logline.HasPrefix(text, "--- ") && !logline.HasPrefix(text, "--- PASS")
	case 'C', 'U':
		return logline.HasPrefix(text, "Changes ") || logline.HasPrefix(text, "Untracked ")
	case 'M', 'A', 'D', '?':
		return text[1] == ' ' || text[2] == ' '
	}
	return false
}

// extend adds a line to the open list, or closes the list and returns false.
func (r *changes) extend(line *logline.Line) bool {
	const statusLines = 40
	written := line.Unlogged()
	r.lines++
	switch {
	case r.diff != nil && r.diff.Takes(strings.TrimPrefix(string(written), r.indent)):
		r.collector.SkipLine(line)
		// Lines past the end of git status are dropped when the list is closed.
	case r.diff != nil, r.lines > statusLines, !r.list.GoesOn(), logline.HasPrefix(written, "diff "):
		r.close()
		return false
	}
	r.list.Add(written)
	return true
}

func (r *changes) close() {
	r.list.Close()
	r.list, r.diff = nil, nil
}
