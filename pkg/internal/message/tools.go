package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var commandStream = search.MustCompile(`^\s*(?i:(?:command )?std(?:out|err)[:>]|error:)$`)

// parseCommand reads a failed command with its output (ExecWithFullOutput in Kubernetes' test/e2e/framework/kubectl/builder.go,
// and test/extended/util/client.go of openshift/origin).
func parseCommand(block Block) (Message, int) {
	const mostLines = 40
	if len(block) < 2 || !strings.Contains(strings.ToLower(block[1]), "std") || !commandStream.MatchString(block[1]) {
		return Message{}, 0
	}
	streams, name, lines := map[string]Block{}, "", 1
	for i := 1; i < min(len(block), mostLines) && len(streams["error"]) == 0; i++ {
		text := strings.TrimSpace(block[i])
		if commandStream.MatchString(text) {
			name = strings.TrimPrefix(strings.ToLower(text[:len(text)-1]), "command ")
		} else if block[i-1] == "" && len(streams["stderr"]) > 0 && name == "stderr" {
			break
		} else if text != "" {
			streams[name], lines = append(streams[name], block[i]), i+1
		}
	}
	command := strings.TrimSuffix(block[0], ":") + ":\n"
	for _, name := range []string{"stderr", "stdout", "error"} {
		if len(streams[name]) > 0 {
			return Message{Errors: Split(command + reasonInOutput(streams[name]).String())}, lines
		}
	}
	return Message{Errors: Split(block[0])}, lines
}

// reasonInOutput is the lines of a command's output from its first error on, or else its last line.
func reasonInOutput(output Block) Block {
	at := slices.IndexFunc(output, func(line string) bool { return looksLikeError(line) && !isWarning(line) })
	if at < 0 {
		return output[len(output)-1:]
	}
	return output[at:]
}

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
