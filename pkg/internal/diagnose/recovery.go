package diagnose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// eventsRepeatWithin is longer than any controller's back-off, so a trouble
	// that lasts has an event newer than this.
	eventsRepeatWithin = 20 * time.Minute
	clockSlack         = time.Minute
)

var itoa = strconv.Itoa

// seenHealthy applies "the last state wins". Silence is not recovery.
func (d *diagnosis) seenHealthy(it *item) (report.Role, string) {
	if it.ends() && !it.Rule.Transient || it.Rule.Supporting && it.Source > observe.Event && it.Last.Listing == 0 {
		return "", ""
	}
	for i := range d.Files {
		file := &d.Files[i]
		if file.Cluster != it.file.Cluster && file.Cluster != "" && it.file.Cluster != "" {
			continue
		}
		for _, subject := range []string{it.Subject, it.about()} {
			for _, seen := range file.Healthy[subject] {
				if sameNamespace(seen.Namespace, it.Namespace) && heals(seen, file, it) {
					return report.Recovered, "It was seen healthy afterwards, " + where(file, it, seen.At) + "."
				}
			}
		}
		if at, found := d.replaced(file, it); found {
			return report.Recovered, "Its workload was seen healthy afterwards, " + where(file, it, at) + "."
		}
	}
	return "", ""
}

func where(file *File, of *item, at observe.Position) string {
	if file == of.file {
		return "on line " + itoa(at.Line)
	}
	return "in " + rules.Quote(file.Path[strings.LastIndexByte(file.Path, '/')+1:])
}

func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

var (
	succeeded = regexp.MustCompile(`^(?:Successful|Ensured)|(?:Succeeded|Completed)$`)
	// gotFurther are the events of a pod that is past scheduling, mounting or pulling.
	gotFurther = regexp.MustCompile(`^(?:Scheduled|Pulled|Created|Started|NodeReady)$`)
)

func heals(seen observe.Sighting, file *File, it *item) bool {
	switch {
	case seen.Source == observe.Event:
		ends := succeeded.MatchString(seen.Reason) || it.Rule.Transient && gotFurther.MatchString(seen.Reason)
		return ends && it.Source == observe.Event && file == it.file && eventIsLater(seen.At, it.Last)
	case it.Source == observe.Event:
		// An event is history, so the object's state outranks it wherever it stands.
		return file != it.file || seen.Source != observe.Log || seen.At.Seq > it.Last.Seq
	case file == it.file:
		return seen.At.Seq > it.Last.Seq
	}
	// Gathered state is later than any log, and an object surer than a table of it.
	return file.Role == ClusterState && it.file.Role != ClusterState && seen.Source > observe.Event ||
		file.Role == it.file.Role && seen.Source == observe.Status && it.Source < observe.Status
}

func eventIsLater(a, b observe.Position) bool {
	switch {
	case !a.Time.IsZero() && !b.Time.IsZero() && !a.Time.Equal(b.Time):
		return a.Time.After(b.Time)
	case a.Age > time.Nanosecond && b.Age > time.Nanosecond && a.Age != b.Age:
		return a.Age < b.Age
	}
	return a.Seq > b.Seq
}

type namedSighting struct {
	observe.Sighting
	name string
}

func (d *diagnosis) healthyPods(file *File, stem string) []namedSighting {
	if d.workloads == nil {
		d.workloads = map[*File]map[string][]namedSighting{}
	}
	if d.workloads[file] == nil {
		pods := map[string][]namedSighting{}
		for subject, sightings := range file.Healthy {
			kind, name := observe.Split(subject)
			for _, seen := range sightings {
				if kind == "pod" && seen.Source != observe.Event {
					pods[observe.Stem(name)] = append(pods[observe.Stem(name)], namedSighting{seen, name})
				}
			}
		}
		for _, sightings := range pods {
			slices.SortFunc(sightings, func(a, b namedSighting) int { return a.At.Seq - b.At.Seq })
		}
		d.workloads[file] = pods
	}
	return d.workloads[file][stem]
}

// replaced finds that a pod's workload is well: a retry completed, a later listing
// has its successor, or its rollout finished.
func (d *diagnosis) replaced(file *File, it *item) (observe.Position, bool) {
	kind, name := observe.Split(it.Subject)
	if it.About != "" {
		kind, name = observe.Split(it.About)
	}
	if kind != "pod" && kind != "replicaset" {
		return observe.Position{}, false
	}
	stem := observe.Stem(name)
	for _, pod := range d.healthyPods(file, stem) {
		later := file == it.file && it.Last.Listing > 0 && pod.At.Listing > it.Last.Listing
		retried := it.Rule.Kind == brokenKind && it.Rule.Transient && it.Source > observe.Event
		if kind == "pod" && pod.name != name && sameNamespace(pod.Namespace, it.Namespace) && (later || retried) {
			return pod.At, true
		}
	}
	for _, owner := range []string{"deployment/", "statefulset/", "daemonset/", "job/"} {
		for _, seen := range file.Healthy[owner+stem] {
			if file == it.file && seen.Source == observe.Log && seen.At.Seq > it.Last.Seq {
				return seen.At, true
			}
		}
	}
	return observe.Position{}, false
}

// outsideWindow sets aside gathered trouble that began after the failed step
// had ended, and events that had stopped before it began.
func (d *diagnosis) outsideWindow(it *item) (report.Role, string) {
	if d.failed == nil || it.file.Role != ClusterState {
		return "", ""
	}
	// A pod's state has no onset to go by.
	if began := it.First.Time; !d.failed.End.IsZero() && began.After(d.failed.End.Add(clockSlack)) {
		return report.Noise, "It began after the failed step had ended."
	}
	if last := it.Last.Time; it.Source == observe.Event && !last.IsZero() && last.Before(d.failed.Start.Add(-eventsRepeatWithin)) {
		return report.Noise, "It had stopped before the failed step began."
	}
	return "", ""
}

// oldEvent sets aside an event that the state of its object does not bear out.
func (d *diagnosis) oldEvent() check {
	var newest time.Time
	var broken map[string]bool
	hasState, hasOperators, ends := false, false, false
	return func(it *item) (report.Role, string) {
		if broken == nil {
			broken = map[string]bool{}
			for _, other := range d.items {
				ends = ends || other.aside == "" && other.ends()
				if other.aside == "" && other.Source > observe.Event {
					broken[other.Subject] = true
				}
			}
			for _, file := range d.Files {
				hasOperators = hasOperators || file.Healthy["operator/etcd"] != nil
				hasState = hasState || hasOperators || len(file.PodNamespaces) > 0
				if file.End.Time.After(newest) {
					newest = file.End.Time
				}
			}
		}
		if it.Source != observe.Event || it.Test != "" || broken[it.About] || strings.HasSuffix(it.About, "/unnamed") && len(broken) > 0 {
			return "", ""
		}
		kind, name := observe.Split(it.About)
		failed, last := ends || d.jobFailed(), it.Last.Time
		stale := !last.IsZero() && newest.Sub(last) > eventsRepeatWithin
		switch {
		case kind == "pod" && it.file.Role == ClusterState && d.listsPodsOf(it.Namespace):
			return report.Noise, "The pod is gone from the gathered state."
		case (stale || !failed || it.Rule.Transient) && kind != "pod" && d.hasHealthyPod(name, it.Namespace):
			return report.Recovered, "The workload has a healthy pod."
		case !failed && (stale || hasState && it.Rule.Transient || hasOperators && isPlatform(it.Namespace) && !d.hasBrokenOperator()):
			return report.Noise, "It is an old warning that no present state bears out."
		}
		return "", ""
	}
}

func (d *diagnosis) hasBrokenOperator() bool {
	return slices.ContainsFunc(d.items, func(it *item) bool {
		return it.aside == "" && it.Source > observe.Event && !it.Rule.Supporting && strings.HasPrefix(it.Subject, "operator/")
	})
}

func (d *diagnosis) listsPodsOf(namespace string) bool {
	return slices.ContainsFunc(d.Files, func(file File) bool { return file.Role == ClusterState && file.PodNamespaces[namespace] })
}

func (d *diagnosis) hasHealthyPod(workload, namespace string) bool {
	for i := range d.Files {
		for _, pod := range d.healthyPods(&d.Files[i], observe.Stem(workload)) {
			// Without a failure, the pods of a newer ReplicaSet show recovery as well.
			if sameNamespace(pod.Namespace, namespace) && (strings.HasPrefix(pod.name, workload+"-") || isPlatform(namespace) && !d.jobFailed()) {
				return true
			}
		}
	}
	return false
}

func isPlatform(namespace string) bool {
	return strings.HasPrefix(namespace, "openshift-") || strings.HasPrefix(namespace, "kube-")
}
