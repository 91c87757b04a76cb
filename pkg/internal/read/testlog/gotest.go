package testlog

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/search"
)

type goState struct {
	open map[string]*test
	// ranSuite is true once the running test has shown itself to be a Ginkgo suite.
	ranSuite bool
}

var (
	goSwitch = search.MustCompile(`^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)`)
	goResult = search.MustCompile(`^--- (PASS|FAIL|SKIP): (\S+)`)
	// gotestsum prints results in its own forms, and repeats each failure's output at the end.
	sumResult = search.MustCompile(`^(PASS|FAIL) \S*?\.?(Test\S+) (\(re-run \d+\) )?\(`)
	sumRepeat = search.MustCompile(`^=== (FAIL|SKIP): (?:\S+ )?([A-Z]\S*) (?:\(re-run \d+\) )?\(`)
	goPackage = search.MustCompile(`^(ok|FAIL) +(\S+) +(?:[\d.]+s|\(cached\))`)
)

func (t *Tracker) goLine(body []byte) bool {
	switch {
	case logline.HasPrefix(body, "=== "):
		return t.goHeader(body)
	case logline.HasPrefix(body, "--- "):
		parts := goResult.FindSubmatch(body)
		if parts != nil {
			t.goEnd(string(parts[2]), string(parts[1]) == "FAIL", body)
		}
		return parts != nil
	case logline.HasPrefix(body, "ok "), logline.HasPrefix(body, "FAIL"), logline.HasPrefix(body, "PASS"):
		t.goSummary(body)
	}
	return false
}

func (t *Tracker) goHeader(body []byte) bool {
	if parts := goSwitch.FindSubmatch(body); parts != nil {
		t.enter(t.goTest(string(parts[1])))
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
		t.enter(t.listed(observe.GoTest, string(parts[2]), body))
		t.goTests.keep(t.current)
	}
	return true
}

func (t *Tracker) goTest(name string) *test {
	running := t.goTests.open[name]
	if running == nil {
		running = &test{Scope: collect.Scope{Test: name}, reading: true}
		t.goTests.keep(running)
	}
	return running
}

func (s *goState) keep(running *test) {
	if s.open == nil || len(s.open) >= maxOpenTests {
		s.open = map[string]*test{}
	}
	s.open[running.Test] = running
}

func (t *Tracker) goEnd(name string, failed bool, marker []byte) {
	ended := t.goTest(name)
	delete(t.goTests.open, name)
	if !failed {
		t.pass(ended)
		t.begin()
		return
	}
	ended.wrapper, t.goTests.ranSuite = ended.wrapper || t.goTests.ranSuite, false
	t.fail(observe.GoTest, ended, marker)
	// Without -v a test's output follows its result.
	t.enter(ended)
}

func (t *Tracker) goSummary(body []byte) {
	if parts := sumResult.FindSubmatch(body); parts != nil {
		if string(parts[1]) == "FAIL" {
			t.listed(observe.GoTest, string(parts[2]), body)
		} else if parts[3] != nil {
			t.excuse(string(parts[2]))
		}
		t.begin()
		return
	}
	parts := goPackage.FindSubmatch(body)
	if parts == nil {
		if len(bytes.TrimSpace(body)) == len("FAIL") {
			t.begin()
		}
		return
	}
	t.begin()
	t.goTests = goState{}
	// A test of the same name in another package is another test; the same package passing is a retry.
	pkg, passed := string(parts[2]), string(parts[1]) == "ok"
	for _, failed := range t.failures {
		switch info := failed.Info; {
		case info.Runner != observe.GoTest && info.Runner != observe.Ginkgo:
		case !passed && info.Package == "":
			info.Package = pkg
		case passed && info.Package == pkg:
			t.collector.NonBlocking(failed.Test, *info)
		}
	}
}
