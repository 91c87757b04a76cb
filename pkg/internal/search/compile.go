package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// node is one step of a pattern, for text in ASCII. A literal or a run of one
// class is a single step here, where package regexp takes several for each byte.
type node struct {
	op op
	// next follows this step. A fork tries other if that fails.
	next, other *node
	// firsts holds the bytes that the text from this step on can start with, unless it is empty. Nil is all.
	firsts      *class
	literal     string
	class       *class
	least, most int
	// anyInLine is true when the class is that of ".".
	anyInLine bool
	// takesAll is true when the next step can start nowhere inside the run, as in `\w+: `.
	takesAll bool
	// leads is true for the step that takes a match's first bytes.
	leads     bool
	assertion syntax.EmptyOp
	slot      int
}

type op int8

const (
	done op = iota
	literal
	foldedLiteral
	greedyRun
	lazyRun
	assertion
	save
	fork
)

var assertions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
	syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
	syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

// compile returns the steps of re, followed by next.
func compile(re *syntax.Regexp, next *node) *node {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return next
	case syntax.OpLiteral:
		return compileLiteral(string(re.Rune), re.Flags&syntax.FoldCase != 0, next)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return run(greedyRun, classOf(re), 1, 1, next)
	case syntax.OpCapture:
		inside := compile(re.Sub[0], &node{op: save, slot: 2*re.Cap + 1, next: next, firsts: next.firsts})
		return &node{op: save, slot: 2 * re.Cap, next: inside, firsts: inside.firsts}
	case syntax.OpConcat:
		for _, sub := range slices.Backward(re.Sub) {
			next = compile(sub, next)
		}
		return next
	case syntax.OpAlternate:
		rest := compile(re.Sub[len(re.Sub)-1], next)
		for _, sub := range slices.Backward(re.Sub[:len(re.Sub)-1]) {
			rest = either(compile(sub, next), rest, true)
		}
		return rest
	case syntax.OpQuest:
		return compileRepeat(re, 0, 1, next)
	case syntax.OpStar:
		return compileRepeat(re, 0, longestText, next)
	case syntax.OpPlus:
		return compileRepeat(re, 1, longestText, next)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return compileRepeat(re, re.Min, longestText, next)
		}
		return compileRepeat(re, re.Min, re.Max, next)
	case syntax.OpEndLine, syntax.OpEndText:
		return &node{op: assertion, assertion: assertions[re.Op], next: next, firsts: &class{'\n': true}}
	default:
		return &node{op: assertion, assertion: assertions[re.Op], next: next, firsts: next.firsts}
	}
}

func compileLiteral(text string, folded bool, next *node) *node {
	n := &node{op: literal, literal: text, next: next, firsts: new(class)}
	n.firsts[text[0]] = true
	if folded {
		// The parser keeps a folded letter as its capital.
		n.op, n.firsts[strings.ToLower(text)[0]] = foldedLiteral, true
	}
	return n
}

func compileRepeat(re *syntax.Regexp, least, most int, next *node) *node {
	sub, greedy := re.Sub[0], re.Flags&syntax.NonGreedy == 0
	if isClass(sub) {
		if greedy {
			return run(greedyRun, classOf(sub), least, most, next)
		}
		return run(lazyRun, classOf(sub), least, most, next)
	}
	rest := next
	if most == longestText {
		rest = &node{}
		*rest = *either(compile(sub, rest), next, greedy)
	} else {
		for range most - least {
			rest = either(compile(sub, rest), next, greedy)
		}
	}
	for range least {
		rest = compile(sub, rest)
	}
	return rest
}

func run(kind op, members *class, least, most int, next *node) *node {
	n := &node{op: kind, class: members, least: least, most: most, next: next, firsts: members, anyInLine: *members == *dot}
	n.takesAll = !overlap(members, next.firsts)
	if least == 0 {
		n.firsts = union(members, next.firsts)
	}
	return n
}

func either(first, second *node, inOrder bool) *node {
	if !inOrder {
		first, second = second, first
	}
	return &node{op: fork, next: first, other: second, firsts: union(first.firsts, second.firsts)}
}

func isClass(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
}

// mostNodes bounds a pattern's memory. A node takes ten times an instruction of package regexp.
const mostNodes = 2000

// size is about how many nodes a pattern compiles to.
func size(re *syntax.Regexp) int {
	inside := 0
	for _, sub := range re.Sub {
		inside += size(sub)
	}
	if (re.Op == syntax.OpRepeat || re.Op == syntax.OpPlus) && !isClass(re.Sub[0]) {
		inside *= max(re.Min+1, re.Max, 2)
	}
	return min(1+inside, mostNodes+1)
}

// repeatsEmpty is true for a pattern such as "(a*)*", on which engines differ.
func repeatsEmpty(re *syntax.Regexp) bool {
	repeats := re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat
	return slices.ContainsFunc(re.Sub, repeatsEmpty) || repeats && mayBeEmpty(re.Sub[0])
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
	default:
		return re.Op != syntax.OpRepeat || re.Min == 0 || mayBeEmpty(re.Sub[0])
	}
}

// class is a set of bytes.
type class [256]bool

var dot = classOf(&syntax.Regexp{Op: syntax.OpAnyCharNotNL})

func classOf(re *syntax.Regexp) *class {
	members := new(class)
	for c := range unicode.MaxASCII + 1 {
		members[c] = re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL && c != '\n'
	}
	for i := 0; i < len(re.Rune); i += 2 {
		for c := re.Rune[i]; c <= min(re.Rune[i+1], unicode.MaxASCII); c++ {
			members[c] = true
		}
	}
	return members
}

func union(a, b *class) *class {
	if a == nil || b == nil {
		return nil
	}
	both := new(class)
	for c := range both {
		both[c] = a[c] || b[c]
	}
	return both
}

func overlap(a, b *class) bool {
	for c := range unicode.MaxASCII + 1 {
		if a[c] && (b == nil || b[c]) {
			return true
		}
	}
	return false
}

// isRare is true for a set with no small letter, digit or space, such as the capitals with which messages start.
func (c *class) isRare() bool {
	return c != nil && !c[' '] && !slices.Contains(c['a':'z'+1], true) && !slices.Contains(c['0':'9'+1], true)
}

// leading is the first step from n on that takes bytes or forks.
func (n *node) leading() *node {
	for n.op == save || n.op == assertion {
		n = n.next
	}
	return n
}
