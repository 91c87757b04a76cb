package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxAlternatives bounds how far alternations are multiplied out.
const maxAlternatives = 96

// maxClass is the most characters that a class may have and still be spelt out: the digits.
const maxClass = 10

// Choice is a set of strings of which every match contains one. Those that a Pattern returns are in lower case.
type Choice []string

// Shortest is the length of the shortest string, or 0.
func (c Choice) Shortest() int {
	if len(c) == 0 {
		return 0
	}
	return len(slices.MinFunc(c, func(a, b string) int { return len(a) - len(b) }))
}

// shape is what a part of a pattern says about the text that it matches.
type shape struct {
	// exact is every string it can match, where those are few; otherwise nil.
	exact Choice
	// prefix holds strings of which every match starts with one.
	prefix   Choice
	required []Choice
}

func (s shape) choices() []Choice {
	if s.exact != nil {
		return []Choice{s.exact}
	}
	return s.required
}

// Without keeps the longest part of each string that has only ASCII, and none of some characters.
func (c Choice) Without(characters string) Choice {
	parts := make(Choice, 0, len(c))
	for _, literal := range c {
		longest := ""
		for part := range strings.FieldsFuncSeq(literal, func(r rune) bool { return r > '~' || strings.ContainsRune(characters, r) }) {
			if len(part) > len(longest) {
				longest = part
			}
		}
		parts = append(parts, strings.Map(lower, longest))
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// Escapable are the characters that a logger may write in another form.
const Escapable = "\"'\\<>&\n\t"

// Required returns choices that every match satisfies, without some characters, the most selective first.
func (p *Pattern) Required(without string) (required []Choice) {
	for _, c := range p.shape().choices() {
		if usable := c.Without(without); usable.Shortest() > 0 {
			required = append(required, usable)
		}
	}
	slices.SortStableFunc(required, func(a, b Choice) int { return b.Shortest() - a.Shortest() })
	return required
}

// Starts returns strings of which every match starts with one, or nil if a match may start with
// anything. Each ends before the first of some characters.
func (p *Pattern) Starts(without string) Choice {
	var starts Choice
	for _, prefix := range p.shape().prefix {
		starts = append(starts, strings.Map(lower, Before(prefix, without)))
	}
	if starts.Shortest() == 0 {
		return nil
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// Literals returns every string that a part of a pattern matches, in its own case. It is
// nil unless those are few, and the part asks for nothing but them.
func Literals(re *syntax.Regexp) Choice {
	if !isOnlyText(re) {
		return nil
	}
	return shapeOf(re).exact
}

func isOnlyText(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return re.Flags&syntax.FoldCase == 0
	case syntax.OpEmptyMatch, syntax.OpCharClass, syntax.OpQuest, syntax.OpAlternate, syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isOnlyText(sub) })
	default:
		return false
	}
}

// Before cuts a literal at the first of some characters.
func Before(literal, characters string) string {
	if end := strings.IndexAny(literal, characters+string(unknownLetter)); end >= 0 {
		return literal[:end]
	}
	return literal
}

// unknownLetter stands in a literal for a letter outside ASCII that may have either case.
// The checks fold only ASCII, so they cannot look for it.
const unknownLetter = utf8.RuneError

func literalShape(re *syntax.Regexp) shape {
	return exactly(Choice{strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && re.Flags&syntax.FoldCase != 0 && unicode.SimpleFold(r) != r {
			return unknownLetter
		}
		return r
	}, string(re.Rune))})
}

func lower(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func exactly(c Choice) shape { return shape{exact: c, prefix: c} }

var anything = shape{prefix: Choice{""}}

func shapeOf(re *syntax.Regexp) shape {
	switch re.Op {
	case syntax.OpLiteral:
		return literalShape(re)
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return exactly(Choice{""})
	case syntax.OpCharClass:
		return classShape(re.Rune)
	case syntax.OpCapture:
		return shapeOf(re.Sub[0])
	case syntax.OpQuest:
		if sub := shapeOf(re.Sub[0]); sub.exact != nil {
			return exactly(append(Choice{""}, sub.exact...))
		}
	case syntax.OpPlus, syntax.OpRepeat:
		if sub := shapeOf(re.Sub[0]); re.Op == syntax.OpPlus || re.Min > 0 {
			return shape{prefix: sub.prefix, required: sub.choices()}
		}
	case syntax.OpAlternate:
		return alternateShape(re.Sub)
	case syntax.OpConcat:
		return concatShape(re.Sub)
	default:
	}
	return anything
}

func classShape(ranges []rune) shape {
	var members Choice
	for i := 0; i < len(ranges); i += 2 {
		if len(members)+int(ranges[i+1]-ranges[i]) >= maxClass {
			return anything
		}
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			members = append(members, string(r))
		}
	}
	if members == nil {
		return anything
	}
	slices.Sort(members)
	return exactly(slices.Compact(members))
}

func alternateShape(subs []*syntax.Regexp) shape {
	var exact, prefix, required Choice
	allExact := true
	for _, re := range subs {
		sub := shapeOf(re)
		allExact = allExact && sub.exact != nil
		exact, prefix = append(exact, sub.exact...), append(prefix, sub.prefix...)
		best, longest := Choice{""}, 0
		for _, c := range sub.choices() {
			if length := c.Without(Escapable).Shortest(); length > longest {
				best, longest = c, length
			}
		}
		required = append(required, best...)
	}
	if allExact && len(exact) <= maxAlternatives {
		return exactly(exact)
	}
	return shape{prefix: prefix, required: []Choice{required}}
}

func concatShape(subs []*syntax.Regexp) shape {
	var result shape
	run := Choice{""}
	for _, re := range subs {
		sub := shapeOf(re)
		if len(run)*len(sub.prefix) <= maxAlternatives {
			run = product(run, sub.prefix)
			if sub.exact != nil {
				continue
			}
		}
		if result.prefix == nil {
			result.prefix = run
		}
		result.required = append(result.required, run)
		run = sub.exact
		if run == nil {
			result.required, run = append(result.required, sub.required...), Choice{""}
		}
	}
	if result.prefix == nil {
		return exactly(run)
	}
	result.required = append(result.required, run)
	return result
}

func product(heads, tails Choice) Choice {
	joined := make(Choice, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}
