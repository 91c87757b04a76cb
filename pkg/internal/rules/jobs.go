package rules

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// writtenRule is a rule as a user's file gives it.
type writtenRule struct {
	file string
	node *yaml.Node
	jobs condition
}

// ForJob returns the rules for one job: a rule, or a change to one, whose jobs
// do not match is as if it had not been written. No rule's jobs match "".
func (s *Set) ForJob(name string) *Set {
	if !slices.ContainsFunc(s.loaded.written, func(w writtenRule) bool { return len(w.jobs) > 0 }) {
		return s
	}
	l := s.loaded
	l.rules = slices.Clone(l.builtIn)
	l.written = nil
	l.warnings = nil
	l.inRepository = false
	for _, w := range s.loaded.written {
		if w.jobs.holds(name) {
			// This can only fail for a change to a rule that this job does not get, and then the change is rightly dropped too.
			l.addRule(w.file, w.node, true)
		}
	}
	l.written = nil
	return l.set()
}
