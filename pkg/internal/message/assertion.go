package message

import (
	"slices"
	"strconv"
)

// assertionIn reads the message that a test passed to its runner, without the runner's prefix. The whole block is one failure.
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

// unwrap joins the text after a runner's prefix with the lines below it, and removes the indentation that the runner added.
func unwrap(first string, rest Block, depth int) Block {
	payload := append(make(Block, 0, 1+len(rest)), first)
	for _, line := range rest {
		payload = append(payload, unindent(line, depth))
	}
	return payload
}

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
