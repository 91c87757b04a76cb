package message

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// parseKubectl reads an error of kubectl apply, which prints the whole patch or the object's name before the reason
// (pkg/cmd/apply/apply.go of k8s.io/kubectl).
func parseKubectl(block Block) (Message, int) {
	const furthest = 8
	var label string
	switch {
	case strings.HasSuffix(block[0], "error when applying patch:"):
		label = "for: "
	case strings.HasSuffix(block[0], "error when retrieving current configuration of:"):
		label = "from server for: "
	default:
		return Message{}, 0
	}
	near := block[:min(len(block), furthest)]
	at := near.findLine(1, func(line string) bool { return strings.HasPrefix(line, label) })
	if at == len(near) {
		return Message{}, 0
	}
	lines := at + plainLength(block[at:])
	reason := strings.TrimPrefix(strings.TrimSpace(block[at:lines].String()), label)
	return Message{
		Errors: Split(block[0] + "\n" + reason),
		Source: block[:lines].only(func(i int) bool { return i == 0 || i >= at }),
	}, lines
}

// gitProgress matches the server's progress meter, which git passes on like its errors.
var gitProgress = search.MustCompile(`^remote: (?:(?:Enumerating|Counting|Compressing) objects:|Total \d+ )`)

// parseGit reads what a server told git, which demultiplex_sideband in git's sideband.c prints after "remote: ", and git's own
// "fatal:" or "error:" line after it.
func parseGit(block Block) (Message, int) {
	lines := block.findLine(0, func(line string) bool { return !strings.HasPrefix(line, "remote:") })
	if lines == 0 {
		return Message{}, 0
	}
	if next := block.trimmed(lines); strings.HasPrefix(next, "fatal: ") || strings.HasPrefix(next, "error: ") {
		lines++
	}
	var text Block
	for i := range lines {
		if line := block.trimmed(i); !gitProgress.MatchString(line) {
			text = append(text, strings.TrimPrefix(line, "remote:"))
		}
	}
	return Message{Errors: Split(text.String())}, lines
}

var curlError = search.MustCompile(`^[\d\s.:kMG-]*(curl: \(\d+\) .*)`)

// parseCurl reads "curl: (code) text", which may share a line with the progress meter. The form is from curl's output.
func parseCurl(block Block) (Message, int) {
	match := curlError.FindStringSubmatch(block[0])
	if match == nil {
		return Message{}, 0
	}
	return Message{Errors: Split(match[1])}, 1
}
