package testlog

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// originState follows openshift-tests, which closes with lists of names.
type originState struct {
	list        listKind
	nonBlocking bool
	// attempts holds the state of each test that has failed.
	attempts map[string]attemptState
}

// attemptState is what the log says about a failed test. A higher value overrides a lower one.
type attemptState int8

const (
	failedAttempt attemptState = iota + 1
	// One attempt that passes may not be enough: see pkg/test/ginkgo/retries.go in openshift/origin.
	passedAttempt
	listedAsFailed
	listedAsBlocking
)

func (s *originState) note(name []byte, latest attemptState) {
	if s.attempts == nil {
		s.attempts = map[string]attemptState{}
	}
	if known := s.attempts[string(name)]; latest > known && (known > 0 || len(s.attempts) < maxNames) {
		s.attempts[string(name)] = latest
	}
}

var originInfo = observation.TestInfo{Runner: observation.OpenShiftTests}

type listKind int8

const (
	noList listKind = iota
	failedList
	blockingList
	nonBlockingList
)

var (
	originLists = map[string]listKind{
		"Failing tests:": failedList, "Failed tests:": failedList, "Blocking test failures:": blockingList,
		"Failing invariants:": failedList,
		"Flaky tests:":        nonBlockingList, "Flaky invariants:": nonBlockingList, "Informing test failures:": nonBlockingList,
		"Informing test failures that don't prevent the overall suite from passing:": nonBlockingList,
		"Skipped tests that failed a precondition:":                                  nonBlockingList,
	}
)

// NonBlocking is what openshift-tests prints with a failure that does not fail the job.
const NonBlocking = "*** NON-BLOCKING FAILURE"

func (t *Tracker) originLine(body []byte) bool {
	if body[len(body)-1] == ':' {
		if list, found := originLists[string(body)]; found {
			t.origin.list = list
			t.begin()
			// Surefire has a list of this name too.
			return list != failedList || !isMavenList(body)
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
	case logline.HasPrefix(body, "passed: ("), logline.HasPrefix(body, "failed: ("), logline.HasPrefix(body, "skipped: ("),
		logline.HasPrefix(body, "flaked: ("):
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
		t.fail(t.current, originInfo, body)
		t.origin.note(name, failedAttempt)
	} else {
		t.pass(t.current)
	}
	if failed && t.origin.nonBlocking {
		t.markNonBlocking(string(name), originInfo)
	} else if string(result) == "passed" && t.origin.attempts[string(name)] == failedAttempt {
		t.origin.note(name, passedAttempt)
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
	switch t.origin.list {
	case blockingList:
		t.origin.note(name, listedAsBlocking)
	case failedList:
		t.origin.note(name, listedAsFailed)
	default:
		t.markNonBlocking(string(name), originInfo)
		return true
	}
	t.listed(string(name), originInfo, body)
	return true
}

func (s *originState) verdict(name string) observation.Verdict {
	switch s.attempts[name] {
	case listedAsBlocking:
		return observation.Blocks
	case passedAttempt:
		return observation.PassedOnRetry
	default:
		return observation.NoVerdict
	}
}
