// Package search runs regular expressions with the results of package regexp, in a
// fraction of its time. A pattern first looks for the strings that any match must
// hold, and then backtracks for a limited number of steps. What is left undecided,
// and text that is long or not ASCII, goes to package regexp.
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

// Pattern is a regular expression, with methods that do as package regexp's of the
// same names. It is compiled on first use, since a run needs few.
type Pattern struct {
	// Regexp gives the plain expression.
	Regexp  func() *regexp.Regexp
	shape   func() shape
	program func() *program
}

type program struct {
	// required holds the strings of each choice that every match satisfies, and quick
	// those choices that take less time to look for than backtracking does.
	required, quick [][][]byte
	// start is nil for a pattern that is left to package regexp.
	start  *node
	groups int
	// opening is the literal with which every match begins, if there is one.
	opening string
	// anchor is the "^" with which the pattern begins, or 0.
	anchor syntax.EmptyOp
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
	p.program = sync.OnceValue(func() *program {
		compiled := &program{groups: tree.MaxCap() + 1}
		for _, choice := range p.Required("") {
			compiled.required = append(compiled.required, choice.bytes())
		}
		slices.SortStableFunc(compiled.required, func(a, b [][]byte) int { return len(a) - len(b) })
		if size(tree) <= mostNodes && !repeatsEmpty(tree) {
			compiled.setStart(compile(tree, &node{op: done}))
		}
		return compiled
	})
	return p
}

func (p *program) setStart(start *node) {
	p.start, p.anchor = start, start.assertion&(syntax.EmptyBeginLine|syntax.EmptyBeginText)
	first := start.leading()
	if first.leads = true; first.op == literal {
		p.opening = first.literal
	}
	// Such a pattern fails sooner than its strings are looked for.
	if p.anchor != 0 || start.firsts.isRare() || len(p.opening) > 3 {
		return
	}
	// So does one with many strings, unless it can start anywhere.
	const fewStrings = 6
	p.quick = slices.DeleteFunc(slices.Clone(p.required), func(choice [][]byte) bool { return len(choice) > fewStrings && !start.mayStart(":", 0) })
}

// MatchString is true when text holds a match.
func (p *Pattern) MatchString(text string) bool {
	var room [16]int
	spans, decided := p.program().first(text, room[:0])
	return spans != nil || !decided && p.Regexp().MatchString(text)
}

// FindStringSubmatchIndex returns the offsets of the first match and of its groups, or nil.
func (p *Pattern) FindStringSubmatchIndex(text string) []int {
	var room [16]int
	if spans, decided := p.program().first(text, room[:0]); decided {
		return slices.Clone(spans)
	}
	return p.Regexp().FindStringSubmatchIndex(text)
}

// FindSubmatch returns the first match and its groups, or nil.
func (p *Pattern) FindSubmatch(text []byte) (groups [][]byte) {
	for span := range slices.Chunk(p.FindStringSubmatchIndex(string(text)), 2) {
		if groups = append(groups, nil); span[0] >= 0 {
			groups[len(groups)-1] = text[span[0]:span[1]]
		}
	}
	return groups
}

// FindAll is FindAllStringSubmatchIndex with no limit.
func (p *Pattern) FindAll(text string) (all [][]int) {
	var room [16]int
	spans, decided := p.program().first(text, room[:0])
	for ; decided && spans != nil && spans[0] < spans[1]; spans, decided = p.program().find(text, spans[1], room[:0]) {
		all = append(all, slices.Clone(spans))
	}
	if decided && spans == nil {
		return all
	}
	return p.Regexp().FindAllStringSubmatchIndex(text, -1)
}

// ReplaceAllString returns text with a replacement, in which "$1" is a group, for each match.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	all := p.FindAll(text)
	if all == nil {
		return text
	}
	out, copied := make([]byte, 0, len(text)), 0
	for _, spans := range all {
		if out, copied = append(out, text[copied:spans[0]]...), spans[1]; strings.Contains(replacement, "$") {
			out = p.Regexp().ExpandString(out, replacement, text, spans)
		} else {
			out = append(out, replacement...)
		}
	}
	return string(append(out, text[copied:]...))
}

// first appends the first match to room. It has not decided where package regexp must.
func (p *program) first(text string, room []int) (spans []int, decided bool) {
	if p.anchor == syntax.EmptyBeginText && text != "" && text[0] < 0x80 && !p.start.mayStart(text, 0) {
		return nil, true
	}
	if p.start == nil || len(text) > longestText || !isASCII(text) {
		return nil, !holdsAll(text, p.required)
	}
	if !holdsAll(text, p.quick) {
		return nil, true
	}
	return p.find(text, 0, room)
}

func (p *program) find(text string, from int, room []int) (spans []int, decided bool) {
	for range 2 * p.groups {
		room = append(room, -1)
	}
	const stepsPerByte = 100
	a := attempt{text: text, spans: room, steps: stepsPerByte * (len(text) - from + 10)}
	for at := p.nextStart(text, from); at <= len(text) && a.steps > 0; at = p.nextStart(text, at+1) {
		if room[0] = at; p.start.mayStart(text, at) && a.matches(p.start, at) {
			return room, true
		}
	}
	return nil, a.steps > 0
}

// nextStart is the first offset from at on where a match could start, or one past the text's end.
func (p *program) nextStart(text string, at int) int {
	switch firsts := p.start.firsts; {
	case at > len(text) || at == 0 && p.anchor != 0:
	case p.anchor == syntax.EmptyBeginText:
		return len(text) + 1
	case p.anchor == syntax.EmptyBeginLine:
		if end := strings.IndexByte(text[at-1:], '\n'); end >= 0 {
			return at + end
		}
		return len(text) + 1
	case p.opening != "":
		if next := strings.Index(text[at:], p.opening); next >= 0 {
			return at + next
		}
		return len(text) + 1
	case firsts != nil:
		for at < len(text) && !firsts[text[at]] {
			at++
		}
	}
	return at
}

// ones has a 1 in each of a word's eight bytes.
const ones = 0x0101010101010101

func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&(ones*0x80) == 0
}

func holdsAll(text string, required [][][]byte) bool {
	if len(required) == 0 {
		return true
	}
	var room [1 << 10]byte
	lowered := appendLower(room[:0], text)
	for _, choice := range required {
		if !slices.ContainsFunc(choice, func(literal []byte) bool { return bytes.Contains(lowered, literal) }) {
			return false
		}
	}
	return true
}

func (c Choice) bytes() (all [][]byte) {
	for _, literal := range c {
		all = append(all, []byte(literal))
	}
	return all
}

// appendLower appends text with the letters of ASCII in lower case, eight at a time.
func appendLower(out []byte, text string) []byte {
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
