package search

import (
	"regexp/syntax"
	"strings"
)

// longestText bounds the depth of the recursion.
const longestText = 32 << 10

// attempt is one search of one text.
type attempt struct {
	text  string
	spans []int
	// steps is how many are left. Backtracking can take exponential time, so
	// when they run out, package regexp takes over.
	steps int
	// untried is one past the ends at which the pattern's leading run has been tried.
	// What follows fails there from any start, so ".*error" costs one pass.
	untried int
}

// mayStart is a look at one byte, which spares most calls of matches.
func (n *node) mayStart(text string, at int) bool {
	return n.firsts == nil || at >= len(text) || n.firsts[text[at]]
}

// matches is true when the steps from n on match at an offset.
func (a *attempt) matches(n *node, at int) bool {
	text := a.text
	for ; a.steps > 0; a.steps-- {
		switch n.op {
		case done:
			a.spans[1] = at
			return true
		case literal, foldedLiteral:
			// The first byte has mostly been looked at, so the last tells more.
			end := at + len(n.literal)
			if end > len(text) || text[end-1]|0x20 != n.literal[end-1-at]|0x20 {
				return false
			}
			if text[at:end] != n.literal && (n.op == literal || !strings.EqualFold(text[at:end], n.literal)) {
				return false
			}
			at = end
		case greedyRun, lazyRun:
			if at = a.run(n, at); at < 0 {
				return at == matched
			}
		case assertion:
			if contextAt(text, at)&n.assertion == 0 {
				return false
			}
		case save:
			before := a.spans[n.slot]
			if a.spans[n.slot] = at; a.matches(n.next, at) {
				return true
			}
			a.spans[n.slot] = before
			return false
		case fork:
			// An alternation is a chain of forks.
			for ; n.op == fork && a.steps > 0; n = n.other {
				if a.steps--; n.next.mayStart(text, at) && a.matches(n.next, at) {
					return true
				}
			}
			if n.mayStart(text, at) {
				continue
			}
			return false
		}
		n = n.next
	}
	return false
}

// What run returns in place of an offset.
const (
	matched = -1
	failed  = -2
)

// run tries the steps after a run for each of its lengths but the last, whose end it returns.
func (a *attempt) run(n *node, at int) int {
	text, members := a.text, n.class
	from, shortest := at, at+n.least
	if n.leads {
		from, shortest = max(from, a.untried-1), max(shortest, a.untried)
	}
	end := from
	if limit := min(len(text), at+n.most); n.anyInLine {
		end = limit
		if lineEnd := strings.IndexByte(text[from:limit], '\n'); lineEnd >= 0 {
			end = from + lineEnd
		}
	} else {
		for end < limit && members[text[end]] {
			end++
		}
	}
	a.steps -= 1 + (end-from)/4
	if end < shortest {
		return failed
	}
	if n.leads {
		a.untried = end + 1
	}
	if n.takesAll {
		return end
	}
	try, last, step := end, shortest, -1
	if n.op == lazyRun {
		try, last, step = last, try, 1
	}
	for ; try != last; try += step {
		if n.next.mayStart(text, try) && a.matches(n.next, try) {
			return matched
		}
	}
	return last
}

func contextAt(text string, at int) syntax.EmptyOp {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(text[at-1])
	}
	if at < len(text) {
		after = rune(text[at])
	}
	return syntax.EmptyOpContext(before, after)
}
