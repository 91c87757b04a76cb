package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// pattern is one of a rule's regular expressions, with what any match contains.
type pattern struct {
	rule     *Rule
	order    int
	regexp   lazyRegexp
	search   func() *search
	names    []string
	required []choice
	// starts holds the openings of a pattern that is anchored at a message's start.
	starts choice
	// opening is how every match begins, in its own case, where that is known.
	opening string
	// literal is the whole pattern, where that is plain text.
	literal string
}

func parsePattern(rule *Rule, source string) (*pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{rule: rule, names: tree.CapNames(), regexp: lazily(source)}
	required, prefix := requiredLiterals(tree)
	p.required, p.search = required, sync.OnceValue(func() *search { return newSearch(source, prefix) })
	if tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText && prefix.shortest() > 0 {
		for _, start := range prefix {
			p.starts = append(p.starts, beforeEscapable(start))
		}
		if p.starts.shortest() == 0 {
			p.starts = nil
		}
		if first := tree.Sub[1]; first.Op == syntax.OpLiteral && first.Flags&syntax.FoldCase == 0 {
			p.opening = beforeEscapable(string(first.Rune))
		}
	}
	if tree.Op == syntax.OpLiteral {
		p.literal = string(tree.Rune)
	}
	return p, nil
}

// lazyRegexp compiles on first use, since a run needs few of the catalogue's patterns.
type lazyRegexp func() *regexp.Regexp

// lazily takes a pattern that has been parsed, so it cannot fail to compile. A message
// has its logger's fields on lines of their own, which "$" and "." stop at.
func lazily(source string) lazyRegexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + source) })
}

func (p *pattern) indexed() bool {
	return len(p.required) > 0 && p.required[0].shortest() >= minLiteral
}

// find returns the offsets of the first match and its groups, or nil.
func (p *pattern) find(message, lowered string) []int {
	if !p.plausible(lowered) {
		return nil
	}
	return p.search().find(message, lowered)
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
