// Package kube reads Kubernetes objects and lists, in JSON and YAML, one item
// at a time. It declares only the fields that a diagnosis needs.
package kube

import (
	"cmp"
	"slices"
	"time"
)

// Object is any Kubernetes object, an event included, or a pasted part of one.
type Object struct {
	Kind     string    `json:"kind"`
	Metadata Reference `json:"metadata"`
	Spec     struct {
		NodeName string `json:"nodeName" yaml:"nodeName"`
	} `json:"spec"`
	Status Status `json:"status"`
	// Conditions are at the top level when only the status was pasted.
	Conditions []Condition `json:"conditions"`

	InvolvedObject Reference `json:"involvedObject" yaml:"involvedObject"`
	Regarding      Reference `json:"regarding"`
	Type           string    `json:"type"`
	Reason         string    `json:"reason"`
	Message        string    `json:"message"`
	Note           string    `json:"note"`
	Count          int       `json:"count"`
	FirstTimestamp string    `json:"firstTimestamp" yaml:"firstTimestamp"`
	LastTimestamp  string    `json:"lastTimestamp"  yaml:"lastTimestamp"`
	EventTime      string    `json:"eventTime"      yaml:"eventTime"`
	Series         struct {
		Count            int    `json:"count"`
		LastObservedTime string `json:"lastObservedTime" yaml:"lastObservedTime"`
	} `json:"series"`
}

// Reference names an object.
type Reference struct {
	Kind              string `json:"kind"`
	Name              string `json:"name"`
	Namespace         string `json:"namespace"`
	DeletionTimestamp string `json:"deletionTimestamp" yaml:"deletionTimestamp"`
}

// Status is the union of the statuses of the kinds that whyred knows.
type Status struct {
	Phase          string      `json:"phase"`
	Reason         string      `json:"reason"`
	Message        string      `json:"message"`
	Conditions     []Condition `json:"conditions"`
	InitContainers []Container `json:"initContainerStatuses" yaml:"initContainerStatuses"`
	Containers     []Container `json:"containerStatuses"     yaml:"containerStatuses"`
	// The OpenShift and Cluster API spellings of a machine's terminal error.
	ErrorReason    string `json:"errorReason"    yaml:"errorReason"`
	ErrorMessage   string `json:"errorMessage"   yaml:"errorMessage"`
	FailureReason  string `json:"failureReason"  yaml:"failureReason"`
	FailureMessage string `json:"failureMessage" yaml:"failureMessage"`
	ProviderStatus struct {
		Conditions []Condition `json:"conditions"`
	} `json:"providerStatus" yaml:"providerStatus"`
	// Zones are a DNSRecord's.
	Zones []struct {
		Conditions []Condition `json:"conditions"`
	} `json:"zones"`
	// State and Description are a ProwJob's.
	State       string `json:"state"`
	Description string `json:"description"`
	// ConnectionState is an OLM catalog source's.
	ConnectionState struct {
		LastObservedState string `json:"lastObservedState" yaml:"lastObservedState"`
	} `json:"connectionState" yaml:"connectionState"`
}

// Condition is one entry of status.conditions.
type Condition struct {
	Type               string `json:"type"`
	Status             string `json:"status"`
	Reason             string `json:"reason"`
	Message            string `json:"message"`
	LastTransitionTime string `json:"lastTransitionTime" yaml:"lastTransitionTime"`
}

// kindsByCondition identifies an object's kind where a list or a paste left it out.
var kindsByCondition = []struct{ kind, condition, reason string }{
	{"Pod", "PodScheduled", ""},
	{"Node", "MemoryPressure", ""},
	{"Namespace", "NamespaceContentRemaining", ""},
	{"Namespace", "NamespaceFinalizersRemaining", ""},
	{"Namespace", "NamespaceDeletionDiscoveryFailure", ""},
	{"ClusterVersion", "RetrievedUpdates", ""},
	{"ClusterVersion", "Failing", ""},
	{"HostedCluster", "KubeAPIServerAvailable", ""},
	{"NodePool", "AllMachinesReady", ""},
	{"ClusterDeployment", "ProvisionFailed", ""},
	{"ClusterDeployment", "ProvisionStopped", ""},
	{"MachineConfigPool", "NodeDegraded", ""},
	{"Deployment", "ReplicaFailure", ""},
	{"Deployment", "Available", "MinimumReplicasUnavailable"},
	{"Deployment", "Available", "MinimumReplicasAvailable"},
	{"Job", "Failed", "BackoffLimitExceeded"},
	{"ClusterOperator", "Upgradeable", ""},
}

func (o *Object) inferKind() string {
	switch {
	case o.Kind != "":
		return o.Kind
	case cmp.Or(o.InvolvedObject.Name, o.Regarding.Name) != "":
		return "Event"
	case len(o.Status.Containers)+len(o.Status.InitContainers) > 0:
		return "Pod"
	case o.Status.State != "" && o.Status.Description != "":
		return "ProwJob"
	case o.Status.ErrorMessage != "" || o.Status.ProviderStatus.Conditions != nil:
		return "Machine"
	}
	for _, sign := range kindsByCondition {
		if slices.ContainsFunc(o.Status.Conditions, func(c Condition) bool {
			return c.Type == sign.condition && (sign.reason == "" || c.Reason == sign.reason)
		}) {
			return sign.kind
		}
	}
	return ""
}

func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	parsed, _ := time.Parse(time.RFC3339Nano, text)
	return parsed.UTC()
}
