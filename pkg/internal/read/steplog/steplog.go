// Package steplog follows ci-operator through its log, which holds the whole
// output of every step and build that failed. It tells the collector whose output
// each line is, and records how each step ended.
package steplog

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const maxSteps = 1000

var (
	stepStarted = search.MustCompile(`^Running step ([\w.-]+?)\.?$`)
	stepEnded   = search.MustCompile(`^(Step|Build) ([\w.-]+) (succeeded|failed) after \d`)
	stepOutput  = search.MustCompile(`^Logs for container \S+ in pod ([\w.-]+):`)
	buildOutput = search.MustCompile(`^Build ([\w.-]+) failed, printing logs:`)
	bestEffort  = search.MustCompile(`^Pod ([\w.-]+) is running in best-effort mode`)
	// The closing summary repeats the tail of each failed step's log.
	stepRepeated = search.MustCompile(`pod "([\w.-]+)" (?:failed: |exceeded the configured timeout)`)
)

// Tracker follows the steps of one log.
type Tracker struct {
	collector *collect.Collector
	inSummary bool
	// test is the multi-stage test that is running.
	test string
}

// New starts a tracker that writes to the collector.
func New(c *collect.Collector) *Tracker { return &Tracker{collector: c} }

// Line reads the next line, and returns true when the output switches to another step.
func (t *Tracker) Line(line *logline.Line) bool {
	body := logline.TrimLeft(line.Body)
	if len(body) == 0 || line.Format != logline.Text {
		return false
	}
	before := t.collector.Step
	switch body[0] {
	case 'R', 'S', 'L', 'B', 'P':
		t.announcement(body, line)
	}
	if t.inSummary || logline.HasPrefix(body, "* could not run steps") {
		if pod := failedPod(body); pod != "" {
			t.fail(Find(t.collector, pod), body)
		} else if body[0] == '*' {
			t.collector.Step = ""
		}
	}
	return t.collector.Step != before
}

func failedPod(body []byte) string {
	// The summary may be long, and these searches are much faster than the pattern.
	if !bytes.Contains(body, []byte(`" failed: `)) && !bytes.Contains(body, []byte(`" exceeded `)) {
		return ""
	}
	if parts := stepRepeated.FindSubmatch(body); parts != nil {
		return string(parts[1])
	}
	return ""
}

func (t *Tracker) announcement(body []byte, line *logline.Line) {
	word, _, _ := bytes.Cut(body, []byte(" "))
	switch string(word) {
	case "Running":
		if parts := stepStarted.FindSubmatch(body); parts != nil {
			step := Find(t.collector, string(parts[1]))
			step.Start = line.Time()
			step.Test = t.test
			t.collector.Step = ""
		} else if name, found := bytes.CutPrefix(body, []byte("Running multi-stage test ")); found {
			t.test = string(name)
		}
	case "Step", "Build":
		if parts := stepEnded.FindSubmatch(body); parts != nil {
			step := Find(t.collector, string(parts[2]))
			step.End = line.Time()
			step.Build = string(word) == "Build"
			step.Passed = string(parts[3]) == "succeeded"
			if step.Passed {
				step.Failed = false
			} else {
				t.fail(step, body)
			}
			t.collector.Step = ""
		} else if parts := buildOutput.FindSubmatch(body); parts != nil {
			step := Find(t.collector, string(parts[1]))
			step.Build = true
			t.fail(step, body)
		}
	case "Logs":
		if parts := stepOutput.FindSubmatch(body); parts != nil {
			t.collector.Step = Find(t.collector, string(parts[1])).Name
		}
	case "Pod":
		if parts := bestEffort.FindSubmatch(body); parts != nil {
			Find(t.collector, string(parts[1])).BestEffort = true
		}
	case "Some", "Ran", "Reporting":
		startsSummary := string(body) == "Some steps failed:"
		if startsSummary || logline.HasPrefix(body, "Ran for ") || logline.HasPrefix(body, "Reporting job state") {
			t.inSummary = startsSummary
			t.collector.Step = ""
		}
	}
}

func (t *Tracker) fail(step *observation.LoggedStep, body []byte) {
	if !step.Failed {
		step.Failed = true
		step.Evidence = t.collector.Evidence(logline.Normalise(body))
		step.FailedSeq = t.collector.At.Seq
	}
	t.collector.Step = step.Name
}

// Find returns the file's step of that name, adding it if it is new.
func Find(c *collect.Collector, name string) *observation.LoggedStep {
	name = message.Cut(redact.Text(name), 200)
	for _, step := range c.File.Steps {
		if step.Name == name {
			return step
		}
	}
	step := &observation.LoggedStep{Name: name}
	if len(c.File.Steps) < maxSteps {
		c.File.Steps = append(c.File.Steps, step)
	}
	return step
}
