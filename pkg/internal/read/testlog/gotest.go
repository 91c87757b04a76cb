package testlog

import (
	"bytes"
	"cmp"
	"maps"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// goState follows the package whose tests are running.
type goState struct {
	open map[goKey]*test
	// pkg is the package of the latest event of "go test -json". Without that, a package is named only after its tests.
	pkg string
	// earlier is how many tests had failed before this package's.
	earlier int
	// crash is the output with the latest panic or leak, and race that with the first data race.
	crash *test
	race  *Transcript
	// ranSuite is true when the running test turned out to be a Ginkgo suite.
	ranSuite bool
}

// raceOpening begins with what looks like a logger's level.
const raceOpening = "WARNING: DATA RACE"

type goKey struct{ pkg, name string }

var (
	// gotestsum prints results in its own forms, and repeats each failure's output at the end.
	sumResult = search.MustCompile(`^(PASS|FAIL) (\S*?)\.?(Test\S+) (\(re-run \d+\) )?\(`)
	sumRepeat = search.MustCompile(`^=== (FAIL|SKIP): (?:(\S+) )?([A-Z]\S*) (?:\(re-run \d+\) )?\(`)
	goPackage = search.MustCompile(`^(ok|FAIL) +(\S+) +(?:[\d.]+s|\(cached\))`)
	// goRunning is an entry of the list that follows "panic: test timed out".
	goRunning = search.MustCompile(`^\s*((?:Test|Fuzz|Example)\S*) \([\dhms.]+\)$`)
)

// Event sets the test that printed the next line of "go test -json". Packages and parallel tests are interleaved in that stream.
func (t *Tracker) Event(pkg, name string) {
	running := t.goTests.open[goKey{pkg, name}]
	if running != nil {
		t.enter(running)
	} else if pkg != t.goTests.pkg {
		t.begin()
	}
	t.goTests.pkg = pkg
}

func (t *Tracker) goLine(body []byte) bool {
	switch {
	case logline.HasPrefix(body, "=== "):
		return t.goHeader(body)
	case logline.HasPrefix(body, "--- "):
		name := nameAfter(body, "--- PASS: ", "--- FAIL: ", "--- SKIP: ")
		if name != "" {
			t.goEnd(name, logline.HasPrefix(body, "--- FAIL"), body)
		}
		return name != ""
	case logline.HasPrefix(body, "ok "), logline.HasPrefix(body, "FAIL"), logline.HasPrefix(body, "PASS"):
		t.goSummary(body)
	}
	return false
}

// nameAfter is the word that follows one of the openings, or "".
func nameAfter(body []byte, openings ...string) string {
	for _, opening := range openings {
		if logline.HasPrefix(body, opening) {
			name, _, _ := bytes.Cut(logline.TrimLeft(body[len(opening):]), []byte(" "))
			return string(name)
		}
	}
	return ""
}

func goInfo(pkg, name string) observation.TestInfo {
	if strings.HasPrefix(name, "kuttl/") || name == "kuttl" {
		return observation.TestInfo{Runner: observation.Kuttl}
	}
	return observation.TestInfo{Runner: observation.GoTest, Package: strings.TrimPrefix(pkg, ".")}
}

func (t *Tracker) goHeader(body []byte) bool {
	if name := nameAfter(body, "=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE "); name != "" {
		t.enter(t.goTest(name))
		return true
	}
	parts := sumRepeat.FindSubmatch(body)
	switch {
	case parts == nil:
		return false
	case string(parts[1]) == "SKIP":
		t.begin()
		t.pass(t.current)
	default:
		name := string(parts[3])
		failed := t.listed(name, goInfo(string(parts[2]), name), body)
		failed.closed = !failed.output.IsEmpty()
		t.enter(failed)
		t.goTests.keep(failed)
	}
	return true
}

func (t *Tracker) goTest(name string) *test {
	running := t.goTests.open[goKey{t.goTests.pkg, name}]
	if running == nil {
		running = &test{Scope: collect.Scope{Test: name}, output: t.newTranscript()}
		t.goTests.keep(running)
	}
	return running
}

func (s *goState) keep(running *test) {
	if s.open == nil || len(s.open) >= maxOpenTests {
		s.open = map[goKey]*test{}
	}
	s.open[goKey{s.pkg, running.Test}] = running
}

func (t *Tracker) goEnd(name string, failed bool, marker []byte) {
	ended := t.goTest(name)
	delete(t.goTests.open, goKey{t.goTests.pkg, name})
	if !failed {
		t.pass(ended)
		t.begin()
		return
	}
	ended.wrapper = ended.wrapper || t.goTests.ranSuite
	t.goTests.ranSuite = false
	t.fail(ended, goInfo(t.goTests.pkg, name), marker)
	// An example prints what it got and what it wanted, without package testing's file:line prefix.
	ended.output.IsMessage = strings.HasPrefix(name, "Example")
	// Without -v a test's output follows its result.
	t.enter(ended)
}

// watchForCrash notes panics, races and goleak's reports. They name no test, and a package may fail with no failed test.
func (t *Tracker) watchForCrash(body []byte) {
	s := &t.goTests
	switch current := t.current; {
	case logline.HasPrefix(body, "panic: "), logline.HasPrefix(body, "fatal error: "), logline.HasPrefix(body, "goleak: "):
		// Package testing recovers a test's own panic, and prints the result first.
		isOwn := current.output.IsEmpty() || bytes.Contains(body, []byte(" [recovered")) || s.crash == current
		isOver := current.Outcome == collect.Failed && current.Info.Runner == observation.GoTest && !current.closed
		if isOver && !isOwn && t.unindented || logline.HasPrefix(body, "panic: test timed out") && !current.closed {
			t.begin()
		}
		t.keepOutput(t.current)
		if t.unindented {
			s.crash = t.current
		}
	case logline.HasPrefix(body, raceOpening):
		// Without -v the report comes before its test's result, and so directly after the previous failure.
		isOver := current.Outcome == collect.Failed && current.Info.Runner == observation.GoTest && s.open[goKey{s.pkg, current.Test}] == nil
		if isOver && t.unindented {
			t.begin()
		}
		t.keepOutput(t.current)
		s.race = cmp.Or(s.race, t.current.output)
	case logline.HasPrefix(body, "testing.go:") && bytes.Contains(body, []byte("race detected")):
		t.keepOutput(current)
		if s.race == nil || s.race == current.output {
			s.race = current.output
		} else if !current.closed {
			// The report was attributed to another test, or came before this one was named.
			report := s.race.Failure()
			for _, line := range report.Lines {
				current.output.add(report.Line, []byte(line), logline.Plain)
			}
		}
	}
}

// failCrashed fails the tests that a crash names, or else TestMain, which is gotestsum's name for a package as a whole.
func (t *Tracker) failCrashed(crash *test, pkg string, marker []byte) {
	var names []string
	lines := crash.output.Failure().Lines
	for _, line := range lines {
		if running := goRunning.FindStringSubmatch(line); running != nil {
			names = append(names, running[1])
		}
	}
	if names == nil {
		name := ""
		for _, frame := range message.Parse(lines.String()).Positions {
			name = cmp.Or(name, message.GoTestOf(frame))
		}
		if name == "" || strings.HasPrefix(crash.Test, name+"/") {
			name = cmp.Or(crash.Test, "TestMain")
		}
		names = []string{name}
	}
	// The list is sorted, so the last name is no parent of another. The crash's own lines become that test's.
	for i, name := range names {
		failed := crash
		if i < len(names)-1 {
			failed = &test{output: crash.output}
		}
		failed.Test = name
		t.fail(failed, goInfo(pkg, name), marker)
	}
}

// endCrashedRun is for a test binary that was run by itself, and so has no line for its package.
func (t *Tracker) endCrashedRun() {
	crash := t.goTests.crash
	if crash != nil && crash == t.current && crash.Outcome == collect.Open && crash.Test != "" {
		if found := crash.output.Failure(); len(message.Parse(found.Lines.String()).Positions) > 0 {
			t.failCrashed(crash, t.goTests.pkg, []byte(found.Key))
		}
	}
}

func (t *Tracker) goSummary(body []byte) {
	if parts := sumResult.FindSubmatch(body); parts != nil {
		name := string(parts[3])
		if info := goInfo(string(parts[2]), name); string(parts[1]) == "FAIL" {
			t.listed(name, info, body)
		} else if parts[4] != nil {
			t.markNonBlocking(name, info)
		}
		t.begin()
		return
	}
	if parts := goPackage.FindSubmatch(body); parts != nil {
		t.goPackageEnd(string(parts[2]), string(parts[1]) == "ok", body)
	} else if len(bytes.TrimSpace(body)) == len("FAIL") {
		t.begin()
	}
}

func (t *Tracker) goPackageEnd(pkg string, passed bool, marker []byte) {
	s := &t.goTests
	switch {
	case passed:
	case s.crash != nil && s.crash.Outcome == collect.Open:
		t.failCrashed(s.crash, pkg, marker)
	case s.race != nil && len(t.failures) == s.earlier:
		t.failCrashed(&test{output: s.race}, pkg, marker)
	}
	t.begin()
	for i, failed := range t.failures {
		info := failed.Info
		if info.Runner != observation.GoTest && info.Runner != observation.Ginkgo {
			continue
		}
		if !passed && i >= s.earlier && info.SamePlace(observation.TestInfo{Package: pkg}) {
			info.Package = pkg
		}
		switch {
		case info.Package != pkg:
		case passed: // the same package passing is a retry
			t.markNonBlocking(failed.Test, *info)
		case info.Runner == observation.GoTest && (i >= s.earlier || s.pkg != ""):
			info.Verdict = observation.Blocks
		}
	}
	maps.DeleteFunc(s.open, func(key goKey, _ *test) bool { return key.pkg == s.pkg })
	*s = goState{open: s.open, earlier: len(t.failures)}
}
