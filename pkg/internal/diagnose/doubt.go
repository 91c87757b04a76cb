package diagnose

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Doubt is a sign that a link is weaker than its relation suggests. It lowers the link's
// rank by its weight. A cause that wins in spite of one has low confidence.
type Doubt struct {
	ID string
	// Doc is one sentence about a doubted cause. Reports and the docs show it.
	Doc     string
	Weight  int
	Applies func(*IndexedRun, *Link) bool
}

// Doubts holds every doubt, in any order. Each needs a hit and a near miss in doubt_test.go.
var Doubts = []*Doubt{
	negativeTest, comparedError, clusterDump, otherTestsNamespace, maybeTestsNamespace, outsideRollout, passedThrough,
	wentOn, tolerated, notLastError, afterTests, inGreenRuns, shownChange, survived,
}

// blames is true for a link from a failure, or from the job, to trouble.
func (l *Link) blames() bool { return (l.Effect.isStop() || l.Effect.isJob()) && l.Cause.isTrouble() }

// mayBeProvoked is true when a test is blamed on something that tests ask for on purpose.
func (l *Link) mayBeProvoked() bool {
	return l.Effect.isTest() && l.Cause.isTrouble() && !l.Cause.Rule.User && !vocabulary.Says.Unexpected.In(l.Effect.text)
}

var negativeTest = &Doubt{
	ID: "negative-test", Weight: 1, Doc: "The test's name suggests that it provokes such an error on purpose.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		refusal := slices.Contains([]report.Category{report.AdmissionRejection, report.ImagePull, report.WorkloadFailure}, l.Cause.Category)
		return refusal && l.mayBeProvoked() && vocabulary.Says.NegativeTest.In(observation.Untagged(l.Effect.Subject.Name))
	},
}

var comparedError = &Doubt{
	ID: "compared-error", Weight: 3, Doc: "The error appears in the test's message only as a value that was compared.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.Cause.InFailure && l.mayBeProvoked() && vocabulary.Says.Comparison.In(l.Effect.text)
	},
}

var clusterDump = &Doubt{
	ID: "cluster-dump", Weight: 4, Doc: "The test's output dumps several namespaces, and its message does not name this one.",
	Applies: func(r *IndexedRun, l *Link) bool {
		return l.Effect.isTest() && l.Cause.Source != observation.Log && !l.Cause.isNamedIn(l.Effect.text) && r.dumpsCluster[l.Cause.Test]
	},
}

var otherTestsNamespace = &Doubt{
	ID: "test-namespace", Weight: 2, Doc: "It is in a namespace made for one test, and only happened to be broken at the same time.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.Strength == Coincident && l.Effect.isStop() && vocabulary.Namespace.Test.In(l.Cause.Namespace)
	},
}

var maybeTestsNamespace = &Doubt{
	ID: "numbered-namespace", Weight: 1,
	Doc: "Its namespace is numbered like another test's, and it only happened to be broken at the same time.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.Strength == Coincident && l.Effect.isStop() && vocabulary.Namespace.MaybeTest.In(l.Cause.Namespace)
	},
}

var outsideRollout = &Doubt{
	ID: "outside-rollout", Weight: 4, Doc: "The wait was for a workload whose pods are in another namespace.",
	Applies: func(r *IndexedRun, l *Link) bool {
		// The network and the like serve every namespace.
		isTenant := l.Cause.isPod() && l.Cause.Namespace != "" && !vocabulary.Namespace.Platform.In(l.Cause.Namespace)
		return isTenant && l.Effect.waits && l.Strength < Named && len(r.rolloutNamespaces) > 0 && !r.rolloutNamespaces[l.Cause.Namespace]
	},
}

// isOnlyLogged is true when a link blames a log message that the failure does not quote, and no item satisfies unless.
func (l *Link) isOnlyLogged(unless func(*Item) bool) bool {
	return l.blames() && l.Relation != quotedByFailure && !l.Cause.any(func(it *Item) bool {
		return it.Source != observation.Log || it.InFailure || unless(it)
	})
}

var passedThrough = &Doubt{
	ID: "passed-through", Weight: 4, Doc: "Healthy runs have this error briefly too, and it did not persist.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.isOnlyLogged(func(it *Item) bool {
			// Trouble that made a job time out would have been logged more than once.
			emphatic := it.Count >= repeats || !l.Effect.isInterrupt() && (it.Level.IsLoud() || it.Rule.Kind == rules.Broken && l.Effect.waits)
			// The installer logs its providers' errors at debug level, and then only waits.
			blocks := !it.Rule.Transient && l.Effect.Category == report.InstallTimeout
			return !it.isTentative() || blocks || emphatic && (it.Persistence == UntilFailure || it.Test != "")
		})
	},
}

var wentOn = &Doubt{
	ID: "went-on", Weight: 1, Doc: "The program that logged it kept running normally.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.isOnlyLogged(func(it *Item) bool { return it.Persistence == UntilFailure || it.Test != "" })
	},
}

var tolerated = &Doubt{
	ID: "tolerated", Weight: 4, Doc: "The line itself says that the program continues despite it.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		// "Falling back to regular list. This is expected if watchlist is not supported: ListOptions is invalid"
		return l.isOnlyLogged(func(it *Item) bool { return !vocabulary.Says.Tolerated.In(it.Evidence.Text) })
	},
}

var notLastError = &Doubt{
	ID: "not-last-error", Weight: 1, Doc: "The step ended with a different error.",
	Applies: func(_ *IndexedRun, l *Link) bool {
		return l.Effect.IsUnmatched && l.Effect.hasOwnReason() && l.isOnlyLogged(func(*Item) bool { return false })
	},
}

var afterTests = &Doubt{
	ID: "after-tests", Weight: 2, Doc: "Tests had failed before it gave up.",
	Applies: func(r *IndexedRun, l *Link) bool {
		return l.Effect.isJob() && l.Strength == Named && r.comesAfterTests(l.Cause)
	},
}

var inGreenRuns = &Doubt{
	ID: "in-green-runs", Weight: 4, Doc: "Green runs print it too.",
	Applies: func(r *IndexedRun, l *Link) bool {
		return l.isOnlyLogged(func(it *Item) bool { return !r.Baseline.Has(it.Fingerprint) })
	},
}
