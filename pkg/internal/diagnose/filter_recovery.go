package diagnose

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Filters for trouble that went away. The latest state counts, and a log that goes quiet has not shown recovery.

const (
	// eventsRepeatWithin is longer than any controller's back-off, so trouble that lasts has a newer event.
	eventsRepeatWithin = 20 * time.Minute
	clockSlack         = time.Minute
)

var seenHealthy = &Filter{
	ID: "seen-healthy", Role: report.Recovered, Doc: "It was seen healthy afterwards.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		if r.explainsFinalError(it) && r.troubled[it.Subject] {
			return false
		}
		return it.canRecover() && slices.ContainsFunc(r.files, func(file *InputFile) bool {
			showsRecovery := func(seen observation.Sighting) bool {
				return sameNamespace(seen.Namespace, it.Namespace) && isLater(seen, file, it)
			}
			return sameCluster(file, it.File) &&
				(slices.ContainsFunc(file.Healthy[it.Subject], showsRecovery) || slices.ContainsFunc(file.Healthy[it.about()], showsRecovery))
		})
	},
}

func (it *Item) canRecover() bool {
	// An operator that is only Progressing is recorded as healthy too, from the same object.
	alsoHealthy := it.Rule.Supporting && it.Source.IsState() && it.Last.Listing == 0
	// "Cluster operator insights is not available" failed the upgrade test, however that operator fares later.
	failedATest := it.InFailure && it.Subject.Kind == observation.Operator
	return !it.IsInterval && !alsoHealthy && !failedATest && (!it.isEnding() || it.Rule.Transient)
}

func sameCluster(a, b *InputFile) bool {
	return a.Cluster == b.Cluster || a.Cluster == "" || b.Cluster == ""
}

// isLater is true when a healthy sighting in a file is newer or more reliable than an item.
func isLater(seen observation.Sighting, file *InputFile, it *Item) bool {
	switch {
	case seen.Source == observation.Event:
		ends := vocabulary.Event.Succeeded.In(seen.Reason) || it.Rule.Transient && vocabulary.Event.GotFurther.In(seen.Reason)
		return ends && it.Source == observation.Event && file == it.File && eventIsLater(seen.At, it.Last)
	case it.Source == observation.Event && seen.Source.IsState():
		return true // a state is current, and an event is history, whatever their order
	case file == it.File:
		return seen.At.Seq > it.Last.Seq
	case file.Role == it.File.Role:
		return seen.Source == observation.Status && it.Source < observation.Status
	}
	return file.Role == ClusterState && seen.Source.IsState() // gathered after every log was written
}

func eventIsLater(a, b observation.Position) bool {
	switch {
	case !b.Time.IsZero() && !a.Time.Equal(b.Time):
		return a.Time.After(b.Time)
	case a.Age > 0 && a.Age != b.Age:
		return a.Age < b.Age
	}
	return a.Seq > b.Seq
}

var workloadRecovered = &Filter{
	ID: "workload-recovered", Role: report.Recovered,
	Doc: "Its workload was healthy afterwards: a retry completed, a replacement pod is running, or the rollout finished.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		subject := it.Subject
		if it.About.Name != "" {
			subject = it.About
		}
		switch {
		case !it.canRecover():
			return false
		case subject.Kind == observation.Pod:
			return r.hasSuccessor(it, subject.Name) || rolledOutAfter(it, subject.Name)
		case subject.Kind == observation.ReplicaSet && rolledOutAfter(it, subject.Name):
			return true
		}
		mayHavePassed := r.isStale(it) || it.Rule.Transient || !r.hasEnding()
		return r.isUnconfirmedEvent(it) && mayHavePassed && r.hasHealthyPod(subject.Name, it.Namespace, func(pod healthyPod) bool {
			// The platform rolls out all the time, so without a failure a newer ReplicaSet's pod will do.
			return strings.HasPrefix(pod.name, subject.Name+"-") || vocabulary.Namespace.Platform.In(it.Namespace) && !r.jobFailed()
		})
	},
}

func (r *IndexedRun) hasSuccessor(it *Item, name string) bool {
	// A Job's failed pod stays in the list beside the one that completed.
	isFailedAttempt := it.Rule.Kind == rules.Broken && it.Rule.Transient && it.Source.IsState()
	return r.hasHealthyPod(name, it.Namespace, func(pod healthyPod) bool {
		inLaterListing := pod.file == it.File && it.Last.Listing > 0 && pod.At.Listing > it.Last.Listing
		return pod.name != name && sameCluster(pod.file, it.File) && (inLaterListing || isFailedAttempt)
	})
}

func rolledOutAfter(it *Item, name string) bool {
	return slices.ContainsFunc(vocabulary.Kind.Workloads, func(kind observation.Kind) bool {
		workload := observation.Subject{Kind: kind, Name: observation.WorkloadName(name)}
		return slices.ContainsFunc(it.File.Healthy[workload], func(seen observation.Sighting) bool {
			return seen.Source == observation.Log && seen.At.Seq > it.Last.Seq
		})
	})
}

// markerAfter is true when a later line of the item's step is a marker that fits.
func markerAfter(it *Item, fits func(*observation.Sighting) bool) bool {
	return slices.ContainsFunc(it.File.Markers, func(marker *observation.Sighting) bool {
		return marker.At.Seq > it.Last.Seq && (marker.Step == it.Step || marker.Step == "") && fits(marker)
	})
}

var cleared = &Filter{
	ID: "cleared", Role: report.Recovered, Doc: "A later line shows that this problem was resolved.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		stop := r.nextStop(it)
		return markerAfter(it, func(marker *observation.Sighting) bool {
			clears := marker.Rule.Clears
			switch {
			case it.Test != "": // what a failed test printed is not undone by the next one passing
				return slices.Contains(clears, rules.All)
			case clears.Covers(it.Rule.Category):
				return true
			case !it.Rule.Transient || it.Source != observation.Log || r.explainsFinalError(it):
				return false
			}
			keepsComing := it.Count >= repeats && it.Persistence == UntilFailure
			isOver := slices.Contains(clears, rules.Progress) || slices.Contains(clears, rules.Calm) && !keepsComing
			return isOver && marker.At.Seq <= stop
		})
	},
}

// nextStop is the Seq of the first final failure after transient trouble. Any success after that belongs to the clean-up.
func (r *IndexedRun) nextStop(it *Item) int {
	next := math.MaxInt
	if it.isEnding() || !it.Rule.Transient {
		return next
	}
	for _, stop := range r.endings[it.File] {
		final := stop.Rule.Kind == rules.Stop && !stop.Rule.Transient && stop.Test == ""
		if final && it.Last.Seq <= stop.Last.Seq {
			next = min(next, stop.Last.Seq)
		}
	}
	return next
}

var movedOn = &Filter{
	ID: "moved-on", Role: report.Recovered, Doc: "The log shows a success after it, and nothing fails.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		isMessage := it.Source == observation.Log && it.Test == "" && it.Subject.Kind != observation.Operator
		fails := slices.ContainsFunc(r.endings[it.File], func(ending *Item) bool { return !ending.Rule.Transient || !goesOn(ending) })
		return isMessage && !fails && !r.jobFailed() && goesOn(it)
	},
}

func goesOn(it *Item) bool {
	return markerAfter(it, func(marker *observation.Sighting) bool { return slices.Contains(marker.Rule.Clears, rules.Progress) })
}

var retried = &Filter{
	ID: "retried", Role: report.Recovered, Doc: "It was retried, and the later attempt has its own result.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		return slices.ContainsFunc(it.File.Markers, func(retry *observation.Sighting) bool {
			if retry.Rule.Kind != rules.Retry || retry.At.Seq < it.Last.Seq {
				return false
			}
			ends := slices.ContainsFunc(r.endings[it.File], func(ending *Item) bool {
				return ending.Step == it.Step && ending.Last.Seq > retry.At.Seq
			})
			return ends && slices.ContainsFunc(it.File.Observations, func(o *observation.Observation) bool {
				return o.Last.Seq > retry.At.Seq && (o.Rule.Kind == rules.Stop || o.Rule.Kind == rules.Cause)
			})
		})
	},
}

var outsideWindow = &Filter{
	ID: "outside-window", Role: report.Noise, Doc: "It began after the failed step ended, or stopped before that step began.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		step := r.FailedStep
		if step == nil || it.File.Role != ClusterState {
			return false
		}
		late := !step.End.IsZero() && it.First.Time.After(step.End.Add(clockSlack))
		early := it.Source == observation.Event && !it.Last.Time.IsZero() && it.Last.Time.Before(step.Start.Add(-eventsRepeatWithin))
		return late || early
	},
}

// isUnconfirmedEvent is true for an event about an object whose state is not unhealthy in any file.
func (r *IndexedRun) isUnconfirmedEvent(it *Item) bool {
	mayBeAny := it.About.Name == observation.Unnamed && len(r.troubled) > 0
	return it.Source == observation.Event && it.Test == "" && !r.troubled[it.About] && !mayBeAny
}

func (r *IndexedRun) isStale(it *Item) bool {
	return !it.Last.Time.IsZero() && r.newest.Sub(it.Last.Time) > eventsRepeatWithin
}

var podGone = &Filter{
	ID: "pod-gone", Role: report.Noise, Doc: "The event's pod is gone from the gathered state.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		return r.isUnconfirmedEvent(it) && it.About.Kind == observation.Pod && it.File.Role == ClusterState &&
			slices.ContainsFunc(r.files, func(file *InputFile) bool { return file.Role == ClusterState && file.PodNamespaces[it.Namespace] })
	},
}

var oldEvent = &Filter{
	ID: "old-event", Role: report.Noise, Doc: "Nothing failed, and the current state does not confirm this warning.",
	Excludes: func(r *IndexedRun, it *Item) bool {
		if !r.isUnconfirmedEvent(it) || r.hasEnding() {
			return false
		}
		platformIsHealthy := r.operatorsAreHealthy && vocabulary.Namespace.Platform.In(it.Namespace)
		return r.isStale(it) || platformIsHealthy || it.Rule.Transient && (r.listsPods || r.operatorsAreHealthy)
	},
}
