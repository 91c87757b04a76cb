package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// An install or an upgrade names one operator after another while it waits. Only those in its final error count.

// isMention is true for a line that names an operator as not ready, without the operator's own message.
func (it *Item) isMention() bool {
	return it.Subject.Kind == observation.Operator && it.Source == observation.Log && it.Rule.Generic && !it.hasDetail()
}

// gaveUpOnOperators is true for the end of a wait that may list operators.
func (it *Item) gaveUpOnOperators() bool {
	ofCluster := it.Rule.Category == report.DegradedOperators || it.Rule.Category == report.InstallTimeout
	return it.isEnding() && ofCluster && !it.Rule.Weak && !it.FromPassingTest && it.File.Role == PrimaryLog
}

// lists is true when a wait's last message names an operator. "Multiple errors are preventing progress" goes on for some lines.
func (it *Item) lists(operator *Item) bool {
	const mostLines = 10
	below := operator.Last.Seq - it.Last.Seq
	return operator.File == it.File && (0 <= below && below <= mostLines || hasWord(it.Values["detail"], operator.Subject.Name))
}

func (r *IndexedRun) operatorsInFinalError() map[observation.Subject]bool {
	waits := keep(r.items, func(it *Item) bool { return it.gaveUpOnOperators() && r.otherStep(it) == nil })
	named := map[observation.Subject]bool{}
	for _, wait := range waits {
		// The cluster-version-operator is stuck at a manifest, and waits for no operator that it does not name.
		if strings.Contains(wait.Values["detail"], "Could not update ") {
			named[wait.Subject] = true
		}
	}
	for _, it := range keep(r.items, (*Item).isMention) {
		if slices.ContainsFunc(waits, func(wait *Item) bool { return wait.lists(it) }) {
			named[it.Subject] = true
		}
	}
	return named
}

// explainsFinalError is true for an earlier condition of an operator that the wait gave up on.
// That operator may be only Progressing by now, so the condition is all that says why.
func (r *IndexedRun) explainsFinalError(it *Item) bool {
	return it.Rule.Supporting && r.inFinalError[it.Subject]
}

var notInFinalError = &Filter{
	ID: "not-in-last-word", Role: report.Recovered, Doc: "The wait named it earlier, but not in its final error.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		return it.isMention() && len(r.inFinalError) > 0 && !r.inFinalError[it.Subject]
	},
}

// markListedOperators finds a list of operators from which none can be picked: none has a message
// of its own, and they do not all depend on one of them. The list itself is then the answer.
func (r *IndexedRun) markListedOperators() {
	const several = 3
	operators := keep(r.Findings, func(f *Finding) bool { return f.Excluded == nil && f.isBrokenOperator() })
	if len(operators) < several || slices.ContainsFunc(operators, (*Finding).hasOwnMessage) {
		return
	}
	independent := keep(operators, func(f *Finding) bool {
		needs := func(other *Finding) bool { return vocabulary.Needs(f.Subject.Name, other.Subject.Name) }
		return !f.operator().Peripheral && !slices.ContainsFunc(operators, needs)
	})
	wait := slices.IndexFunc(r.Findings, func(f *Finding) bool {
		listed := keep(operators, func(operator *Finding) bool { return hasWord(f.Values["detail"], operator.Subject.Name) })
		return f.Excluded == nil && f.gaveUpOnOperators() && len(listed) >= several
	})
	if wait < 0 || len(independent) < 2 {
		return
	}
	for _, operator := range operators {
		operator.listedBy = r.Findings[wait]
	}
}

// hasOwnMessage is true for an operator of which more is known than its name.
func (f *Finding) hasOwnMessage() bool { return f.any(func(it *Item) bool { return !it.isMention() }) }

var listedOperator = &Relation{
	ID: "listed-operator", Doc: "The wait lists it among several operators, and nothing shows which of them broke first.", Kind: SameAs,
	Effect: func(f *Finding) bool { return f.listedBy != nil }, Cause: (*Finding).isStop,
	Strength: func(_ *IndexedRun, operator, wait *Finding) Strength { return Quoted.If(operator.listedBy == wait) },
}

var upgradeBlocker = &Relation{
	ID: "upgrade-blocker", Doc: "The upgrade test has no message, and a monitor test failed because of this operator during the upgrade.",
	Effect: func(f *Finding) bool {
		return f.isTest() && !f.hasDetail() && vocabulary.Test.Upgrade.In(f.Subject.Name)
	},
	Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, _, operator *Finding) Strength {
		return Named.If(operator.any(func(it *Item) bool { return it.InFailure || it.failedItsMonitor() }))
	},
}

// failedItsMonitor is true for a condition that a test such as "clusteroperator/dns should not change condition/Available" printed.
func (it *Item) failedItsMonitor() bool {
	return strings.Contains(it.Test, "clusteroperator/"+it.Subject.Name+" should not change condition/")
}

var monitoredOperator = &Relation{
	ID: "monitored-operator", Doc: "The test monitors that operator's conditions, and prints the one that made it fail.",
	Effect: (*Finding).isTest, Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, test, operator *Finding) Strength {
		return Quoted.If(operator.any(func(it *Item) bool { return it.failedItsMonitor() && printedBy(test, it) }))
	},
}

var bootstrapOperator = &Relation{
	ID: "bootstrap-operator", Doc: "Bootstrap cannot finish without that operator.", Kind: PartOf,
	Effect: (*Finding).isBrokenOperator,
	Cause: func(f *Finding) bool {
		return f.isFailure() && f.Subject == observation.Subject{Kind: "install", Name: "bootstrap"}
	},
	Strength: func(_ *IndexedRun, operator, _ *Finding) Strength {
		return Coincident.If(operator.operator().Bootstrap)
	},
}
