package rules

import (
	"regexp/syntax"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// pattern is one of a rule's regular expressions, with the literal text that any match must contain.
type pattern struct {
	*search.Pattern
	rule     *Rule
	order    int
	names    []string
	required []search.Choice
	// starts holds the openings of a pattern that is anchored at a message's start.
	starts search.Choice
	// opening is how every match begins, in its own case, where that is known.
	opening string
	// onlyOpenings is set when the whole pattern is a choice of literal prefixes.
	onlyOpenings search.Choice
	// literal is the whole pattern, where that is plain text.
	literal string
}

// multiLine is put before each pattern. A logger's fields follow the message on lines of their own, and "$" must match before them.
const multiLine = "(?m)"

func parsePattern(rule *Rule, source string) (*pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, err
	}
	p := &pattern{Pattern: search.New(multiLine+source, tree), rule: rule, names: tree.CapNames()}
	// The prefilter sees the raw line, in which a message may have been quoted any number of times.
	p.required = p.Required(search.Escapable)
	if tree.Op == syntax.OpConcat && (tree.Sub[0].Op == syntax.OpBeginLine || tree.Sub[0].Op == syntax.OpBeginText) {
		p.starts = p.Starts(search.Escapable)
		if first := tree.Sub[1]; first.Op == syntax.OpLiteral && first.Flags&syntax.FoldCase == 0 {
			p.opening = search.Before(string(first.Rune), search.Escapable)
		}
		p.onlyOpenings = search.Literals(&syntax.Regexp{Op: syntax.OpConcat, Sub: tree.Sub[1:]})
	}
	if tree.Op == syntax.OpLiteral {
		p.literal = string(tree.Rune)
	}
	return p, nil
}

func (p *pattern) indexed() bool {
	return len(p.required) > 0 && p.required[0].Shortest() >= minLiteral
}
