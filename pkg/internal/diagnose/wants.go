package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// Pod names a container whose log may say why something failed.
type Pod struct {
	Namespace, Name, Container string
	// SeenIn is the path of the file or archive that showed the pod.
	SeenIn string
	// Explains is the subject that the log speaks for: the pod, what it controls, or none.
	Explains string
}

// Wants is what the diagnosis would read next.
type Wants struct {
	// Operators asks for the cluster's operators, nodes and machines, which are small.
	Operators bool
	// Workloads asks for its pods and events, and for the failed step's other logs.
	Workloads bool
	// Intervals asks for the monitor's record of what was down when.
	Intervals bool
	PodLogs   []Pod
	// Runs are the pages of an aggregated job's failed runs.
	Runs []string
}

const maxPodLogs = 2

func (d *diagnosis) wants() Wants {
	wants := Wants{Intervals: d.mayShareOutage()}
	for _, cause := range d.causes {
		for _, f := range d.family(cause) {
			if pod, crashed := f.crashedPod(); crashed && !f.folded {
				wants.PodLogs = append(wants.PodLogs, pod)
			}
		}
		if pod, controlled := d.controllerOf(cause); controlled {
			wants.PodLogs = append(wants.PodLogs, pod)
		}
		if cause.lead.file.Links != nil && wants.Runs == nil {
			wants.Runs = cause.lead.file.Links
		}
	}
	if wants.PodLogs == nil && len(d.stops) > 0 && d.stops[0].parent == nil && d.stops[0].waits() {
		wants.PodLogs = d.controllersUnderTest()
	}
	wants.PodLogs = wants.PodLogs[:min(len(wants.PodLogs), maxPodLogs)]
	for _, stop := range d.stops {
		// Nothing lies behind a cause that the stop itself quotes, unless many tests share one.
		settled := stop.tie == quoted && stop.root().kind() == causeKind && !stop.root().lead.Rule.Transient && len(d.stops) < severalTests
		if stop.lead.Rule.ExplainedBy != nil && !settled || stop.category == report.InstallTimeout {
			wants.Operators = true
			wants.Workloads = wants.Workloads || !stop.isTest() || stop.waits() || len(d.stops) >= outageTests
		}
	}
	if len(d.stops) == 0 && (len(d.causes) == 0 || d.causes[0].kind() != causeKind || d.causes[0].lead.Rule.Transient) {
		wants.Operators, wants.Workloads = true, true
	}
	return wants
}

func (f *finding) crashedPod() (Pod, bool) {
	for _, it := range f.items {
		if f.is("pod") && it.file.Role != JobPod && it.Namespace != "" &&
			(it.Values["code"] != "" || it.Values["value"] == "CrashLoopBackOff" || it.Values["value"] == "Error") {
			return Pod{Namespace: it.Namespace, Name: f.name(), Container: it.Values["container"], SeenIn: it.file.Path, Explains: f.subject}, true
		}
	}
	return Pod{}, false
}

// controllers are the healthy pods whose logs say why machines never came, or a node never drained.
var controllers = map[string]Pod{
	"operator/machine-api":    {Name: "machine-api-controllers", Container: "machine-controller"},
	"machine":                 {Name: "machine-api-controllers", Container: "machine-controller"},
	"operator/machine-config": {Name: "machine-config-controller", Container: "machine-config-controller"},
	"nodepool":                {Name: "capi-provider", Container: "manager"},
}

// controllerOf names a subject's controller in full where the state lists it, and else by its stem.
func (d *diagnosis) controllerOf(f *finding) (Pod, bool) {
	kind, _ := observe.Split(f.subject)
	pod, known := controllers[f.subject]
	if !known {
		pod, known = controllers[kind]
	}
	if !known || f.kind() != brokenKind {
		return Pod{}, false
	}
	pod.Explains, pod.SeenIn = f.subject, f.lead.file.Path
	for i := range d.Files {
		if listed := d.healthyPods(&d.Files[i], pod.Name); len(listed) == 1 {
			pod.Name, pod.Namespace, pod.SeenIn = listed[0].name, listed[0].Namespace, d.Files[i].Path
			break
		}
	}
	return pod, true
}

// controllersUnderTest are the gathered controllers that are not the platform's own.
// When a wait has no cause in any state, their logs may say what they were refused.
// Their container is taken to be kubebuilder's "manager".
func (d *diagnosis) controllersUnderTest() (pods []Pod) {
	for _, file := range d.Files {
		for subject, sightings := range file.Healthy {
			kind, name := observe.Split(subject)
			seen := sightings[0]
			controls := kind == "pod" && (strings.Contains(name, "controller-") || strings.Contains(name, "operator-"))
			if controls && file.Role == ClusterState && seen.Source == observe.Status && !isPlatform(seen.Namespace) {
				pods = append(pods, Pod{Namespace: seen.Namespace, Name: name, Container: "manager", SeenIn: file.Path})
			}
		}
	}
	slices.SortFunc(pods, func(a, b Pod) int { return strings.Compare(a.Name, b.Name) })
	return pods
}
