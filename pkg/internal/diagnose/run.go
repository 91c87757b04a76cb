package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// IndexedRun is the input with the indexes built from it. Filters, relations and doubts only read it.
type IndexedRun struct {
	Input
	Steps []*Step
	// FailedStep is the earliest step that failed the job, or nil.
	FailedStep *Step

	files []*InputFile
	items []*Item
	// endings holds each file's stops and exits in order, and interrupts only its timeouts and aborts.
	endings, interrupts map[*InputFile][]*Item
	// troubled holds the subjects whose state is unhealthy in some file.
	troubled map[observation.Subject]bool
	// healthyPods holds the pods that were seen healthy, by workload name.
	healthyPods map[string][]healthyPod
	nonBlocking map[string][]nonBlockingTest
	// dumpsCluster holds the tests that printed trouble in more than one namespace.
	dumpsCluster map[string]bool
	newest       time.Time
	objects      int
	// listsPods is true when some file lists pods, and operatorsAreHealthy when one lists operators and none is broken.
	listsPods, operatorsAreHealthy bool
	// failedStepTests holds the keys of the tests that the failed step's own output says have failed.
	failedStepTests map[string]bool
	// inFinalError holds the operators named in a wait's final error, or the wait's own subject if it was stuck on a manifest.
	inFinalError map[observation.Subject]bool
	// stepWasInterrupted is true when a timeout or an abort is why the failed step failed.
	stepWasInterrupted bool

	// The fields below are set after the filters have run.

	// Findings has one entry for each subject, in the order of the subjects.
	Findings []*Finding
	// Output holds the lines of the failed output, the likeliest reason first.
	Output []errorline.Candidate
	job    *Finding
	// Tests are the failed tests that count.
	Tests []*Finding
	// HasFailure is true when the input reports a failure, as opposed to only showing unhealthy objects.
	HasFailure bool
	// testsFailedAlike is true when so many tests failed, or so many in one way, that they likely share a cause.
	testsFailedAlike bool
	// rolloutNamespaces holds the known namespaces of the rollouts that did not finish.
	rolloutNamespaces map[string]bool
}

// Item is an observation in its file.
type Item struct {
	*observation.Observation
	File        *InputFile
	Persistence Persistence
	// IsInterval is true for an outage that has ended. AffectedTests holds the keys of the failed tests that it explains.
	IsInterval    bool
	AffectedTests []string

	// recordedStep is the step that printed it, or nil if the run has no record of that.
	recordedStep *Step
	// testKey is the key of Test, once the item is in a finding.
	testKey string
}

type healthyPod struct {
	observation.Sighting
	name string
	file *InputFile
}

type nonBlockingTest struct {
	observation.NonBlockingTest
	file *InputFile
}

func newRun(input Input) *IndexedRun {
	r := &IndexedRun{
		Input: input, endings: map[*InputFile][]*Item{}, interrupts: map[*InputFile][]*Item{}, troubled: map[observation.Subject]bool{},
		healthyPods: map[string][]healthyPod{}, nonBlocking: map[string][]nonBlockingTest{}, dumpsCluster: map[string]bool{},
	}
	for i := range input.Files {
		r.files = append(r.files, &input.Files[i])
	}
	slices.SortFunc(r.files, compareFiles)
	r.indexSteps()
	for _, file := range r.files {
		r.indexFile(file)
	}
	for _, it := range r.items {
		it.Persistence = r.persistence(it)
		r.stepWasInterrupted = r.stepWasInterrupted || r.endedFailedStep(it)
		if it.Subject.Kind == observation.Operator && it.Source.IsState() && !it.Rule.Supporting {
			r.operatorsAreHealthy = false
		}
	}
	r.indexIntervals()
	for _, it := range r.items {
		it.recordedStep = r.step(it.step())
	}
	r.failedStepTests = r.testsOfFailedStep()
	r.inFinalError = r.operatorsInFinalError()
	return r
}

// compareFiles puts a step's own files before ci-operator's copy of them.
func compareFiles(a, b *InputFile) int {
	return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(b.Step, a.Step), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Member, b.Member))
}

func (r *IndexedRun) indexFile(file *InputFile) {
	namespaces := map[string]string{}
	for _, o := range file.Observations {
		if o.Test != "" && o.Namespace != "" {
			namespaces[o.Test] = cmp.Or(namespaces[o.Test], o.Namespace)
			r.dumpsCluster[o.Test] = r.dumpsCluster[o.Test] || namespaces[o.Test] != o.Namespace
		}
		it := &Item{Observation: r.timeoutIfDue(o), File: file}
		r.items = append(r.items, it)
		if it.isEnding() && !it.FromPassingTest {
			r.endings[file] = append(r.endings[file], it)
			if it.isInterrupt() {
				r.interrupts[file] = append(r.interrupts[file], it)
			}
		}
		if it.Source.IsState() {
			r.troubled[it.Subject] = true
		}
	}
	r.listsPods = r.listsPods || len(file.PodNamespaces) > 0
	for subject, sightings := range file.Healthy {
		r.operatorsAreHealthy = r.operatorsAreHealthy || subject.Kind == observation.Operator
		for _, seen := range sightings {
			if subject.Kind == observation.Pod && seen.Source != observation.Event {
				stem := observation.WorkloadName(subject.Name)
				r.healthyPods[stem] = append(r.healthyPods[stem], healthyPod{seen, subject.Name, file})
			}
		}
	}
	for _, test := range file.NonBlockingTests {
		key := observation.TestKey(test.Name)
		r.nonBlocking[key] = append(r.nonBlocking[key], nonBlockingTest{test, file})
	}
	r.objects += file.Objects
	if file.End.Time.After(r.newest) {
		r.newest = file.End.Time
	}
}

// timeoutIfDue treats an interrupt at or after the job's deadline as a timeout.
// ci-operator then deletes the running step's pod, whose log says only "Entrypoint
// received interrupt: terminated". The job's own log is uploaded after the post steps.
func (r *IndexedRun) timeoutIfDue(o *observation.Observation) *observation.Observation {
	if o.Rule.Category != report.Aborted || r.Deadline.IsZero() || o.First.Time.Before(r.Deadline) {
		return o
	}
	rule := r.Rules.ForState("ProwJob State=pending Pod running timeout")
	if rule == nil { // a rule file has disabled it
		return o
	}
	timeout := *o
	timeout.Rule, timeout.Values = rule, rules.Values{"limit_of_job": r.Deadline.Sub(r.Job.Started).String()}
	timeout.Subject = observation.ParseSubject(rule.Subject.Plain(timeout.Values))
	return &timeout
}

// jobFailed is true when the run's own files say that it is red.
func (r *IndexedRun) jobFailed() bool {
	red := []report.Result{report.ResultFailure, report.ResultAborted, report.ResultError}
	return r.FailedStep != nil || slices.Contains(red, r.Job.Result)
}

// hasEnding is true when the job is red, or some log has a stop or an exit.
func (r *IndexedRun) hasEnding() bool { return r.jobFailed() || len(r.endings) > 0 }

// hasHealthyPod is true when the named workload, or the named pod's workload, has a healthy pod that fits.
func (r *IndexedRun) hasHealthyPod(name, namespace string, fits func(healthyPod) bool) bool {
	return slices.ContainsFunc(r.healthyPods[observation.WorkloadName(name)], func(pod healthyPod) bool {
		return sameNamespace(pod.Namespace, namespace) && fits(pod)
	})
}

// sameNamespace is also true where one is not known, as in a table without that column.
func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

// about is the object that the item describes.
func (it *Item) about() observation.Subject { return cmp.Or(it.About, it.File.Explains) }

// step is the step that printed the item, where that is known.
func (it *Item) step() string { return cmp.Or(it.File.Step, it.Step) }

func (it *Item) isEnding() bool { return it.Rule.Kind == rules.Stop || it.Rule.Kind == rules.Exit }

// isInterrupt is true for a timeout or an abort, which end a process from outside.
func (it *Item) isInterrupt() bool {
	return it.Rule.Kind == rules.Stop && (it.Rule.Category == report.JobTimeout || it.Rule.Category == report.Aborted)
}

// isDisruption is true for a pod that the cluster ended.
func (it *Item) isDisruption() bool {
	return it.Subject.Kind == observation.Pod && vocabulary.Name.Disruption.In(it.Facts.Value)
}

// isTentative is true for a transient error that healthy runs have too, and for a catch-all rule's match.
func (it *Item) isTentative() bool { return it.Rule.Transient || it.Rule.Weak }

// text is what the item says, for looking up names and words in.
func (it *Item) text() string {
	return strings.Join([]string{it.Evidence.Text, it.Values["reason"], it.Values["detail"]}, " ")
}
