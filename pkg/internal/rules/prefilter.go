package rules

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// The prefilter hashes five bytes at every third position of a line. A literal
// of seven bytes or more covers one such position wherever it stands, so
// indexing three of its grams finds it for a third of the work.
const (
	gramBytes  = 5
	stride     = 3
	minLiteral = gramBytes + stride - 1
	tableBits  = 16
)

// pattern is one of a rule's regular expressions, with what any match contains.
type pattern struct {
	rule     *Rule
	order    int
	regexp   *regexp.Regexp
	required []choice
	// starts holds the openings of a pattern that is anchored at a message's start.
	starts choice
}

func compilePattern(rule *Rule, source string) (*pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	// A message has its logger's fields on lines of their own, which "$" and "." stop at.
	compiled, err := regexp.Compile("(?m)" + source)
	if err != nil {
		return nil, err
	}
	p := &pattern{rule: rule, regexp: compiled}
	required, prefix := requiredLiterals(tree)
	p.required = required
	if tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText && prefix.shortest() > 0 {
		p.starts = prefix
	}
	return p, nil
}

func (p *pattern) indexed() bool {
	return len(p.required) > 0 && p.required[0].shortest() >= minLiteral
}

// plausible is a second, still cheap, look before the regular expression runs.
func (p *pattern) plausible(lowered string) bool {
	for _, c := range p.required {
		if !slices.ContainsFunc(c, func(literal string) bool { return strings.Contains(lowered, literal) }) {
			return false
		}
	}
	return true
}

type needle struct {
	literal string
	// offset is where the indexed gram stands in the literal.
	offset  int
	gram    uint64
	pattern *pattern
}

type prefilter struct {
	// slots holds, for a gram's hash, one more than an index into buckets.
	slots    [1 << tableBits]uint16
	buckets  [][]needle
	openings [256][]needle
	// always holds the patterns with no usable literal, which see every line.
	always []*pattern
}

func (f *prefilter) add(p *pattern) {
	switch {
	case p.starts != nil && (!p.indexed() || p.starts.shortest() >= p.required[0].shortest()):
		for _, start := range p.starts {
			f.openings[start[0]] = append(f.openings[start[0]], needle{literal: start, pattern: p})
		}
	case p.indexed() && len(f.buckets)+stride*len(p.required[0]) < 1<<tableBits:
		for _, literal := range p.required[0] {
			window := rarestWindow(literal)
			for offset := window; offset < window+stride; offset++ {
				f.index(needle{literal, offset, gramAt([]byte(literal), offset), p})
			}
		}
	default:
		f.always = append(f.always, p)
	}
}

func (f *prefilter) index(n needle) {
	slot := &f.slots[hash(n.gram)]
	if *slot == 0 {
		f.buckets = append(f.buckets, nil)
		*slot = uint16(len(f.buckets)) //nolint:gosec // add keeps the buckets below 1<<16
	}
	f.buckets[*slot-1] = append(f.buckets[*slot-1], n)
}

// Candidate is a pattern whose literal stands in a line, at offset At.
type Candidate struct {
	pattern *pattern
	At      int
}

// Rule is the rule that the candidate's pattern belongs to.
func (c Candidate) Rule() *Rule { return c.pattern.rule }

func (f *prefilter) scan(line []byte, found []Candidate) []Candidate {
	if len(line) == 0 {
		return found
	}
	for _, p := range f.always {
		found = append(found, Candidate{p, 0})
	}
	for _, n := range f.openings[lower(line[0])] {
		if hasFolded(line, n.literal) {
			found = note(found, n.pattern, 0)
		}
	}
	at := 0
	for ; at+8 <= len(line); at += stride {
		gram := fold(binary.LittleEndian.Uint64(line[at:]))
		if slot := f.slots[hash(gram)]; slot != 0 {
			found = f.verify(slot, gram, line, at, found)
		}
	}
	for ; at+gramBytes <= len(line); at += stride {
		gram := gramAt(line, at)
		if slot := f.slots[hash(gram)]; slot != 0 {
			found = f.verify(slot, gram, line, at, found)
		}
	}
	return found
}

func (f *prefilter) verify(slot uint16, gram uint64, line []byte, at int, found []Candidate) []Candidate {
	bucket := f.buckets[slot-1]
	for i := range bucket {
		if n := &bucket[i]; n.gram == gram && at >= n.offset && hasFolded(line[at-n.offset:], n.literal) {
			found = note(found, n.pattern, at-n.offset)
		}
	}
	return found
}

func note(found []Candidate, p *pattern, at int) []Candidate {
	for _, c := range found {
		if c.pattern == p {
			return found
		}
	}
	return append(found, Candidate{p, at})
}

// fold keeps a word's first five bytes and makes their letters lower-case.
func fold(word uint64) uint64 { return (word | 0x2020202020) << 24 }

func hash(gram uint64) uint16 { return uint16((gram * 0x9E3779B97F4A7C15) >> (64 - tableBits)) } //nolint:gosec // 16 bits remain

func gramAt(text []byte, at int) uint64 {
	var word [8]byte
	copy(word[:gramBytes], text[at:])
	return fold(binary.LittleEndian.Uint64(word[:]))
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func hasFolded(text []byte, literal string) bool {
	if len(text) < len(literal) {
		return false
	}
	for i := range len(literal) {
		if lower(text[i]) != literal[i] {
			return false
		}
	}
	return true
}

// everydayWords fill Kubernetes logs, so a gram inside one would be hit all the time.
const everydayWords = " cluster controller namespace openshift kubernetes operator reconcile reconciler deployment " +
	"resource container install installer error failed failure level message request response version " +
	"status condition create created creating update service config waiting image machine provision " +
	"provisioning object metadata annotations example debug certificate successfully complete "

// rarestWindow picks the part of a literal whose grams ordinary lines hold least.
func rarestWindow(literal string) int {
	best, bestCost := 0, 0
	for at := 0; at+minLiteral <= len(literal); at++ {
		cost := 0
		for offset := at; offset < at+stride; offset++ {
			if strings.Contains(everydayWords, literal[offset:offset+gramBytes]) {
				cost += 100
			}
		}
		for _, c := range []byte(literal[at : at+minLiteral]) {
			cost += 1 + strings.IndexByte("pmudlcsnoriate", c)
		}
		if at == 0 || cost < bestCost {
			best, bestCost = at, cost
		}
	}
	return best
}
