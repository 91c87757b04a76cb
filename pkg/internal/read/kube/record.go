package kube

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
)

// Text is the text that an object was read from, to find the line that shows a state.
type Text struct {
	Bytes []byte
	// Line is the number of its first line.
	Line int
}

// lineOf returns the line of the first of the values that occurs in the text. It
// searches for a value's first characters only, since the rest may be escaped or folded.
func (t Text) lineOf(values ...string) int {
	for _, value := range values {
		if end := strings.IndexAny(value, "\"'\\\n<>&"); end >= 0 {
			value = value[:end]
		}
		value = value[:min(len(value), 40)]
		if value == "" {
			continue
		}
		if at := bytes.Index(t.Bytes, []byte(value)); at >= 0 {
			return t.Line + bytes.Count(t.Bytes[:at], []byte("\n"))
		}
	}
	return t.Line
}

// shortLine returns a line if it is short and holds one of the values. True and False are too common to count.
func (t Text) shortLine(number int, values ...string) string {
	const longest = 120
	for line := range bytes.Lines(t.Bytes) {
		number--
		if number < t.Line {
			holds := func(value string) bool {
				return len(value) >= len("Error") && value != "False" && bytes.Contains(line, []byte(value))
			}
			if len(line) > longest || !slices.ContainsFunc(values, holds) {
				break
			}
			return strings.Trim(string(line), ", \r\n")
		}
	}
	return ""
}

// Record writes an object to the collector. It returns false if o has neither a name nor a status.
func Record(c *collect.Collector, o *Object, text Text) bool {
	if o.Status.Conditions == nil {
		o.Status.Conditions = o.Conditions
	}
	kind, name := o.inferKind(), o.Metadata.Name
	if name == "" && kind != "Event" {
		if o.Status.Conditions == nil && o.Status.Phase == "" && o.Status.Containers == nil && kind != "ProwJob" {
			return false
		}
		// The command that printed a part of an object names it.
		kind = cmp.Or(kind, KindOf(c.Context("shown_kind")))
		name = cmp.Or(c.Context("shown_name"), observation.Unnamed)
	}
	c.Advance(text.Line)
	from := c.Here(observation.Status)
	from.Namespace = o.Metadata.Namespace
	if kind == "Event" {
		recordEvent(c, o, text, from)
		return true
	}
	deleted := o.Metadata.DeletionTimestamp != "" || o.Status.Phase == "Terminating"
	object := collect.Object{Kind: cmp.Or(kind, "Object"), Name: name, HealthUnknown: deleted}
	switch {
	case kind == "Pod":
		pod := Pod{Name: name, Node: o.Spec.NodeName, Deleted: deleted, Status: o.Status}
		object = pod.Judge()
	case deleted && kind != "Namespace":
		// An object that is being deleted is expected to fail. A namespace's conditions say what blocks its deletion.
	case kind == "ProwJob":
		object.States = []collect.State{{Aspect: "State", Value: o.Status.State, Message: o.Status.Description}}
		// Plank aborts a job whose pod outlives its time limit, and only the description tells that from other aborts.
		if strings.HasPrefix(o.Status.Description, "Pod running timeout") {
			object.States[0].Reason = "Pod running timeout"
		}
	default:
		object.States = states(&o.Status)
		// A paste that cut off an operator's Degraded condition does not show that it is healthy.
		object.HealthUnknown = deleted || len(object.States) == 0 || kind == "ClusterOperator" &&
			!slices.ContainsFunc(object.States, func(s collect.State) bool { return s.Aspect == "Degraded" || s.Aspect == "Failing" })
		object.States = append(object.States, nestedMessages(object.States, text.Bytes)...)
	}
	for i := range object.States {
		state := &object.States[i]
		c.NoteTime(state.Since)
		state.Quote = func() (int, string) {
			line := text.lineOf(state.Message, state.Reason, state.Value)
			quote := cmp.Or(state.Message, text.shortLine(line, state.Reason, state.Value))
			return line, cmp.Or(quote, strings.TrimSpace(state.Aspect+"="+state.Value+" "+state.Reason))
		}
	}
	c.Object(object, from)
	return true
}

// KindOf turns a resource as typed on a command line into its kind.
func KindOf(resource string) string {
	resource, _, _ = strings.Cut(strings.ToLower(resource), ".")
	for kind, short := range map[string]string{
		"Pod": "po", "Node": "no", "Deployment": "deploy", "ReplicaSet": "rs", "StatefulSet": "sts", "DaemonSet": "ds", "Job": "job",
		"ClusterOperator": "co", "ClusterVersion": "cv", "MachineConfigPool": "mcp", "Machine": "ma", "HostedCluster": "hc",
		"NodePool": "np", "ClusterDeployment": "cd", "ClusterServiceVersion": "csv", "PersistentVolumeClaim": "pvc", "CatalogSource": "catsrc",
		"Namespace": "ns",
	} {
		if resource == short || strings.TrimSuffix(resource, "s") == strings.ToLower(kind) {
			return kind
		}
	}
	return ""
}

func states(status *Status) []collect.State {
	var all []collect.State
	if status.Phase != "" || status.ErrorMessage != "" || status.FailureMessage != "" {
		all = append(all, collect.State{
			Aspect: "Phase", Value: cmp.Or(status.Phase, "Failed"),
			Reason:  cmp.Or(status.ErrorReason, status.FailureReason, status.Reason),
			Message: cmp.Or(status.ErrorMessage, status.FailureMessage, status.Message),
		})
	}
	if all == nil && status.Message != "" {
		all = append(all, collect.State{Aspect: "Phase", Value: cmp.Or(status.State, "Unknown"), Reason: status.Reason, Message: status.Message})
	}
	if state := status.ConnectionState.LastObservedState; state != "" {
		all = append(all, collect.State{Aspect: "Connection", Value: state})
	}
	conditions := slices.Concat(status.Conditions, status.ProviderStatus.Conditions)
	for _, zone := range status.Zones {
		conditions = append(conditions, zone.Conditions...)
	}
	for _, c := range conditions {
		if c.Type != "" {
			since := parseTime(c.LastTransitionTime)
			all = append(all, collect.State{Aspect: c.Type, Value: c.Status, Reason: c.Reason, Message: c.Message, Since: since})
		}
	}
	return all
}

func recordEvent(c *collect.Collector, o *Object, text Text, from collect.Origin) {
	c.File.Objects++
	about := cmp.Or(o.InvolvedObject, o.Regarding)
	event := collect.Event{Warning: o.Type == "Warning", Reason: o.Reason, Message: cmp.Or(o.Message, o.Note)}
	from.About = observation.NewSubject(about.Kind, about.Name)
	from.Namespace = cmp.Or(about.Namespace, from.Namespace)
	from.Count = max(o.Count, o.Series.Count)
	from.Since = parseTime(cmp.Or(o.FirstTimestamp, o.EventTime))
	from.At.Time = parseTime(cmp.Or(o.Series.LastObservedTime, o.LastTimestamp, o.EventTime, o.FirstTimestamp))
	from.At.Line = text.lineOf(event.Message, event.Reason)
	c.Event(event, from)
}
