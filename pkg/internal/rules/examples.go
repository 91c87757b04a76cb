package rules

import (
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// Check runs a rule's examples as a reader would see them, prefilter included.
// It returns one line for each that fails.
func (s *Set) Check(rule *Rule) []string {
	var failures []string
	fail := func(format string, args ...any) {
		failures = append(failures, fmt.Sprintf("%s:%d: rule %s %s", rule.File, rule.Line, rule.ID, fmt.Sprintf(format, args...)))
	}
	for _, example := range rule.Examples.Match {
		switch winner, matches := s.try(rule, example); {
		case !matches:
			fail("does not match its example %q", example)
		case winner != rule:
			fail("matches its example %q, but rule %s takes that line first", example, winner.ID)
		}
	}
	for _, example := range rule.Examples.NoMatch {
		if _, matches := s.try(rule, example); matches {
			fail("matches its no_match example %q", example)
		}
	}
	return failures
}

// try says whether a rule matches an example by itself, and which rule wins among all.
func (s *Set) try(rule *Rule, example string) (winner *Rule, matches bool) {
	if rule.MatchesState(example) {
		return s.ForState(example), true
	}
	line := new(logline.Cleaner).Parse([]byte(example))
	candidates := s.LineCandidates(line, nil)
	own := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Rule() != rule })
	if s.Match(line.Message(), own) == nil {
		return nil, false
	}
	hits := s.Match(line.Message(), candidates)
	if slices.ContainsFunc(hits, func(hit Hit) bool { return hit.Rule == rule }) {
		return rule, true
	}
	if at := slices.IndexFunc(hits, func(hit Hit) bool { return hit.Rule.Kind == rule.Kind }); at >= 0 {
		return hits[at].Rule, true
	}
	return hits[0].Rule, true
}
