package testlog

import (
	"bytes"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Most runners print a failed test as a heading, and its message below.

// sectionState follows the lines below a heading.
type sectionState struct {
	test *test
	// ends matches the runner's line that ends the section.
	ends *search.Pattern
	// room is how many more lines may belong to the section.
	room int
	// sawStack is true once a stack frame has been read.
	sawStack bool
}

// heading is how one runner names a failed test.
type heading struct {
	// A line is tried against the pattern only if it has this prefix and suffix.
	prefix, suffix string
	pattern        *search.Pattern
	// read returns the test's name, which is empty if the line names no failure after all.
	read func(t *Tracker, parts []string) (string, observation.TestInfo)
	// ends is nil for a line with no message below it.
	ends *search.Pattern
}

var (
	jestEnd     = search.MustCompile(`^\s*(?:● |(?:PASS|FAIL) |Test Suites: |Test Files |Summary of all failing|⎯⎯)`)
	unittestEnd = search.MustCompile(`^(?:={40,}|Ran \d+ tests? in )`)
	cargoEnd    = search.MustCompile(`^(?:---- \S|failures:$|test result: )`)
	marginEnd   = search.MustCompile(`^(?:\S|$)`)
	blankEnd    = search.MustCompile(`^$`)
	robotEnd    = search.MustCompile(`^(?:-{40,}|={40,})`)
	spyglassEnd = search.MustCompile(`^(?:open std(?:out|err)|: .* expand_(?:less|more)|\d+/\d+ Tests )`)
	// robotCounts follows the result of a suite, which is printed like that of a test.
	robotCounts = search.MustCompile(`^\d+ (?:critical )?tests?(?: total)?, \d+ passed`)
)

var headings = []heading{
	{ // Lib/unittest/runner.py
		prefix: "FAIL: ", suffix: ")", ends: unittestEnd, read: readUnittest,
		pattern: search.MustCompile(`^FAIL: (\w+) \(([\w.]+)\)`),
	},
	{
		prefix: "ERROR: ", suffix: ")", ends: unittestEnd, read: readUnittest,
		pattern: search.MustCompile(`^ERROR: (test\w*|(?:setUp|tearDown)\w*) \(([\w.]+)\)`),
	},
	{ // TestEventLogger of Gradle
		suffix: " FAILED", ends: marginEnd, pattern: search.MustCompile(`^(\w[\w.$]*)(?: > .*)? > (.*) FAILED$`),
		read: func(_ *Tracker, parts []string) (string, observation.TestInfo) {
			return parts[2], observation.TestInfo{Runner: observation.Gradle, Package: parts[1]}
		},
	},
	{ // library/test/src/formatters/pretty.rs of Rust
		prefix: "test ", suffix: " FAILED", read: readCargo, pattern: search.MustCompile(`^test (\S+)(?: - should panic)? \.\.\. FAILED$`),
	},
	{prefix: "---- ", suffix: " stdout ----", ends: cargoEnd, read: readCargoOutput,
		pattern: search.MustCompile(`^---- (\S+) stdout ----$`)},
	{ // packages/jest-reporters/src/getResultHeader.ts, and Vitest's BaseReporter
		prefix: "FAIL ", ends: jestEnd, read: readJestFile,
		pattern: search.MustCompile(`^FAIL +(?:\S+ +)??(\S+\.[cm]?[jt]sx?)(?: \(.*\)| > (.+))?$`),
	},
	{prefix: "● ", ends: jestEnd, read: readJest, pattern: search.MustCompile(`^● (.+)`)},
	{ // lib/minitest.rb
		suffix: ":", ends: blankEnd, pattern: search.MustCompile(`^([A-Z][\w:]*)#(test_.*?)(?: \[\S+\])?:$`),
		read: func(_ *Tracker, parts []string) (string, observation.TestInfo) {
			return parts[2], observation.TestInfo{Package: parts[1]}
		},
	},
	{ // src/robot/output/console/verbose.py
		suffix: "| FAIL |", ends: robotEnd, pattern: search.MustCompile(`^(\S.*?)(?: :: .*?)? +\| FAIL \|$`),
		read: func(_ *Tracker, parts []string) (string, observation.TestInfo) {
			return parts[1], observation.TestInfo{}
		},
	},
	{ // Prow's JUnit lens, as people paste it
		prefix: ": ", ends: spyglassEnd, pattern: search.MustCompile(`^: (.*) expand_less +\w+$`),
		read: func(_ *Tracker, parts []string) (string, observation.TestInfo) {
			return SpecName(parts[1]), observation.TestInfo{}
		},
	},
}

func readUnittest(_ *Tracker, parts []string) (string, observation.TestInfo) {
	// Since Python 3.11 the class is followed by the method.
	return parts[1], observation.TestInfo{Runner: observation.Unittest, Package: strings.TrimSuffix(parts[2], "."+parts[1])}
}

func readCargo(_ *Tracker, parts []string) (string, observation.TestInfo) {
	return parts[1], observation.TestInfo{Runner: observation.Cargo}
}

// readCargoOutput allows for --show-output, which prints passed tests under the same heading.
func readCargoOutput(t *Tracker, parts []string) (string, observation.TestInfo) {
	if t.cargoPassed {
		return "", observation.TestInfo{}
	}
	return readCargo(t, parts)
}

func readJestFile(t *Tracker, parts []string) (string, observation.TestInfo) {
	t.jestFile = strings.TrimPrefix(parts[1], "./")
	return parts[2], observation.TestInfo{Runner: observation.Jest, Package: t.jestFile}
}

func readJest(t *Tracker, parts []string) (string, observation.TestInfo) {
	name, info := parts[1], observation.TestInfo{Runner: observation.Jest, Package: t.jestFile}
	switch {
	case name == "Test suite failed to run":
		return t.jestFile, info
	case name == "Console", strings.HasSuffix(name, ":"), t.jestFile == "" && !strings.Contains(name, " › "):
		return "", info // systemctl has such bullets too
	}
	return name, info
}

func (t *Tracker) headingLine(line *logline.Line, body []byte) bool {
	if line.Level == logline.Error && logline.HasPrefix(line.Unlogged(), "ERROR: ") {
		body = line.Unlogged()
	}
	// This runs on every line, so two bytes decide for nearly all.
	switch first, last := body[0], body[len(body)-1]; {
	case first == 'P' && logline.HasPrefix(body, "PASS "), first == 'T' && logline.HasPrefix(body, "Test Suites: "):
		t.jestFile = ""
		return false
	case last == ':' && (string(body) == "successes:" || string(body) == "failures:"):
		t.cargoPassed = body[0] == 's'
		return false
	case first != 'F' && first != 'E' && first != ':' && first != "●"[0] && last != 'D' && last != '-' && last != ':' && last != '|':
		return false
	}
	for i := range headings {
		h := &headings[i]
		if !bytes.HasPrefix(body, []byte(h.prefix)) || !bytes.HasSuffix(body, []byte(h.suffix)) {
			continue
		}
		if parts := h.pattern.FindStringSubmatch(string(body)); parts != nil {
			name, info := h.read(t, parts)
			if name != "" {
				t.beginSection(t.listed(name, info, body), h.ends)
			}
			return name != ""
		}
	}
	return false
}

// beginSection takes the next lines as a failed test's message, unless it has one: some runners print each failure twice.
func (t *Tracker) beginSection(failed *test, ends *search.Pattern) {
	const maxLines = 150
	if ends == nil {
		t.begin()
		return
	}
	t.enter(failed)
	failed.closed = !failed.output.IsEmpty()
	failed.output.IsMessage = failed.output.IsMessage || !failed.closed
	t.section = sectionState{test: failed, ends: ends, room: maxLines}
}

func (t *Tracker) followSection(line *logline.Line, body []byte) {
	s := &t.section
	s.room--
	text := string(line.Unlogged())
	if s.ends == robotEnd && s.test.output.IsEmpty() && robotCounts.MatchString(text) {
		s.test.wrapper = true
	}
	// A build tool may have put its level before each of the runner's lines. Maven's own level ends a section.
	if s.ends != mavenEnd && !logline.HasPrefix(line.Unlogged(), " ") {
		text = string(line.Body)
	}
	// The lens puts braces around a failure.
	if s.ends == spyglassEnd {
		s.test.output.inBraces = true
	}
	// Mocha indents only the first line of a message, and all of its stack.
	s.sawStack = s.sawStack || logline.HasPrefix(body, "at ")
	ended := s.ends.MatchString(text) && (s.ends != mochaEnd || s.sawStack)
	// Gradle's stderr may come between a heading and its message.
	ended = ended && (s.ends != marginEnd || text == "" || !s.test.output.IsEmpty())
	if s.room < 0 || ended || vocabulary.Says.FinalExit.In(string(body)) {
		t.begin()
	}
}
