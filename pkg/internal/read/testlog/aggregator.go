package testlog

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// aggregatorState follows the job aggregator, which prints each failed test as:
//
//	Test Failed! suite=[root    upgrade], testCase=[sig-node] should not encounter ErrImagePull
//	Message: Passed 4 times, failed 0 times, skipped 0 times: we require at least 6 attempts
//	name: '[sig-node] should not encounter ErrImagePull'
//	passes:
//	- jobrunid: "2082257189287759872"
//
// The details from "name:" on repeat the name and the message, and list the runs.
type aggregatorState int8

const (
	outsideTest aggregatorState = iota
	beforeMessage
	beforeDetails
	inDetails
)

func (t *Tracker) aggregatorLine(body, indented []byte) bool {
	switch {
	case logline.HasPrefix(body, "Test Failed! suite=["):
		_, name, _ := bytes.Cut(body, []byte("testCase="))
		t.enter(t.listed(string(name), originInfo, body))
		t.aggregator = beforeMessage
		return true
	case t.aggregator == outsideTest, t.aggregator == beforeMessage && len(body) == 0:
	case t.aggregator == beforeMessage && t.current.output != nil:
		if bytes.Contains(body, []byte(NonBlocking)) {
			t.markNonBlocking(t.current.Test, originInfo)
		}
		if t.current.output.IsEmpty() {
			t.current.output.setMessage(t.collector.At.Line, string(bytes.TrimPrefix(body, []byte("Message: "))))
		}
		t.current.closed = true
		t.aggregator = beforeDetails
	case isDetail(body), t.aggregator == inDetails && logline.HasPrefix(indented, "  "):
		t.aggregator = inDetails
		return true
	default:
		t.begin()
		t.aggregator = outsideTest
	}
	return false
}

func isDetail(body []byte) bool {
	switch key, _, _ := bytes.Cut(body, []byte(":")); string(key) {
	case "name", "testsuitename", "summary", "passes", "failures", "skips", "- jobrunid", "humanurl", "gcsartifacturl":
		return true
	}
	return false
}
