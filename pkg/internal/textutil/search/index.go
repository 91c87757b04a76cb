package search

// Index finds, in one pass over a text, which of up to 64 choices it satisfies.
type Index struct {
	// marks is true for the hash of each string's first three bytes.
	marks   [1 << 15]bool
	entries [32][]entry
}

type entry struct {
	literal []byte
	choice  int
}

// Found is a set of choices, by their place in the index.
type Found uint64

// Has is true when the text satisfied a choice.
func (f Found) Has(choice int) bool { return f&(1<<choice) != 0 }

// NewIndex indexes choices.
func NewIndex(choices []Choice) *Index {
	if len(choices) > 64 {
		panic("too many choices for one index")
	}
	x := &Index{}
	for i, choice := range choices {
		for _, literal := range choice {
			x.entries[literal[0]%32] = append(x.entries[literal[0]%32], entry{[]byte(literal), i})
			// Any bytes may follow a short string.
			known := min(len(literal), 3)
			hash, free := hashOf(literal[:known]), 5*(3-known)
			for rest := range uint(1) << free {
				x.marks[hash<<free|rest] = true
			}
		}
	}
	return x
}

// In looks at text in any case.
func (x *Index) In(text []byte) (found Found) {
	// The hash of a string's first three bytes is known two bytes after its start.
	var hash uint
	for end, c := range text {
		hash = hash<<5 | uint(c%32)
		if x.marks[hash%(1<<15)] && end >= 2 {
			found |= x.startingWith(text[end-2:])
		}
	}
	for at := max(0, len(text)-2); at < len(text); at++ {
		found |= x.startingWith(text[at:])
	}
	return found
}

func (x *Index) startingWith(text []byte) (found Found) {
	for _, e := range x.entries[text[0]%32] {
		if hasPrefixFold(text, e.literal) {
			found |= 1 << e.choice
		}
	}
	return found
}

// hashOf keeps five bits of each byte, which a letter has the same in either case.
func hashOf(text string) (hash uint) {
	for i := range len(text) {
		hash = hash<<5 | uint(text[i]%32)
	}
	return hash
}
