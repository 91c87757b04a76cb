package message

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var hunkHeader = search.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// DiffScanner follows a unified diff line by line. A hunk's header counts its lines, so they
// are told from what follows even where that is a shell's trace, which also begins with "+".
type DiffScanner struct {
	// old and added are the lines that the hunk still has on either side.
	old, added int
}

// Takes is true when a line, without the indentation of the whole diff, goes on with the diff.
func (s *DiffScanner) Takes(line string) bool {
	if s.old > 0 || s.added > 0 {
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
	return slices.ContainsFunc(diffHeaders, func(header string) bool { return strings.HasPrefix(line, header) }) &&
		!strings.HasPrefix(line, "--- FAIL") && !strings.HasPrefix(line, "--- PASS") &&
		(!strings.HasPrefix(line, "+++ ") || diffedFile(line) != "")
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
	indent := block[0][:len(block[0])-len(strings.TrimLeft(block[0], " \t"))]
	if !OpensDiff(block[0][len(indent):]) {
		return m, 0
	}
	var scanner DiffScanner
	var files, changes []string
	// named is true from a file's first header to its first hunk.
	named := false
	for _, written := range block {
		line, inHunk := strings.TrimPrefix(written, indent), scanner.inHunk()
		if !scanner.Takes(line) {
			break
		}
		lines++
		isChange := inHunk && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-"))
		switch {
		case isChange && len(files) > 0:
			// The first added line says most. Where there is none, the first that was removed does.
			change := &changes[len(changes)-1]
			if strings.ContainsFunc(line, isAlphanumeric) && (*change == "" || (*change)[0] == '-' && line[0] == '+') {
				*change = oneLine(line)
			}
		case inHunk:
			continue
		case scanner.inHunk():
			named = false
		case diffedFile(line) != "" && (!named || strings.HasPrefix(line, "diff ")):
			files, changes, named = append(files, diffedFile(line)), append(changes, ""), true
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
	m.Errors, m.Positions = append(m.Errors, Chain{{Text: name}}), append(m.Positions, Position{File: name})
	m.Identity = cmp.Or(m.Identity, name)
}

var (
	gitStatusEntry = search.MustCompile(`^(?:(?:modified|new file|deleted|renamed|typechange): +|(?:[MADR]|[MAR][MD]|\?\?) {1,2})` +
		`(?:\S+ -> )?([\w@+-]*[./][\w./@+-]*)$`)
	// gitStatusListed allows any name, since it is only tried below a heading. A submodule's state follows its name.
	gitStatusListed = search.MustCompile(`^(?:modified|new file|deleted|renamed|copied|typechange): +(?:.* -> )?(.+?)(?: \([a-z ,]+\))?$`)
	gitStatusLists  = []string{"Changes not staged for commit:", "Changes to be committed:", "Untracked files:"}
)

// OpensGitStatus is true for the heading of a list of git status, and for a line of its short form.
func OpensGitStatus(line string) bool {
	return slices.Contains(gitStatusLists, line) || gitStatusEntry.MatchString(line)
}

// parseGitStatus reads the changed and untracked files of git status. The long form's labels are from
// wt_status_diff_status_string in git's wt-status.c. The rest is from git's output.
func parseGitStatus(block Block) (m Message, lines int) {
	if !OpensGitStatus(strings.TrimSpace(block[0])) {
		return m, 0
	}
	heading := ""
	for i, line := range block {
		text := strings.TrimSpace(line)
		entry := gitStatusEntry.FindStringSubmatch(text)
		if entry == nil && heading != "" {
			entry = gitStatusListed.FindStringSubmatch(text)
		}
		switch {
		case slices.Contains(gitStatusLists, text):
			heading = text
		case heading != "" && (text == "" || strings.HasPrefix(text, "(")):
			continue
		case entry != nil:
			m.addFile(entry[1])
			lines = i + 1
		case heading == "Untracked files:" && Indent(line) > Indent(block[0]):
			m.addFile(text)
			lines = i + 1
		default:
			return m, lines
		}
		m.Source = append(m.Source, line)
	}
	return m, lines
}

// parseFileList reads Go files, one to a line, perhaps below a script's own heading. The form is from the output of gofmt -l.
func parseFileList(block Block) (m Message, lines int) {
	if heading, found := strings.CutSuffix(oneLine(block[0]), ":"); found {
		m.Remark, lines = heading, 1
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
