package markdown

import (
	"regexp"
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
)

const (
	// GitHub scrolls a code block and never wraps it. Lines up to unwrappedWidth stay as they were written.
	unwrappedWidth, wrappedWidth = 120, 96
	maxMessageLines              = 40
	maxMessageLine               = 2000 // bytes
)

// likeCommand matches a line that a bot which trims its input would obey. Prow wants the slash in the first column.
var likeCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ */[\w-]+( |$)`)
})

// messageBlock returns the lines of a log in a fence that they cannot close. They
// are indented, since Prow obeys a line that starts with a slash even in a fence.
func messageBlock(lines []string) string {
	var shown []string
	for _, line := range lines {
		wrapped := []string{line}
		if len(line) > unwrappedWidth {
			wrapped = phrases.Wrap(phrases.Cut(line, maxMessageLine), wrappedWidth)
		}
		if len(shown)+len(wrapped) > maxMessageLines && len(shown) > 0 {
			shown = append(shown, "  …")
			break
		}
		for _, part := range wrapped {
			if likeCommand().MatchString(part) {
				part = "·" + part
			}
			shown = append(shown, strings.TrimRight("  "+withoutHTMLComments(part), " "))
		}
	}
	return fenced("text", strings.Join(shown, "\n"))
}

// commandBlock is "" for a command that would have to be changed to be inert.
func commandBlock(command string) string {
	if oneLine(command) != command || strings.HasPrefix(command, "/") {
		return ""
	}
	return fenced("sh", command)
}

func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	// GitHub counts a fence's length only up to 255.
	if len(fence) > maxBackticks {
		text, fence = strings.ReplaceAll(text, "`", "'"), "```"
	}
	return phrases.Around(fence+language+"\n", text, "\n"+fence)
}
