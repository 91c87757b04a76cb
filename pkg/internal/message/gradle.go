package message

import (
	"slices"
	"strings"
)

const gradleDoc = "The paragraph below Gradle's \"* What went wrong:\": the task, and each cause below the error that wraps it."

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
