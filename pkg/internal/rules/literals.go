package rules

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// maxAlternatives bounds how far alternations are multiplied out.
const maxAlternatives = 96

// maxClass is the most characters that a class may have and still be spelt out: the digits.
const maxClass = 10

// choice is a set of lower-case strings of which every match contains one.
type choice []string

func (c choice) shortest() int {
	if len(c) == 0 {
		return 0
	}
	return len(slices.MinFunc(c, func(a, b string) int { return len(a) - len(b) }))
}

// shape is what a part of a pattern says about the text that it matches.
type shape struct {
	// exact is every string it can match, where those are few; otherwise nil.
	exact choice
	// prefix holds strings of which every match starts with one.
	prefix   choice
	required []choice
}

func (s shape) choices() []choice {
	if s.exact != nil {
		return []choice{s.exact}
	}
	return s.required
}

// requiredLiterals returns choices that every match satisfies, the most
// selective first, and the strings that a match can start with.
func requiredLiterals(re *syntax.Regexp) (required []choice, prefix choice) {
	whole := shapeOf(re)
	for _, c := range whole.choices() {
		if c = unescapable(c); c.shortest() > 0 {
			required = append(required, c)
		}
	}
	slices.SortStableFunc(required, func(a, b choice) int { return b.shortest() - a.shortest() })
	return required, whole.prefix
}

// escapable are the characters that a logger may write in another form.
const escapable = "\"'\\<>&\n\t"

// unescapable keeps the longest part of each string that reads the same however
// often the message has been quoted, since the prefilter sees the raw line.
func unescapable(c choice) choice {
	parts := make(choice, 0, len(c))
	for _, literal := range c {
		longest := ""
		for _, part := range strings.FieldsFunc(literal, func(r rune) bool { return r > '~' || strings.ContainsRune(escapable, r) }) {
			if len(part) > len(longest) {
				longest = part
			}
		}
		parts = append(parts, longest)
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// beforeEscapable is as much of an opening as reads the same in the raw line.
func beforeEscapable(opening string) string {
	if at := strings.IndexAny(opening, escapable); at >= 0 {
		return opening[:at]
	}
	return opening
}

func exactly(c choice) shape { return shape{exact: c, prefix: c} }

var anything = shape{prefix: choice{""}}

func shapeOf(re *syntax.Regexp) shape {
	switch re.Op {
	case syntax.OpLiteral:
		return exactly(choice{strings.ToLower(string(re.Rune))})
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return exactly(choice{""})
	case syntax.OpCharClass:
		return classShape(re.Rune)
	case syntax.OpCapture:
		return shapeOf(re.Sub[0])
	case syntax.OpQuest:
		if sub := shapeOf(re.Sub[0]); sub.exact != nil {
			return exactly(append(choice{""}, sub.exact...))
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
	var members choice
	for i := 0; i < len(ranges); i += 2 {
		if len(members)+int(ranges[i+1]-ranges[i]) >= maxClass {
			return anything
		}
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			members = append(members, strings.ToLower(string(r)))
		}
	}
	if members == nil {
		return anything
	}
	slices.Sort(members)
	return exactly(slices.Compact(members))
}

func alternateShape(subs []*syntax.Regexp) shape {
	var exact, prefix, required choice
	allExact := true
	for _, re := range subs {
		sub := shapeOf(re)
		allExact = allExact && sub.exact != nil
		exact, prefix = append(exact, sub.exact...), append(prefix, sub.prefix...)
		best := choice{""}
		for _, c := range sub.choices() {
			if unescapable(c).shortest() > unescapable(best).shortest() {
				best = c
			}
		}
		required = append(required, best...)
	}
	if allExact && len(exact) <= maxAlternatives {
		return exactly(exact)
	}
	return shape{prefix: prefix, required: []choice{required}}
}

func concatShape(subs []*syntax.Regexp) shape {
	var result shape
	run := choice{""}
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
		if run = sub.exact; run == nil {
			result.required, run = append(result.required, sub.required...), choice{""}
		}
	}
	if result.prefix == nil {
		return exactly(run)
	}
	result.required = append(result.required, run)
	return result
}

func product(heads, tails choice) choice {
	joined := make(choice, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}
