// Package message parses a failure message by the grammar of the program that
// printed it. Quotes and signatures are both made from the parts, so a change
// to how a message is shown never changes which failures count as the same.
//
// The package is pure, and expects text that has been redacted.
// docs/architecture.md says how to add a grammar.
package message

import "slices"

// Message is one failure, in parts. A quote has Remark, Errors and Comparison, in that order.
type Message struct {
	// Grammar is the name of the grammar that read it.
	Grammar string
	// Remark holds the test author's own words, such as testify's "Messages:".
	Remark string
	// Errors holds one chain for each error of an aggregate, each finding of a
	// linter and each further sentence. The most informative comes first.
	Errors []Chain
	// Comparison is set when an assertion printed the values that it compared.
	Comparison *Comparison
	// Positions say where it failed, the likeliest first: an assertion's line, a stack's frames, or each finding of a linter.
	Positions []Position
	// Package is the Go package that failed, where the printer names it.
	Package string
	// Identity tells this failure from others with the same words: the functions
	// of a data race, or kuttl's step. It is part of the key, and is never quoted.
	Identity string
	// Source holds the lines to show as the original. A grammar may leave it
	// empty for all the lines that it took, or put Gap in place of lines that are of no use.
	Source Block

	// isWholeAssertion means that later messages of the same test add nothing to the quote.
	isWholeAssertion bool
	// key caches Key, which is called many times when hundreds of tests fail.
	key string
}

// Chain is a wrapped error, the outermost clause first. Split makes one.
type Chain []Clause

// Clause is the text between two colons of a wrapped error.
type Clause struct {
	Text string
	Kind Kind
}

// Kind says how much a clause is worth when there is no room for all of them.
type Kind int8

// The kinds of clause.
const (
	// Prose says what was being done, or what went wrong.
	Prose Kind = iota
	// Label adds no information: "Error", "rpc error", an operator's condition type.
	Label
	// Place is a file and a line. It is quoted where there is room, and its numbers are no part of a key.
	Place
	// Dump is a printed struct or document.
	Dump
)

// Comparison holds two values in the printer's own words and order, such as
// {"Expected", "3", "to equal", "4"} or {"Not equal: expected:", "4", "actual:", "3"}.
// Any part may be empty. A quote of long values keeps the stretch where they differ.
type Comparison struct {
	Intro, First, Relation, Second string
}

// Position is a place in source code, as it was printed.
type Position struct {
	File         string
	Line, Column int
	// Function is set for a frame of a stack.
	Function string
}

// Parse reads text that is all one failure, such as a JUnit failure or a condition's message.
// What follows the first message in it is read too, and adds its errors to that one.
func Parse(text string) *Message {
	const mostMessages = 12
	block := Lines(text)
	whole := &Message{}
	for range mostMessages {
		for len(block) > 0 && block[0] == "" {
			block = block[1:]
		}
		if len(block) == 0 {
			break
		}
		next, lines := Read(block)
		whole.add(next)
		block = block[lines:]
	}
	whole.Source = append(whole.Source, block...)
	return whole
}

// Read reads the message that begins on a block's first line, and says how many lines it took: at least one.
func Read(block Block) (m *Message, lines int) {
	if len(block) == 0 {
		return &Message{}, 0
	}
	for _, grammar := range grammars() {
		parsed, lines := grammar.parse(block)
		if lines == 0 {
			continue
		}
		parsed.Grammar = grammar.name
		parsed.Errors = slices.DeleteFunc(parsed.Errors, func(c Chain) bool { return len(c) == 0 })
		if parsed.Source == nil {
			parsed.Source = block[:lines:lines]
		}
		return &parsed, lines
	}
	return &Message{Source: block[:1:1]}, 1
}

// add merges a later message of the same failure.
func (m *Message) add(next *Message) {
	m.Source = append(m.Source, next.Source...)
	m.Positions = append(m.Positions, next.Positions...)
	if m.Package == "" {
		m.Package = next.Package
	}
	// An assertion is complete. What follows it is clean-up, or a further assertion.
	if m.isWholeAssertion || m.Comparison != nil || m.Remark != "" && len(m.Errors) > 0 {
		return
	}
	if m.IsEmpty() {
		m.Grammar = next.Grammar
		m.Remark = next.Remark
		m.Identity = next.Identity
		m.isWholeAssertion = next.isWholeAssertion
	} else {
		m.Errors = append(m.Errors, Split(next.Remark)...)
	}
	m.Errors = append(m.Errors, next.Errors...)
	m.Comparison = next.Comparison
}

// IsEmpty is true when the message has nothing to quote.
func (m *Message) IsEmpty() bool { return m.Remark == "" && len(m.Errors) == 0 && m.Comparison == nil }
