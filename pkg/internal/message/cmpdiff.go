package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	// diffLegend matches what tests write above a diff, such as "mismatch (-want +got):".
	diffLegend = newLinePattern(`(?i)\bdiff\b|\(?-\w+,? ?\+\w+\)?|^--- \S|^@@ |^[+-] \w+ [+-] \w+$`)
	// diffOpening matches the type with which a report of go-cmp begins (cmp/report_text.go).
	diffOpening = search.MustCompile(`(?:^|[ \x{a0}]{2,})(?:[&*\[(]|\w+[.(\[{])\S*(?: ?\S+)?[{(]$|(?:^|[ \x{a0}]{2,})\w*[({]$`)
)

// diffIn reads a message that holds a diff: go-cmp's, whose lines begin with "-", "+" or a space that may be
// a no-break one, or a unified one. It keeps the first lines that differ, and none of their context.
func diffIn(block Block) (Message, bool) {
	changed := block.findLine(1, isDiffChange)
	if changed >= len(block) {
		return Message{}, false
	}
	above := block[:changed]
	legend := above.findLine(0, diffLegend.MatchString)
	opening := above.findLine(0, func(line string) bool { return diffOpening.MatchString(lineEnds(line)) })
	if legend == changed && opening == changed {
		return Message{}, false
	}
	var head Block
	switch {
	case opening <= legend:
		head = append(slices.Clone(block[:opening]), diffOpening.ReplaceAllString(block.trimmed(opening), ""))
	case hasAnyPrefix(block.trimmed(legend), "--- ", "@@ ", "+"):
		// The legend is part of the diff, and not the author's.
		head = block[:legend]
	default:
		head = block[:legend+1]
	}
	return Message{Errors: Split(head.String()), Comparison: diffChanges(block[changed:])}, true
}

func isDiffChange(line string) bool { return diffSign(line) != 0 }

// diffSign is '-' or '+' for a line that differs, and otherwise 0.
func diffSign(line string) byte {
	if len(line) < 2 || !hasAnyPrefix(line, "-", "+") || hasAnyPrefix(line, "--- ", "+++ ") {
		return 0
	}
	switch oneLine(line) {
	case "- Expected", "+ Received", "+ expected - actual", "+ actual - expected", "---", "+++":
		return 0
	}
	return line[0]
}

// diffChanges compares the removed and added lines of the first change.
func diffChanges(diff Block) *Comparison {
	const mostLines = 4
	sides := map[byte][]string{}
	for i := range diff {
		line := diff.trimmed(i)
		sign := diffSign(line)
		if sign == 0 && line != Gap {
			break
		}
		if sign != 0 && len(sides[sign]) < mostLines {
			sides[sign] = append(sides[sign], oneLine(line[1:]))
		}
	}
	side := func(sign byte) (string, string) {
		if len(sides[sign]) == 0 {
			return "", ""
		}
		return string(sign), strings.Join(sides[sign], " ")
	}
	var c Comparison
	c.Intro, c.First = side('-')
	c.Relation, c.Second = side('+')
	return &c
}
