package diagnose

// Relation proposes that one finding explains another. It sees the run and the two
// findings, and never another relation's links.
type Relation struct {
	ID string
	// Doc is one sentence on why the link holds. Reports and the docs show it.
	Doc  string
	Kind LinkKind
	// Effect and Cause choose the findings that Strength is asked about.
	Effect, Cause func(*Finding) bool
	Strength      func(r *IndexedRun, effect, cause *Finding) Strength
}

// Relations holds every relation, in any order. Each needs a hit and a near miss in relation_test.go.
var Relations = []*Relation{
	endedJob, stillBroken, stopBeforeTests, suiteSetup, childRuns, jobPodLost,
	quotedByFailure, namedByFailure, sameOutput, brokenMeanwhile, detailOfFailure, awaitedObject, massFailureCause, duringOutage,
	failedTransfer,
	sameTrouble, reasonInOwnMessage, detailInOwnMessage, alike,
	webhookBackend, workloadPods, podVolume, unreadyPod, podNode, hostedControlPlane,
	operatorHint, operatorMachines, operatorNeeds, vitalOperator, operatorRefused, operatorPods, clusterVersion,
	listedOperator, upgradeBlocker, monitoredOperator, bootstrapOperator,
}

// LinkKind says how a link's effect is reported.
type LinkKind int8

// The kinds of link.
const (
	// CausedBy: the effect is listed as a consequence.
	CausedBy LinkKind = iota
	// PartOf: it is also evidence of its cause.
	PartOf
	// SameAs: it is a duplicate, and is only counted.
	SameAs
)

// Strength is how firmly a relation ties an effect to a cause.
type Strength int

// The strengths, in rising order.
const (
	Unrelated Strength = iota
	// Coincident: it was broken at the time.
	Coincident
	// Nearby: it is in the same output, or is a known dependency.
	Nearby
	// Named: the effect names it.
	Named
	// Quoted: the effect's own message says it.
	Quoted
)

// If returns s when holds is true, and Unrelated otherwise.
func (s Strength) If(holds bool) Strength {
	if holds {
		return s
	}
	return Unrelated
}

// Link says that Cause may explain Effect.
type Link struct {
	Effect, Cause *Finding
	Relation      *Relation
	Strength      Strength
	Doubts        []*Doubt

	// root is the root cause of Cause. Among the job's failed tests, explains
	// counts those with the same root, and supports those whose root has the same category.
	root               *Finding
	explains, supports int
	// testWeight is set for the job's link to a failed test.
	testWeight testWeight
}

// maxEffects bounds how many findings one relation explains, as when 2,000 tests fail.
const maxEffects = 300

// relate returns every link that a relation proposes.
func (r *IndexedRun) relate(relations []*Relation) (links []*Link) {
	active := keep(r.Findings, func(f *Finding) bool { return f.Excluded == nil })
	for _, relation := range relations {
		effects, causes := keep(append(active, r.job), relation.Effect), keep(active, relation.Cause)
		if len(causes) > maxEffects && relation.Kind != SameAs {
			effects = effects[:min(len(effects), maxEffects)]
		}
		for _, effect := range effects {
			for _, cause := range causes {
				if effect == cause {
					continue
				}
				if strength := relation.Strength(r, effect, cause); strength != Unrelated {
					link := &Link{Effect: effect, Cause: cause, Relation: relation, Strength: strength}
					link.Doubts = keep(Doubts, func(doubt *Doubt) bool { return doubt.Applies(r, link) })
					links = append(links, link)
				}
			}
		}
	}
	return links
}

func keep[T any](all []T, fits func(T) bool) (kept []T) {
	for _, one := range all {
		if fits(one) {
			kept = append(kept, one)
		}
	}
	return kept
}
