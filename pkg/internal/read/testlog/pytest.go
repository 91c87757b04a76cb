package testlog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// pytest heads a failure with its class and function, and gives the whole node id in its result lines (_pytest/terminal.py).
// The name is the function with its parameters, as in its JUnit file.
var (
	pytestSection = search.MustCompile(`^_+ (?:ERROR (?:at (?:setup|teardown) of|collecting) )?((?:[A-Z]\w*\.)*)([^_\s].*?|_\S.*?) _+$`)
	pytestResult  = search.MustCompile(`^(\S+\.py::(?:\w+::)*)(\w+(?:\[.*?\])?)` +
		`(?: (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)\b|$| - )`)
	pytestSummary = search.MustCompile(`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN) ` +
		`(\S+\.py::(?:\w+::)*)(\w+(?:\[.*?\])?)(?: - (.*)|\s|$)`)
)

func (t *Tracker) pytestLine(body []byte, level logline.Level) bool {
	switch {
	case body[0] == '_':
		return t.pytestHeading(body)
	case logline.HasPrefix(body, "=====") && t.current.Outcome == collect.Failed && t.current.Info.Runner == observation.Pytest:
		// Captured output may have such separators too. Only pytest's have a title.
		if bytes.Contains(body, []byte("= ")) {
			t.begin()
		}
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

func (t *Tracker) pytestHeading(body []byte) bool {
	parts := pytestSection.FindSubmatch(body)
	if parts == nil || !bytes.Contains(bytes.ToLower(parts[0]), []byte("test")) {
		return false
	}
	name, info := string(parts[2]), observation.TestInfo{Runner: observation.Pytest, Package: strings.TrimSuffix(string(parts[1]), ".")}
	if bytes.Contains(body, []byte(" ERROR collecting ")) {
		info.NodeID = string(parts[1]) + name // a file that could not be imported
	}
	// Each failure has one section, in the order of the result lines. Another one is for a test of the same name, or a teardown.
	known := t.failuresNamed(name, info)
	at := slices.IndexFunc(known, func(failed *test) bool { return failed.output.IsEmpty() })
	switch {
	case at >= 0:
		t.enter(known[at])
	case known != nil && bytes.Contains(body, []byte(" ERROR at teardown of ")):
		known[0].closed = true
		t.enter(known[0])
	default:
		t.enter(&test{Scope: collect.Scope{Test: name}, output: &Transcript{}})
		t.fail(t.current, info, body)
	}
	return true
}

func (t *Tracker) pytestResult(body []byte, level logline.Level) bool {
	if level == logline.Error && !logline.HasPrefix(body, "FAILED") {
		// The word ERROR was taken for the line's level.
		body = append([]byte("ERROR "), body...)
	}
	var result, place, name, text string
	if parts := pytestSummary.FindSubmatch(body); parts != nil {
		result, place, name, text = string(parts[1]), string(parts[2]), string(parts[3]), string(parts[4])
	} else if parts := pytestResult.FindSubmatch(body); parts != nil {
		place, name, result = string(parts[1]), string(parts[2]), string(parts[3])
	} else {
		return false
	}
	t.begin()
	module := strings.NewReplacer(".py::", ".", "::", ".", "/", ".").Replace(place)
	info := observation.TestInfo{Runner: observation.Pytest, Package: strings.TrimSuffix(module, "."), NodeID: place + name}
	switch result {
	case "FAILED", "ERROR":
		failed := t.listed(name, info, body)
		*failed.Info = info
		if text != "" && !failed.output.Failure().IsSure {
			failed.output.setMessage(t.collector.At.Line, text)
		}
	case "PASSED":
		if len(t.failures) > 0 && t.failuresNamed(name, info) != nil {
			t.markNonBlocking(name, info)
		}
	}
	return true
}
