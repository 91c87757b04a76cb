package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// valueLabel matches the labels of two compared values on lines of their own, as testify,
// Jest, AssertJ, Hamcrest, RSpec, Minitest, Rust's assert_eq! and many hand-written Go tests print them.
var valueLabel = search.MustCompile(`^(?i:(expected|want(?:ed)?|left)|(actual|got|received|but was|but got|but|right|have))` +
	`(?: (?:value|string|substring|pattern|length|array|object|message|number of calls))? *:(?: +|$)`)

// trailingLabel matches the first label where it ends the author's sentence, as in "wrong output, got:".
var trailingLabel = search.MustCompile(`(?i)[,;.:]? (expected|want(?:ed)?|got|actual):$`)

// areOppositeLabels is true when one line begins with the label of an expected value, and the other with that of an actual one.
func areOppositeLabels(first, second string) bool {
	a := valueLabel.FindStringSubmatch(first)
	b := valueLabel.FindStringSubmatch(second)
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
	if m, ok := labelledValues(withLabelOnOwnLine(block)); ok {
		return m, true
	}
	return announcedValues(block)
}

var (
	// loneLabel matches a label that has a line to itself, and so needs no colon.
	loneLabel = search.MustCompile(`^,? ?((?i:(?:but )?(?:(expected|want(?:ed)?)|got|have|actual)):?)$`)
	// announcesExpected and announcesActual match the end of a line that says which value follows it.
	announcesExpected = search.MustCompile(`(?i)\b(?:expected|want(?:ed)?)\b[^,:]*:?$`)
	announcesActual   = search.MustCompile(`(?i)\b(?:got|have|actual|returned|wrote):?$`)
)

// announcedValues reads formats such as "Marshal() returned\n%v\nbut expected\n%v": the first
// line announces one value in the author's own words, and a label on its own line the other.
func announcedValues(block Block) (Message, bool) {
	second := block.findLine(1, loneLabel.MatchString)
	if second >= len(block) {
		return Message{}, false
	}
	label := loneLabel.FindStringSubmatch(block.trimmed(second))
	announces := announcesExpected
	if label[2] != "" {
		announces = announcesActual
	}
	line := block.trimmed(0)
	if !announces.MatchString(lineEnds(line)) {
		return Message{}, false
	}
	var m Message
	intro := line
	if at := max(strings.LastIndex(line, ": "), strings.LastIndex(line, ", ")); at >= 0 {
		m.Errors, intro = Split(line[:at]), line[at+2:]
	}
	end := valueBelowLabelEnd(block, 0, second)
	m.Comparison = &Comparison{intro, oneLine(block[1:second].String()), label[1], oneLine(block[second+1 : end].String())}
	return m, true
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

// secondValueEnd is the index after the second value.
func secondValueEnd(block Block, first, second int) int {
	if _, value := labelledValue(block[second : second+1]); value != "" {
		nested := block[second+1:].Nested(Indent(block[second]))
		return min(second+1+nested, block.findLine(second+1, isBlank))
	}
	return valueBelowLabelEnd(block, first, second)
}

// valueBelowLabelEnd is the index after a second value that starts below its label. It may have as many paragraphs as the first.
func valueBelowLabelEnd(block Block, first, second int) int {
	paragraphEnd := func(start int) int { return block.findLine(block.findLine(start, isNotBlank), isBlank) }
	end := paragraphEnd(second + 1)
	for at := paragraphEnd(first + 1); block.findLine(at, isNotBlank) < second; at = paragraphEnd(at) {
		end = paragraphEnd(end)
	}
	// A last line such as "diff:" is the heading of the next paragraph.
	if end < len(block) && end > second+2 && strings.HasSuffix(block.trimmed(end-1), ":") {
		end--
	}
	return end
}

// labelledValue splits lines that begin with a label into that label, without the spaces that align it, and the value.
func labelledValue(lines Block) (label, value string) {
	label, value, _ = strings.Cut(lines.String(), ":")
	return strings.TrimSpace(label) + ":", oneLine(value)
}
