package message

import (
	"slices"
	"strings"
)

// Bounds on what is shown of a message as it was written.
const (
	maxOriginal     = 15
	maxOriginalLine = 1000
)

// Original is the lines of some messages as they were written, about 15 at most. Gap marks
// where lines were left out, and separates two messages. The lines that a quote uses always stay.
func Original(messages ...*Message) (shown Block) {
	var blocks []Block
	var needs []int
	for _, m := range messages {
		block := slices.DeleteFunc(slices.Clone(m.Source), func(line string) bool {
			return strings.TrimSpace(line) == "" || line != Gap && slices.ContainsFunc(blocks, func(b Block) bool { return b.holds(line) })
		})
		blocks = append(blocks, block)
		needs = append(needs, len(block))
	}
	for i, limit := range Share(maxOriginal, needs) {
		if len(shown) > 0 && len(blocks[i]) > 0 && shown[len(shown)-1] != Gap {
			shown = append(shown, Gap)
		}
		for _, line := range messages[i].choose(blocks[i], limit).dedented() {
			shown = append(shown, Excerpt(line, maxOriginalLine))
		}
	}
	return slices.CompactFunc(shown, func(a, b string) bool { return a == Gap && b == Gap })
}

func (b Block) holds(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc(b, func(own string) bool { return strings.Contains(own, line) })
}

// choose keeps the lines on which the message's main parts begin, and as many of the first lines as there is room for.
func (m *Message) choose(block Block, limit int) Block {
	if len(block) <= limit {
		return block
	}
	parts := []string{m.Remark}
	for _, chain := range m.lead() {
		parts = append(parts, chain[chain.reasonAt()].Text)
	}
	if m.Comparison != nil {
		parts = append(parts, m.Comparison.First, m.Comparison.Relation, m.Comparison.Second)
	}
	const opening = 24
	kept := map[int]bool{0: true}
	for _, part := range parts {
		part = oneLine(part)
		part = part[:min(len(part), opening)]
		at := slices.IndexFunc(block, func(line string) bool { return strings.Contains(oneLine(line), part) })
		kept[max(0, at)] = true
	}
	for i := 0; len(kept) < limit-1; i++ {
		kept[i] = true
	}
	return block.only(func(i int) bool { return kept[i] })
}
