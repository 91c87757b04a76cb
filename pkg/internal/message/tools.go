package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const commandDoc = "A failed command with its output, as ExecWithFullOutput prints it in Kubernetes' " +
	"test/e2e/framework/kubectl/builder.go, and CLI.outputs in test/extended/util/client.go of openshift/origin."

var commandStream = search.MustCompile(`^\s*(?i:(?:command )?std(?:out|err)[:>]|error:)$`)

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

const kubectlDoc = "A patch that the API server refused. ApplyOptions.applyOneObject in pkg/cmd/apply/apply.go of k8s.io/kubectl " +
	"prints the whole patch and the object's name before the error."

func parseKubectl(block Block) (Message, int) {
	const furthest = 8
	if !strings.HasSuffix(block[0], "error when applying patch:") {
		return Message{}, 0
	}
	at := slices.IndexFunc(block[:min(len(block), furthest)], func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "for: ")
	})
	if at < 0 {
		return Message{}, 0
	}
	lines := at + plainLength(block[at:])
	refusal := strings.TrimPrefix(strings.TrimSpace(block[at:lines].String()), "for: ")
	return Message{Errors: Split(block[0] + "\n" + refusal), Source: block[:lines].only(func(i int) bool { return i == 0 || i >= at })}, lines
}

const logfmtDoc = "A structured log line within another message, as logrus's TextFormatter, log/slog's TextHandler and klog's InfoS " +
	"and ErrorS print it: a message, and an error among the fields."

var (
	logfmtMessage = search.MustCompile(`(?:^|\blevel=\w+ (?:\S+=\S+ )*)msg="((?:[^"\\]|\\.)*)"|` +
		`^(?:[IWEF]\d{4} [^\]]*\] )?"((?:[^"\\]|\\.)*)" \w+=`)
	logfmtError = search.MustCompile(` (?:err|error|stderr)="(.*?)"(?: [\w.]+=|$)`)
)

func parseLogfmt(block Block) (Message, int) {
	line := strings.TrimSpace(block[0])
	text := logfmtMessage.FindStringSubmatch(line)
	if text == nil {
		return Message{}, 0
	}
	chain := text[1] + text[2]
	if err := logfmtError.FindStringSubmatch(line); err != nil {
		chain += ": " + err[1]
	}
	return Message{Errors: Split(strings.ReplaceAll(chain, `\n`, "\n"))}, 1
}

const gitDoc = "What a server told git, which sideband.c prints after \"remote: \", and the error or die() of usage.c that follows."

func parseGit(block Block) (Message, int) {
	var said []string
	for _, line := range block {
		text, isRemote := strings.CutPrefix(strings.TrimSpace(line), "remote:")
		if !isRemote {
			if len(said) > 0 && (strings.HasPrefix(text, "fatal: ") || strings.HasPrefix(text, "error: ")) {
				said = append(said, text)
			}
			break
		}
		said = append(said, text)
	}
	return Message{Errors: Split(strings.Join(said, "\n"))}, len(said)
}

const curlDoc = "curl's error, which src/tool_operate.c prints as \"curl: (code) text\" on the line of its progress meter."

var curlError = search.MustCompile(`^[\d\s.:kMG-]*(curl: \(\d+\) .*)`)

func parseCurl(block Block) (Message, int) {
	match := curlError.FindStringSubmatch(block[0])
	if match == nil {
		return Message{}, 0
	}
	return Message{Errors: Split(match[1])}, 1
}
