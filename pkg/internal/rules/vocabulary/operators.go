package vocabulary

import (
	"slices"
	"strings"
)

// Operator is an entry of operators.yaml. An operator with none is the zero value.
type Operator struct {
	Needs, Namespaces, Hints              []string
	Vital, Workers, Peripheral, Bootstrap bool
	Reports                               Kinds
	// Outage is what a test says when it meets this operator's outage.
	Outage Wording
}

var operators = load[map[string]*Operator]("operators.yaml")

// OperatorNamed returns what is known of an operator.
func OperatorNamed(name string) *Operator {
	if known := operators[name]; known != nil {
		return known
	}
	return &Operator{}
}

// Needs is true when one operator depends on another, directly or not.
func Needs(operator, other string) bool {
	return slices.ContainsFunc(OperatorNamed(operator).Needs, func(need string) bool { return need == other || Needs(need, other) })
}

// RunsIn is true when an operator's pods run in a namespace.
func RunsIn(operator, namespace string) bool {
	own := []string{"openshift-" + operator, "openshift-" + operator + "-operator"}
	return slices.Contains(append(own, OperatorNamed(operator).Namespaces...), namespace)
}

// ShowsIn is true when a message has one of the operator's hints, and so points to it without naming it.
func (o *Operator) ShowsIn(message string) bool {
	return slices.ContainsFunc(o.Hints, func(sign string) bool { return strings.Contains(message, sign) })
}
