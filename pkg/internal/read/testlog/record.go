package testlog

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// FailedTest is one failure as a reader found it. From.Scope names the test.
type FailedTest struct {
	From collect.Origin
	Failure
	// Marker is the runner's line that says so. It is the evidence where the test left no message.
	Marker string
}

// path tells apart tests of the same name in different packages.
func (f *FailedTest) path() string { return f.From.Scope.Info.Package + "\x00" + f.From.Scope.Test }

// lastLine is what the test printed before it failed. A verbose runner prints the test's name there, which adds nothing.
func (f *FailedTest) lastLine() string {
	line := logline.Normalise([]byte(f.Context))
	if line == "" || strings.HasSuffix(observation.TestKey(f.From.Scope.Test), observation.TestKey(SpecName(line))) {
		return ""
	}
	return line
}

// Record writes the failures of one file. A Go test that failed only because a subtest did is left out.
func Record(c *collect.Collector, tests []FailedTest) {
	isParent, failures := map[string]bool{}, map[string]Failure{}
	for _, test := range tests {
		failures[test.path()] = test.Failure
		for parent := parentOf(test.path()); parent != ""; parent = parentOf(parent) {
			isParent[parent] = true
		}
	}
	// Many tests fail with one message, which is parsed once.
	parsed := map[string]*message.Message{}
	for _, test := range tests {
		if isParent[test.path()] {
			continue
		}
		// A subtest that asserts with its parent's T leaves its message there.
		for parent := parentOf(test.path()); parent != "" && !test.IsSure; parent = parentOf(parent) {
			if failures[parent].IsSure {
				test.Failure = failures[parent]
			}
		}
		record(c, test, parsed)
	}
}

func parentOf(path string) string {
	if end := strings.LastIndexByte(path, '/'); end > strings.IndexByte(path, 0)+1 {
		return path[:end]
	}
	return ""
}

func record(c *collect.Collector, test FailedTest, known map[string]*message.Message) {
	text := test.Lines.String()
	state := collect.State{
		Aspect: "Result", Value: "Failed", Message: text, Scanned: true,
		Extra: rules.Values{"last_line": test.lastLine()},
		Quote: func() (int, string) {
			if test.Key == "" {
				return test.From.At.Line, test.Marker
			}
			return test.Line, test.Key
		},
	}
	if c.State("Test", test.From.Scope.Test, state, test.From) == nil || text == "" {
		return
	}
	// The rules see what the message says, and not the objects that it dumps.
	parsed, isKnown := known[text]
	if !isKnown {
		parsed = message.Parse(text)
		known[text] = parsed
	}
	from := test.From
	from.InFailure, from.At.Line = true, test.Line
	c.Message(parsed.Remark, from)
	for _, chain := range parsed.Errors {
		c.Message(chain.String(), from)
	}
	c.Message(parsed.Comparison.String(), from)
}

// RecordInterrupt writes that a test was cut off, which is not a failure of the test.
func RecordInterrupt(c *collect.Collector, name, why string, from collect.Origin) {
	// Ginkgo stops the other processes when a spec fails under --fail-fast, or aborts the suite.
	if name == "" || strings.Contains(why, "Other Ginkgo Process") {
		return
	}
	from.Scope = nil
	c.State("Test", name, collect.State{Aspect: "Result", Value: "Interrupted", Message: why, Scanned: true}, from)
}
