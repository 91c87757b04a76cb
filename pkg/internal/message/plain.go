package message

import "strings"

const plainDoc = "Any other message: a line, the lines indented below it, and what it announces by ending in a colon."

func parsePlain(block Block) (Message, int) {
	lines := 1 + block[1:].Nested(Indent(block[0]))
	for lines < len(block) && strings.HasSuffix(block[lines-1], ":") {
		next := lines
		if block[next] == "" && next+1 < len(block) {
			next++
		}
		lines = next + 1 + block[next+1:].Nested(Indent(block[next]))
	}
	return Message{Errors: Split(block[:lines].String())}, lines
}
