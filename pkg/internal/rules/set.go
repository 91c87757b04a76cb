package rules

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Set is the rules in force, ready to match. It is safe for concurrent use.
type Set struct {
	rules  []*Rule
	filter *prefilter
	// ignored holds the openings that are enough to hide a line, by slotOf.
	ignored  [256][]ignoredOpening
	warnings []string
	// loaded is what the set was made from.
	loaded loader
}

type ignoredOpening struct {
	text string
	rule *Rule
}

func newSet(rules []*Rule, warnings []string) *Set {
	// Users know their own jobs best, and a catch-all comes after what it catches.
	rank := func(r *Rule) int {
		switch {
		case r.Weak:
			return 2
		case r.User:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(rules, func(a, b *Rule) int { return rank(a) - rank(b) })
	set := &Set{rules: rules, filter: &prefilter{}, warnings: warnings}
	var hiding, others []*pattern
	for order, rule := range rules {
		rule.Order = order
		if rule.hidesLine() && !rule.Weak {
			hiding = append(hiding, rule.patterns...)
		} else {
			others = append(others, rule.patterns...)
		}
	}
	// A line that is hidden need not be tried against the rest.
	for order, p := range append(hiding, others...) {
		p.order = order
		set.filter.add(p)
	}
	for _, p := range hiding {
		if p.rule.Kind != Ignore {
			break
		}
		for _, text := range p.onlyOpenings {
			if len(text) >= slotBytes && !strings.ContainsAny(text, `\&`) && p.rule.Unless == nil && p.rule.Forgets == nil {
				slot := slotOf([]byte(text))
				set.ignored[slot] = append(set.ignored[slot], ignoredOpening{text, p.rule})
			}
		}
	}
	return set
}

const slotBytes = 3

// slotOf spreads openings by their first bytes. Those of a shell's trace all begin with "+".
func slotOf(text []byte) byte { return text[0] + 3*text[2] }

// hidesLine is true when no other rule counts beside this one. A user's noise rule overrides the catalogue.
func (r *Rule) hidesLine() bool { return r.Kind == Ignore || r.Kind == Noise && r.User }

// Ignoring returns the rule that hides a raw line by its first words, or nil. Such a line needs no prefilter or decoding.
func (s *Set) Ignoring(line []byte) *Rule {
	if len(line) < slotBytes {
		return nil
	}
	for _, opening := range s.ignored[slotOf(line)] {
		// Openings begin alike, so the last byte rules most of them out at once.
		last := len(opening.text) - 1
		if last < len(line) && line[last] == opening.text[last] && logline.HasPrefix(line, opening.text) {
			return opening.rule
		}
	}
	return nil
}

// Rules returns the rules in the order in which they are tried.
func (s *Set) Rules() []*Rule { return s.rules }

// Warnings lists the rules that have expired or are slow.
func (s *Set) Warnings() []string { return s.warnings }

// Candidates appends the patterns that could match a raw line. Most lines have none.
func (s *Set) Candidates(line []byte, found []Candidate) []Candidate {
	return s.filter.scan(line, found)
}

// Hit is a rule that matched.
type Hit struct {
	Rule   *Rule
	Values Values
	// perName is set for a rule that splits a list of names.
	perName []Values
}

// Each yields the values, once for each name in a list where the rule asks for that.
func (h Hit) Each(yield func(Values) bool) {
	if !h.Rule.Split {
		yield(h.Values)
		return
	}
	slices.Values(h.perName)(yield)
}

func newHit(rule *Rule, values Values) Hit {
	const mostNames = 64
	hit := Hit{Rule: rule, Values: values}
	if !rule.Split {
		return hit
	}
	for name := range strings.FieldsFuncSeq(values["name"], func(r rune) bool { return r == ',' || r == ' ' }) {
		if name != "and" && len(hit.perName) < mostNames {
			one := maps.Clone(values)
			one["name"] = name
			hit.perName = append(hit.perName, one)
		}
	}
	return hit
}

// Match runs candidates on a message. It returns the first rule that matches of
// each kind of trouble, or only that of kind Ignore; Noise hides a weak Stop and an Exit.
func (s *Set) Match(message string, candidates []Candidate) []Hit {
	slices.SortFunc(candidates, func(a, b Candidate) int { return a.pattern.order - b.pattern.order })
	var hits []Hit
	has := func(kind Kind) bool {
		return slices.ContainsFunc(hits, func(h Hit) bool { return h.Rule.Kind == kind })
	}
	for _, c := range candidates {
		rule := c.Rule()
		settled := has(rule.Kind) && (rule.Kind != Healthy && rule.Kind != Context || hits[len(hits)-1].Rule == rule)
		if settled {
			continue
		}
		values, _ := rule.capture(c.pattern, message)
		if values == nil {
			continue
		}
		if rule.hidesLine() {
			return []Hit{newHit(rule, values)}
		}
		hits = append(hits, newHit(rule, values))
	}
	if has(Noise) {
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Rule.Kind == Exit || h.Rule.Kind == Stop && h.Rule.Weak })
	}
	return hits
}

// ForState returns the first rule for a state such as "Pod Status=Evicted", or nil.
func (s *Set) ForState(state string) *Rule {
	for _, rule := range s.rules {
		if rule.MatchesState(state) {
			return rule
		}
	}
	return nil
}

// MatchesState is true when the rule is one for this state.
func (r *Rule) MatchesState(state string) bool {
	return slices.ContainsFunc(r.states, func(p *search.Pattern) bool { return p.MatchString(state) }) && !r.excludes(state)
}

// Opening says whether text starts a message that a rule knows only from its start,
// and that message's length where the rule also needs its end. It is for text that
// has lost its line breaks, so it passes over openings that could be mid-sentence.
func (s *Set) Opening(text []byte) (length int, opens bool) {
	const shortest, longest = 5, 200
	if len(text) == 0 || lower(text[0]) == text[0] {
		return 0, false
	}
	text = text[:min(len(text), longest)]
	for _, n := range s.filter.openingsLike(text) {
		if len(n.literal) < shortest || n.pattern.rule.Kind == Context || !hasFolded(text, n.literal) {
			continue
		}
		for end := len(text); end >= len(n.literal); end = bytes.LastIndexByte(text[:end], ' ') {
			if n.pattern.Regexp().Match(text[:end]) {
				if end == len(text) {
					return 0, true
				}
				return end, true
			}
		}
	}
	return 0, false
}
