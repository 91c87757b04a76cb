package read

import (
	"bufio"
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/describe"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/steplog"
	"github.com/whyred/whyred/pkg/internal/read/table"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
)

// scanner hands each line of a text to the reader of its format.
type scanner struct {
	collector   *collect.Collector
	lines       *lines
	tables      *table.Reader
	describe    *describe.Reader
	diagnostics diagnostics
	changes     changes
	// steps and tests are nil in the output of a test that is already known.
	steps *steplog.Tracker
	tests *testlog.Tracker
	yaml  *kube.YAML
	// nested is true inside a JUnit file, whose texts hold no JUnit of their own.
	nested bool
	// partial collects a line of output that "go test -json" split over several events.
	partial string
}

func newScanner(c *collect.Collector, source *bufio.Reader) *scanner {
	tables := table.New(c)
	return &scanner{
		collector: c, lines: newLines(c, source, 1), tables: tables, describe: describe.New(c, tables),
		diagnostics: diagnostics{collector: c}, changes: changes{collector: c}, steps: steplog.New(c), tests: testlog.New(c),
	}
}

// scanText reads output that is embedded in another format. The text starts on the given line, and
// stays on it unless spansLines is true. If scope is not nil, all of the text is that test's output.
func scanText(c *collect.Collector, text string, line int, spansLines bool, scope *collect.Scope) {
	s := newScanner(c, bufio.NewReader(strings.NewReader(text)))
	s.nested = true
	s.lines.number = line - 1
	if outer := c.Pinned; !spansLines && outer == 0 {
		c.Pinned = line
		defer func() { c.Pinned = outer }()
	}
	if scope != nil {
		s.steps, s.tests = nil, nil
		c.Scope = scope
	}
	s.run()
	c.Scope = nil
}

func (s *scanner) run() {
	defer s.lines.close()
	for line := s.lines.next(); line != nil; line = s.lines.next() {
		if line.Format == logline.JSON && line.Level == logline.Plain {
			s.jobResult(line)
			if printed := s.goTestOutput(line); printed != nil {
				// The JSON and XML readers read ahead, and would consume the next events.
				if text := logline.TrimLeft(printed.Body); opensDocument(text) || !s.block(printed) {
					s.text(printed)
				}
				continue
			}
			if bytes.Contains(line.Body, []byte(`"Action":"`)) {
				s.collector.Line(line) // an event that is no test's output
				continue
			}
		}
		if s.yaml == nil && s.changes.line(line) {
			continue
		}
		if !s.block(line) {
			s.text(line)
		}
	}
	s.changes.close()
	if s.yaml != nil {
		s.yaml.Close()
	}
	s.describe.Close()
	s.diagnostics.close()
	if s.tests != nil {
		s.tests.Finish()
	}
}

// text takes a line that belongs to no JSON, YAML or XML document.
func (s *scanner) text(line *logline.Line) {
	// Tables and the lines of runners and steps are never logged at debug level.
	if line.Format != logline.Text || line.Level == logline.Debug {
		if s.tests != nil {
			s.tests.Line(line)
		}
		s.collector.Line(line)
		return
	}
	if s.steps != nil && s.steps.Line(line) {
		s.tests.Reset()
	}
	body := logline.TrimLeft(line.Body)
	if s.tests != nil && s.tests.Line(line) || s.describe.Line(line.Body) || s.tables.Line(line.Body) || s.embeddedTable(body) {
		s.collector.SkipLine(line)
		return
	}
	if !s.diagnostics.line(line) {
		s.collector.Line(line)
	}
}

func opensDocument(text []byte) bool {
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && depthAfter(0, text) > 0 || opensJUnit(text)
}

// goTestOutput unwraps a line of "go test -json", and is nil for any other.
func (s *scanner) goTestOutput(line *logline.Line) *logline.Line {
	if !bytes.Contains(line.Body, []byte(`Action":"output"`)) && !bytes.Contains(line.Body, []byte(`Action":"build-output"`)) {
		return nil
	}
	var event struct{ Package, Test, Output string }
	if json.Unmarshal(line.Body, &event) != nil {
		return nil
	}
	// test2json splits a long line into several events.
	if !strings.HasSuffix(event.Output, "\n") && len(event.Output) > 1000 && len(s.partial) < headBytes {
		s.partial += event.Output
		return s.lines.cleaner.Parse(nil)
	}
	event.Output = s.partial + event.Output
	s.partial = ""
	if s.tests != nil {
		s.tests.Event(event.Package, event.Test)
	}
	return s.lines.cleaner.Parse([]byte(event.Output))
}
