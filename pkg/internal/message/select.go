package message

import (
	"slices"
	"strings"
)

// Select returns the clauses that a rule captured. A rule sees a message on one line,
// so its capture may run on into dumps and repeats that the grammar knew to leave out.
// It is nil when the capture stays within a line, or does not consist of whole clauses.
func (m *Message) Select(capture string) *Message {
	const openingBytes = 24
	if capture == "" || slices.ContainsFunc(m.Source, func(line string) bool { return strings.Contains(oneLine(line), capture) }) {
		return nil
	}
	opening, _, _ := strings.Cut(capture[:min(len(capture), openingBytes)], ": ")
	var selected []Chain
	for _, chain := range m.Errors {
		if selected == nil {
			chain = chain.from(opening)
		}
		if slices.ContainsFunc(chain, func(c Clause) bool { return !strings.Contains(capture, c.Text) }) {
			break
		}
		if len(chain) > 0 {
			selected = append(selected, chain)
		}
	}
	if selected == nil {
		return nil
	}
	return &Message{Grammar: m.Grammar, Errors: selected, Source: m.Source}
}

// from returns the chain from the first occurrence of text on, or nil if there is none.
func (c Chain) from(text string) Chain {
	for i, clause := range c {
		if at := strings.Index(clause.Text, text); at >= 0 {
			return append(Chain{{Text: clause.Text[at:], Kind: clause.Kind}}, c[i+1:]...)
		}
	}
	return nil
}
