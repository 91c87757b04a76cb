package collect

import (
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// MaxFailedTests is how many failed tests a reader keeps of one file.
const MaxFailedTests = 2000

// OmitTest records that a reader has left out a failed test.
func (c *Collector) OmitTest() {
	c.File.OmitsTests = true
	c.Gap("more tests failed than the limit of 2,000 a file; the first were read")
}

// makeRoom forgets one of a rule's entries when it has too many: one that a
// passing test printed, or else one from the middle, so the first and last stay.
func (c *Collector) makeRoom(rule *rules.Rule) {
	const foldEvery = 32
	held := c.byRule[rule]
	if len(held)%foldEvery == foldEvery-1 {
		held = c.foldPassed(rule)
	}
	if len(held) < maxEntriesPerRule && (c.textBytes < maxTextBytes || len(held) < 4) {
		return
	}
	if folded := c.foldPassed(rule); len(folded) < len(held) {
		return
	}
	victim := -1
	if c.spansTests(held) {
		victim = slices.IndexFunc(held, func(e *entry) bool { return e.scope != nil && e.scope.Outcome == Passed })
	}
	if victim < 0 {
		victim = mostRedundant(held)
		c.File.OmitsTests = c.File.OmitsTests || held[victim].subject.Kind == observation.Test
		if rule.Kind.IsTrouble() && c.lastFull != rule {
			c.lastFull = rule
			c.Gap(fmt.Sprintf("rule %s names more subjects than the limit of %d a file; the first and last were kept", rule.ID, maxEntriesPerRule))
		}
	}
	c.textBytes -= len(held[victim].text)
	delete(c.entries, held[victim].key)
	c.byRule[rule] = slices.Delete(held, victim, victim+1)
}

// mostRedundant returns the first test from the middle on with the same message as the one before it, or else the middle one.
// Among a thousand tests that fail in one way, the one that fails differently must be kept.
func mostRedundant(held []*entry) int {
	middle := len(held) / 2
	for i := middle; i < len(held) && held[i].subject.Kind == observation.Test; i++ {
		if held[i].text == held[i-1].text {
			return i
		}
	}
	return middle
}

// spansTests is false when all the entries come from the output that is still being read.
func (c *Collector) spansTests(held []*entry) bool {
	return len(held) > 0 && (c.Scope == nil || held[0].scope != c.Scope || held[len(held)-1].scope != c.Scope)
}

// passingTests is the scope of what several tests that passed have printed.
var passingTests = &Scope{Outcome: Passed}

// canFold is true for an entry of a test that has passed and ended. An interrupt
// counts wherever it is printed.
func (c *Collector) canFold(e *entry) bool {
	return e.scope != nil && e.scope.Outcome == Passed && e.scope != passingTests && e.scope != c.Scope &&
		e.rule.Category != report.JobTimeout && e.rule.Category != report.Aborted
}

// foldPassed merges the entries of an error that many passing tests printed, and returns the rule's entries.
func (c *Collector) foldPassed(rule *rules.Rule) []*entry {
	if !c.spansTests(c.byRule[rule]) {
		return c.byRule[rule]
	}
	c.byRule[rule] = slices.DeleteFunc(c.byRule[rule], func(e *entry) bool {
		if !c.canFold(e) {
			return false
		}
		delete(c.entries, e.key)
		e.scope = passingTests
		first := c.entries[e.key]
		if first == nil {
			c.entries[e.key] = e
			return false
		}
		first.count += e.count
		first.debugCount += e.debugCount
		first.last = e.last
		c.textBytes -= len(e.text)
		return true
	})
	return c.byRule[rule]
}
