package logline

import (
	"bytes"
	"slices"
)

// Prefix is the columns that a runner or a tool put before every line of a text.
type Prefix []column

const (
	// minLines is how many lines it takes to detect a prefix.
	minLines   = 3
	maxColumns = 6
	// sampledLines keeps the search cheap in a file of very short lines.
	sampledLines = 400
)

// FindPrefix detects the prefix from what the first lines of a text have in common.
// A common start may also be content, as in "Waiting for …" or a table's first column.
// So a bare word is removed only if more lines are recognised without it, and nothing
// is removed if fewer are. known reports whether a rule matches a line.
func FindPrefix(head []byte, known func(*Line) bool) Prefix {
	lines := sample(head)
	shared := sharedColumns(lines)
	if shared == nil {
		return nil
	}
	var best Prefix
	bestScore := best.score(lines, known)
	for i, last := range shared {
		prefix := shared[:i+1]
		if score := prefix.score(lines, known); score > bestScore || score == bestScore && last.distinctive {
			best, bestScore = prefix, score
		}
	}
	return best
}

// LongestPrefix returns all columns that the first lines of a text share.
// FindPrefix returns some of its first ones.
func LongestPrefix(head []byte) Prefix { return sharedColumns(sample(head)) }

func sharedColumns(lines [][]byte) (prefix Prefix) {
	for rest := lines; len(prefix) < maxColumns; {
		next, found := sharedColumn(rest, len(lines))
		if !found {
			break
		}
		prefix, rest = append(prefix, next), next.remainders(rest)
	}
	return prefix
}

func sample(head []byte) (lines [][]byte) {
	for line := range bytes.Lines(head) {
		if HasControls(line) {
			line = appendUncoloured(nil, line)
		}
		line = trimRight(line)
		if len(line) > 0 {
			lines = append(lines, line)
		}
		if len(lines) == sampledLines {
			break
		}
	}
	return lines
}

// score counts the lines that look, without the prefix, as a program prints them:
// a logger's, one that a rule knows, or one that is indented or blank among others
// that are not. If all are indented, the spaces are padding, as before cat -n's numbers.
func (p Prefix) score(lines [][]byte, known func(*Line) bool) int {
	cleaner := Cleaner{Prefix: p}
	var recognised, indented, flush int
	for _, raw := range lines {
		line := cleaner.Parse(raw)
		if unlogged := line.Unlogged(); len(unlogged) == 0 || unlogged[0] == ' ' {
			indented++
		} else if p.begins(raw) {
			flush++
		}
		if len(line.Body) < len(line.Unlogged()) || line.Format != Text {
			recognised++
		}
		if known(line) {
			recognised++
		}
	}
	if flush == 0 {
		return recognised
	}
	return recognised + indented
}

func (p Prefix) begins(raw []byte) bool { return p.cut(&Line{Body: raw}) }

// cut removes the prefix from a line that has all of it, with any time between its columns.
func (p Prefix) cut(line *Line) bool {
	rest := *line
	for _, c := range p {
		rest.cutWrappers()
		label, after, found := c.split(rest.Body)
		if !found || !c.has(label) {
			return false
		}
		rest.Body = after
	}
	*line = rest
	return true
}

// column is one part of a prefix, with the labels seen in the sampled lines.
type column struct {
	delimiter
	labels map[string]bool
}

func (c column) has(label []byte) bool { return c.distinctive || c.labels[string(label)] }

// sharedColumn finds the next column that nearly all lines have.
func sharedColumn(lines [][]byte, total int) (column, bool) {
	// A person who pastes a short log puts a few lines of their own around it.
	const fewLines = 4
	needed := max(minLines, total/2+1, total-max(fewLines, total/10))
	for _, d := range delimiters {
		var labels [][]byte
		c := column{d, map[string]bool{}}
		for _, raw := range lines {
			text := unwrapped(raw)
			if label, rest, found := d.split(text); found && !isContent(text, rest) {
				labels = append(labels, label)
				// A word that is always padded is a table's cell, and a word with nothing after it is the whole line.
				c.labels[string(label)] = c.labels[string(label)] || len(rest) > 0 && rest[0] > ' '
			}
		}
		labels = slices.DeleteFunc(labels, func(label []byte) bool { return !c.has(label) })
		if len(labels) >= needed && d.agree(labels) {
			return c, true
		}
	}
	return column{}, false
}

func (c column) remainders(lines [][]byte) (rest [][]byte) {
	for _, raw := range lines {
		if line := (Line{Body: raw}); (Prefix{c}).cut(&line) {
			rest = append(rest, line.Body)
		}
	}
	return rest
}

func unwrapped(raw []byte) []byte {
	line := Line{Body: raw}
	line.cutWrappers()
	return line.Body
}

// isContent reports whether the text before rest was printed by the program itself:
// a level, a test's outcome, or the position in a compiler's "a.go:12:3: undefined: b".
func isContent(text, rest []byte) bool {
	if (&Line{Body: text}).cutLogger() || levelOfWording(text, Plain) != Plain || HasPrefix(text, "[FAIL") {
		return true
	}
	if !bytes.HasSuffix(text[:len(text)-len(rest)], []byte(":")) {
		return false
	}
	afterColumn := bytes.TrimLeft(rest, "0123456789")
	return HasPrefix(afterColumn, ": ") || HasPrefix(rest, " ") && !HasPrefix(rest, "  ")
}

// fewSources reports whether the labels repeat, as the names of pods or steps do.
func fewSources(labels [][]byte) bool {
	sources := map[string]bool{}
	for _, label := range labels {
		sources[string(label)] = true
	}
	return len(sources)*2 <= len(labels)
}

// countUp is true when labels are line numbers, which start again with each file.
func countUp(labels [][]byte) bool {
	restarts := 0
	for i := 1; i < len(labels); i++ {
		before, after := labels[i-1], labels[i]
		if len(after) < len(before) || len(after) == len(before) && slices.Compare(after, before) <= 0 {
			restarts++
		}
	}
	return restarts*5 < len(labels)
}
