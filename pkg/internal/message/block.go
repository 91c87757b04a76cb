package message

import (
	"math"
	"slices"
	"strings"
)

// Block is a run of lines as they were written, with their indentation and without a logger's prefix.
type Block []string

// Lines splits text into a block, without the blank lines at its ends.
func Lines(text string) Block {
	var block Block
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" || len(block) > 0 {
			block = append(block, line)
		}
	}
	for len(block) > 0 && block[len(block)-1] == "" {
		block = block[:len(block)-1]
	}
	return block
}

// Gap is the line that marks where lines were left out.
const Gap = "…"

// Indent is the width of a line's indentation, with a tab as wide as four spaces.
func Indent(line string) int {
	indent := IndentOf(line)
	return len(indent) + 3*strings.Count(indent, "\t")
}

// IndentOf is the spaces and tabs at the start of a line.
func IndentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Nested counts the lines at the start of a block that are indented further than depth, with the blank lines among them.
func (b Block) Nested(depth int) (lines int) {
	for i, line := range b {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if Indent(line) <= depth {
			break
		}
		lines = i + 1
	}
	return lines
}

// String is the block's lines, one to a line.
func (b Block) String() string { return strings.Join(b, "\n") }

// oneLine is text with single spaces between its words.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// findLine is the index of the first line from start on that matches once trimmed, or the block's length.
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

func isBlank(line string) bool { return line == "" }

func isNotBlank(line string) bool { return line != "" }

// unindent removes up to depth columns of indentation.
func unindent(line string, depth int) string {
	for depth > 0 && line != "" && (line[0] == ' ' || line[0] == '\t') {
		depth -= Indent(line[:1])
		line = line[1:]
	}
	return line
}

// only is the block with Gap in place of each run of lines that are not wanted.
func (b Block) only(wanted func(i int) bool) (kept Block) {
	for i, line := range b {
		if wanted(i) {
			kept = append(kept, line)
		} else if len(kept) == 0 || kept[len(kept)-1] != Gap {
			kept = append(kept, Gap)
		}
	}
	return kept
}

// dedented is the block without the indentation that all its lines share.
func (b Block) dedented() Block {
	shared := math.MaxInt
	for _, line := range b {
		if line != Gap && line != "" {
			shared = min(shared, len(IndentOf(line)))
		}
	}
	lines := slices.Clone(b)
	for i, line := range lines {
		if line != Gap && line != "" {
			lines[i] = line[shared:]
		}
	}
	return lines
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func cutAnySuffix(text string, suffixes ...string) (string, bool) {
	for _, suffix := range suffixes {
		if rest, found := strings.CutSuffix(text, suffix); found {
			return rest, true
		}
	}
	return text, false
}
