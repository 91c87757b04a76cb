package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	rustcPlace = search.MustCompile(`^ *--> (\S+?):(\d+):(\d+)$`)
	rustcLabel = search.MustCompile(`^error(?:\[E\d+\])?: `)
)

// parseRustc reads an error of rustc, Clippy or Ruff: the text, and " --> file:line:column" on the next line. The form is from
// their output.
func parseRustc(block Block) (m Message, lines int) {
	for lines+1 < len(block) && !strings.HasPrefix(block[lines], "warning") {
		place := rustcPlace.FindStringSubmatch(block[lines+1])
		if place == nil {
			break
		}
		m.Errors = append(m.Errors, Chain{{Text: rustcLabel.ReplaceAllString(oneLine(block[lines]), "")}})
		m.Positions = append(m.Positions, positionOf(place[1], place[2], place[3]))
		// The source, the notes and the help run up to an empty line.
		length := slices.Index(block[lines:], "")
		if length < 0 {
			return m, len(block)
		}
		lines += length + 1
	}
	return m, max(lines-1, 0)
}

var (
	rustOpening = search.MustCompile(`^thread '.*?'(?: \(\d+\))? panicked at (?:(\S+?):(\d+):\d+:$|'(.*))`)
	rustClosing = search.MustCompile(`^(.*)', (\S+?):(\d+):\d+$`)
)

func rustEnd(block Block, start int) int {
	return block.findLine(start+1, func(line string) bool {
		return line == "" || strings.HasPrefix(line, "note: run with") || line == "stack backtrace:"
	})
}

// parseRustPanic reads a panic. Rust before 1.73 prints the message and then the location (library/std/src/panicking.rs). The
// newer form, with the location first, is from Rust's output.
func parseRustPanic(block Block) (Message, int) {
	opening := rustOpening.FindStringSubmatch(block.trimmed(0))
	if opening == nil {
		return Message{}, 0
	}
	end := rustEnd(block, 0)
	text := slices.Clone(block[1:end])
	at := positionAt(opening[1], opening[2])
	if opening[1] == "" {
		text = slices.Insert(text, 0, opening[3])
		last := text.findLine(0, rustClosing.MatchString)
		if closing := rustClosing.FindStringSubmatch(text.trimmed(last)); closing != nil {
			text = append(text[:last], closing[1])
			at = positionAt(closing[2], closing[3])
			end = last + 1
		}
	}
	m, ok := valuesIn(text)
	if !ok {
		m = Message{Errors: Split(text.String())}
	}
	if at.File != "" {
		m.Positions = []Position{at}
	}
	return m, end
}

func findRustPanic(output Block) Failure {
	start := output.findLine(0, rustOpening.MatchString)
	if start == len(output) {
		return Failure{}
	}
	return Failure{Spans: []Span{{start, rustEnd(output, start)}}}
}
