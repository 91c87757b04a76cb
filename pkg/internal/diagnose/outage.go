package diagnose

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// An outage that ended is the exception to "the last state wins": it can be the
// cause of the tests that failed while it lasted.

var outageEnded = &Filter{
	ID: "outage-ended", Role: report.Recovered, Doc: "The outage ended, and does not explain the failed tests.",
	Excludes: func(_ *IndexedRun, it *Item) bool { return it.IsInterval && it.AffectedTests == nil },
}

var duringOutage = &Relation{
	ID: "during-outage", Doc: "Most of the failed tests failed while it was down, with errors typical of an outage.",
	Effect: (*Finding).isTest, Cause: (*Finding).isBroken,
	Strength: func(_ *IndexedRun, test, outage *Finding) Strength {
		return Quoted.If(outage.any(func(it *Item) bool { return slices.Contains(it.AffectedTests, test.nameKey) }))
	},
}

// indexIntervals adds the monitor's outages to the items, each with the tests that it accounts for.
func (r *IndexedRun) indexIntervals() {
	var testRuns, outages []*Item
	for _, file := range r.files {
		for _, o := range file.Intervals {
			if o.Rule.Kind == rules.Stop {
				testRuns = append(testRuns, &Item{Observation: o, File: file, Persistence: UntilFailure})
			} else if o.Rule.Kind == rules.Broken && !o.Rule.Supporting {
				outages = append(outages, &Item{Observation: o, File: file, IsInterval: true})
			}
		}
	}
	// When the monitor's file is the only input, it is the only record of the failed tests.
	if !slices.ContainsFunc(r.files, func(file *InputFile) bool { return file.Role == PrimaryLog && len(file.Intervals) == 0 }) {
		r.items = append(r.items, testRuns...)
	}
	if outages == nil {
		return
	}
	failed := r.failedRuns(testRuns)
	for _, outage := range outages {
		outage.AffectedTests = affectedTests(outage, failed)
	}
	r.items = append(r.items, outages...)
}

// failedRun is when a failed test ran, and what it said.
type failedRun struct {
	*Item
	key, message string
	// likeOutage is true when the failure is of a kind that any outage could cause.
	likeOutage bool
}

// failedRuns leaves out the tests that do not block, and the monitor's own, which have no run.
func (r *IndexedRun) failedRuns(testRuns []*Item) (failed []failedRun) {
	messages := map[string]string{}
	for _, it := range r.items {
		if it.Subject.Kind == observation.Test && !r.isNonBlocking(it) {
			messages[observation.TestKey(it.Subject.Name)] += it.text() + " "
		}
	}
	many := len(messages) >= massFailure
	for _, run := range testRuns {
		key := observation.TestKey(run.Subject.Name)
		if message, blocks := messages[key]; blocks {
			failed = append(failed, failedRun{run, key, message, many || vocabulary.Says.Wait.In(message) || lostAPI(message)})
			delete(messages, key)
		}
	}
	return failed
}

const apiServer = "kube-apiserver"

func lostAPI(message string) bool { return vocabulary.OperatorNamed(apiServer).Outage.In(message) }

// affectedTests returns the keys of the failed tests that an outage accounts for. Long
// runs always have some outage, so it must account for most, and by more than chance.
func affectedTests(outage *Item, failed []failedRun) (keys []string) {
	named := false
	for _, run := range failed {
		if !overlaps(outage, run.Item) {
			continue
		}
		shows := outageShowsIn(outage.Subject, run.message)
		if shows || run.likeOutage {
			keys = append(keys, run.key)
			named = named || shows
		}
	}
	if 2*len(keys) > len(failed) && (named || len(keys) >= severalTests && isClusterWide(outage)) {
		return keys
	}
	return nil
}

// overlaps is true when an outage was in progress as a test failed, or covered half of its run.
func overlaps(outage, run *Item) bool {
	began, ended := outage.First.Time, outage.Last.Time
	start, end := run.First.Time, run.Last.Time
	shared := min(ended.Sub(start), ended.Sub(began), end.Sub(began), end.Sub(start))
	// A test cleans up between its failure and its end.
	return shared >= 0 && (end.Sub(ended) <= clockSlack || 2*shared >= end.Sub(start))
}

// outageShowsIn is true when a test's message names the subject, or is what its loss looks like.
func outageShowsIn(subject observation.Subject, message string) bool {
	if subject.Kind != observation.Operator {
		return hasWord(message, subject.Name)
	}
	operator := vocabulary.OperatorNamed(subject.Name)
	return operator.ShowsIn(message) || operator.Outage.In(message) || hasWord(message, "openshift-"+subject.Name)
}

// isClusterWide is true for an outage that can fail a test of anything.
func isClusterWide(outage *Item) bool {
	name := outage.Subject.Name
	stopsLogins := outage.isUnavailable() && vocabulary.Needs("authentication", name)
	return outage.Subject.Kind == observation.Node || vocabulary.OperatorNamed(name).Vital || vocabulary.Needs(apiServer, name) || stopsLogins
}

// isUnavailable is true for an operator's Available condition, as opposed to Degraded.
func (it *Item) isUnavailable() bool { return it.Facts.Aspect == "Available" }

// Outage is the interval that failed tests, where nothing shows that the subject is still broken. It is nil otherwise.
func (f *Finding) Outage() *Item {
	if f.AffectedTests == nil || f.any(func(it *Item) bool { return !it.IsInterval && !it.Rule.Supporting }) {
		return nil
	}
	return f.Item
}
