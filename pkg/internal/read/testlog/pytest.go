package testlog

import (
	"bytes"
	"regexp"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
)

// pytest names a test by file, class and function in one place and by less in
// others, so only the function, with its parameters, is kept.
var (
	pytestSection = regexp.MustCompile(`^_{2,} (?:ERROR (?:at (?:setup|teardown) of|collecting) )?(?:[A-Z]\w*\.)*(\S.*?) _{2,}$`)
	pytestResult  = regexp.MustCompile(`^\S+\.py::(?:\w+::)*(\w+(?:\[.*?\])?)(?: (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)\b|$| - )`)
	pytestSummary = regexp.MustCompile(`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN) \S+\.py::(?:\w+::)*(\w+(?:\[.*?\])?)(?: - (.*))?`)
)

func (t *Tracker) pytestLine(body []byte, level logline.Level) bool {
	switch {
	case logline.HasPrefix(body, "__"):
		parts := pytestSection.FindSubmatch(body)
		if parts == nil || !bytes.Contains(bytes.ToLower(parts[0]), []byte("test")) {
			return false
		}
		t.enter(t.listed(observe.Pytest, string(parts[1]), body))
		return true
	case logline.HasPrefix(body, "=====") && t.current.reading:
		t.begin()
	case logline.HasPrefix(body, "PASSED") && (len(body) == len("PASSED") || bytes.HasSuffix(body, []byte("%]"))):
		// With live logs the result follows the output, on a line of its own.
		t.ownScope()
		t.pass(t.current)
		t.begin()
	case bytes.Contains(body[:min(len(body), 200)], []byte("y::")): // of ".py::": a search is quicker from a rarer letter
		return t.pytestResult(body, level)
	}
	return false
}

func (t *Tracker) pytestResult(body []byte, level logline.Level) bool {
	if level == logline.Error && !logline.HasPrefix(body, "FAILED") {
		// The word ERROR was taken for the line's level.
		body = append([]byte("ERROR "), body...)
	}
	var result, name, message string
	if parts := pytestSummary.FindSubmatch(body); parts != nil {
		result, name, message = string(parts[1]), string(parts[2]), string(parts[3])
	} else if parts := pytestResult.FindSubmatch(body); parts != nil {
		result, name = string(parts[2]), string(parts[1])
	} else {
		return false
	}
	t.begin()
	switch result {
	case "FAILED", "ERROR":
		if failed := t.listed(observe.Pytest, name, body); message != "" && !failed.message().Sure() {
			failed.message().Add(t.collector.At.Line, "E "+message)
		}
	case "PASSED":
		if t.failedNames[name] {
			t.excuse(name)
		}
	}
	return true
}
