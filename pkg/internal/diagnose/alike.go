package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
)

// markAlike points each finding at the one that speaks for all that are like it.
func (r *IndexedRun) markAlike() {
	first := map[[3]string]*Finding{}
	byStanding := slices.SortedStableFunc(slices.Values(r.Findings), func(a, b *Finding) int {
		return cmp.Or(int(b.standing-a.standing), b.failedRuns-a.failedRuns)
	})
	for _, f := range byStanding {
		if key, has := f.alikeKey(); has {
			first[key] = cmp.Or(first[key], f)
			f.firstAlike = first[key]
		}
	}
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
		why := f.SharedReason()
		return [3]string{"", "", why}, why != ""
	}
	return key, false
}

// perNamespace matches what a monitor varies in the names of its tests: "all containers in ns/openshift-dns must …".
var perNamespace = regexp.MustCompile(`\b(?:ns|namespace)/[\w-]+`)

// SharedReason is equal for tests that fail for one reason, and empty where their messages could not tell.
func (f *Finding) SharedReason() string {
	name := observation.Untagged(f.Subject.Name)
	switch {
	case perNamespace.MatchString(name):
		return strings.TrimSpace(perNamespace.ReplaceAllString(name, ""))
	case f.failedRuns > 0 && f.standing > failedInFewRuns:
		return "" // the aggregator words all its verdicts alike
	case f.Message().IsSpecific():
		return f.Message().Key()
	case f.waits && message.IsSpecific(f.Facts.LastLine):
		return f.Message().Key() + " after " + message.Parse(f.Facts.LastLine).Key()
	}
	return ""
}
