package message

import (
	"strconv"
	"strings"
)

// parsePlain reads any other message: a line, the lines indented below it, and those that follow when it ends in a colon.
func parsePlain(block Block) (Message, int) {
	lines := plainLength(block)
	m := Message{Errors: Split(block[:lines].String())}
	const mostFrames = 3
	frames := 0
	m.Source = block[:lines].only(func(i int) bool {
		if !stackFrame.MatchString(strings.TrimSpace(block[i])) {
			return true
		}
		frames++
		return frames <= mostFrames
	})
	for _, chain := range m.Errors {
		for _, clause := range chain {
			if clause.Kind == Place {
				m.Positions = append(m.Positions, plainPosition(clause.Text))
			}
		}
	}
	return m, lines
}

// plainLength counts the lines of the message that begins a block.
func plainLength(block Block) int {
	const mostOutput = 20
	depth := Indent(block[0])
	lines := 1 + block[1:].Nested(depth)
	for lines < len(block) {
		last := block.trimmed(lines - 1)
		next := lines
		if block[next] == "" && next+1 < len(block) {
			next++
		}
		text := strings.TrimSpace(block[next])
		_, announces := cutAnySuffix(last, ":", ": <", "=<")
		switch {
		case announcesOutput.MatchString(last):
			// A command's output runs up to its first error.
			for i := next; i < min(len(block), next+mostOutput); i++ {
				if looksLikeError(block[i]) {
					next = i
					break
				}
			}
		case next == lines && startsValueDiagram(text):
			return block[:min(len(block), next+mostOutput)].findLine(next, isBlank)
		case announces, strings.HasPrefix(strings.ToLower(text), "caused by"):
		case next == lines && strings.HasPrefix(text, "* ") && (lines > 1 || strings.HasPrefix(last, "* ")):
		case next == lines && lines > 1 && (text == "}" || text == "]"):
		default:
			return lines
		}
		lines = next + 1 + block[next+1:].Nested(min(depth, Indent(block[next])))
	}
	return lines
}

// plainPosition reads "file:line", "file:line:column" and the shell's "file: line 3".
func plainPosition(place string) Position {
	file, numbers, _ := strings.Cut(place, ":")
	line, column, _ := strings.Cut(numbers, ":")
	position := Position{File: file}
	position.Line, _ = strconv.Atoi(line[strings.LastIndexByte(line, ' ')+1:])
	position.Column, _ = strconv.Atoi(column)
	return position
}
