package testlog

import (
	"bytes"
	"slices"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
)

// originState follows openshift-tests, which closes with lists of names.
type originState struct {
	list        listKind
	nonBlocking bool
	// passedOnRetry names the failed tests that passed later. That may not be enough: see pkg/test/ginkgo/retries.go in origin.
	passedOnRetry []string
	// closing holds how the closing lists name each test.
	closing map[string]listKind
}

type listKind int8

const (
	noList listKind = iota
	failedList
	blockingList
	excusedList
)

var (
	originLists = map[string]listKind{
		"Failing tests:": failedList, "Failed tests:": failedList, "Blocking test failures:": blockingList, "Failing invariants:": failedList,
		"Flaky tests:": excusedList, "Flaky invariants:": excusedList, "Informing test failures:": excusedList,
		"Informing test failures that don't prevent the overall suite from passing:": excusedList,
		"Skipped tests that failed a precondition:":                                  excusedList,
	}
)

// NonBlocking is what openshift-tests prints with a failure that does not fail the job.
const NonBlocking = "*** NON-BLOCKING FAILURE"

func (t *Tracker) originLine(body []byte) bool {
	if body[len(body)-1] == ':' {
		if list, found := originLists[string(body)]; found {
			t.origin.list = list
			t.begin()
			return true
		}
	}
	if t.origin.list != noList && t.originListed(body) {
		return true
	}
	switch {
	case logline.HasPrefix(body, NonBlocking):
		t.origin.nonBlocking = true
	case logline.HasPrefix(body, "started: ") && isOriginStart(body):
		t.begin()
		return true
	case logline.HasPrefix(body, "passed: ("), logline.HasPrefix(body, "failed: ("), logline.HasPrefix(body, "skipped: ("), logline.HasPrefix(body, "flaked: ("):
		return t.originResult(body)
	}
	return false
}

// isOriginStart is true for `started: 0/275/539 "[sig-apps] Job runs"`, whose counts were once in parentheses.
func isOriginStart(body []byte) bool {
	counts, _, _ := bytes.Cut(bytes.TrimPrefix(body[len("started: "):], []byte("(")), []byte(" "))
	return bytes.Count(counts, []byte("/")) == 2 && '0' <= counts[0] && counts[0] <= '9'
}

// originResult takes `passed: (25s) 2026-07-13T07:10:29 "[sig-apps] Job runs"`.
// Such lines are a fifth of a suite's log, which is too much for a regexp.
func (t *Tracker) originResult(body []byte) bool {
	result, rest, _ := bytes.Cut(body, []byte(":"))
	_, rest, _ = bytes.Cut(rest, []byte(") "))
	_, rest, _ = bytes.Cut(rest, []byte(" "))
	end := bytes.LastIndexByte(rest, '"')
	if end < 1 || rest[0] != '"' {
		return false
	}
	name := rest[1:end]
	if bytes.Contains(name, []byte(`\"`)) {
		name = bytes.ReplaceAll(name, []byte(`\"`), []byte(`"`))
	}
	t.ownScope()
	failed := string(result) == "failed"
	if failed {
		t.current.Test = string(name)
		t.fail(observe.OpenShiftTests, t.current, body)
	} else {
		t.pass(t.current)
	}
	if failed && t.origin.nonBlocking {
		t.excuse(string(name))
	} else if string(result) == "passed" && t.failedNames[string(name)] && len(t.origin.passedOnRetry) < maxNames {
		t.origin.passedOnRetry = append(t.origin.passedOnRetry, string(name))
	}
	t.origin.nonBlocking = false
	t.begin()
	return true
}

func (t *Tracker) originListed(body []byte) bool {
	name := bytes.TrimPrefix(body, []byte("* "))
	if !bytes.Contains(name, []byte("[")) || logline.HasPrefix(name, "error") {
		t.origin.list = noList
		return false
	}
	if t.origin.list != excusedList {
		t.listed(observe.OpenShiftTests, string(name), body)
		if t.origin.closing == nil {
			t.origin.closing = map[string]listKind{}
		}
		if len(t.origin.closing) < maxNames {
			t.origin.closing[string(name)] = t.origin.list
		}
	} else {
		t.excuse(string(name))
	}
	return true
}

// verdict lets the closing lists outrank a retry that passed.
func (s *originState) verdict(name string) observe.Verdict {
	switch {
	case s.closing[name] == blockingList:
		return observe.Blocks
	case s.closing[name] == noList && slices.Contains(s.passedOnRetry, name):
		return observe.PassedOnRetry
	}
	return observe.NoVerdict
}
