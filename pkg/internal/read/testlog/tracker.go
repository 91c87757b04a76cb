// Package testlog follows test runners through a log: go test, Ginkgo v1 and
// v2, openshift-tests and its aggregator, pytest and Mocha. It tells the collector whose
// output each line is, so that an error a passing test asked for is not mistaken for a cause.
package testlog

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// Bounds on the tests followed at once.
const (
	maxFailures  = collect.MaxFailedTests
	maxOpenTests = 2000
	// Several names may have one key.
	maxNames = 10_000
)

// Tracker follows the tests of one log.
type Tracker struct {
	collector *collect.Collector
	current   *test
	failures  []*failure
	byKey     map[string]*test
	// failedNames holds the exact names of the failures.
	failedNames map[string]bool

	goTests    goState
	ginkgo     ginkgoState
	origin     originState
	aggregator aggregatorState
	numbered   numberedState
}

// test is a stretch of output, and the test that it turns out to belong to.
// It is small, since a suite's log begins one every few lines.
type test struct {
	collect.Scope
	// reading is true while the lines go to the message; until then the collector's recent lines do.
	reading bool
	// wrapper marks a Go test that only runs a Ginkgo suite.
	wrapper bool
	printed *Message
}

func (t *test) message() *Message {
	if t.printed == nil {
		t.printed = &Message{}
	}
	return t.printed
}

// failure is a failed test, and the runner's line that says so.
type failure struct {
	*test
	from   collect.Origin
	marker string
}

// New starts a tracker that writes to the collector.
func New(c *collect.Collector) *Tracker {
	t := &Tracker{collector: c, byKey: map[string]*test{}, failedNames: map[string]bool{}}
	t.begin()
	return t
}

// Line takes the next line, and is true when that was a runner's own, which holds a
// test's name and must not be read as a message.
func (t *Tracker) Line(line *logline.Line) bool {
	if line.Format != logline.Text {
		return false
	}
	body := logline.TrimLeft(line.Body)
	if t.aggregatorLine(body, line.Unlogged()) || t.ginkgoLine(body) || len(body) > 0 && (t.goLine(body) || t.originLine(body) || t.pytestLine(body, line.Level) || t.numberedLine(body)) {
		return true
	}
	// openshift-tests prints a dump of any length between these and the test's result.
	if !t.current.reading && (logline.HasPrefix(body, "fail [") || logline.HasPrefix(body, "panic: ") || logline.HasPrefix(body, "[") && failedAt.MatchString(string(body))) {
		t.readRecent(t.current)
	}
	if t.current.reading && line.Level.IsLoud() {
		t.current.message().Add(t.collector.At.Line, string(body))
	}
	return false
}

// begin starts output whose test is not known yet.
func (t *Tracker) begin() { t.enter(&test{}) }

// Reset ends the current test's output, as a new step or command does.
func (t *Tracker) Reset() {
	t.ginkgo.naming = false
	t.begin()
}

func (t *Tracker) enter(next *test) {
	t.current, t.collector.Scope = next, &next.Scope
}

func (t *Tracker) pass(passed *test) {
	passed.Outcome, passed.printed, passed.reading = collect.Passed, nil, false
	t.collector.File.HasPassedTests = true
}

// fail marks a test as failed by the runner's line, marker.
func (t *Tracker) fail(runner observe.Runner, failed *test, marker []byte) {
	if failed.Outcome == collect.Failed {
		return
	}
	if !failed.reading {
		t.readRecent(failed)
	}
	failed.Outcome, failed.Info = collect.Failed, &observe.TestInfo{Runner: runner}
	if len(t.failures) < maxFailures {
		t.failures = append(t.failures, &failure{test: failed, from: t.collector.Here(observe.Log), marker: string(marker[:min(len(marker), lineBytes)])})
	} else {
		t.collector.OmitTest()
	}
	t.name(failed, failed.Test)
}

// readRecent begins a test's message with what it has printed so far.
func (t *Tracker) readRecent(running *test) {
	message := running.message()
	for line, text := range t.collector.Output(&running.Scope) {
		message.Add(line, text)
	}
	if running.reading = true; !message.Sure() {
		*message = Message{Before: message.Before, latest: message.latest}
	}
}

func (t *Tracker) name(failed *test, name string) {
	if failed.Test = name; name != "" && len(t.byKey) < maxFailures && len(t.failedNames) < maxNames {
		t.byKey[observe.TestKey(name)], t.failedNames[name] = failed, true
	}
}

// listed records a failure from a runner's closing list, unless its output was seen.
func (t *Tracker) listed(runner observe.Runner, name string, marker []byte) *test {
	if known := t.byKey[observe.TestKey(name)]; known != nil {
		return known
	}
	failed := &test{Scope: collect.Scope{Test: name}, reading: true}
	t.fail(runner, failed, marker)
	return failed
}

// Finish records the failures, now that retries and parents are known.
func (t *Tracker) Finish() {
	// No runner closed this test's output, so it may hold whatever ended the log.
	if t.current.Outcome == collect.Passed {
		t.current.Outcome = collect.Open
	}
	names := make([]string, len(t.failures))
	for i, failed := range t.failures {
		names[i] = failed.Test
	}
	parents := Parents(names)
	for _, failed := range t.failures {
		if failed.wrapper || parents[failed.Test] || failed.Test == "" {
			continue
		}
		if failed.Info.Runner == observe.OpenShiftTests {
			failed.Info.Verdict = t.origin.verdict(failed.Test)
		}
		failed.from.Scope = &failed.Scope
		Record(t.collector, failed.message(), failed.marker, failed.from)
	}
}

// Parents returns the Go tests among names that failed only because a subtest did.
func Parents(names []string) map[string]bool {
	parents := map[string]bool{}
	for _, name := range names {
		for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			parents[name[:end]] = true
		}
	}
	return parents
}

// excuse says that the failures of a test do not count.
func (t *Tracker) excuse(name string) { t.collector.NonBlocking(name, observe.TestInfo{}) }

// RecordInterrupt writes that a test was cut off, which is no failure of its own.
func RecordInterrupt(c *collect.Collector, name, why string, from collect.Origin) {
	from.Scope = nil
	c.State("Test", name, collect.State{Aspect: "Result", Value: "Interrupted", Message: why, Scanned: true}, from)
}

// Record writes the failure of from.Scope's test. The marker is its evidence
// where it left no message.
func Record(c *collect.Collector, message *Message, marker string, from collect.Origin) {
	state := collect.State{Aspect: "Result", Value: "Failed", Message: message.String(), Extra: rules.Values{"last_line": logline.Normalise([]byte(message.Before))}}
	state.Quote = func() (int, string) {
		if state.Message == "" {
			return from.At.Line, marker
		}
		return message.Line, state.Message
	}
	c.State("Test", from.Scope.Test, state, from)
}
