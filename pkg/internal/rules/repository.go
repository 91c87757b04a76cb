package rules

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
)

// RepositoryFile is the rule file that a repository keeps at its root.
const RepositoryFile = ".whyred.yaml"

// One process serves many repositories, so no repository's file may use much time or memory.
const (
	maxRepositoryBytes = 128 << 10
	// maxPatternCost bounds the compiled size of a file's patterns, which YAML
	// aliases and counts such as {1000} make far larger than its text.
	maxPatternCost  = 100_000
	maxPatternBytes = 1000
	maxMistakes     = 20
)

// WithRepository returns the set with a repository's own file applied last. Its
// warnings are that file's alone. The error has one line for each mistake.
func (s *Set) WithRepository(data []byte) (*Set, error) {
	text, err := repositoryText(data)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read the rule file: %w", RepositoryFile, err)
	}
	l := s.loaded
	l.rules, l.written = slices.Clone(l.rules), slices.Clip(l.written)
	l.knownIssues, l.owners = slices.Clip(l.knownIssues), slices.Clip(l.owners)
	l.warnings = nil
	l.inRepository = true
	l.addFile(RepositoryFile, text, true)
	if len(l.written) > len(s.loaded.written) {
		l.variant = fmt.Sprintf("%x", sha256.Sum256(append([]byte(l.variant), text...)))
	}
	set := l.set()
	if len(l.mistakes) > 0 {
		return nil, errors.Join(l.mistakes[:min(len(l.mistakes), maxMistakes)]...)
	}
	return set, nil
}

func repositoryText(data []byte) ([]byte, error) {
	return decodeText(bytes.NewReader(data), maxRepositoryBytes)
}

// Variant is a hash of the repository's rules that [Set.WithRepository] added, so sets
// that may diagnose a run differently have different variants.
// Known issues and owners do not change it.
func (s *Set) Variant() string { return s.loaded.variant }

// withinBudget adds a pattern's compiled size to the cost of a repository's file, and reports whether that is still allowed.
func (l *loader) withinBudget(source, field string, fail failFunc) bool {
	switch {
	case !l.inRepository:
		return true
	case l.patternCost > maxPatternCost:
		return false // already reported
	case len(source) > maxPatternBytes:
		fail(field, "a pattern in %s has at most %d characters", RepositoryFile, maxPatternBytes)
		return false
	}
	l.patternCost += len(source) + 1
	if tree, err := syntax.Parse(source, syntax.Perl); err == nil { // the caller reports a bad pattern
		program, _ := syntax.Compile(tree.Simplify())
		l.patternCost += len(program.Inst)
	}
	if l.patternCost > maxPatternCost {
		fail(field, "the patterns up to here are more than %s may hold; take out what is no longer needed", RepositoryFile)
	}
	return l.patternCost <= maxPatternCost
}
