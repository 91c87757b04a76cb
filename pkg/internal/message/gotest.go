package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// goEntryStart allows for Go 1.14, which put the test's name first.
var goEntryStart = search.MustCompile(`^(?:Test\S*: )?([\w./@+-]+\.go):(\d+):(?: |$)`)

// goEntry is what one call of t.Log or t.Error printed. Nothing in it says which of the two it was.
type goEntry struct {
	Span
	at      Position
	payload Block
}

// goEntryAt reads the entry that starts on a line, if one does.
func goEntryAt(block Block, start int) (goEntry, bool) {
	line := block.trimmed(start)
	// A stack's frame has no colon after its line number.
	_, afterFile, _ := strings.Cut(line, ".go:")
	if !strings.HasPrefix(strings.TrimLeft(afterFile, "0123456789"), ":") {
		return goEntry{}, false
	}
	parts := goEntryStart.FindStringSubmatch(line)
	if parts == nil {
		return goEntry{}, false
	}
	text := line[len(parts[0]):]
	depth := Indent(block[start])
	end := start + 1 + block[start+1:].Nested(depth)
	if end == start+1 && (text == "" || strings.HasSuffix(text, ":")) {
		// The indentation was lost in pasting.
		end = block.findLine(end, func(next string) bool { return goEntryStart.MatchString(next) || isGoTestsOwn(next) })
	}
	rest := block[start+1 : end : end]
	for depth > 0 {
		resumed := end + strayLines(block[end:])
		nested := block[resumed:].Nested(depth)
		if resumed == end || nested == 0 {
			break
		}
		end = resumed + nested
		rest = append(rest, block[resumed:end]...)
	}
	return goEntry{Span{start, end}, positionAt(parts[1], parts[2]), unwrap(text, rest, depth+4)}, true
}

// strayLines counts the first lines that some goroutine may have written to stderr in the middle of an entry.
func strayLines(block Block) (count int) {
	const most = 8
	for _, line := range block[:min(len(block), most)] {
		if line == "" || Indent(line) > 0 || isGoTestsOwn(line) || isPanicOpening(line) || line == raceEnd {
			break
		}
		count++
	}
	return count
}

func isGoTestsOwn(line string) bool {
	return hasAnyPrefix(line, "=== ", "--- FAIL", "--- PASS") || line == "FAIL"
}

// headline is the entry's first line of text.
func (e goEntry) headline() string { return e.payload.trimmed(e.payload.findLine(0, isNotBlank)) }

// parseGoTest reads what t.Log, t.Error and t.Fatal print: "file.go:line: text", with further lines indented (common.log in
// Go's src/testing/testing.go).
func parseGoTest(block Block) (Message, int) {
	entry, ok := goEntryAt(block, 0)
	if !ok {
		return Message{}, 0
	}
	// Some tests print "got:" and "want:" with one call each.
	if next, ok := goEntryAt(block, entry.End); ok && areOppositeLabels(entry.headline(), next.headline()) {
		entry.payload = slices.Concat(entry.payload, next.payload)
		entry.End = next.End
	}
	m := assertionIn(entry.payload)
	// testify has given the same position with its whole path.
	if len(m.Positions) == 0 || !strings.HasSuffix(m.Positions[0].File, entry.at.File) {
		m.Positions = slices.Insert(m.Positions, 0, entry.at)
	}
	m.Source = withoutGomegaDumps(block[:entry.End])
	return m, entry.End
}

func goEntries(output Block) (entries []goEntry) {
	for i := 0; i < len(output); i++ {
		if entry, ok := goEntryAt(output, i); ok {
			entries = append(entries, entry)
			i = entry.End - 1
		}
	}
	return entries
}

// goFailureWords are the words that tests usually use for a failure. Every entry is searched for them.
var goFailureWords = []string{
	"fail", "error", "expect", " want", "timed out", "timeout waiting", "unable", "could not", "couldn't", "did not", "didn't", "does not",
	"doesn't", "cannot", "can't", "mismatch", " got ", " got:", "incorrect", "invalid", "denied", "forbidden", "refused",
	"deadline exceeded", "not found", "should", " never ", "wrong", "missing", " diff", "!=", "race detected", "exit status",
	"non-zero exit",
}

var (
	// goToleratedWords mark an entry that did not fail the test, or that only refers to another.
	goToleratedWords = newLinePattern(`(?i)\bretry(?:ing)?\b(?:[ .]*$| in | after )|\b(?:will|to) (?:retry|poll|try)|` +
		`trying again|may be ok|` +
		`\bignor(?:ing|ed)\b|\bas expected|^(?:got )?expected (?:error|failure):|^(?:warn(?:ing)?|info|debug)\b|^(?:still )?waiting\b|` +
		`^(?:success|verif(?:ying|ied)|checking|ensuring|starting|running|skipping)|may have called FailNow`)
	// goCleanupWords mark the entries of a test's clean-up.
	goCleanupWords = newLinePattern(`(?i)post-?mortem|clean(?:ing|ed)?[ -]?up|tear(?:ing)?[ -]?down|\bdump(?:ing)?\b|must-gather|` +
		`^(?:deleting|destroying|removing|collecting|gathering|saving|exporting|printing) `)
)

// isCleanup is true for an entry of a deferred function: after t.Fatal a helper's caller is in the runtime or in package testing.
func (e goEntry) isCleanup() bool {
	const opening = 120
	line := e.headline()
	isDeferred := e.at.File == "panic.go" || e.at.File == "testing.go" && !strings.Contains(line, "race detected")
	return isDeferred || goCleanupWords.MatchString(line[:min(len(line), opening)])
}

func (e goEntry) soundsFailed() bool {
	line := e.headline()
	lower := " " + strings.ToLower(lineEnds(line))
	if !slices.ContainsFunc(goFailureWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return false
	}
	// These words are close to either end. Further in, they are part of the error.
	const near = 80
	if len(line) > 2*near {
		line = line[:near] + " " + line[len(line)-near:]
	}
	return !mayBeTolerated(line) || !goToleratedWords.MatchString(line)
}

// mayBeTolerated is a cheap check for the words of goToleratedWords, which is slow and matches few entries.
func mayBeTolerated(line string) bool {
	line = strings.ToLower(line)
	contains := func(word string) bool { return strings.Contains(line, word) }
	return slices.ContainsFunc([]string{"try", " poll", "may ", "ignor", "as expected", "expected error:", "expected failure:"}, contains) ||
		hasAnyPrefix(line, "warn", "info", "debug", "still ", "waiting", "success", "verif", "checking", "ensuring", "starting") ||
		hasAnyPrefix(line, "running", "skipping")
}

// isAssertion is true for an entry that an assertion library wrote, which is a failure for certain.
func (e goEntry) isAssertion() bool {
	if len(e.payload) == 1 {
		// HyperShift's EventuallyObject (test/e2e/util/eventually.go) gives up with these words.
		return strings.HasPrefix(e.payload[0], "Failed to wait for ")
	}
	first := e.headline()
	if strings.HasPrefix(first, testifyTrace) || strings.Contains(first, goleakOpening) || gomegaWait.MatchString(first) {
		return true
	}
	// Gomega begins with a line break. An entry that does not may be a dump of some other test's log.
	if e.payload[0] == "" && e.payload.findLine(0, isGomegaOpening) < len(e.payload) {
		return true
	}
	_, hasDiff := diffIn(e.payload[:min(len(e.payload), 200)])
	return hasDiff && e.soundsFailed()
}

// findGoAssertions returns the entries that assertion libraries wrote.
func findGoAssertions(output Block) (found Failure) {
	const most = 4
	entries := goEntries(output)
	for i, entry := range entries {
		if !entry.isAssertion() || len(found.Spans) >= most {
			continue
		}
		found.Spans = append(found.Spans, entry.Span)
		// What a helper says next, one line at a time, explains a failure of one line.
		for _, next := range entries[i+1:] {
			if len(entry.payload) > 1 || next.at.File != entries[i+1].at.File || len(found.Spans) > 2*most {
				break
			}
			if next.isAssertion() || next.isCleanup() || !next.soundsFailed() {
				break
			}
			found.Spans = append(found.Spans, next.Span)
		}
	}
	return found
}

// findGoFailure picks, by its words and its place, the entry with which a test failed.
func findGoFailure(output Block) Failure {
	const mostListed = 4
	entries := goEntries(output)
	last, failing := -1, 0
	for i, entry := range entries {
		// Clean-up right after a failure is what t.Fatal leads to. All that follows is a post-mortem.
		if last >= 0 && i-last <= 2 && entry.isCleanup() {
			return Failure{Spans: []Span{entries[last].Span}, Cleanup: entry.Start}
		}
		if entry.soundsFailed() && (last < 0 || !entry.isCleanup()) {
			last = i
			failing++
		}
	}
	if last < 0 {
		return Failure{}
	}
	if failing < len(entries) || entries[last].payload.findLine(0, isBareEnding) == 0 {
		return Failure{Spans: []Span{entries[last].Span}}
	}
	// A test that logs nothing has only failures, and the first is where things went wrong.
	var found Failure
	for _, entry := range entries[:min(len(entries), mostListed)] {
		found.Spans = append(found.Spans, entry.Span)
	}
	return found
}

// findLastGoEntry is the guess for a test whose entries all sound harmless.
func findLastGoEntry(output Block) Failure {
	entries := goEntries(output)
	for len(entries) > 1 && entries[len(entries)-1].isCleanup() {
		entries = entries[:len(entries)-1]
	}
	if len(entries) == 0 {
		return Failure{}
	}
	return Failure{Spans: []Span{entries[len(entries)-1].Span}, IsGuess: true}
}
