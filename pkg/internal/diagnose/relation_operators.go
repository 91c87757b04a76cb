package diagnose

import (
	"time"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// The relations among OpenShift's operators, and between them and what they run on.

// onsetSlack allows for operators that wait before they report Degraded.
const onsetSlack = 45 * time.Minute

// precedes is true when the times allow that one finding caused another.
func precedes(cause, effect *Finding) bool {
	// An outage that ended cannot explain something that is still broken, nor be caused by something that began later.
	ended := effect.Outage()
	if ended == nil && cause.Outage() != nil || ended != nil && cause.Onset.After(ended.Last.Time) {
		return false
	}
	return effect.Onset.IsZero() || cause.Onset.Before(effect.Onset.Add(onsetSlack))
}

func (f *Finding) isBrokenOperator() bool { return f.isOperator() && !f.Rule.Supporting }

var operatorHint = &Relation{
	ID: "operator-hint", Doc: "Its message points to a problem with that operator.",
	Effect: (*Finding).isTrouble, Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, f, operator *Finding) Strength {
		return Named.If(operator.operator().ShowsIn(f.text) && precedes(operator, f))
	},
}

var operatorMachines = &Relation{
	ID: "operator-machines", Doc: "The operator is missing a node, or has no workers to run on.",
	Effect: (*Finding).isOperator,
	Cause: func(f *Finding) bool {
		return f.is(observation.Node) || f.is(observation.Machine) || f.is(observation.NodePool)
	},
	Strength: func(_ *IndexedRun, operator, machine *Finding) Strength {
		facts := operator.operator()
		needed := facts.Workers || machine.is(observation.NodePool) || machine.is(observation.Node) && !facts.Peripheral
		return Nearby.If(needed && !machine.Rule.Supporting && precedes(machine, operator))
	},
}

var operatorNeeds = &Relation{
	ID: "operator-needs", Doc: "The operator depends on that one.",
	Effect: (*Finding).isOperator, Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, operator, needed *Finding) Strength {
		return Nearby.If(vocabulary.Needs(operator.Subject.Name, needed.Subject.Name) && precedes(needed, operator))
	},
}

var vitalOperator = &Relation{
	ID: "vital-operator", Doc: "Every operator with pods depends on that one.",
	Effect: (*Finding).isOperator,
	Cause:  func(f *Finding) bool { return f.isBrokenOperator() && f.operator().Vital && f.IsUnavailable() },
	Strength: func(_ *IndexedRun, operator, vital *Finding) Strength {
		return Coincident.If(precedes(vital, operator))
	},
}

// refusesPodsOf is true when the API server or the cloud refuses an operator's own workload.
func (f *Finding) refusesPodsOf(operator *Finding) bool {
	return f.hasCauseRule() && !f.Rule.Transient && operator.Rule.ExplainedBy.Covers(f.Category)
}

func (f *Finding) isInNamespaceOf(operator *Finding) bool {
	return f.Source != observation.Log && vocabulary.RunsIn(operator.Subject.Name, f.Namespace)
}

var operatorRefused = &Relation{
	ID: "operator-refused", Doc: "That keeps the operator's own workload from running.",
	Effect: (*Finding).isOperator, Cause: (*Finding).hasCauseRule,
	Strength: func(_ *IndexedRun, operator, refusal *Finding) Strength {
		return Coincident.If(refusal.isInNamespaceOf(operator) && refusal.refusesPodsOf(operator))
	},
}

var operatorPods = &Relation{
	ID: "operator-pods", Doc: "It is one of that operator's pods, or an object whose status the operator reports.", Kind: PartOf,
	Effect: (*Finding).isTrouble, Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, part, operator *Finding) Strength {
		return Coincident.If(operator.operator().Reports.Has(part.Subject) || part.isInNamespaceOf(operator) && !part.refusesPodsOf(operator))
	},
}

var clusterVersion = &Relation{
	ID: "cluster-version", Doc: "The cluster version only repeats the status of its operators.",
	Effect: func(f *Finding) bool { return f.is(observation.ClusterVersion) }, Cause: (*Finding).isBrokenOperator,
	Strength: func(_ *IndexedRun, version, operator *Finding) Strength {
		return max(Coincident, Named.If(hasWord(version.text, operator.Subject.Name)))
	},
}
