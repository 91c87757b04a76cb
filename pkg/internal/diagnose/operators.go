package diagnose

import (
	_ "embed" // the table of operators
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

//go:embed operators.yaml
var operatorsYAML []byte

// operatorFacts is an entry of operators.yaml, which explains the fields.
type operatorFacts struct {
	Needs, Namespaces, Signs   []string
	Vital, Workers, Peripheral bool
}

var operatorTable = sync.OnceValue(func() (table map[string]operatorFacts) {
	if err := yaml.Unmarshal(operatorsYAML, &table); err != nil {
		panic(err) // the file is part of the program
	}
	return table
})

func needs(operator, other string) bool {
	return slices.ContainsFunc(operatorTable()[operator].Needs, func(need string) bool { return need == other || needs(need, other) })
}

func runsIn(operator, namespace string) bool {
	return namespace == "openshift-"+operator || namespace == "openshift-"+operator+"-operator" ||
		slices.Contains(operatorTable()[operator].Namespaces, namespace)
}

// signsOf is true when a text shows the operator's trouble without naming it.
func signsOf(operator, text string) bool {
	return slices.ContainsFunc(operatorTable()[operator].Signs, func(sign string) bool { return strings.Contains(text, sign) })
}

func (f *finding) unavailable() bool {
	return slices.ContainsFunc(f.items, func(it *item) bool { return it.Values["aspect"] == "Available" })
}

// onset is when the subject's state began, where its status says.
func (f *finding) onset() (first time.Time) {
	for _, it := range f.items {
		if began := it.First.Time; it.Rule.State != nil && !it.Rule.Supporting && !began.IsZero() && (first.IsZero() || began.Before(first)) {
			first = began
		}
	}
	return first
}

// onsetSlack allows for operators that wait before they report Degraded.
const onsetSlack = 45 * time.Minute

func (f *finding) couldCause(victim *finding) bool {
	mine, theirs := f.onset(), victim.onset()
	// What has ended explains nothing that is still broken, and is explained by nothing that began after it.
	if ended := victim.outage(); ended == nil && f.outage() != nil || ended != nil && mine.After(ended.Last.Time) {
		return false
	}
	return f != victim && !f.lead.Rule.Supporting && (mine.IsZero() || theirs.IsZero() || mine.Before(theirs.Add(onsetSlack)))
}

func (d *diagnosis) linkOperators() {
	operators := d.standing(func(f *finding) bool { return f.is("operator") })
	others := d.standing(func(f *finding) bool { return !f.is("operator") && (f.kind() == brokenKind || f.kind() == causeKind) })
	// A message that names the culprit outranks the table.
	for _, victim := range slices.Concat(operators, others) {
		for _, operator := range operators {
			if operator.couldCause(victim) && signsOf(operator.name(), victim.text()) {
				victim.follow(operator, "Its message shows that operator's trouble.")
			}
		}
	}
	for _, operator := range operators {
		linkToMachinery(operator, others)
	}
	for _, victim := range operators {
		for _, operator := range operators {
			if operator.couldCause(victim) && needs(victim.name(), operator.name()) {
				victim.follow(operator, "It depends on that operator.")
			}
		}
	}
	for _, victim := range operators {
		for _, operator := range operators {
			if operator.couldCause(victim) && operatorTable()[operator.name()].Vital && operator.unavailable() {
				victim.follow(operator, "Every operator with pods depends on that one.")
			}
		}
	}
	for _, operator := range operators {
		linkToOwnPods(operator, others)
	}
	for _, version := range d.standing(func(f *finding) bool { return f.is("clusterversion") }) {
		for _, operator := range operators {
			if !operator.lead.Rule.Supporting || hasWord(version.text(), operator.name()) && version.lead.Rule.Supporting {
				version.follow(operator, "The cluster version only repeats its operators.")
			}
		}
	}
}

// linkToMachinery lays an operator on a lost node, on machines that never came, or on its pool.
func linkToMachinery(operator *finding, others []*finding) {
	facts, name := operatorTable()[operator.name()], operator.name()
	for _, other := range others {
		switch {
		case !other.couldCause(operator):
		case (other.is("machine") || other.is("nodepool")) && (facts.Workers || name == "machine-api" || other.is("nodepool")):
			operator.follow(other, "It has no workers to run on.")
		case other.is("machineconfigpool") && name == "machine-config":
			other.absorbInto(operator, "The operator reports this pool.")
		case other.is("node") && (!facts.Peripheral || facts.Workers):
			if operator.follow(other, "It is short of a node.") && other.parent == nil {
				other.category = report.DegradedOperators
			}
		}
	}
}

// linkToOwnPods makes an operator's pods its evidence. Only a refusal by the API
// server or the cloud is a cause behind it.
func linkToOwnPods(operator *finding, others []*finding) {
	for _, other := range others {
		if other.parent != nil || other.lead.Source == observe.Log || !runsIn(operator.name(), other.namespace()) {
			continue
		}
		if operator.lead.Rule.ExplainedBy.Covers(other.category) && other.kind() == causeKind && !other.lead.Rule.Transient {
			operator.follow(other, "That keeps the operator's own workload from running.")
		} else if !operator.lead.Rule.Supporting {
			other.absorbInto(operator, "It is one of that operator's own pods.")
		}
	}
}
