package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// The relations between the job and its failures, and among those.

// isJob is true for the one finding that has no items.
func (f *Finding) isJob() bool { return f.Items == nil }

var endedJob = &Relation{
	ID: "ended-job", Doc: "It failed, and nothing else that is still broken explains it.",
	Effect: (*Finding).isJob, Cause: func(f *Finding) bool { return f.isFailure() || f.Rule.Kind == rules.Wait },
	Strength: func(r *IndexedRun, _, failure *Finding) Strength {
		switch {
		case r.Job.Result == report.ResultSuccess:
			return Unrelated
		case failure.Rule.Kind == rules.Wait: // the log ends while a program waits
			return Coincident.If(!r.HasFailure && !r.isRunning())
		case failure.Category == report.Aborted && r.Job.Result == report.ResultAborted:
			isTimeout := func(f *Finding) bool { return f.Category == report.JobTimeout && f.Excluded == nil }
			return Quoted.If(!slices.ContainsFunc(r.Findings, isTimeout))
		case failure.isTest():
			return Nearby
		case failure.Category == report.JobTimeout:
			return Named
		case failure.IsUnmatched, failure.Rule.Weak, failure.Category == report.Aborted:
			return Coincident
		}
		return Named
	},
}

var stillBroken = &Relation{
	ID: "still-broken", Doc: "It is still broken where the input ends, and nothing else there explains it.",
	Effect: (*Finding).isJob, Cause: (*Finding).isTrouble,
	Strength: func(r *IndexedRun, _, f *Finding) Strength {
		const fewObjects = 5
		switch {
		case r.HasFailure, r.Job.Result == report.ResultSuccess, r.isRollingOut(f):
			return Unrelated
		case f.Category == report.Unknown: // among many objects some custom resource is always unready
			return Coincident.If(r.objects <= fewObjects)
		case f.Rule.Supporting:
			return Coincident.If(f.keepsFailingProbes())
		}
		// The pods of any cluster log errors.
		return Coincident.If(f.any(func(it *Item) bool { return !r.isListedAsHealthy(it.Facts.LoggingPod) || it.Source != observation.Log }))
	},
}

// keepsFailingProbes is true for an unready pod whose events show that it is not just starting.
func (f *Finding) keepsFailingProbes() bool {
	const patience = 5
	return f.isPod() && !vocabulary.Namespace.Platform.In(f.Namespace) && f.any(func(it *Item) bool { return it.Source.IsState() }) &&
		f.any(func(it *Item) bool { return it.Source == observation.Event && it.Count >= patience })
}

// isRollingOut is true for a platform pod that waits to be scheduled while other replicas serve,
// as the third kube-apiserver guard or router does for its anti-affinity.
func (r *IndexedRun) isRollingOut(f *Finding) bool {
	waits := f.Facts.Value == "Unschedulable" || f.hasCauseRule() && f.Rule.Transient && f.Category == report.WorkloadFailure
	return f.isPod() && waits && vocabulary.Namespace.Platform.In(f.Namespace) &&
		r.hasHealthyPod(f.Subject.Name, f.Namespace, func(healthyPod) bool { return true })
}

func (r *IndexedRun) isListedAsHealthy(name string) bool {
	return r.hasHealthyPod(name, "", func(pod healthyPod) bool { return pod.name == name && pod.Source.IsState() })
}

var stopBeforeTests = &Relation{
	ID: "stop-before-tests", Doc: "The cluster never came up, never upgraded or was lost, and the tests failed with it.",
	Effect: (*Finding).isTest,
	Cause: func(f *Finding) bool {
		ofCluster := f.Category == report.DegradedOperators || f.Category == report.CIInfrastructure || f.Rule.Stage == report.StageInstall
		return f.isStop() && ofCluster && !f.IsUnmatched
	},
	Strength: func(r *IndexedRun, test, stop *Finding) Strength {
		if stop.Test != "" { // such as "Cluster did not complete upgrade", in the upgrade test's message
			return Named.If(stop.isFirm() && stop.InFailure || stop.Rule.Stage == report.StageInstall && printedBy(test, stop.Item))
		}
		return Named.If(stop.isFirm() && !r.comesAfterTests(stop))
	},
}

// comesAfterTests is true for a stop that the tests did not wait for.
func (r *IndexedRun) comesAfterTests(stop *Finding) bool {
	return slices.ContainsFunc(r.Tests, func(test *Finding) bool {
		switch {
		case stop.Category == report.BuildFailure, stop.isInterrupt():
			return false
		case stop.File == test.File:
			return stop.Category != report.CIInfrastructure && (stop.Last.Seq >= test.First.Seq || stop.Rule.Transient)
		}
		return stop.File.Role > test.File.Role || stop.Category == report.WorkloadFailure || stop.Category == report.TestFailure
	})
}

var jobPodLost = &Relation{
	ID: "job-pod-lost", Doc: "The cluster ended the job's own pod, and that interrupted the job.",
	Effect:   func(f *Finding) bool { return f.isStop() && f.Category == report.Aborted },
	Cause:    func(f *Finding) bool { return f.File.Role == JobPod && f.any((*Item).isDisruption) },
	Strength: func(*IndexedRun, *Finding, *Finding) Strength { return Quoted },
}

var suiteSetup = &Relation{
	ID: "suite-setup", Doc: "The suite's set-up failed, and its tests with it.",
	Effect: (*Finding).isTest, Cause: func(f *Finding) bool { return f.isTest() && vocabulary.Name.SuiteSetup.In(f.Subject.Name) },
	Strength: func(*IndexedRun, *Finding, *Finding) Strength { return Named },
}

// ChildCause is the cause that most failed runs of an aggregated job share.
type ChildCause struct {
	report.Finding
	// Runs is how many have it.
	Runs int
}

var childRuns = &Relation{
	ID: "child-runs", Doc: "It is the most common cause among the runs that the job aggregates.",
	Effect: (*Finding).isFailure, Cause: func(f *Finding) bool { return f.Child != nil },
	Strength: func(*IndexedRun, *Finding, *Finding) Strength { return Quoted },
}

// childCause is nil unless most of the runs share a cause other than a failed test.
func (r *IndexedRun) childCause() *Finding {
	counts, best := map[string]int{}, ChildCause{}
	for _, child := range r.Children {
		if child == nil || slices.Contains([]report.Category{report.None, report.Unknown, report.TestFailure}, child.Category) {
			continue
		}
		counts[child.Signature]++
		if counts[child.Signature] > best.Runs {
			best = ChildCause{child.Findings[0], counts[child.Signature]}
		}
	}
	if 2*best.Runs <= len(r.Children) {
		return nil
	}
	kind, name, _ := strings.Cut(best.Subject, "/")
	rule := &rules.Rule{ID: best.Rule, Kind: rules.Context, Category: best.Category}
	f := &Finding{Items: []*Item{newItem(rule, observation.Subject{Kind: observation.Kind(kind), Name: name})}, Child: &best}
	f.finalize(nil)
	return f
}
