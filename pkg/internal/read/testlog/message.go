package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/search"
)

// Message picks a test's failure message out of its output, line by line.
type Message struct {
	// Line is where the message starts, and First that line's text.
	Line  int
	First string

	// Before is the last line that the test printed before it failed.
	Before string

	// latest is the last line that is no part of a message.
	latest string
	rank   int
	parts  []string
	// room is how many more lines may continue the message.
	room int
}

// opener is one way in which a failure message begins. A higher rank is surer.
type opener struct {
	pattern *search.Pattern
	rank    int
	// lastWins is for lines that a test also prints while it is still trying.
	lastWins bool
}

var openers = []opener{
	{search.MustCompile(`^panic: `), 7, false},
	{search.MustCompile(`^\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\] `), 6, false},
	{search.MustCompile(`^fail \[[^\]]*\]: `), 6, true},
	{search.MustCompile(`^E +\S`), 5, true},
	{search.MustCompile(`^(?:FAIL: |Unexpected error:|Expected error:|Timed out after |Test Panicked)`), 4, true},
	{search.MustCompile(`^Error: +\S`), 3, false},
	{search.MustCompile(`^Expected\b`), 3, true},
	{search.MustCompile(`^[\w./-]+\.go:\d+: Failed to wait for `), 3, false},
	{search.MustCompile(`^[\w./-]+\.go:\d+: .*?(?i:fail|error|expect|want|timed out|unable|could not|did not|cannot|mismatch|got\b|incorrect|invalid|denied|forbidden|refused)`), 2, true},
	{search.MustCompile(`^[\w./-]+\.go:\d+:(?: |$)`), 1, true},
}

var (
	// notAMessage are a runner's own lines, and the struct dumps that Gomega adds.
	notAMessage = search.MustCompile(`^(?:\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\] (?:in \[|\[[\d.]+ seconds)|In \[\w+.*\] at: |=== |--- |STEP: |` +
		`<< |\w+ >>$|goroutine \d|at \S.*:\d+\)?$|Test: +\w|Full Stack Trace|occurred$|\S+\.(?:go|py):\d+(?: \+0x\w+)?$|\S+\.py:\d+: \w+$|-{5,}|FAIL$)`)
	// failedAt is where Ginkgo notes a failure in a spec's output. Dumps and clean-up follow.
	failedAt      = search.MustCompile(`^\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\] in \[`)
	dumpedField   = search.MustCompile(`^(?:\w+: .*[,{\[]|[{}\]],?)$`)
	dumpedMessage = search.MustCompile(`^(?:Message|s|msg): "`)
	decoration    = search.MustCompile(`^(?:\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\]|E|FAIL:)(?: +|$)|<\*?[\w.]+ \| 0x\w+>: ?\{?|^Error Trace:.*`)
)

const (
	messageLines = 14
	lineBytes    = 4 << 10
)

// Add takes the next line of the test's output.
func (m *Message) Add(line int, text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	if failedAt.MatchString(text) {
		m.Before = cmp.Or(m.Before, m.latest)
	}
	if notAMessage.MatchString(text) {
		// Ginkgo gives a panic's value after its location.
		if m.String() != "Test Panicked" {
			m.room = 0
		}
		return
	}
	if dumpedField.MatchString(text) {
		// Of a dumped error only the message tells anything, and newer Gomega has printed that already.
		_, value, _ := strings.Cut(text, `: "`)
		if !dumpedMessage.MatchString(text) || strings.Contains(m.String(), value[:min(len(value), 12)]) {
			return
		}
		text = strings.TrimSuffix(value, `",`)
	}
	for _, o := range openers {
		if !o.pattern.MatchString(text) {
			continue
		}
		// An assertion's own lines, such as pytest's "E" lines, go on with a message that is open.
		if m.room > 0 && m.rank >= 3 && o.rank >= 2 && o.rank <= m.rank && o.rank != 6 {
			break
		}
		if m.room = 0; o.rank > m.rank || o.rank == m.rank && o.lastWins {
			*m = Message{Line: line, First: text, Before: cmp.Or(m.Before, m.latest), rank: o.rank, room: messageLines}
		}
		break
	}
	if m.rank == 5 && !strings.HasPrefix(text, "E") {
		m.room = 0
	}
	if m.First == "" {
		*m = Message{Line: line, First: text, Before: m.Before, room: messageLines / 3}
	}
	if m.rank < 3 {
		m.latest = text[:min(len(text), lineBytes)]
	}
	if m.room > 0 {
		m.room--
		part := strings.TrimSpace(decoration.ReplaceAllString(text[:min(len(text), 2*lineBytes)], ""))
		if len(part) > lineBytes {
			part = part[:strings.LastIndexByte(part[:lineBytes], ' ')+1]
		}
		// Gomega prints an error twice, as a struct and as text.
		if part != "" && (len(part) < 20 || !slices.Contains(m.parts, part)) {
			m.parts = append(m.parts, part)
		}
	}
}

// Sure is true when the message began in a way that only failures do.
func (m *Message) Sure() bool { return m.rank >= 2 }

// String is the message, with its line breaks.
func (m *Message) String() string { return strings.Join(m.parts, "\n") }
