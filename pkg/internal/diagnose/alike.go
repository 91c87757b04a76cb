package diagnose

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// markAlike points each finding at the one that represents its group of duplicates.
func (r *IndexedRun) markAlike() {
	first := map[[3]string]*Finding{}
	byWeight := slices.SortedStableFunc(slices.Values(r.Findings), func(a, b *Finding) int {
		return cmp.Or(int(b.testWeight-a.testWeight), b.failedRuns-a.failedRuns)
	})
	for _, f := range byWeight {
		key, has := f.alikeKey()
		if !has {
			continue
		}
		first[key] = cmp.Or(first[key], f)
		f.firstAlike = first[key]
		if f.firstAlike != f {
			f.sharesReason, f.firstAlike.sharesReason = true, true
		}
	}
	joinSubtests(byWeight)
}

// assertion is a line of a Go test at which one of its subtests failed.
type assertion struct {
	pkg, test, file string
	line            int
}

// joinSubtests merges the groups of subtests that fail at the same assertion, as the rows of a table-driven test do.
// A group's first finding must come before its others.
func joinSubtests(findings []*Finding) {
	first := map[assertion]*Finding{}
	for _, f := range findings {
		if f.firstAlike != nil && f.firstAlike != f {
			f.firstAlike = f.firstAlike.firstAlike
		} else if at, has := f.failedAssertion(); has {
			first[at] = cmp.Or(first[at], f)
			f.firstAlike = first[at]
		}
	}
}

// failedAssertion leaves out waits and unexpected errors: one line can report any number of unrelated ones.
func (f *Finding) failedAssertion() (at assertion, has bool) {
	test, _, isSubtest := strings.Cut(f.Subject.Name, "/")
	isGoTest := strings.HasPrefix(test, "Test") && !strings.Contains(test, " ")
	if f.Excluded != nil || !f.isTest() || !isSubtest || !isGoTest || f.waits {
		return at, false
	}
	m := f.Original()
	isError := m.Comparison == nil && vocabulary.Says.Unexpected.In(m.Source.String())
	if isError || len(m.Positions) == 0 {
		return at, false
	}
	return assertion{f.TestInfo.Package, test, path.Base(m.Positions[0].File), m.Positions[0].Line}, true
}

// alikeKey is equal for a workload's pods in one state, and for machines or tests with one reason.
func (f *Finding) alikeKey() (key [3]string, has bool) {
	switch {
	case f.Excluded != nil:
		return key, false
	case f.is(observation.Pod):
		return [3]string{f.Rule.ID, f.Namespace, observation.WorkloadName(f.Subject.Name)}, true
	case f.is(observation.Machine):
		return [3]string{f.Rule.ID, f.Namespace, f.Message().Key()}, true
	case f.isTest():
		why := f.reasonKey()
		return [3]string{"", "", why}, why != ""
	}
	return key, false
}

// perNamespace matches what a monitor varies in the names of its tests: "all containers in ns/openshift-dns must …".
var perNamespace = regexp.MustCompile(`\b(?:ns|namespace)/[\w-]+`)

// SharedReason is the reason that a failed test has in common with another, or "".
// Subtests that only share an assertion have none.
func (f *Finding) SharedReason() string {
	if !f.sharesReason {
		return ""
	}
	return f.reasonKey()
}

// reasonKey is equal for tests that fail for the same reason, and empty when the message is too vague to tell.
func (f *Finding) reasonKey() string {
	name := observation.Untagged(f.Subject.Name)
	switch {
	case perNamespace.MatchString(name):
		return strings.TrimSpace(perNamespace.ReplaceAllString(name, ""))
	case f.failedRuns > 0 && f.testWeight > failedInFewRuns:
		return "" // the aggregator words all its verdicts alike
	case f.Message().IsSpecific():
		return f.Message().Key()
	case f.waits && message.IsSpecific(f.Facts.LastLine):
		return f.Message().Key() + " after " + message.Parse(f.Facts.LastLine).Key()
	}
	return ""
}
