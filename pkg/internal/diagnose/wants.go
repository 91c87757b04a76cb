package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Pod names a container whose log may say why something failed.
type Pod struct {
	Namespace, Name, Container string
	// SeenIn is the path of the file or archive that showed the pod.
	SeenIn string
	// Explains is the subject that the log may explain: the pod, what it controls, or none.
	Explains observation.Subject
}

// Wants is what the diagnosis would read next.
type Wants struct {
	// Operators asks for the cluster's operators, nodes and machines, which are small.
	Operators bool
	// Workloads asks for its pods and events, and for the failed step's other logs.
	Workloads bool
	// Intervals asks for the monitor's record of what was down when.
	Intervals bool
	// JobPod asks for Prow's record of the job's own pod.
	JobPod  bool
	PodLogs []Pod
	// Runs are the pages of an aggregated job's failed runs.
	Runs         []string
	RunsListedIn string
	// Baseline holds the paths of the logs that are worth comparing with green runs.
	Baseline []string
}

const maxPodLogs = 2

// Wants returns the further input that could change the answer.
func (r *Result) Wants() Wants {
	wants := Wants{Intervals: r.mayShareOutage(), Baseline: r.logsToCompare()}
	for _, cause := range r.Causes {
		failure := cause.Chain[0].Cause
		wants.JobPod = wants.JobPod || cause.Category == report.Aborted
		if r.mayGoDeeper(cause) {
			wants.Operators = true
			wants.Workloads = wants.Workloads || !failure.isTest() || failure.waits || len(r.Tests) >= manyTests
		}
		for _, it := range failure.Items {
			if wants.Runs == nil {
				wants.Runs, wants.RunsListedIn = it.File.Links, it.File.Path
			}
		}
		if len(wants.PodLogs) < maxPodLogs {
			wants.PodLogs = append(wants.PodLogs, r.logsOf(cause.Finding)...)
		}
	}
	if len(r.Causes) == 0 {
		wants.Operators, wants.Workloads = true, true
	} else if wants.PodLogs == nil && r.Causes[0].waits {
		wants.PodLogs = r.controllersUnderTest()
	}
	wants.PodLogs = wants.PodLogs[:min(len(wants.PodLogs), maxPodLogs)]
	return wants
}

// mayGoDeeper is false where the failure itself gives a firm reason, unless many tests share one.
func (r *Result) mayGoDeeper(cause Cause) bool {
	failure := cause.Chain[0].Cause
	stated := cause.hasCauseRule() && !cause.Rule.Transient && len(r.Tests) < severalTests
	switch {
	case failure.Category == report.InstallTimeout:
		return true
	case failure.isStop() && !failure.IsUnmatched:
		quoted := stated && cause.Chain[1].Strength == Quoted
		return failure.Rule.ExplainedBy != nil && !quoted
	}
	return !stated
}

// mayShareOutage is true when nothing explains the failed tests, and the monitor's intervals might.
func (r *Result) mayShareOutage() bool {
	unexplained := keep(r.Tests, func(test *Finding) bool { return r.Root(test).isTest() })
	waiting := keep(unexplained, func(test *Finding) bool { return test.waits })
	return len(waiting) >= severalTests || len(unexplained) >= massFailure ||
		slices.ContainsFunc(unexplained, func(test *Finding) bool { return lostAPI(test.text) })
}

// logsToCompare is nil unless the verdict rests on choosing a line of the output.
func (r *Result) logsToCompare() (paths []string) {
	if len(r.Causes) == 0 || !r.HasFailure {
		return nil
	}
	cause := r.Causes[0]
	tentative := cause.Chain[0].Cause.IsVague() && cause.Source == observation.Log && cause.isTentative()
	chosen := cause.IsVague() && !cause.isInterrupt() || tentative
	unquoted := len(cause.Chain) > 1 && cause.Chain[1].isOnlyLogged(func(*Item) bool { return false })
	unquoted = unquoted || r.hasOtherErrorBelow(cause.Finding)
	if unquoted {
		paths = append(paths, cause.File.Path)
	}
	for _, line := range r.Output[:min(len(r.Output), likelyLines)] {
		if (chosen || unquoted) && line.File.Member == "" && !slices.Contains(paths, line.File.Path) {
			paths = append(paths, line.File.Path)
		}
	}
	return paths
}

// WantsNewLines is true when the output gives no reason, so that a line which green runs do not print is the best lead.
func (r *Result) WantsNewLines() bool {
	if len(r.Causes) == 0 || !r.Causes[0].IsVague() {
		return false
	}
	return r.LikeliestError() == nil && r.polled() == nil
}

// logsOf returns the logs of a cause's crashed pods, and of its controller.
func (r *Result) logsOf(cause *Finding) (pods []Pod) {
	for _, f := range r.Parts(cause) {
		crashed := slices.IndexFunc(f.Items, func(it *Item) bool {
			exited := it.Facts.ExitCode != "" || it.Facts.Value == "CrashLoopBackOff" || it.Facts.Value == "Error"
			return exited && it.File.Role != JobPod && it.Namespace != ""
		})
		isCopy := f != cause && r.Links[f].Relation.Kind == SameAs
		if f.isPod() && crashed >= 0 && !isCopy {
			it := f.Items[crashed]
			pods = append(pods, Pod{
				Namespace: it.Namespace, Name: f.Subject.Name, Container: it.Facts.Container, SeenIn: it.File.Path, Explains: f.Subject,
			})
		}
	}
	if controller, known := vocabulary.ControllerOf(cause.Subject); known && cause.isBroken() {
		// Where no state lists the pod, its workload's name finds the log.
		pod := Pod{Name: controller.Workload, Container: controller.Container, SeenIn: cause.File.Path, Explains: cause.Subject}
		if listed := r.healthyPods[controller.Workload]; len(listed) > 0 {
			first := slices.MinFunc(listed, func(a, b healthyPod) int { return strings.Compare(a.name, b.name) })
			pod.Name, pod.Namespace, pod.SeenIn = first.name, first.Namespace, first.file.Path
		}
		pods = append(pods, pod)
	}
	return pods
}

// controllersUnderTest are the gathered controllers that are not the platform's own.
// When no state explains a wait, their logs may show a request that was denied.
// Their container is taken to be kubebuilder's "manager".
func (r *Result) controllersUnderTest() (pods []Pod) {
	for _, replicas := range r.healthyPods {
		for _, pod := range replicas {
			gathered := pod.file.Role == ClusterState && pod.Source == observation.Status
			if gathered && vocabulary.Name.Controller.In(pod.name) && !vocabulary.Namespace.Platform.In(pod.Namespace) {
				pods = append(pods, Pod{Namespace: pod.Namespace, Name: pod.name, Container: "manager", SeenIn: pod.file.Path})
			}
		}
	}
	slices.SortFunc(pods, func(a, b Pod) int { return strings.Compare(a.Name, b.Name) })
	return pods
}
