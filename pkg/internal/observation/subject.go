package observation

import (
	"cmp"
	"strings"
)

// Kind is a Kubernetes kind in lower case, or another kind of thing that can fail, such as a test.
type Kind string

// The kinds that the diagnosis reasons about. Readers and rules may name any other.
const (
	ClusterVersion        Kind = "clusterversion"
	HostedCluster         Kind = "hostedcluster"
	Machine               Kind = "machine"
	Node                  Kind = "node"
	NodePool              Kind = "nodepool"
	Operator              Kind = "operator"
	PersistentVolumeClaim Kind = "persistentvolumeclaim"
	Pod                   Kind = "pod"
	ReplicaSet            Kind = "replicaset"
	Webhook               Kind = "webhook"

	Test Kind = "test"
	// Rollout is a wait for the workload of that name.
	Rollout Kind = "rollout"
	// Message is the kind for an error that names no object. The subject's name is then the rule's id.
	Message Kind = "message"
)

// Unnamed is the placeholder for a name that the input does not give, as in a pasted list of events.
const Unnamed = "unnamed"

// Subject is the thing that an observation is about. The zero value is none.
type Subject struct {
	Kind Kind
	Name string
}

// NewSubject spells a kind the same way, whether it came as "Pod", "pods" or "deployment.apps".
func NewSubject(kind, name string) Subject {
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".")
	switch kind {
	case "clusteroperator", "clusteroperators", "co":
		kind = "operator"
	case "pods", "deployments", "replicasets", "statefulsets", "daemonsets", "jobs", "nodes", "machines":
		kind = strings.TrimSuffix(kind, "s")
	case "deploy":
		kind = "deployment"
	}
	return Subject{Kind(kind), name}
}

// ParseSubject reads "kind/name". Without a name there is no subject.
func ParseSubject(text string) Subject {
	kind, name, _ := strings.Cut(text, "/")
	if name == "" {
		return Subject{}
	}
	return NewSubject(kind, name)
}

// String is "kind/name", or "" for no subject.
func (s Subject) String() string {
	if s == (Subject{}) {
		return ""
	}
	return string(s.Kind) + "/" + s.Name
}

// IsNamed is true when the input gave the subject's name.
func (s Subject) IsNamed() bool { return s.Name != "" && s.Name != Unnamed }

// Compare orders subjects by kind and name.
func (s Subject) Compare(other Subject) int {
	return cmp.Or(cmp.Compare(s.Kind, other.Kind), cmp.Compare(s.Name, other.Name))
}
