package diagnose

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

// specificity is how well a finding explains why something failed.
type specificity int8

// The degrees of specificity, in rising order.
const (
	nothingKnown specificity = iota
	unknownTrouble
	restatement
	catchAll
	peripheralOperator
	badState
	transientReason
	brokenOperator
	lostMachine
	statedReason
)

func (f *Finding) specificityOf() specificity {
	switch {
	case f.IsUnmatched && f.Category == report.Unknown:
		return nothingKnown
	case f.Category == report.Unknown:
		return unknownTrouble
	case f.IsUnmatched || f.Rule.Supporting:
		return restatement
	case f.Rule.Weak:
		return catchAll
	case f.isTest() && !f.Message().IsSpecific(), f.isStop() && f.Rule.Generic:
		return badState
	case !f.isBroken() && !f.Rule.Transient:
		return statedReason
	case f.isOperator() && f.operator().Peripheral:
		return peripheralOperator
	case f.isOperator():
		return brokenOperator
	case f.is(observation.Node) || f.is(observation.Machine):
		return lostMachine
	case f.hasCauseRule():
		return transientReason
	}
	return badState
}

// compare orders the links of one effect, the best first. Nothing else chooses among causes.
// How often a line is printed counts only through persistence. The order of a table's rows never counts.
func compare(a, b *Link) int {
	x, y := a.root, b.root
	return cmp.Or(
		b.rank()-a.rank(),
		int(b.testWeight-a.testWeight),
		b.shared()-a.shared(),
		b.supports-a.supports,
		b.explains-a.explains,
		y.failedRuns-x.failedRuns,
		int(y.specificity-x.specificity),
		int(y.Persistence-x.Persistence),
		trueFirst(x.IsUnavailable(), y.IsUnavailable()),
		compareOnsets(x, y),
		x.compareNames(y), a.Cause.compareNames(b.Cause), cmp.Compare(a.Relation.ID, b.Relation.ID),
	)
}

// compareOnsets puts the earlier finding first, since it likely caused the rest. Catch-alls and wrappers go by
// the catalogue's order instead, which lists a program before those that wrap it.
func compareOnsets(a, b *Finding) int {
	// What the installer's gather writes into its JUnit afterwards has no place in a log.
	inLog := func(f *Finding) bool { return f.Source == observation.Log && (f.hasCauseRule() || f.Rule.State == nil) }
	switch {
	case a.Rule != b.Rule && (a.Rule.Weak && b.Rule.Weak || a.Rule.Generic && b.Rule.Generic && a.Category == b.Category):
		return a.Rule.Order - b.Rule.Order
	case a.isTest() || b.isTest(): // they run in any order
		return trueFirst(!a.isTest(), !b.isTest())
	case inLog(a) && inLog(b):
		return cmp.Or(compareFiles(a.File, b.File), a.First.Seq-b.First.Seq)
	}
	return cmp.Or(trueFirst(inLog(a), inLog(b)), trueFirst(!a.Onset.IsZero(), !b.Onset.IsZero()), a.Onset.Compare(b.Onset))
}

func (l *Link) rank() int {
	rank := int(l.Strength)
	for _, doubt := range l.Doubts {
		rank -= doubt.Weight
	}
	return rank
}

// holds is true when a link explains its effect better than the effect explains itself. A failure that gives a reason
// needs a cause that it names or quotes. For anything else, a coincidence with one slight doubt is enough.
func (l *Link) holds() bool {
	if l.Effect.hasOwnReason() && l.Relation.Kind == CausedBy {
		return l.rank() >= int(Named)
	}
	return l.rank() >= int(Coincident)-1
}

func (f *Finding) hasOwnReason() bool {
	return !f.waits && (f.isTest() || f.IsUnmatched && f.Category != report.Unknown)
}

// ranking chooses each effect's link.
type ranking struct {
	offered map[*Finding][]*Link
	chosen  map[*Finding]*Link
}

func (r *IndexedRun) rank(links []*Link) *Result {
	g := &ranking{offered: map[*Finding][]*Link{}, chosen: map[*Finding]*Link{}}
	g.offer(keep(links, (*Link).holds))
	result := &Result{
		IndexedRun: r, Links: g.chosen,
		parts: map[*Finding][]*Finding{}, logErrors: map[observation.Subject]*errorline.Candidate{},
	}
	for _, f := range r.Findings {
		if link := g.choose(f); link != nil && link.Relation.Kind != CausedBy {
			result.parts[link.Cause] = append(result.parts[link.Cause], f)
		}
	}
	failures := g.offered[r.job]
	for _, link := range failures {
		link.root = g.rootOf(link.Cause)
	}
	weighTests(failures)
	slices.SortFunc(failures, compare)
	result.Causes = result.causes(g.offered)
	return result
}

// offer takes the strongest links first, and skips any that would form a cycle.
func (g *ranking) offer(links []*Link) {
	const mostPerEffect = 32
	for _, link := range links {
		link.root = link.Cause
	}
	slices.SortFunc(links, func(a, b *Link) int { return cmp.Or(compare(a, b), a.Effect.compareNames(b.Effect)) })
	for _, link := range links {
		if link.Effect.isJob() || len(g.offered[link.Effect]) < mostPerEffect && !g.reaches(link.Cause, link.Effect, map[*Finding]bool{}) {
			g.offered[link.Effect] = append(g.offered[link.Effect], link)
		}
	}
}

func (g *ranking) reaches(from, to *Finding, visited map[*Finding]bool) bool {
	if from == to || visited[from] {
		return from == to
	}
	visited[from] = true
	return slices.ContainsFunc(g.offered[from], func(link *Link) bool { return g.reaches(link.Cause, to, visited) })
}

// choose returns an effect's best link, or nil.
func (g *ranking) choose(effect *Finding) *Link {
	links := g.offered[effect]
	if g.chosen[effect] == nil && len(links) > 0 {
		for _, link := range links {
			link.root = g.rootOf(link.Cause)
		}
		slices.SortFunc(links, compare)
		g.chosen[effect] = links[0]
	}
	return g.chosen[effect]
}

func (g *ranking) rootOf(f *Finding) *Finding {
	if link := g.choose(f); link != nil {
		return link.root
	}
	return f
}
