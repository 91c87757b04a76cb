package testlog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
)

// Bounds on a test's output, in bytes.
const (
	// A longer transcript is thinned to its failure so far and its last lines.
	transcriptBytes = 48 << 10
	failureBytes    = 7 << 10
	lineBytes       = 4 << 10
)

// Transcript holds what one test printed, as it was written. Its zero value is ready.
type Transcript struct {
	// IsMessage says that the runner printed these lines as the failure, so they need not look like one.
	IsMessage bool
	// Context is what the test was doing, where that was printed apart from these lines.
	Context string

	// inBraces is true for a failure that Prow's JUnit lens shows between "{" and "}".
	inBraces bool
	// earlier is a failure that the test logged before the runner's report, for when that is missing.
	earlier *Failure
	text    []byte
	lines   []transcriptLine
	// thinned is the size that the last thinning left.
	thinned int
}

type transcriptLine struct {
	// end is the offset of the line's end in text, and number its line number in the file.
	end, number int
	level       logline.Level
}

// Add appends a line. A logger's prefix is kept only on an indented line, where it is part of a larger message.
func (t *Transcript) Add(number int, line *logline.Line) {
	text := line.Unlogged()
	levelIsContent := logline.HasPrefix(text, raceOpening) || logline.HasPrefix(text, "ERROR:")
	if line.Format == logline.Text && !logline.HasPrefix(text, " ") && !levelIsContent {
		text = line.Body
	}
	if t.inBraces {
		text = t.withoutBraces(text)
	}
	t.add(number, text, line.Level)
}

func (t *Transcript) withoutBraces(text []byte) []byte {
	if t.IsEmpty() {
		text = logline.TrimLeft(bytes.TrimPrefix(text, []byte("{")))
	}
	if bytes.Count(text, []byte("}")) > bytes.Count(text, []byte("{")) && !logline.HasPrefix(text, " ") {
		text = bytes.TrimSuffix(text, []byte("}"))
	}
	return text
}

func (t *Transcript) add(number int, text []byte, level logline.Level) {
	if len(text) > lineBytes {
		text = []byte(shortLine(string(text)))
	}
	t.text = append(t.text, text...)
	t.lines = append(t.lines, transcriptLine{len(t.text), number, level})
	if t.size() > t.thinned+transcriptBytes {
		t.thin(40)
	}
}

// size counts the line breaks too, so that blank lines are not free.
func (t *Transcript) size() int { return len(t.text) + 16*len(t.lines) }

// shortLine keeps a long line's start and end, since a wrapped error ends in its reason. It is redacted first: a cut may split a secret.
func shortLine(line string) string {
	// Only its two ends are kept, so only they are redacted.
	if len(line) > 4*lineBytes {
		line = line[:redact.Boundary(line, 2*lineBytes)] + " " + line[redact.Boundary(line, len(line)-lineBytes):]
	}
	line = redact.Text(line)
	if len(line) <= lineBytes {
		return line
	}
	start := message.Cut(line, lineBytes*3/4)
	if clause := strings.Index(line[len(line)-lineBytes/5:], ": "); clause >= 0 {
		return start + line[len(line)-lineBytes/5+clause:]
	}
	return start
}

// IsEmpty is true when the transcript has only blank lines.
func (t *Transcript) IsEmpty() bool { return t == nil || len(t.text) == 0 }

func (t *Transcript) reset() { *t = Transcript{text: t.text[:0], lines: t.lines[:0]} }

// setMessage replaces the lines with one that the runner gave as the failure.
func (t *Transcript) setMessage(number int, text string) {
	t.reset()
	t.add(number, []byte(text), logline.Plain)
	t.IsMessage = true
}

func (t *Transcript) block() message.Block {
	text, start := string(t.text), 0
	block := make(message.Block, len(t.lines))
	for i, line := range t.lines {
		block[i], start = text[start:line.end], line.end
	}
	return block
}

// find is message.FindFailure, with what only the reader knows: whether the lines are a message, and their levels.
func (t *Transcript) find(block message.Block) message.Failure {
	const maxLines = 40
	found := message.FindFailure(block)
	first := slices.IndexFunc(block, func(line string) bool { return strings.TrimSpace(line) != "" })
	switch {
	case first < 0 || len(found.Spans) > 0 && (!found.IsGuess || !t.IsMessage):
	case t.IsMessage:
		return message.Failure{Spans: []message.Span{{Start: first, End: min(len(block), first+maxLines)}}, Key: first, IsGuess: true}
	default:
		for i, line := range slices.Backward(t.lines) {
			if line.level >= logline.Error {
				return message.Failure{Context: block[i]}
			}
		}
	}
	return found
}

// thin keeps the failure so far, and the last lines, in which another may have begun.
func (t *Transcript) thin(last int) {
	block := t.block()
	found := t.find(block)
	keep := make([]bool, len(block))
	for _, span := range found.Spans {
		for i := span.Start; i < span.End; i++ {
			keep[i] = true
		}
	}
	keep[found.Cleanup] = keep[found.Cleanup] || found.Cleanup > 0
	tail := max(0, len(block)-last)
	for i := tail; i < len(block); i++ {
		keep[i] = true
	}
	// Keep the less indented lines above the tail, or it would look like the test's own output.
	for i, depth := tail-1, lineDepth(block, tail); i >= 0 && depth > 0; i-- {
		if block[i] != "" && message.Indent(block[i]) < depth {
			keep[i], depth = true, message.Indent(block[i])
		}
	}
	var kept []keptLine
	for i, line := range t.lines {
		if keep[i] {
			kept = append(kept, keptLine{block[i], line})
		}
	}
	*t = Transcript{IsMessage: t.IsMessage, earlier: t.earlier, Context: strings.Clone(cmp.Or(found.Context, t.Context))}
	for _, line := range trimToFit(kept, transcriptBytes/2) {
		t.text = append(t.text, line.text...)
		t.lines = append(t.lines, transcriptLine{len(t.text), line.number, line.level})
	}
	t.thinned = t.size()
}

func lineDepth(block message.Block, i int) int {
	if i >= len(block) {
		return 0
	}
	return message.Indent(block[i])
}

type keptLine struct {
	text string
	transcriptLine
}

// trimToFit drops whole lines until the rest fit: first the most indented, which are inside dumps, and then those in the middle.
func trimToFit(lines []keptLine, limit int) []keptLine {
	size := func() (total int) {
		for _, line := range lines {
			total += len(line.text) + 1
		}
		return total
	}
	if size() <= limit {
		return lines
	}
	// Redact first: a dropped line may be what identifies a secret in a kept one.
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.text
	}
	for i, text := range redact.Lines(texts) {
		lines[i].text = text
	}
	base := message.Indent(lines[0].text)
	for depth := base + 32; depth >= base+12 && size() > limit; depth -= 4 {
		lines = replaceWithGaps(lines, func(_ int, line keptLine) bool { return message.Indent(line.text) >= depth })
	}
	from, to, room := 0, len(lines), limit
	for ; from < to && (from == 0 || room-len(lines[from].text) > limit/3); from++ {
		room -= len(lines[from].text) + 1
	}
	for ; to > from && room > len(lines[to-1].text); to-- {
		room -= len(lines[to-1].text) + 1
	}
	return replaceWithGaps(lines, func(i int, _ keptLine) bool { return from <= i && i < to })
}

// replaceWithGaps puts one gap in place of each run of unwanted lines, indented as the first of them was.
func replaceWithGaps(lines []keptLine, unwanted func(int, keptLine) bool) (kept []keptLine) {
	inGap := false
	for i, line := range lines {
		dropped := unwanted(i, line)
		if dropped {
			line.text = strings.Repeat(" ", message.Indent(line.text)) + message.Gap
		}
		if !dropped || !inGap {
			kept = append(kept, line)
		}
		inGap = dropped
	}
	return kept
}

// Failure is the lines of a test's failure.
type Failure struct {
	Lines message.Block
	// Key is the most informative line, and Line its number in the file.
	Key  string
	Line int
	// Context is what the test was doing.
	Context string
	// IsSure is true when a grammar recognised the lines as a failure.
	IsSure bool
}

// Failure picks the failure out of the transcript, and redacts it.
func (t *Transcript) Failure() Failure {
	if t == nil {
		return Failure{}
	}
	block := t.block()
	found := t.find(block)
	if only := strings.TrimSpace(block.String()); len(only) < 400 && codeLocation.ReplaceAllString(only, "") == "" {
		found.Spans = nil
	}
	if len(found.Spans) == 0 && t.earlier != nil {
		return *t.earlier
	}
	var cleaner logline.Cleaner
	failure := Failure{Context: cleaner.Parse([]byte(strings.TrimSpace(cmp.Or(found.Context, t.Context)))).Message()}
	if len(found.Spans) == 0 {
		return failure
	}
	const linesAbove = 6
	var lines []keptLine
	for _, span := range found.Spans {
		for i, text := range redact.Between(block[max(0, span.Start-linesAbove):span.Start], block[span.Start:span.End], nil) {
			lines = append(lines, keptLine{text, t.lines[span.Start+i]})
			if span.Start+i == found.Key {
				failure.Key, failure.Line = strings.Clone(text), t.lines[found.Key].number
			}
		}
	}
	for _, line := range trimToFit(lines, failureBytes) {
		failure.Lines = append(failure.Lines, strings.Clone(line.text))
	}
	failure.IsSure = !found.IsGuess
	return failure
}
