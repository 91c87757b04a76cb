package rules

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Matcher is Set.Match for the lines of one log. It remembers the latest messages,
// since a poll repeats a few for minutes on end. The zero value is ready.
type Matcher struct{ latest [64]matched }

type matched struct {
	message    string
	candidates []Candidate
	hits       []Hit
}

// Match returns hits that the caller must not change.
func (m *Matcher) Match(set *Set, message string, candidates []Candidate) []Hit {
	slot := &m.latest[xxhash.Sum64String(message)%uint64(len(m.latest))]
	if slot.message != message || !slices.Equal(slot.candidates, candidates) {
		slot.message, slot.candidates = message, append(slot.candidates[:0], candidates...)
		slot.hits = set.Match(message, candidates)
	}
	return slot.hits
}
