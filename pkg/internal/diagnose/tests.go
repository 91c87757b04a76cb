package diagnose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// Which of several failed tests leads.

// testWeight is how much a failed test says about why the job is red.
type testWeight int8

// The weights, in rising order. Ordinary tests, and findings that are not tests, have the zero value.
const (
	// neverFailed: an aggregated job had too few runs of it, and it passed in all of them.
	neverFailed testWeight = iota - 3
	// failedInFewRuns: there were too few runs, and it failed in some.
	failedInFewRuns
	// measuresEffect: it fails after any trouble, as the monitors of alerts and disruption do.
	measuresEffect
	ordinary
	// statesCause: it says what happened to the cluster, such as that a node was lost.
	statesCause
)

// aggregatedVerdict is from pkg/jobrunaggregator/jobrunaggregatoranalyzer/pass_fail.go in openshift/ci-tools.
var aggregatedVerdict = search.MustCompile(`Passed \d+ times, failed (\d+) times`)

// weighTest also returns how many of an aggregated job's runs the test failed in.
func (f *Finding) weighTest() (_ testWeight, failedRuns int) {
	if !f.isTest() {
		return ordinary, 0
	}
	detail, name := f.Values["detail"], strings.TrimSpace(observation.Untagged(f.Subject.Name))
	if at := aggregatedVerdict.FindStringSubmatchIndex(detail); at != nil {
		failedRuns, _ = strconv.Atoi(detail[at[2]:at[3]])
	}
	tooFewRuns := strings.Contains(detail, "attempts to have a chance at success") ||
		strings.Contains(detail, "not enough data to aggregate")
	switch {
	case tooFewRuns && failedRuns == 0:
		return neverFailed, 0
	case tooFewRuns:
		return failedInFewRuns, failedRuns
	case vocabulary.Test.Effect.In(name), strings.Contains(detail, "Interrupted by User"):
		return measuresEffect, failedRuns
	case vocabulary.Test.Cause.In(name) && detail != "":
		return statesCause, failedRuns
	}
	return ordinary, failedRuns
}

// HadTooFewRuns is true for a test of an aggregated job that is marked failed, though it passed whenever it ran.
func (f *Finding) HadTooFewRuns() bool { return f.testWeight == neverFailed }

// weighTests counts, for each of the job's links, the failed tests that its root and its root's category explain.
func weighTests(failures []*Link) {
	byRoot, byCategory := map[*Finding]int{}, map[report.Category]int{}
	for _, link := range failures {
		if link.Cause.isTest() {
			byRoot[link.root]++
			byCategory[link.root.Category]++
		}
	}
	for _, link := range failures {
		link.explains, link.supports = byRoot[link.root], byCategory[link.root.Category]
		switch {
		case link.root.isTest():
			link.testWeight = link.root.testWeight
		case !link.Cause.isTest():
		case link.Cause.testWeight == statesCause, link.supports >= severalTests, vocabulary.Test.Upgrade.In(link.Cause.Subject.Name):
			link.testWeight = statesCause
		}
	}
}

// shared is how many failed tests have the link's reason in common, or 0 for a reason of one test alone.
// Sharing the category test-failure does not count, but sharing another one, such as image-pull, does.
func (l *Link) shared() int {
	tests := l.supports
	if l.root.isTest() {
		tests = l.explains
	}
	if tests < 2 {
		return 0
	}
	return tests
}

// isFailedStepTest is true for a clean-up step's JUnit record of a test that failed in the failed step.
func (r *IndexedRun) isFailedStepTest(it *Item) bool {
	return it.Test != "" && vocabulary.IsCleanup(it.step()) && r.failedStepTests[observation.TestKey(it.Test)]
}

// testsOfFailedStep returns the keys of the failed tests that the failed step's own output names.
func (r *IndexedRun) testsOfFailedStep() map[string]bool {
	keys := map[string]bool{}
	for _, it := range r.items {
		isOwn := it.step() == "" || it.recordedStep != nil && it.recordedStep == r.FailedStep
		if it.Subject.Kind == observation.Test && it.File.Role == PrimaryLog && isOwn {
			keys[observation.TestKey(it.Subject.Name)] = true
		}
	}
	return keys
}

var specFile = &Filter{
	ID: "spec-file", Role: report.Consequence, Doc: "It is a file of tests, and the output names those that failed.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		isNamedTest := func(other *Item) bool { return other.TestInfo.Runner == observation.Mocha }
		return it.Subject.Kind == observation.Test && it.Rule.Weak && it.Rule.BuiltIn() && slices.ContainsFunc(r.items, isNamedTest)
	},
}
