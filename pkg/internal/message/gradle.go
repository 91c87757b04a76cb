package message

import (
	"slices"
	"strings"
)

// parseGradle reads the paragraph below "* What went wrong:", which has the task and then one cause to a line. The form is from
// Gradle's output.
func parseGradle(block Block) (m Message, lines int) {
	const mostLines = 8
	if !strings.HasPrefix(strings.TrimSpace(block[0]), "Execution failed for task '") {
		return m, 0
	}
	var chain Chain
	for _, line := range block[:min(len(block), mostLines)] {
		text := strings.TrimPrefix(oneLine(line), "> ")
		if text == "" || strings.HasPrefix(text, "* ") {
			break
		}
		chain = slices.Concat(chain, chainOf(strings.TrimRight(text, ".:")))
		lines++
	}
	return Message{Errors: []Chain{chain}}, lines
}
