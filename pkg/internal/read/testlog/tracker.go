// Package testlog follows test runners through a log. It tells the collector which test
// printed each line, so that an error that a passing test expected is not mistaken for a
// cause, and records each failed test's lines as they were written.
package testlog

import (
	"cmp"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// Bounds on the tests followed at once.
const (
	maxFailures  = collect.MaxFailedTests
	maxOpenTests = 2000
	maxNames     = 10_000
)

// Tracker follows the tests of one log.
type Tracker struct {
	collector *collect.Collector
	current   *test
	failures  []*failure
	// byKey holds the failures by observation.TestKey of their names.
	byKey map[string][]*test
	// spare is a passed test's transcript, for the next test to use.
	spare *Transcript

	goTests    goState
	ginkgo     ginkgoState
	origin     originState
	aggregator aggregatorState
	numbered   numberedState
	section    sectionState
	maven      mavenState
	// jestFile is the file whose results Jest is printing.
	jestFile string
	// cargoPassed is true while cargo prints the output of the tests that passed.
	cargoPassed bool
	// unindented is true when the current line is not indented.
	unindented bool
}

// test is a stretch of output, and the test that it turns out to belong to.
// It is small, since a suite's log begins one every few lines.
type test struct {
	collect.Scope
	// output is nil until the lines are worth keeping. Until then they are in the collector's recent lines.
	output *Transcript
	// closed is true once further lines add nothing to the output.
	closed bool
	// wrapper marks a Go test that only runs a Ginkgo suite.
	wrapper bool
}

// failure is a failed test, and the runner's line that says so.
type failure struct {
	*test
	from   collect.Origin
	marker string
}

// New starts a tracker that writes to the collector.
func New(c *collect.Collector) *Tracker {
	t := &Tracker{collector: c, byKey: map[string][]*test{}}
	t.begin()
	return t
}

// Line reads the next line, and returns true if the runner itself printed it. Such a
// line holds a test's name and must not be read as a message.
func (t *Tracker) Line(line *logline.Line) bool {
	if line.Format == logline.Text && line.Level != logline.Debug {
		body := logline.TrimLeft(line.Body)
		t.unindented = len(body) == len(line.Body)
		if t.runnerLine(line, body) {
			return true
		}
		t.watchForFailure(logline.TrimLeft(line.Unlogged()), body)
	}
	if current := t.current; current.output != nil && !current.closed {
		current.output.Add(t.collector.At.Line, line)
	}
	return false
}

func (t *Tracker) runnerLine(line *logline.Line, body []byte) bool {
	if t.section.test != nil {
		t.followSection(line, body)
	}
	if t.aggregatorLine(body, line.Unlogged()) || t.ginkgoLine(body) {
		return true
	}
	// A shell's trace is no runner's line, though it may end a list or a name.
	if logline.HasPrefix(body, "+") && t.origin.list == noList && t.maven.list == "" && !t.numbered.naming {
		return false
	}
	return len(body) > 0 && (t.goLine(body) || t.originLine(body) || t.pytestLine(body, line.Level) || t.mavenLine(line, body) ||
		t.numberedLine(body) || t.headingLine(line, body))
}

// watchForFailure starts keeping lines when a failure begins. A dump of any length may come between that and the test's result.
func (t *Tracker) watchForFailure(unlogged, body []byte) {
	switch {
	case logline.HasPrefix(unlogged, raceOpening):
		t.watchForCrash(unlogged)
	case len(body) < len("fail ["):
	case logline.HasPrefix(body, "fail ["):
		t.keepOutput(t.current)
	case body[0] == '[':
		t.watchForSpecFailure(body)
	default:
		t.watchForCrash(body)
	}
}

// begin starts output whose test is not known yet.
func (t *Tracker) begin() { t.enter(&test{}) }

// Reset ends the current test's output, as a new step or command does.
func (t *Tracker) Reset() {
	t.endSpecName()
	t.begin()
}

func (t *Tracker) enter(next *test) {
	// Thousands of tests may fail, and each is kept to the end of the file.
	if left := t.current; left != nil && left != next && left.Outcome == collect.Failed && left.output != nil {
		if left.output.size() > left.output.thinned+failureBytes {
			left.output.thin(0)
		}
	}
	t.current = next
	t.collector.Scope = &next.Scope
	t.section = sectionState{}
}

func (t *Tracker) newTranscript() *Transcript {
	fresh := cmp.Or(t.spare, &Transcript{})
	t.spare = nil
	fresh.reset()
	return fresh
}

// keepOutput begins a test's transcript with what it has printed so far.
func (t *Tracker) keepOutput(running *test) {
	if running.output != nil {
		return
	}
	running.output = t.newTranscript()
	for number, line := range t.collector.RecentLines(&running.Scope) {
		if line.Format != logline.Text {
			line.Body = []byte(line.Message())
		}
		running.output.add(number, line.Body, line.Level)
	}
}

func (t *Tracker) pass(passed *test) {
	if passed.output != nil && passed.output != t.goTests.race {
		t.spare = passed.output
	}
	passed.Outcome = collect.Passed
	passed.output = nil
	t.collector.File.HasPassedTests = true
	t.collector.File.LastPass = t.collector.At.Seq
}

// fail marks a test as failed. marker is the runner's line that says so.
func (t *Tracker) fail(failed *test, info observation.TestInfo, marker []byte) {
	if failed.Outcome == collect.Failed {
		return
	}
	t.keepOutput(failed)
	failed.Outcome, failed.Info = collect.Failed, &info
	if len(t.failures) == maxFailures {
		t.collector.OmitTest()
		return
	}
	t.failures = append(t.failures, &failure{failed, t.collector.Here(observation.Log), string(marker[:min(len(marker), lineBytes)])})
	t.index(failed)
}

// index lets a failure be found by its name, once that is complete.
func (t *Tracker) index(failed *test) {
	if failed.Test != "" && len(t.byKey) < maxFailures {
		key := observation.TestKey(failed.Test)
		t.byKey[key] = append(t.byKey[key], failed)
	}
}

// failuresNamed returns the failures so far with this name and a compatible package.
func (t *Tracker) failuresNamed(name string, info observation.TestInfo) (found []*test) {
	for _, known := range t.byKey[observation.TestKey(name)] {
		if known.Info.SamePlace(info) {
			found = append(found, known)
		}
	}
	return found
}

// listed returns the failure that a runner's list or heading names, and records it if it is new.
func (t *Tracker) listed(name string, info observation.TestInfo, marker []byte) *test {
	if known := t.failuresNamed(name, info); known != nil {
		return known[0]
	}
	failed := &test{Scope: collect.Scope{Test: name}, output: &Transcript{}}
	t.fail(failed, info, marker)
	return failed
}

// markNonBlocking records that a test's failures do not fail the job.
func (t *Tracker) markNonBlocking(name string, info observation.TestInfo) {
	for _, known := range t.failuresNamed(name, info) {
		known.Info.Verdict = observation.NoVerdict
	}
	info.Verdict = observation.NoVerdict
	t.collector.NonBlocking(name, info)
}

// Finish records the failures, now that retries and parents are known.
func (t *Tracker) Finish() {
	// No runner closed this test's output, so it may hold whatever ended the log.
	if t.current.Outcome == collect.Passed {
		t.current.Outcome = collect.Open
	}
	t.endSpecName()
	t.endCrashedRun()
	var failed []FailedTest
	for _, f := range t.failures {
		if f.wrapper || f.Test == "" {
			continue
		}
		if f.Info.Runner == observation.OpenShiftTests {
			f.Info.Verdict = t.origin.verdict(f.Test)
		}
		f.from.Scope = &f.Scope
		failed = append(failed, FailedTest{From: f.from, Failure: f.output.Failure(), Marker: f.marker})
	}
	Record(t.collector, failed)
}
