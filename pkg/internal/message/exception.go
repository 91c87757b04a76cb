package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	exceptionClass = search.MustCompile(`^(?:(?:[\w$]+(?:\.|::))*[A-Z][\w$]*(?:Error|Exception|Failure|Throwable)|(?:\w+(?:\.|::))+Error)` +
		`(?: \[\w+\])?(?::(?: |$)|$| at \S+:\d+$)`)
	// gradleShort is how Gradle prints an exception by default: without its message and stack.
	gradleShort = search.MustCompile(`^\S+ at (\S+):(\d+)$`)
	// exceptionFrame matches "at a.B.c(B.java:1)", "at f (a.js:1:2)" and "at a.js:1:2", and Vitest's and Gradle's short forms.
	exceptionFrame = search.MustCompile(`^(?:at|❯) (?:(.*?) ?\()?(\S+?):(\d+)(?::\d+)?\)?(?: \{)?$`)
	// exceptionAside matches the other lines of a stack, and the source that Jest and Vitest show.
	exceptionAside = newLinePattern(`^(?:at \S.*\)$|at <anonymous>|\.\.\. \d+ (?:more|common frames|lines matching cause)|` +
		`(?:> *)?\d* *\||From Your Spec Code:|…$)`)
	// assertionClass matches the classes that say only that an assertion failed.
	assertionClass = search.MustCompile(`^(?:[\w$]+\.)+(?:Assertion(?:Failed)?Error|ComparisonFailure)$`)
	jestCall       = search.MustCompile(`^expect\(.*\)\.[\w.]+\(.*?\)(?: //.*)?$`)
)

func isExceptionStack(line string) bool {
	return exceptionFrame.MatchString(line) || exceptionAside.MatchString(line)
}

// exceptionEnd returns the index at which an exception's stack starts, and the index after its last cause. They are equal without a stack.
func exceptionEnd(block Block, start int) (stack, end int) {
	const mostText = 60
	near := block[:min(len(block), start+mostText)]
	stack = near.findLine(start+1, func(line string) bool { return line != Gap && isExceptionStack(line) })
	if stack == len(near) {
		end = max(start+plainLength(block[start:]), min(near.findLine(start, isBlank), start+4))
		return end, end
	}
	for end = stack; end < len(block); end++ {
		next := block.findLine(end, isNotBlank)
		line := block.trimmed(next)
		if _, isCause := causeAt(block, next); isCause || strings.HasPrefix(line, "Suppressed: ") {
			end = max(next, block[:min(len(block), next+mostText)].findLine(next, isExceptionStack)-1)
		} else if isExceptionStack(line) {
			end = next
		} else {
			break
		}
	}
	return stack, min(end, len(block))
}

// causeAt reads the line that names an exception's cause: the JVM's "Caused by:", Node's "[cause]:", or Jest's "Cause:" above it.
func causeAt(block Block, i int) (cause string, ok bool) {
	line := block.trimmed(i)
	if line == "Cause:" {
		return block.trimmed(block.findLine(i+1, isNotBlank)), true
	}
	for _, label := range []string{"Caused by:", "[cause]:"} {
		if rest, found := strings.CutPrefix(line, label); found {
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

// opensException is true for a line that names an exception's class, or that a stack or Jest's source follows at once.
func opensException(block Block, i int) bool {
	line := block.trimmed(i)
	if exceptionClass.MatchString(line) || jestCall.MatchString(strings.TrimPrefix(line, "Error: ")) {
		return true
	}
	next := block.trimmed(block[:min(len(block), i+3)].findLine(i+1, isNotBlank))
	return line != "" && !isExceptionStack(line) && (exceptionFrame.MatchString(next) || jestSource.MatchString(next))
}

// jestSource has the space that tells Jest's lines of source from a compiler's, which follow a position.
var jestSource = search.MustCompile(`^(?:> *)?\d+ \|`)

// parseException reads an exception with its frames and causes. Jest's source lines and "Cause:" are from its
// packages/jest-message-util/src/index.ts. The forms of the JVM, Node, Mocha and Cypress are from their output.
func parseException(block Block) (Message, int) {
	if !opensException(block, 0) || placeStart.MatchString(block.trimmed(0)) {
		return Message{}, 0
	}
	stack, end := exceptionEnd(block, 0)
	m := exceptionText(block[:stack])
	if short := gradleShort.FindStringSubmatch(block.trimmed(0)); short != nil {
		m.Positions = []Position{positionAt(short[1], short[2])}
	}
	for i := stack; i < end; i++ {
		line := block.trimmed(i)
		if frame := exceptionFrame.FindStringSubmatch(line); frame != nil && len(m.Positions) < mostFrames {
			at := positionAt(frame[2], frame[3])
			at.Function = frame[1]
			m.Positions = append(m.Positions, at)
		}
		// A wrapper's message often includes its cause's.
		if cause, ok := causeAt(block, i); ok && !strings.Contains(block[:i].String(), cause) {
			m.Errors = wrapIn(slices.Concat(m.Errors[:min(1, len(m.Errors))]...), Split(cause))
		}
	}
	m.Source = withFewFrames(block[:end])
	return m, end
}

// placeStart matches a compiler's line, which its own grammar reads.
var placeStart = search.MustCompile(`^\S+:\d+(?::\d+)?:? `)

// exceptionText reads the text above the stack.
func exceptionText(text Block) Message {
	text = slices.Clone(text)
	text[0] = strings.TrimSpace(text[0])
	if class, rest, found := strings.Cut(text[0], ":"); found && assertionClass.MatchString(class) {
		text[0] = strings.TrimSpace(rest)
	}
	if jestCall.MatchString(strings.TrimPrefix(text[0], "Error: ")) {
		text[0], _, _ = strings.Cut(strings.TrimPrefix(text[0], "Error: "), " //")
	}
	for _, read := range []func(Block) (Message, bool){valuesIn, jestDiffIn, commandIn} {
		if m, ok := read(text); ok {
			return m
		}
	}
	return Message{Errors: Split(text.String())}
}

// jestDiffIn reads the diff that Jest, Mocha and Node print below a legend such as "- Expected  - 1".
func jestDiffIn(text Block) (Message, bool) {
	isLegend := func(line string) bool {
		line = strings.ToLower(line)
		return len(line) > 2 && strings.ContainsAny(line[:1], "+-") &&
			slices.ContainsFunc([]string{"expected", "received", "actual", "snapshot"}, func(word string) bool {
				return strings.HasPrefix(line[2:], word)
			})
	}
	legend := text.findLine(1, isLegend)
	changed := text.findLine(legend, func(line string) bool { return diffSign(line) != 0 && !isLegend(line) })
	if changed >= len(text) {
		return Message{}, false
	}
	return Message{Errors: Split(text[:legend].String()), Comparison: diffChanges(text[changed:])}, true
}

// withFewFrames keeps the first frames of each stack, so that the causes below them are shown too.
func withFewFrames(block Block) (shown Block) {
	const most = 4
	run := 0
	for i, line := range block {
		run++
		if !strings.HasPrefix(block.trimmed(i), "at ") {
			run = 0
		}
		if run <= most {
			shown = append(shown, line)
		} else if run == most+1 {
			shown = append(shown, Gap)
		}
	}
	return shown
}

// findOpeningException needs the output to begin with the exception, as it does below a runner's heading.
func findOpeningException(output Block) Failure {
	start := output.findLine(0, isNotBlank)
	if start == len(output) || !opensException(output, start) || goEntryStart.MatchString(output.trimmed(start)) {
		return Failure{}
	}
	_, end := exceptionEnd(output, start)
	return Failure{Spans: []Span{{start, end}}}
}

func findException(output Block) Failure {
	start := output.findLine(0, exceptionClass.MatchString)
	if start == len(output) {
		return Failure{}
	}
	_, end := exceptionEnd(output, start)
	return Failure{Spans: []Span{{start, end}}, IsGuess: !gradleShort.MatchString(output.trimmed(start))}
}
