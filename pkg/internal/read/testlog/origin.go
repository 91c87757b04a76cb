package testlog

import (
	"bytes"
	"regexp"
	"strings"
)

// originState follows openshift-tests, which closes with lists of names.
type originState struct {
	list        listKind
	nonBlocking bool
	// aggregated is true on the line after the aggregator has named a failed test, which holds its message.
	aggregated bool
}

type listKind int8

const (
	noList listKind = iota
	failedList
	excusedList
)

var (
	originResult = regexp.MustCompile(`^(passed|failed|skipped|flaked): \([^)]*\) \S+ "(.*)"`)
	originStart  = regexp.MustCompile(`^started: \(?\d+/\d+/\d+`)
	originLists  = map[string]listKind{
		"Failing tests:": failedList, "Failed tests:": failedList, "Blocking test failures:": failedList, "Failing invariants:": failedList,
		"Flaky tests:": excusedList, "Flaky invariants:": excusedList, "Informing test failures:": excusedList,
		"Informing test failures that don't prevent the overall suite from passing:": excusedList,
	}
)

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
	case hasPrefix(body, "*** NON-BLOCKING FAILURE"):
		t.origin.nonBlocking = true
	case hasPrefix(body, "Test Failed! suite=["):
		_, name, _ := bytes.Cut(body, []byte("testCase="))
		t.enter(t.listed(string(name), body))
		t.origin.aggregated = true
		return true
	case t.origin.aggregated:
		t.origin.aggregated = false
		t.current.message.Add(t.collector.At.Line, string(bytes.TrimPrefix(body, []byte("Message: "))))
		t.begin()
	case hasPrefix(body, "started: ") && originStart.Match(body):
		t.begin()
		return true
	case hasPrefix(body, "passed: ("), hasPrefix(body, "failed: ("), hasPrefix(body, "skipped: ("), hasPrefix(body, "flaked: ("):
		parts := originResult.FindSubmatch(body)
		if parts != nil {
			t.originEnd(string(parts[1]), strings.ReplaceAll(string(parts[2]), `\"`, `"`), body)
		}
		return parts != nil
	}
	return false
}

func (t *Tracker) originEnd(result, name string, marker []byte) {
	t.ownScope()
	if result == "failed" {
		t.current.Test = name
		t.fail(t.current, marker)
	} else {
		t.pass(t.current)
	}
	if result == "failed" && t.origin.nonBlocking || result == "passed" && t.hasFailed(name) {
		t.collector.NonBlocking(name)
	}
	t.origin.nonBlocking = false
	t.begin()
}

func (t *Tracker) hasFailed(name string) bool {
	for _, failed := range t.failures {
		if failed.Test == name {
			return true
		}
	}
	return false
}

func (t *Tracker) originListed(body []byte) bool {
	name := bytes.TrimPrefix(body, []byte("* "))
	if !bytes.Contains(name, []byte("[")) || hasPrefix(name, "error") {
		t.origin.list = noList
		return false
	}
	if t.origin.list == failedList {
		t.listed(string(name), body)
	} else {
		t.collector.NonBlocking(string(name))
	}
	return true
}
