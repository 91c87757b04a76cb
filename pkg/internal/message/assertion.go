package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// assertionIn reads what a test passed to its runner, once the runner's envelope is off. All of the block is one failure.
func assertionIn(block Block) Message {
	block = Lines(block.String())
	if len(block) == 0 {
		return Message{}
	}
	if m, lines := parseTestify(block); lines > 0 {
		return m
	}
	for _, read := range []func(Block) (Message, bool){gomegaIn, diffIn, valuesIn, commandIn} {
		if m, ok := read(block); ok {
			return m
		}
	}
	m := *Parse(block.String())
	m.Source = nil
	return m
}

// errorsIn reads the text of an error, which may hold a command's output.
func errorsIn(block Block) []Chain {
	if m, ok := commandIn(block); ok {
		return m.Errors
	}
	return Split(block.String())
}

// unwrap joins the text that follows an envelope's opening with the lines below, less the envelope's indentation.
func unwrap(first string, rest Block, depth int) Block {
	payload := append(make(Block, 0, 1+len(rest)), first)
	for _, line := range rest {
		for cut := 0; cut < depth && line != "" && (line[0] == ' ' || line[0] == '\t'); line = line[1:] {
			cut += Indent(line[:1])
		}
		payload = append(payload, line)
	}
	return payload
}

// findLine is the index of the first line from start on that fits once trimmed, or the block's length.
func (b Block) findLine(start int, fits func(string) bool) int {
	for i := start; i < len(b); i++ {
		if fits(strings.TrimSpace(b[i])) {
			return i
		}
	}
	return len(b)
}

// trimmed is a line without its indentation, and empty outside the block.
func (b Block) trimmed(i int) string {
	if i < 0 || i >= len(b) {
		return ""
	}
	return strings.TrimSpace(b[i])
}

func isBlank(line string) bool    { return line == "" }
func isNotBlank(line string) bool { return line != "" }

func positionAt(file, line string) Position {
	number, _ := strconv.Atoi(line)
	return Position{File: file, Line: number}
}

// wrapIn puts a clause before the first error.
func wrapIn(outer Chain, errors []Chain) []Chain {
	switch {
	case len(outer) == 0:
		return errors
	case len(errors) == 0:
		return []Chain{outer}
	}
	return append([]Chain{slices.Concat(outer, errors[0])}, errors[1:]...)
}

// valueLabel matches the labels of two compared values that stand on lines of their own, as testify,
// Jest, AssertJ, Hamcrest, RSpec, Minitest, Rust's assert_eq! and many hand-written Go tests print them.
var valueLabel = search.MustCompile(`^(?i:(expected|want(?:ed)?|left)|(actual|got|received|but was|but got|but|right|have))` +
	`(?: (?:value|string|substring|pattern|length|array|object|message|number of calls))? *:(?: +|$)`)

// trailingLabel matches the first label where it ends the author's sentence, as in "wrong output, got:".
var trailingLabel = search.MustCompile(`(?i)[,;.:]? (expected|want(?:ed)?|got|actual):$`)

// areOppositeLabels is true when one line begins with the label of an expected value, and the other with that of an actual one.
func areOppositeLabels(first, second string) bool {
	a, b := valueLabel.FindStringSubmatch(first), valueLabel.FindStringSubmatch(second)
	return a != nil && b != nil && (a[1] == "") != (b[1] == "")
}

// withLabelOnOwnLine moves a label from the end of the first line to a line of its own.
func withLabelOnOwnLine(block Block) Block {
	line := block.trimmed(0)
	if !strings.HasSuffix(line, ":") || valueLabel.MatchString(line) {
		return block
	}
	label := trailingLabel.FindStringSubmatch(lineEnds(line))
	if label == nil {
		return block
	}
	return slices.Concat(Block{strings.TrimSuffix(line, label[0]), label[1] + ":"}, block[1:])
}

// valuesIn reads a message that ends in two labelled values.
func valuesIn(block Block) (Message, bool) {
	if m, ok := labelledValues(block); ok {
		return m, true
	}
	return labelledValues(withLabelOnOwnLine(block))
}

func labelledValues(block Block) (Message, bool) {
	first := block.findLine(0, valueLabel.MatchString)
	second := block.findLine(first+1, func(line string) bool { return areOppositeLabels(line, block.trimmed(first)) })
	if second == len(block) {
		return Message{}, false
	}
	var c Comparison
	c.Intro, c.First = labelledValue(block[first:second])
	c.Relation, c.Second = labelledValue(block[second:secondValueEnd(block, first, second)])
	return Message{Errors: Split(block[:first].String()), Comparison: &c}, true
}

// secondValueEnd is the index after the second value. Below its label, it may have as many paragraphs as the first value.
func secondValueEnd(block Block, first, second int) int {
	paragraphEnd := func(start int) int { return block.findLine(block.findLine(start, isNotBlank), isBlank) }
	if _, value := labelledValue(block[second : second+1]); value != "" {
		nested := block[second+1:].Nested(Indent(block[second]))
		return min(second+1+nested, block.findLine(second+1, isBlank))
	}
	end := paragraphEnd(second + 1)
	for at := paragraphEnd(first + 1); block.findLine(at, isNotBlank) < second; at = paragraphEnd(at) {
		end = paragraphEnd(end)
	}
	return end
}

// labelledValue splits lines that begin with a label into that label, without the spaces that align it, and the value.
func labelledValue(lines Block) (label, value string) {
	label, value, _ = strings.Cut(lines.String(), ":")
	return strings.TrimSpace(label) + ":", oneLine(value)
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
	// routineLog matches what a command logs on its way, whatever words it holds.
	routineLog = newLinePattern(`^(?:[IW]\d{4} [\d:.]+ |(?i:warn(?:ing)?\b)|\+ )|\blevel=(?:info|debug|warn)`)
	// statedError matches a line with which a command gives up.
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
		isEnding := line == "error:" || line == Gap || strings.Contains(line, "/stderr") || isBareEnding(line) && countSpecific(line) == 0
		if line != "" && !isEnding && !routineLog.MatchString(line) {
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
