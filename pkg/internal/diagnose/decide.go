package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// One shared cause is likely behind severalTests that fail alike, outageTests that
	// fail while something is down, and massFailure of any kind.
	severalTests = 3
	outageTests  = 5
	massFailure  = 10
	// maxExplained bounds how many failed tests are each followed to a cause.
	maxExplained = 200
)

// decide follows each stop to its root.
func (d *diagnosis) decide() {
	if d.Job.Result == report.ResultSuccess {
		return
	}
	d.stops = d.findStops()
	suspects := d.standing(func(f *finding) bool {
		return f.kind() == causeKind || f.kind() == brokenKind || f.kind() == stopKind && !f.isTest() && f.lead.Test != ""
	})
	slices.SortStableFunc(suspects, deeper)
	switch {
	case d.stops != nil:
		d.explainByOutages(suspects)
		d.explainMassFailure(suspects)
		for _, stop := range d.stops[:min(len(d.stops), maxExplained)] {
			d.explain(stop, suspects)
		}
		// A test may quote a wait that gave up, and that wait has a cause of its own.
		for _, cause := range slices.Clone(d.causes) {
			if cause.kind() == stopKind {
				d.explain(cause, suspects)
			}
		}
		d.rankRoots()
	case d.jobFailed() || d.standing(func(f *finding) bool { return f.kind() == rules.Exit }) != nil:
		d.explain(nil, suspects)
	default:
		d.blameWhatStands(suspects)
	}
	d.causes = slices.DeleteFunc(d.causes, func(f *finding) bool { return f.parent != nil })
}

// deeper orders suspects that are tied equally: a stated reason before a bad state,
// a lasting trouble before a passing one, and the earlier onset first. Counts never rank.
func deeper(a, b *finding) int {
	a, b = a.root(), b.root()
	first, second := a.lead.Rule, b.lead.Rule
	order := cmp.Or(
		falseFirst(a.category == report.Unknown, b.category == report.Unknown),
		falseFirst(first.Supporting, second.Supporting),
		falseFirst(first.Weak, second.Weak),
		depth(a)-depth(b),
	)
	if order != 0 {
		return order
	}
	if x, y := a.onset(), b.onset(); !x.IsZero() && !y.IsZero() && a.is("operator") && b.is("operator") {
		return cmp.Or(falseFirst(!a.unavailable(), !b.unavailable()), x.Compare(y))
	}
	return 0
}

// How near the root a kind of finding usually lies, the nearest first.
const (
	reasonDepth = iota
	machineDepth
	operatorDepth
	passingReasonDepth
	stateDepth
	peripheralDepth
)

func depth(f *finding) int {
	switch {
	case f.kind() == causeKind && !f.lead.Rule.Transient:
		return reasonDepth
	case f.is("operator") && operatorTable()[f.name()].Peripheral:
		return peripheralDepth
	case f.is("node") || f.is("machine"):
		return machineDepth
	case f.is("operator"):
		return operatorDepth
	case f.kind() == causeKind:
		return passingReasonDepth
	}
	return stateDepth
}

// explain ties a stop to the best suspect, and adds as causes the others that are tied as firmly.
func (d *diagnosis) explain(stop *finding, suspects []*finding) {
	if stop != nil && stop.parent != nil {
		return
	}
	told := d.toldBy(stop)
	// A pod that is merely not ready points to its namespace.
	for _, f := range suspects {
		if f.lead.Rule.Supporting && f.is("pod") && !isPlatform(f.namespace()) && f.isNamedIn(told) {
			told += " " + f.namespace()
		}
	}
	ties, best := make([]tie, len(suspects)), untied
	for i, f := range suspects {
		if f.root() != stop {
			ties[i] = d.tieTo(stop, f, told)
		}
		if stop != nil && stop.lead.Rule.Absorbs.Covers(f.category) && ties[i] > untied {
			f.root().absorbInto(stop, "It is the detail of that failure.")
			ties[i] = untied
		}
		// A firm reason in the step's own output is as good as a state that the failure names.
		if ties[i] == nearby && depth(f.root()) == reasonDepth && !f.root().lead.Rule.Weak || ties[i] == quoted && (f.root().lead.Rule.Weak || f.category == report.Unknown) {
			ties[i] = named
		}
		if f.root().category == report.Unknown && stop != nil && stop.category != report.Unknown {
			ties[i] = untied
		}
		best = max(best, ties[i])
	}
	var first *finding
	for i, f := range suspects {
		root := f.root()
		if ties[i] != best || best == untied || first != nil && !first.hasRival(root) {
			continue
		}
		if root.why = tieReasons[best]; first == nil && stop != nil && stop.follow(f, "That is why it failed.") {
			stop.tie = best
		}
		first = cmp.Or(first, root)
		d.addCause(root)
	}
}

func (d *diagnosis) addCause(root *finding) {
	if !slices.Contains(d.causes, root) {
		d.causes = append(d.causes, root)
	}
}

// hasRival is true when another root is as good an answer as this one: two unrelated survivors are two causes.
func (f *finding) hasRival(other *finding) bool {
	if other.lead.Rule.Weak || other.lead.Rule.Supporting || other.category == report.Unknown {
		return false
	}
	return depth(other) == depth(f)
}

// toldBy is the text in which a failure may name its cause.
func (d *diagnosis) toldBy(stop *finding) string {
	if stop != nil && (stop.isTest() || !stop.lead.Rule.Weak && !isCut(stop.category)) {
		if stop.isTest() {
			return stop.text()
		}
		return stop.subject + " " + stop.text()
	}
	var text strings.Builder
	if stop != nil {
		text.WriteString(stop.text())
	}
	for _, line := range d.tellingLines() {
		text.WriteString(line.Text + " ")
	}
	return text.String()
}

// explainMassFailure lays many failed tests on the one part of the cluster that ended broken.
func (d *diagnosis) explainMassFailure(suspects []*finding) {
	tests := slices.DeleteFunc(slices.Clone(d.stops), func(f *finding) bool { return !f.isTest() || f.parent != nil })
	// Tests that wait, or that fail with one message, fail alike.
	waiting, alike := 0, map[string]int{}
	for _, test := range tests {
		if test.waits() {
			waiting++
		} else if detail := test.lead.Values["detail"]; detail != "" {
			alike[observe.Normalize(detail)]++
		}
	}
	waiting = slices.Max(append(slices.Collect(maps.Values(alike)), waiting))
	if len(tests) > 1 && tests[0].isSetup() {
		for _, test := range tests[1:] {
			test.follow(tests[0], "The suite's set-up failed before it.")
		}
	}
	many := len(tests) >= massFailure || waiting >= severalTests && 2*waiting > len(tests)
	for _, f := range suspects {
		shared := f.is("node") || f.is("operator") && !operatorTable()[f.name()].Peripheral
		outage := len(tests) >= outageTests && (f.is("node") || f.unavailable())
		if shared && (many || outage) && !f.lead.Rule.Supporting && f.lead.Source > observe.Event {
			for _, test := range tests {
				if test.follow(f, "Many tests failed while that was broken.") {
					test.tie = coincident
				}
			}
			f.root().why = itoa(len(tests)) + " tests failed while it was broken, and it had not recovered when the cluster's state was gathered."
			d.addCause(f.root())
			return
		}
	}
}

// rankRoots puts first the root that explains the most stops, and adds the stops that nothing explains.
func (d *diagnosis) rankRoots() {
	explained := map[*finding]int{}
	for _, stop := range d.stops {
		root := stop.root()
		if explained[root]++; root == stop {
			stop.why = "It failed, and nothing that is still broken is tied to it."
			d.causes = append(d.causes, stop)
		}
	}
	weight := func(f *finding) int {
		// Tests that each fail for a reason of their own are together one answer.
		if f.isTest() {
			return len(slices.DeleteFunc(slices.Clone(d.causes), func(c *finding) bool { return !c.isTest() }))
		}
		return explained[f]
	}
	weights := map[*finding]int{}
	for _, cause := range d.causes {
		weights[cause] = weight(cause)
	}
	for i, stop := range d.stops {
		// A cluster that never came up, or never upgraded, fails the other tests as well.
		gaveUp := stop.parent != nil && stop.parent.kind() == stopKind && !stop.parent.isTest()
		if i == 0 && !stop.isTest() || gaveUp {
			weights[stop.root()] = len(d.stops) + 1
		}
	}
	slices.SortStableFunc(d.causes, func(a, b *finding) int { return weights[b] - weights[a] })
}
