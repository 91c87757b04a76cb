// Package search puts a cheap check in front of package regexp: a pattern is run
// only on text that holds the literal strings which every match must contain.
package search

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression. Its methods do as package regexp's of the same
// names. It is compiled on first use, since a run needs few.
type Pattern struct {
	// Regexp gives the plain expression.
	Regexp   func() *regexp.Regexp
	shape    func() shape
	literals func() *literals
}

// literals are the lower-case strings that every match of a pattern holds.
type literals struct {
	// starts is set for an anchored pattern: the text, or with anyLine one of its lines, must begin with one of them.
	starts  [][]byte
	anyLine bool
	// required has one list for each part of the pattern. The text must contain a string of each list.
	required [][][]byte
}

// MustCompile is for a pattern in the program's own text.
func MustCompile(source string) *Pattern {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return New(source, tree)
}

// New takes a pattern and the tree that syntax.Parse made of it.
func New(source string, tree *syntax.Regexp) *Pattern {
	p := &Pattern{
		Regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
		shape:  sync.OnceValue(func() shape { return shapeOf(tree) }),
	}
	p.literals = sync.OnceValue(func() *literals {
		found := &literals{}
		if tree.Op == syntax.OpConcat && (tree.Sub[0].Op == syntax.OpBeginText || tree.Sub[0].Op == syntax.OpBeginLine) {
			found.starts, found.anyLine = p.Starts("").bytes(), tree.Sub[0].Op == syntax.OpBeginLine
		}
		for _, choice := range p.Required("") {
			found.required = append(found.required, choice.withoutRedundant().bytes())
		}
		// A short list is the quickest to rule a text out.
		slices.SortStableFunc(found.required, func(a, b [][]byte) int { return len(a) - len(b) })
		return found
	})
	return p
}

// MatchString is true when text holds a match.
func (p *Pattern) MatchString(text string) bool {
	return p.MayMatch(text) && p.Regexp().MatchString(text)
}

// FindStringSubmatchIndex returns the offsets of the first match and of its groups, or nil.
func (p *Pattern) FindStringSubmatchIndex(text string) []int {
	if !p.MayMatch(text) {
		return nil
	}
	return p.Regexp().FindStringSubmatchIndex(text)
}

// FindStringSubmatch returns the first match and its groups, or nil.
func (p *Pattern) FindStringSubmatch(text string) []string {
	if !p.MayMatch(text) {
		return nil
	}
	return p.Regexp().FindStringSubmatch(text)
}

// FindSubmatch returns the first match and its groups, or nil.
func (p *Pattern) FindSubmatch(text []byte) [][]byte {
	if !p.MayMatch(string(text)) {
		return nil
	}
	return p.Regexp().FindSubmatch(text)
}

// FindAll is FindAllStringSubmatchIndex with no limit.
func (p *Pattern) FindAll(text string) [][]int {
	if !p.MayMatch(text) {
		return nil
	}
	return p.Regexp().FindAllStringSubmatchIndex(text, -1)
}

// ReplaceAllString returns text with a replacement, in which "$1" is a group, for each match.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	if !p.MayMatch(text) {
		return text
	}
	return p.Regexp().ReplaceAllString(text, replacement)
}

// MayMatch is the cheap check alone. It is false only for text that holds no match.
func (p *Pattern) MayMatch(text string) bool {
	literals := p.literals()
	if len(literals.starts) > 0 && !literals.opens(text) {
		return false
	}
	if len(literals.required) == 0 {
		return true
	}
	// A buffer on the stack costs its size to clear, and most text is short.
	if len(text) < 120 {
		var buffer [128]byte
		return literals.allIn(appendLower(buffer[:0], text))
	}
	var buffer [1 << 10]byte
	return literals.allIn(appendLower(buffer[:0], text))
}

func (l *literals) allIn(lowered []byte) bool {
	for _, choice := range l.required {
		if !slices.ContainsFunc(choice, func(literal []byte) bool { return bytes.Contains(lowered, literal) }) {
			return false
		}
	}
	return true
}

func (l *literals) opens(text string) bool {
	for {
		for _, start := range l.starts {
			if hasPrefixFold(text, start) {
				return true
			}
		}
		_, rest, found := strings.Cut(text, "\n")
		if !found || !l.anyLine {
			return false
		}
		text = rest
	}
}

func hasPrefixFold[Text string | []byte](text Text, lowerCase []byte) bool {
	if len(text) < len(lowerCase) {
		return false
	}
	for i, c := range lowerCase {
		if lower(rune(text[i])) != rune(c) {
			return false
		}
	}
	return true
}

// withoutRedundant drops each string that contains another: finding the shorter one is enough.
func (c Choice) withoutRedundant() Choice {
	return slices.DeleteFunc(slices.Clone(c), func(long string) bool {
		return slices.ContainsFunc(c, func(short string) bool { return short != long && strings.Contains(long, short) })
	})
}

func (c Choice) bytes() (all [][]byte) {
	for _, literal := range c {
		all = append(all, []byte(literal))
	}
	return all
}

// appendLower appends text with the letters of ASCII in lower case, eight at a time.
func appendLower(out []byte, text string) []byte {
	const ones = 0x0101010101010101 // a 1 in each of a word's bytes
	start := len(out)
	out = append(append(out, text...), "1234567"...)
	for rest := out[start:]; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		// Each sum carries into a byte's top bit: the first from "A" on, and the second after "Z".
		low := word & (ones * 0x7f)
		capitals := (low + ones*(0x80-'A')) &^ (low + ones*(0x7f-'Z')) &^ word & (ones * 0x80)
		binary.LittleEndian.PutUint64(rest, word|capitals>>2)
	}
	return out[:start+len(text)]
}
