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
	streams := map[string]Block{}
	name := ""
	lines := 1
	for i := 1; i < min(len(block), mostLines) && len(streams["error"]) == 0; i++ {
		text := strings.TrimSpace(block[i])
		if commandStream.MatchString(text) {
			name = strings.TrimPrefix(strings.ToLower(text[:len(text)-1]), "command ")
			continue
		}
		if block[i-1] == "" && len(streams["stderr"]) > 0 && name == "stderr" {
			break
		}
		if text != "" {
			streams[name] = append(streams[name], block[i])
			lines = i + 1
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

// outputLabel matches the line above a command's output, in the forms that parseCommand cites and in the output of minikube's tests.
var outputLabel = search.MustCompile(`^(?i:(?:\*\* |-- )?(?:command )?(?:(stderr)|stdout|output)(?:[:>]| \*\*| --)) *(.*)`)

// commandIn reads "a command failed", its stdout and its stderr. The reason is the error in that output, far below the first line.
func commandIn(block Block) (Message, bool) {
	start := block.findLine(1, outputLabel.MatchString)
	if start >= len(block) {
		return Message{}, false
	}
	stderr := block.findLine(start, func(line string) bool {
		label := outputLabel.FindStringSubmatch(line)
		return label != nil && label[1] != ""
	})
	reason := commandError(block[stderr:], true)
	if reason == nil {
		reason = commandError(block[start:stderr], false)
	}
	head := Split(block[:start].String())
	if reason == nil || len(head) == 0 {
		return Message{Errors: head}, len(head) > 0
	}
	outer := slices.DeleteFunc(head[0], func(c Clause) bool { return strings.HasPrefix(c.Text, "exit status ") })
	return Message{Errors: wrapIn(outer, reason)}, true
}

var (
	// routineLog matches a command's progress logs, even those that mention errors.
	routineLog = newLinePattern(`^(?:[IW]\d{4} [\d:.]+ |(?i:warn(?:ing)?\b)|\+ )|\blevel=(?:info|debug|warn)`)
	// statedError matches a line that reports a fatal error.
	statedError = newLinePattern(`^(?:[X!] )?(?i:error|fatal|panic|unable to|failed to)\b|^F\d{4} |\blevel=(?:error|fatal)`)
)

// commandError finds the error in a command's output. In stderr any last line will do.
func commandError(output Block, isStderr bool) []Chain {
	var lines Block
	for i := range output {
		line := output.trimmed(i)
		if label := outputLabel.FindStringSubmatch(line); label != nil {
			line = label[2]
		}
		isMarker := line == "error:" || line == Gap || strings.Contains(line, "/stderr")
		isExitStatus := isBareEnding(line) && countSpecific(line) == 0
		if line != "" && !isMarker && !isExitStatus && !routineLog.MatchString(line) {
			lines = append(lines, line)
		}
	}
	for _, fits := range []func(string) bool{statedError.MatchString, looksLikeError, func(string) bool { return isStderr }} {
		for i, line := range slices.Backward(lines) {
			if fits(line) {
				return Split(lines[i : i+plainLength(lines[i:])].String())
			}
		}
	}
	return nil
}
