package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const tracebackOpening = "Traceback (most recent call last):"

var (
	pytestFrame    = search.MustCompile(`^(\S+\.py):(\d+):(?: in (\S+)| [\w.]+)?$`)
	tracebackFrame = search.MustCompile(`^File "([^"]+)", line (\d+)(?:, in (\S+))?`)
	// pythonException matches the line that ends a traceback.
	pythonException = search.MustCompile(`^(?:\w+\.)*[A-Z]\w*(?::(?: |$)|$)|^(?:\w+\.)+\w+: `)
)

func isPytestError(line string) bool { return line == "E" || hasAnyPrefix(line, "E ", "E\t") }

// showsPytest is true when a line can only be pytest's. "E" and one space is what a paste may leave of its mark, but others print that too.
func showsPytest(block Block) bool {
	isOwn := func(line string) bool {
		return line == "E" || hasAnyPrefix(line, "E  ", "E\t") || pytestFrame.MatchString(line)
	}
	return block.findLine(0, isOwn) < len(block)
}

// parsePytest reads an exception whose lines pytest marks with "E", and its frames as "file:line: text" (ReprEntry and
// ReprFileLocation in pytest's source).
func parsePytest(block Block) (Message, int) {
	var m Message
	var text Block
	end, depth := 0, 0
	for ; end < len(block); end++ {
		line := block.trimmed(end)
		if isPytestError(line) {
			if text == nil {
				depth = Indent(line[1:])
			}
			text = append(text, unindent(line[1:], depth))
		} else if frame := pytestFrame.FindStringSubmatch(line); frame != nil {
			at := positionAt(frame[1], frame[2])
			at.Function = frame[3]
			m.Positions = slices.Insert(m.Positions, 0, at)
		} else if end == 0 || line != "" && line != Gap {
			break
		}
	}
	if text == nil || !showsPytest(block[:end]) {
		return Message{}, 0
	}
	// What follows a rewritten assert explains its operands, which its first line has.
	rewritten := text.findLine(0, func(line string) bool {
		return strings.HasPrefix(line, "assert ") || strings.HasPrefix(line, "AssertionError: assert ")
	})
	if rewritten < len(text) {
		m.Errors = Split(text[:rewritten].String())
		m.Comparison = pytestComparison(strings.TrimPrefix(text.trimmed(rewritten), "AssertionError: "))
		// pytest shortens long operands, and then says how they differ.
		detail := text.findLine(rewritten, func(line string) bool {
			return line == "Differing items:" || strings.HasPrefix(line, "At index ") || strings.Contains(line, " more item")
		})
		if strings.Contains(text[rewritten], "...") && detail < len(text) {
			difference := text[detail : detail+plainLength(text[detail:])]
			m.Errors = append(m.Errors, Split(difference.String())...)
			m.Comparison = nil
		}
		return m, end
	}
	m.Errors = errorsIn(text)
	return m, end
}

func pytestComparison(assertion string) *Comparison {
	operands := strings.TrimPrefix(assertion, "assert ")
	if sides := splitOutside(operands, " == "); len(sides) == 2 {
		return &Comparison{"assert", sides[0], "==", sides[1]}
	}
	return &Comparison{Intro: "assert", First: operands}
}

// findPytest returns the last exception of a chain, with the locations of its frames.
func findPytest(output Block) Failure {
	const mostLocations = 6
	captured := output.findLine(0, func(line string) bool { return strings.HasPrefix(line, "---") && strings.Contains(line, " Captured ") })
	end := captured
	for end > 0 && !isPytestError(output.trimmed(end-1)) {
		end--
	}
	if end == 0 || !showsPytest(output[:captured]) {
		return Failure{}
	}
	start := end
	for start > 0 && isPytestError(output.trimmed(start-1)) {
		start--
	}
	found := Failure{Spans: []Span{{start, end}}, Key: start}
	for i := start - 1; i >= 0 && !isPytestError(output.trimmed(i)) && len(found.Spans) < mostLocations; i-- {
		// A location that names an exception closes the traceback before this one.
		if frame := pytestFrame.FindStringSubmatch(output.trimmed(i)); frame != nil {
			if frame[3] == "" && !strings.HasSuffix(frame[0], ":") {
				break
			}
			found.Spans = slices.Insert(found.Spans, 0, Span{i, i + 1})
		}
	}
	if last := output[:captured].findLine(end, pytestFrame.MatchString); last < captured {
		found.Spans = append(found.Spans, Span{last, last + 1})
	}
	// A test that runs a program says only that it failed. The program's error is in the captured output.
	for i := captured + 1; i < len(output); i++ {
		if statedError.MatchString(output.trimmed(i)) {
			found.Context = output.trimmed(i)
		}
	}
	return found
}

// tracebackEnd returns the index of the exception's first line, and the index after its last.
func tracebackEnd(block Block, start int) (exception, end int) {
	exception = start + 1 + block[start+1:].Nested(Indent(block[start]))
	if exception == start+1 {
		exception = block.findLine(exception, pythonException.MatchString)
	}
	if exception >= len(block) {
		return len(block), len(block)
	}
	end = exception + plainLength(block[exception:])
	// unittest's assertions go on with a diff, and then the author's remark.
	if strings.HasPrefix(block.trimmed(exception), "AssertionError") {
		for end < len(block) && continuesUnittestMessage(block[end]) {
			end++
		}
	}
	return exception, end
}

func continuesUnittestMessage(line string) bool {
	return isDiffChange(strings.TrimSpace(line)) || strings.HasPrefix(line, "? ") || strings.HasPrefix(line, " : ")
}

// parseTraceback reads Python's frames, the outermost first, and then the exception (Lib/traceback.py of CPython).
func parseTraceback(block Block) (Message, int) {
	if block.trimmed(0) != tracebackOpening {
		return Message{}, 0
	}
	exception, end := tracebackEnd(block, 0)
	diff := block[:end].findLine(exception, isDiffChange)
	m := Message{Errors: errorsIn(block[exception:diff])}
	for i := exception - 1; i > 0; i-- {
		if frame, ok := tracebackFrameIn(block.trimmed(i)); ok {
			m.Positions = append(m.Positions, frame)
		}
	}
	// The exception comes last, and must be among the lines that are shown.
	const shownAbove = 6
	if exception > shownAbove+2 {
		m.Source = slices.Concat(Block{block[0], Gap}, block[exception-shownAbove:end])
	}
	return m, end
}

func findTraceback(output Block) Failure {
	for start := range slices.Backward(output) {
		if output.trimmed(start) == tracebackOpening {
			exception, end := tracebackEnd(output, start)
			return Failure{Spans: []Span{{start, end}}, Key: min(exception, end-1)}
		}
	}
	return Failure{}
}

// exceptionGroupOpening begins an ExceptionGroup, whose further lines all have a margin of "|" or "+".
const exceptionGroupOpening = "+ Exception Group " + tracebackOpening

func exceptionGroupEnd(block Block, start int) int {
	return block.findLine(start+1, func(line string) bool { return !strings.HasPrefix(line, "|") && !strings.HasPrefix(line, "+-") })
}

// parseExceptionGroup reads a group and the exceptions in it (TracebackException.format in Lib/traceback.py of CPython 3.11).
func parseExceptionGroup(block Block) (Message, int) {
	if block.trimmed(0) != exceptionGroupOpening {
		return Message{}, 0
	}
	end := exceptionGroupEnd(block, 0)
	var m Message
	var exceptions []Chain
	inner := func(i int) string { return strings.TrimPrefix(block.trimmed(i), "| ") }
	for i := range end {
		if frame, ok := tracebackFrameIn(strings.TrimSpace(inner(i))); ok {
			m.Positions = slices.Insert(m.Positions, 0, frame)
		} else if pythonException.MatchString(inner(i)) {
			exceptions = append(exceptions, chainOf(inner(i)))
		}
	}
	m.Source = block[:end].only(func(i int) bool { return i == 0 || pythonException.MatchString(inner(i)) })
	// The first is the group itself.
	if len(exceptions) > 0 {
		m.Errors = wrapIn(exceptions[0], exceptions[1:])
	}
	return m, end
}

func findExceptionGroup(output Block) Failure {
	start := output.findLine(0, func(line string) bool { return line == exceptionGroupOpening })
	if start == len(output) {
		return Failure{}
	}
	return Failure{Spans: []Span{{start, exceptionGroupEnd(output, start)}}}
}

// RaisedAt is where a Python exception was raised, given its line and those just above it.
func RaisedAt(exception string, above []string) (Position, bool) {
	if pythonException.MatchString(exception) {
		for _, line := range slices.Backward(above) {
			if frame, ok := tracebackFrameIn(strings.TrimSpace(line)); ok {
				return frame, true
			}
		}
	}
	return Position{}, false
}

func tracebackFrameIn(line string) (Position, bool) {
	frame := tracebackFrame.FindStringSubmatch(line)
	if frame == nil {
		return Position{}, false
	}
	at := positionAt(frame[1], frame[2])
	at.Function = frame[3]
	return at, true
}
