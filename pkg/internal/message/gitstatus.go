package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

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
