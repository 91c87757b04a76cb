package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const ginkgoStack = "Full Stack Trace"

var (
	ginkgoOpening = search.MustCompile(`^\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\](?: |$)`)
	// ginkgoMark matches where a spec's timeline notes its failure, and the header of a failed suite node.
	ginkgoMark     = search.MustCompile(`^\[[A-Z]+\] (?:in \[[\w ()]+\] - |\[[\d.]+ seconds\])`)
	ginkgoClosing  = search.MustCompile(`^(?:In \[[\w ()]+\] at: (\S+):(\d+)|::error file=(\S+),line=(\d+)::)`)
	ginkgoLocation = search.MustCompile(`^(\S+\.go):(\d+)$`)
	// ginkgoPreface matches what internal/suite.go and internal/group.go put above a further failure's own message.
	ginkgoPreface = newLinePattern(`^(?:An? .* occurred and then the following failure was recorded.*|` +
		`Failure recorded during attempt \d+):$`)
	// e2eStamp is the time that Kubernetes' e2e framework puts before a failure (test/e2e/framework/log.go).
	e2eStamp = search.MustCompile(`^\w{3} +\d+ [\d:.]{8,}: (?:FAIL: )?`)
)

func isGinkgoOpening(line string) bool {
	return strings.HasPrefix(line, "[") && ginkgoOpening.MatchString(line) && !ginkgoMark.MatchString(line)
}

// ginkgoEnd returns the index of the line that closes a failure's message, and the index after all that belongs to the failure.
func ginkgoEnd(block Block, start int) (closing, end int) {
	closing = block.findLine(start+1, func(line string) bool {
		return ginkgoClosing.MatchString(line) || isGinkgoOpening(line) || strings.HasPrefix(line, "------------------------------")
	})
	if !ginkgoClosing.MatchString(block.trimmed(closing)) {
		// The paste stops short, or this is another program's "[FAILED]".
		end = max(gomegaEnd(block, start), start+plainLength(block[start:]))
		return min(end, closing), min(end, closing)
	}
	end = closing + 1
	if strings.HasPrefix(block.trimmed(start), "[PANICKED]") {
		stack := block.findLine(end, func(line string) bool { return line == ginkgoStack })
		if stack == len(block) {
			return closing, block.findLine(block.findLine(end, isNotBlank), isBlank)
		}
		_, end = goFrames(block, stack+1)
		end = min(end, stack+1+2*mostFrames)
	}
	return closing, end
}

// parseGinkgo reads a failure of Ginkgo v2: "[FAILED] message", then "In [It] at: file:line", and for a panic its value and
// stack (emitFailure in reporters/default_reporter.go of onsi/ginkgo).
func parseGinkgo(block Block) (Message, int) {
	first := block.trimmed(0)
	if !isGinkgoOpening(first) {
		return Message{}, 0
	}
	closing, end := ginkgoEnd(block, 0)
	payload := unwrap(e2eStamp.ReplaceAllString(ginkgoOpening.ReplaceAllString(first, ""), ""), block[1:closing], Indent(block[0]))
	m := assertionIn(withoutGinkgoPreface(payload))
	if at := ginkgoClosing.FindStringSubmatch(block.trimmed(closing)); at != nil && closing < end {
		m.Positions = append(m.Positions, positionAt(at[1]+at[3], at[2]+at[4]))
		m.addGinkgoPanic(block[closing+1 : end])
	}
	m.Source = withoutGomegaDumps(block[:end])
	return m, end
}

func withoutGinkgoPreface(payload Block) Block {
	if ginkgoPreface.MatchString(payload[0]) {
		return payload[1:]
	}
	return payload
}

// addGinkgoPanic reads the value and the stack that follow "Test Panicked".
func (m *Message) addGinkgoPanic(block Block) {
	stack := block.findLine(0, func(line string) bool { return line == ginkgoStack })
	if value := Split(block[:stack].String()); len(value) > 0 {
		m.Errors = wrapIn(Chain{{Text: "Test Panicked"}}, value)
		frames, _ := goFrames(block, stack+1)
		m.Positions = append(frames, m.Positions...)
		m.Identity = goCulprit(frames)
	}
}

// findGinkgo returns a spec's first failure. Later ones come from clean-up, or from retries that the first attempt may have spoiled.
func findGinkgo(output Block) Failure {
	start := output.findLine(0, isGinkgoOpening)
	for ; start < len(output); start = output.findLine(start+1, isGinkgoOpening) {
		if closing, end := ginkgoEnd(output, start); closing < end {
			break
		}
	}
	if start == len(output) {
		start = output.findLine(0, isGinkgoOpening)
	}
	if start == len(output) {
		return Failure{}
	}
	_, end := ginkgoEnd(output, start)
	// A timeout says only that time ran out. What the spec was waiting for follows it.
	next := output.findLine(end, isGinkgoOpening)
	if strings.Contains(output.trimmed(next), " occurred and then the following") {
		_, end = ginkgoEnd(output, next)
		return Failure{Spans: []Span{{next, end}}}
	}
	return Failure{Spans: []Span{{start, end}}}
}

// ginkgoV1End is the index of the location that closes a failure, or of where its text ends.
func ginkgoV1End(block Block) int {
	return block.findLine(block.findLine(1, isNotBlank)+1, func(line string) bool {
		return ginkgoLocation.MatchString(line) || ginkgoClosing.MatchString(line) || line == ginkgoStack ||
			strings.HasPrefix(line, "------------------------------")
	})
}

// parseGinkgoV1 reads a failure of Ginkgo v1: a message between the location of the spec and that of the failure (printFailure
// in reporters/stenographer/stenographer.go, and failureMessage in reporters/junit_reporter.go).
func parseGinkgoV1(block Block) (Message, int) {
	opening := ginkgoLocation.FindStringSubmatch(block.trimmed(0))
	text := block.findLine(1, isNotBlank)
	if opening == nil || text >= len(block) {
		return Message{}, 0
	}
	// In a stack, the next frame follows.
	_, isFrame := goFrameAt(block, text)
	if isFrame && strings.HasSuffix(block[text], ")") && Indent(block[text+1]) > Indent(block[text]) {
		return Message{}, 0
	}
	end := ginkgoV1End(block)
	m := assertionIn(unwrap(e2eStamp.ReplaceAllString(block.trimmed(text), ""), block[text+1:end], Indent(block[text])))
	if closing := ginkgoLocation.FindStringSubmatch(block.trimmed(end)); closing != nil {
		m.Positions = append(m.Positions, positionAt(closing[1], closing[2]))
		end++
	} else if at := ginkgoClosing.FindStringSubmatch(block.trimmed(end)); at != nil {
		m.Positions = append(m.Positions, positionAt(at[1]+at[3], at[2]+at[4]))
		end++
	}
	m.Positions = append(m.Positions, positionAt(opening[1], opening[2]))
	if block.trimmed(text) == "Test Panicked" {
		value := block.findLine(text+1, func(line string) bool {
			return line != "" && !ginkgoLocation.MatchString(line) && !ginkgoClosing.MatchString(line)
		})
		stack := block.findLine(value, func(line string) bool { return line == ginkgoStack })
		_, end = goFrames(block, stack+1)
		end = min(end, len(block))
		m.addGinkgoPanic(slices.DeleteFunc(slices.Clone(block[value:end]), func(line string) bool {
			return Indent(line) <= Indent(block[text]) && ginkgoLocation.MatchString(strings.TrimSpace(line))
		}))
	}
	m.Source = withoutGomegaDumps(block[:end])
	return m, end
}

// findGinkgoV1 needs the output to begin with the location, since nothing else distinguishes this failure from a stack.
func findGinkgoV1(output Block) Failure {
	start := output.findLine(0, isNotBlank)
	if start == len(output) {
		return Failure{}
	}
	// Until v2.5 the form was the same, but the spec's captured output came first.
	text := output.findLine(start+1, isNotBlank)
	for strings.HasSuffix(output.trimmed(text), " >>") {
		text = output.findLine(output.findLine(text, func(line string) bool { return strings.HasPrefix(line, "<< ") })+1, isNotBlank)
	}
	if !ginkgoLocation.MatchString(output.trimmed(start)) || text >= len(output) {
		return Failure{}
	}
	if _, lines := parseGinkgoV1(append(Block{output[start]}, output[text:]...)); lines > 0 {
		return Failure{Spans: []Span{{start, start + 1}, {text, text + lines - 1}}}
	}
	return Failure{}
}
