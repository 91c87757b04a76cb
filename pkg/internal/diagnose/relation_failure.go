package diagnose

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// The relations between a failure and the trouble behind it.

// mayBeExplained is like isFailure, but includes a wait that gave up inside a test, which has a cause of its own.
func (f *Finding) mayBeExplained() bool { return f.isStop() && f.File.Role <= AuxiliaryLog }

// explains is the strongest tie between a failure and any item of a finding that its rule allows as a cause.
func explains(failure, cause *Finding, tie func(*Item) Strength) (strongest Strength) {
	saysLess := cause.Category == report.Unknown && failure.Category != report.Unknown
	if saysLess || cause.listedBy != nil {
		return Unrelated
	}
	for _, it := range cause.Items {
		// A user's rule for a test's message holds whatever category it gives.
		if !failure.Rule.ExplainedBy.Covers(cause.Category) && (!it.Rule.User || !it.InFailure) {
			continue
		}
		ofAnotherTest := failure.isTest() && it.Test != "" && !printedBy(failure, it)
		if !ofAnotherTest && !it.IsInterval && it.File.Role != PodLog {
			strongest = max(strongest, tie(it))
		}
	}
	switch {
	case cause.Rule.Supporting: // it only restates the failure, so whatever says more may win
		return Nearby.If(strongest >= Named)
	case cause.Rule.Weak:
		return min(strongest, Named)
	}
	return strongest
}

// printedBy is true for what a test printed, or the Go test that it is a subtest of.
func printedBy(test *Finding, it *Item) bool {
	subtest, isBelow := strings.CutPrefix(test.Subject.Name, it.Test)
	return it.testKey == test.nameKey || isBelow && strings.HasPrefix(subtest, "/")
}

var quotedByFailure = &Relation{
	ID: "quoted-by-failure", Doc: "It appears in the failure's own message.",
	Effect: (*Finding).mayBeExplained, Cause: (*Finding).isTrouble,
	Strength: func(r *IndexedRun, failure, cause *Finding) Strength {
		return explains(failure, cause, func(it *Item) Strength { return Quoted.If(r.quotes(failure, it)) })
	},
}

func (r *IndexedRun) quotes(failure *Finding, it *Item) bool {
	if failure.isTest() {
		return it.InFailure
	}
	line := r.LikeliestError()
	if failure.IsVague() && line != nil && line.File == it.File.File && line.Holds(it.Observation) {
		return true
	}
	return it.About == failure.Subject || it.Source == observation.Log && failure.any(func(own *Item) bool {
		return own.File == it.File && (own.Last.Seq == it.Last.Seq || own.First.Seq == it.First.Seq)
	})
}

var namedByFailure = &Relation{
	ID: "named-by-failure", Doc: "The failure names it, and nothing shows that it recovered.",
	Effect: (*Finding).mayBeExplained, Cause: (*Finding).isTrouble,
	Strength: func(_ *IndexedRun, failure, cause *Finding) Strength {
		strength := explains(failure, cause, func(it *Item) Strength {
			if failure.isTest() { // a test of the cluster's health fails by assertion
				return Named.If(failure.waits || cause.isOperator() && it.File.Role == ClusterState)
			}
			return Named.If(failure.waits || failure.IsUnmatched || it.File.Role == PrimaryLog)
		})
		return strength.If(strength != Unrelated && cause.isNamedIn(failure.text))
	},
}

var sameOutput = &Relation{
	ID: "same-output", Doc: "It is in the output of what failed, and nothing shows that it recovered.",
	Effect: (*Finding).mayBeExplained, Cause: (*Finding).isTrouble,
	Strength: func(_ *IndexedRun, failure, cause *Finding) Strength {
		// A firm reason in the failure's own output is as good as a state that the failure names.
		strength := Nearby
		if cause.specificity == statedReason {
			strength = Named
		}
		return explains(failure, cause, func(it *Item) Strength {
			if !failure.isTest() {
				return max(strength.If(it.File.Role == PrimaryLog), Named.If(it.File.Role == JobPod))
			}
			// A failed test's dump of the whole cluster shows the platform's pods too.
			bystander := it.Rule.Weak || cause.isPod() && vocabulary.Namespace.Platform.In(cause.Namespace)
			return strength.If(failure.waits && it.Test != "" && !bystander)
		})
	},
}

var brokenMeanwhile = &Relation{
	ID: "broken-meanwhile", Doc: "It was still broken when the job gave up waiting, and nothing more closely related was.",
	Effect: (*Finding).mayBeExplained, Cause: (*Finding).isTrouble,
	Strength: func(_ *IndexedRun, failure, cause *Finding) Strength {
		return explains(failure, cause, func(it *Item) Strength {
			switch {
			case it.File.Role == ClusterState:
				return Coincident.If(failure.waits && couldHoldUp(failure, cause))
			case failure.isTest():
				// A controller's log or a dump will do. The suite's own log also replays the events of every other test.
				replayed := it.File == failure.File && it.Source == observation.Log && (it.Last.Seq <= failure.First.Seq || !cause.hasCauseRule())
				return Coincident.If(failure.waits && it.Test == "" && !it.Rule.Weak && !replayed)
			}
			return Coincident.If(it.File.Role == AuxiliaryLog && (failure.waits || it.Level >= logline.Error))
		})
	},
}

// couldHoldUp is true for trouble in the gathered state that may have blocked a wait that does not name it.
func couldHoldUp(wait, cause *Finding) bool {
	// A long job always has something broken, so its time limit counts as a wait for one thing.
	forOneThing := wait.isInterrupt() || wait.isPod() || vocabulary.Kind.Workloads.Has(wait.Subject) && !wait.IsUnmatched
	switch {
	case cause.is(observation.Node):
		return true
	case cause.isOperator():
		return !wait.isTest() && !cause.operator().Peripheral && (!forOneThing || cause.IsUnavailable())
	case forOneThing:
		return false
	case vocabulary.Kind.Cluster.Has(cause.Subject):
		return true
	}
	return wait.Category != report.DegradedOperators && !cause.Rule.Weak && !vocabulary.Namespace.Platform.In(cause.Namespace)
}

var detailOfFailure = &Relation{
	ID: "detail-of-failure", Doc: "It gives the details of that failure.", Kind: PartOf,
	Effect: (*Finding).isTrouble, Cause: func(f *Finding) bool { return f.isFailure() && f.Rule.Absorbs != nil },
	Strength: func(_ *IndexedRun, detail, failure *Finding) Strength {
		absorbed := failure.Rule.Absorbs.Covers(detail.Category) || failure.Rule.Absorbs.Covers(detail.Rule.Category)
		return Coincident.If(absorbed && (detail.File.Role == PrimaryLog || detail.File.Role == JobPod))
	},
}

var awaitedObject = &Relation{
	ID: "awaited-object", Doc: "It is the object that the wait was for.", Kind: PartOf,
	Effect: func(f *Finding) bool { return f.isBroken() && f.Category == report.Unknown },
	Cause:  func(f *Finding) bool { return f.isFailure() && f.waits && f.Category != report.Unknown },
	Strength: func(_ *IndexedRun, object, wait *Finding) Strength {
		return Named.If(hasWord(wait.Values["detail"], object.Subject.Name))
	},
}

var massFailureCause = &Relation{
	ID: "mass-failure", Doc: "Many tests failed while it was broken, and it had not recovered when the cluster's state was gathered.",
	Effect: (*Finding).isTest,
	Cause: func(f *Finding) bool {
		shared := f.is(observation.Node) || f.isOperator() && !f.operator().Peripheral
		return shared && f.Source.IsState() && !f.IsInterval && !f.Rule.Supporting
	},
	Strength: func(r *IndexedRun, _, cause *Finding) Strength {
		down := cause.is(observation.Node) || cause.IsUnavailable()
		return Quoted.If(r.testsFailedAlike || down && len(r.Tests) >= manyTests)
	},
}
