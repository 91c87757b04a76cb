package rules

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// search finds what a pattern's regular expression finds, but shows it less of
// the message: package regexp spends a hundred times longer on a byte than
// strings.Index does, and most of a message lies before the match or in its last ".*".
type search struct {
	regexp *regexp.Regexp
	// atLineStart is true for a pattern that begins with "^". It is tried at each line's start alone.
	atLineStart bool
	// firsts holds strings of which every match starts with one, or is nil.
	firsts choice
	// open lists the groups that end in a final ".*", for which regexp has an empty last group.
	open []int
}

var finalWildcard = regexp.MustCompile(`\.([*+])(\)*)$`)

// newSearch takes a pattern that has been parsed, so it cannot fail.
func newSearch(source string, firsts choice) *search {
	tree, _ := syntax.Parse("(?m)"+source, syntax.Perl)
	s := &search{atLineStart: tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginLine && !strings.Contains(source, `\A`)}
	if s.atLineStart {
		source = `\A` + source
	} else if firsts.shortest() > 0 && !strings.ContainsFunc(strings.Join(firsts, ""), func(r rune) bool { return r > '~' }) {
		s.firsts = firsts
	}
	if end := finalWildcard.FindStringSubmatch(source); end != nil {
		if s.open = groupsEndingInWildcard(tree); s.open != nil {
			source = strings.TrimSuffix(source, end[0]) + map[string]string{"*": "()", "+": ".()"}[end[1]] + end[2]
		}
	}
	s.regexp = regexp.MustCompile("(?m)" + source)
	return s
}

// groupsEndingInWildcard is nil unless the last thing in a pattern takes the rest of the line.
func groupsEndingInWildcard(re *syntax.Regexp) []int {
	groups := []int{0}
	for ; re.Op == syntax.OpCapture || re.Op == syntax.OpConcat || re.Op == syntax.OpAlternate; re = re.Sub[len(re.Sub)-1] {
		if re.Op == syntax.OpCapture {
			groups = append(groups, re.Cap)
		}
	}
	if re.Op != syntax.OpStar && re.Op != syntax.OpPlus || re.Flags&syntax.NonGreedy != 0 || re.Sub[0].Op != syntax.OpAnyCharNotNL {
		return nil
	}
	return groups
}

// find is FindStringSubmatchIndex. Lowered is the message as lowerASCII gives it.
func (s *search) find(message, lowered string) []int {
	from := s.earliest(lowered)
	spans := s.regexp.FindStringSubmatchIndex(message[from:])
	for spans == nil && s.atLineStart {
		if from = lineEnd(message, from) + 1; from > len(message) {
			break
		}
		spans = s.regexp.FindStringSubmatchIndex(message[from:])
	}
	for i := range spans {
		if spans[i] >= 0 {
			spans[i] += from
		}
	}
	if spans == nil || s.open == nil {
		return spans
	}
	last := len(spans) - 2
	if wildcard := spans[last]; wildcard >= 0 {
		for _, group := range s.open {
			spans[2*group+1] = lineEnd(message, wildcard)
		}
	}
	return spans[:last]
}

// earliest is where a search may begin: a byte before the first place at which a match could, for "\b" to see.
func (s *search) earliest(lowered string) int {
	if s.firsts == nil {
		return 0
	}
	earliest := len(lowered)
	for _, first := range s.firsts {
		if at := strings.Index(lowered[:min(len(lowered), earliest+len(first))], first); at >= 0 {
			earliest = at
		}
	}
	return max(0, earliest-1)
}

func lineEnd(text string, from int) int {
	if end := strings.IndexByte(text[from:], '\n'); end >= 0 {
		return from + end
	}
	return len(text)
}

// lowerASCII keeps each byte at its offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		lowered[i] = lowerOf[c]
	}
	return string(lowered)
}

var lowerOf = func() (table [256]byte) {
	for c := range byte(255) {
		table[c+1] = lower(c + 1)
	}
	return table
}()
