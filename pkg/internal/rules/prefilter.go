package rules

import (
	"bytes"
	"encoding/binary"

	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// The prefilter hashes six bytes at every third position of a line. A literal
// of eight bytes or more covers one such position wherever it occurs, so
// indexing three of its grams finds it for a third of the work. Shorter grams
// allow a longer stride, but lose more than that to false hits.
const (
	gramBytes  = 6
	stride     = 3
	minLiteral = gramBytes + stride - 1
	block      = 4 * stride
	wordBytes  = 8
	slotBits   = 16
	sieveBits  = 18
)

type needle struct {
	literal string
	// offset is the position of the indexed gram in the literal.
	offset  int
	gram    uint64
	pattern *pattern
}

type prefilter struct {
	// sieve marks the hash of each indexed gram. Bytes take fewer instructions to test than bits.
	sieve [1 << sieveBits]uint8
	// slots holds, for a gram's hash, one more than an index into buckets.
	slots   [1 << slotBits]uint16
	buckets [][]needle
	// openings holds how anchored patterns begin, by five bits of each of the first two bytes.
	openings [32][32][]needle
	// always holds the patterns with no usable literal, which see every line.
	always []*pattern
}

func (f *prefilter) add(p *pattern) {
	switch {
	case p.starts != nil && (!p.indexed() || p.starts.Shortest() >= p.required[0].Shortest()):
		for _, start := range p.starts {
			for second := range byte(32) {
				if slot := &f.openings[start[0]%32][second]; len(start) == 1 || start[1]%32 == second {
					*slot = append(*slot, needle{literal: start, gram: firstGram([]byte(start)), pattern: p})
				}
			}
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
	f.sieve[h] |= bitOf(n.gram)
	slot := &f.slots[h%(1<<slotBits)]
	if *slot == 0 {
		f.buckets = append(f.buckets, nil)
		*slot = uint16(len(f.buckets)) //nolint:gosec // add keeps the buckets below 1<<16
	}
	f.buckets[*slot-1] = append(f.buckets[*slot-1], n)
}

// Candidate is a pattern whose literal occurs in a line, at offset At.
type Candidate struct {
	pattern *pattern
	At      int
}

// Certain is true when the pattern is only a literal, which the line holds as it is.
func (c Candidate) Certain(line []byte) bool {
	literal := c.pattern.literal
	return literal != "" && c.pattern.rule.Unless == nil && bytes.Contains(line[max(0, c.At-len(literal)):], []byte(literal))
}

// MayMatch is false when a plain line lacks some literal that the pattern needs.
func (c Candidate) MayMatch(line []byte) bool {
	return bytes.IndexByte(line, '\\') >= 0 || c.pattern.MayMatch(string(line))
}

// Captures is true when the pattern has a group.
func (c Candidate) Captures() bool { return len(c.pattern.names) > 1 }

// Rule is the rule that the candidate's pattern belongs to.
func (c Candidate) Rule() *Rule { return c.pattern.rule }

// LineCandidates is Candidates for a parsed line. An anchored pattern applies to the message, which in JSON starts mid-line.
func (s *Set) LineCandidates(line *logline.Line, found []Candidate) []Candidate {
	found = s.filter.scan(logline.TrimLeft(line.Body), found)
	if line.Format == logline.JSON {
		if start := line.JSONMessageStart(); len(start) > 0 {
			found = s.filter.scanOpenings(start, found)
		}
	}
	return found
}

func (f *prefilter) scan(line []byte, found []Candidate) []Candidate {
	if len(line) == 0 {
		return found
	}
	for _, p := range f.always {
		found = append(found, Candidate{p, 0})
	}
	found = f.scanOpenings(line, found)
	last := len(line) - gramBytes
	// The reader's buffer usually extends past the line, so sift can load whole words right up to the line's end.
	padded := line[:min(cap(line), last+block+wordBytes)]
	for at := 0; at <= last; at += stride {
		at = len(padded) - len(f.sift(padded[at:]))
		if at > last {
			break
		}
		if gram := gramAt(line, at); f.sieve[hash(gram)]&bitOf(gram) != 0 {
			found = f.verify(gram, line, at, found)
		}
	}
	return found
}

// scanOpenings appends the anchored patterns whose opening starts text, which is not empty.
func (f *prefilter) scanOpenings(text []byte, found []Candidate) []Candidate {
	openings, first := f.openingsLike(text), firstGram(text)
	for i := range openings {
		n := &openings[i]
		if (n.gram == first || n.gram == 0) && hasFolded(text, n.literal) && bytes.HasPrefix(text, []byte(n.pattern.opening)) {
			found = addCandidate(found, n.pattern, 0)
		}
	}
	return found
}

// openingsLike returns the openings that a line, which is not empty, may begin with.
func (f *prefilter) openingsLike(line []byte) []needle {
	return f.openings[line[0]%32][line[min(1, len(line)-1)]%32]
}

// sift skips ahead to where an indexed gram may begin. It is the loop that every
// byte of every log goes through, so it calls nothing and needs no bounds check.
func (f *prefilter) sift(text []byte) []byte {
	for len(text) >= block+wordBytes && f.sieved(text)|f.sieved(text[stride:])|f.sieved(text[2*stride:])|f.sieved(text[3*stride:]) == 0 {
		text = text[block:]
	}
	for len(text) >= wordBytes && f.sieved(text) == 0 {
		text = text[stride:]
	}
	return text
}

func (f *prefilter) sieved(word []byte) uint8 {
	return f.sieve[hash(binary.LittleEndian.Uint64(word)|lowerCase)]
}

func (f *prefilter) verify(gram uint64, line []byte, at int, found []Candidate) []Candidate {
	bucket := f.buckets[f.slots[hash(gram)%(1<<slotBits)]-1]
	for i := range bucket {
		if n := &bucket[i]; n.gram == gram && at >= n.offset && hasFolded(line[at-n.offset:], n.literal) {
			found = addCandidate(found, n.pattern, at-n.offset)
		}
	}
	return found
}

func addCandidate(found []Candidate, p *pattern, at int) []Candidate {
	for _, c := range found {
		if c.pattern == p {
			return found
		}
	}
	return append(found, Candidate{p, at})
}

// lowerCase makes the letters of a gram lower-case.
const lowerCase = 0x2020202020202020 >> (64 - 8*gramBytes)

// hash looks at a gram's bytes only: the multiplier shifts the rest out.
func hash(word uint64) uint64 {
	return (word * ((0x9E3779B97F4A7C15>>(64-8*gramBytes) | 1) << (64 - 8*gramBytes))) >> (64 - sieveBits)
}

// bitOf tells apart most grams that share a hash, before the slots are looked at.
func bitOf(gram uint64) uint8 { return 1 << (gram * 0xD6E8FEB86659FD93 >> 61) }

func gramAt(text []byte, at int) uint64 {
	return uint64(binary.LittleEndian.Uint32(text[at:])) | uint64(binary.LittleEndian.Uint16(text[at+4:]))<<32 | lowerCase
}

// firstGram is 0 for text that is too short to have one.
func firstGram(text []byte) uint64 {
	if len(text) < gramBytes {
		return 0
	}
	return gramAt(text, 0)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func hasFolded(text []byte, literal string) bool {
	// Near misses begin alike, so checking the last byte first rejects most of them.
	if last := len(literal) - 1; len(text) <= last || lower(text[last]) != literal[last] {
		return false
	}
	for i := range len(literal) {
		if lower(text[i]) != literal[i] {
			return false
		}
	}
	return true
}
