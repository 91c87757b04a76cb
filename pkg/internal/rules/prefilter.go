package rules

import (
	"bytes"
	"encoding/binary"
)

// The prefilter hashes five bytes at every third position of a line. A literal
// of seven bytes or more covers one such position wherever it stands, so
// indexing three of its grams finds it for a third of the work.
const (
	gramBytes  = 5
	stride     = 3
	minLiteral = gramBytes + stride - 1
	slotBits   = 16
	sieveBits  = 19
)

type needle struct {
	literal string
	// offset is where the indexed gram stands in the literal.
	offset  int
	gram    uint64
	pattern *pattern
}

type prefilter struct {
	// sieve has a bit for each hash of an indexed gram. It is small enough to stay in the CPU's cache.
	sieve [1 << sieveBits / 64]uint64
	// slots holds, for a gram's hash, one more than an index into buckets.
	slots    [1 << slotBits]uint16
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
	case p.indexed() && len(f.buckets)+stride*len(p.required[0]) < 1<<slotBits:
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
	h := hash(n.gram)
	f.sieve[h/64] |= 1 << (h % 64)
	slot := &f.slots[h%(1<<slotBits)]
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

// Certain is true when the pattern is only a literal, which the line holds as it is.
func (c Candidate) Certain(line []byte) bool {
	literal := c.pattern.literal
	return literal != "" && c.pattern.rule.Unless == nil && bytes.Contains(line, []byte(literal))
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
		if hasFolded(line, n.literal) && bytes.HasPrefix(line, []byte(n.pattern.opening)) {
			found = note(found, n.pattern, 0)
		}
	}
	for at := f.sift(line, 0); at+gramBytes <= len(line); at = f.sift(line, at+stride) {
		found = f.verify(line, at, found)
	}
	return found
}

// sift returns the next position whose gram may be indexed, or one past the last.
// It is the loop that every byte of every log goes through, and calls nothing.
func (f *prefilter) sift(line []byte, at int) int {
	for ; at+3*stride+8 <= len(line); at += 4 * stride {
		part := (*[3*stride + 8]byte)(line[at:])
		if (f.sieved(part[0:])|f.sieved(part[stride:])|f.sieved(part[2*stride:])|f.sieved(part[3*stride:]))&1 != 0 {
			break
		}
	}
	for ; at+8 <= len(line); at += stride {
		if f.sieved(line[at:])&1 != 0 {
			break
		}
	}
	return at
}

func (f *prefilter) sieved(word []byte) uint64 {
	h := hash(fold(binary.LittleEndian.Uint64(word)))
	return f.sieve[h/64] >> (h % 64)
}

func (f *prefilter) verify(line []byte, at int, found []Candidate) []Candidate {
	gram := gramAt(line, at)
	slot := f.slots[hash(gram)%(1<<slotBits)]
	if slot == 0 {
		return found
	}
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

func hash(gram uint64) uint64 { return (gram * 0x9E3779B97F4A7C15) >> (64 - sieveBits) }

func gramAt(text []byte, at int) uint64 {
	return fold(uint64(binary.LittleEndian.Uint32(text[at:])) | uint64(text[at+4])<<32)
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
