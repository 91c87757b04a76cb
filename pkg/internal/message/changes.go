package message

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var hunkHeader = search.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// DiffScanner follows a unified diff line by line. A hunk's header counts its lines, so its
// end is known even when a shell's trace follows, which also begins with "+".
type DiffScanner struct {
	// old and added are the lines that the hunk still has on either side.
	old, added int
}

// Takes reports whether a line is part of the diff. The caller removes any indentation that the whole diff has.
func (s *DiffScanner) Takes(line string) bool {
	if s.inHunk() {
		switch cmp.Or(line, " ")[0] {
		case ' ', '\t':
			s.old, s.added = s.old-1, s.added-1
			return true
		case '-':
			s.old--
			return true
		case '+':
			s.added--
			return true
		}
	}
	if counts := hunkHeader.FindStringSubmatch(line); counts != nil {
		s.old, _ = strconv.Atoi(cmp.Or(counts[1], "1"))
		s.added, _ = strconv.Atoi(cmp.Or(counts[2], "1"))
		return true
	}
	isTestResult := hasAnyPrefix(line, "--- FAIL", "--- PASS")
	isShellTrace := strings.HasPrefix(line, "+++ ") && diffedFile(line) == ""
	return hasAnyPrefix(line, diffHeaders...) && !isTestResult && !isShellTrace
}

func (s *DiffScanner) inHunk() bool { return s.old > 0 || s.added > 0 }

var diffHeaders = []string{
	"diff ", "index ", "--- ", "+++ ", `\ No newline`, "new file mode ", "deleted file mode ", "old mode ", "new mode ",
	"similarity index ", "rename from ", "rename to ", "Binary files ", "Only in ",
}

// diffHeader matches the line with which git, diff -r and gofmt begin each file, and the first of two that diff -u prints.
var diffHeader = search.MustCompile(`^diff (?:--git a/\S+ b/\S+|(?:-\S+ )*\S*[./]\S+ \S*[./]\S+)$|` +
	`^(?:---|\+\+\+) \S*\w[./]\w\S*(?:\s+\d{4}-.*)?$`)

// OpensDiff is true for the first line of a diff of files. An assertion's diff names none.
func OpensDiff(line string) bool { return diffHeader.MatchString(line) }

// diffedFile is the file that a header names, without git's "b/" and gofmt's ".orig".
func diffedFile(header string) string {
	words := strings.Fields(header)
	if !OpensDiff(header) || len(words) < 2 {
		return ""
	}
	name := words[1]
	if words[0] == "diff" {
		// Of two copies, scripts compare the one in the repository with one in a temporary directory.
		name = words[len(words)-1]
		if other := words[len(words)-2]; words[1] != "--git" && len(other) < len(name) {
			name = other
		}
	}
	for _, prefix := range []string{"a/", "b/", "./"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			name = rest
			break
		}
	}
	return strings.TrimSuffix(name, ".orig")
}

// parseUnifiedDiff reads a diff of files, as a verify step prints it. The form of gofmt -d is from Go's
// src/internal/diff/diff.go, and those of git diff and diff -u are from their output.
func parseUnifiedDiff(block Block) (m Message, lines int) {
	indent := IndentOf(block[0])
	if !OpensDiff(block[0][len(indent):]) {
		return m, 0
	}
	var scanner DiffScanner
	var files, changes []string
	// named is true from a file's first header to its first hunk.
	named := false
	for _, written := range block {
		line := strings.TrimPrefix(written, indent)
		inHunk := scanner.inHunk()
		if !scanner.Takes(line) {
			break
		}
		lines++
		isChange := inHunk && hasAnyPrefix(line, "+", "-")
		switch {
		case isChange && len(files) > 0:
			// Quote the first added line, or else the first removed one.
			change := &changes[len(changes)-1]
			if strings.ContainsFunc(line, isAlphanumeric) && (*change == "" || (*change)[0] == '-' && line[0] == '+') {
				*change = oneLine(line)
			}
		case inHunk:
			continue
		case scanner.inHunk():
			named = false
		case diffedFile(line) != "" && (!named || strings.HasPrefix(line, "diff ")):
			files = append(files, diffedFile(line))
			changes = append(changes, "")
			named = true
		default:
			continue
		}
		m.Source = append(m.Source, written)
	}
	if lines < 2 {
		return Message{}, 0
	}
	for i, file := range files {
		m.addFile(file)
		if changes[i] != "" {
			m.Errors[i] = append(m.Errors[i], Clause{Text: changes[i]})
		}
	}
	return m, lines
}

// addFile lists a file that a check found changed. The first one's name tells this failure from others.
func (m *Message) addFile(name string) {
	m.Errors = append(m.Errors, Chain{{Text: name}})
	m.Positions = append(m.Positions, Position{File: name})
	m.Identity = cmp.Or(m.Identity, name)
}

// parseFileList reads Go files, one to a line, perhaps below a script's own heading. The form is from the output of gofmt -l.
func parseFileList(block Block) (m Message, lines int) {
	if heading, found := strings.CutSuffix(oneLine(block[0]), ":"); found {
		m.Remark = heading
		lines = 1
	}
	for ; lines < len(block); lines++ {
		name := strings.TrimSpace(block[lines])
		if !strings.HasSuffix(name, ".go") || !isFileName(name) {
			break
		}
		m.addFile(strings.TrimPrefix(name, "./"))
	}
	if len(m.Errors) == 0 {
		return Message{}, 0
	}
	return m, lines
}
