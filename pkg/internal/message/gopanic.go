package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const (
	panicDoc = "A panic or fatal error, its value and the goroutines' stacks (printpanics in Go's src/runtime/panic.go, traceback.go), " +
		"and the alarm of `go test -timeout` (startAlarm in src/testing/testing.go)."
	raceDoc   = "The race detector's report (compiler-rt/lib/tsan/rtl/tsan_report.cpp in LLVM), and the line that package testing adds."
	goleakDoc = "go.uber.org/goleak lists the goroutines that a test left running (leaks.go and internal/stack/stacks.go)."

	raceOpening   = "WARNING: DATA RACE"
	raceEnd       = "=================="
	raceDetected  = "race detected during execution of test"
	goleakOpening = "found unexpected goroutines:"
	goTimeout     = "panic: test timed out after "
	// mostFrames bounds the frames that are handed on of one stack.
	mostFrames = 24
)

var (
	goFrameFile  = search.MustCompile(`^(\S+\.(?:go|s)):(\d+)(?: \+0x\w+)?(?: fp=.*)?$`)
	goRecovered  = search.MustCompile(` \[recovered(?:, repanicked)?\]$`)
	goRaceAccess = search.MustCompile(`^((?:Previous )?(?i:(?:atomic )?(?:read|write))) at 0x\w+ by `)
)

func isGoroutineHeader(line string) bool {
	return strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:")
}

// goFrames reads the pairs of a function and its file from a line on, and returns the index after the last.
func goFrames(block Block, start int) (frames []Position, end int) {
	for end = start; end+1 < len(block); end += 2 {
		file := goFrameFile.FindStringSubmatch(block.trimmed(end + 1))
		if file == nil {
			break
		}
		function := strings.TrimPrefix(block.trimmed(end), "created by ")
		function, _, _ = strings.Cut(function, " in goroutine ")
		if arguments := strings.LastIndexByte(function, '('); arguments > 0 && strings.HasSuffix(function, ")") {
			function = function[:arguments]
		}
		frame := positionAt(file[1], file[2])
		frame.Function = function
		frames = append(frames, frame)
	}
	return frames, end
}

// isGoLibrary is true for a frame of the standard library or of a test framework.
func isGoLibrary(frame Position) bool {
	first, _, hasPath := strings.Cut(frame.Function, "/")
	if strings.Contains(frame.Function, "github.com/onsi/") || strings.Contains(frame.Function, "github.com/stretchr/") {
		return true
	}
	// A module's path need not have a dot, so the file must be in GOROOT too.
	name, _, _ := strings.Cut(first, ".")
	return frame.Function == "panic" || (!hasPath || name == first) && strings.Contains(frame.File, "/src/"+name+"/") ||
		name == "runtime" || name == "testing"
}

// goCulprit is the first function of a stack that is not a library's, without its package's directories.
func goCulprit(frames []Position) string {
	if len(frames) == 0 {
		return ""
	}
	function := frames[max(0, slices.IndexFunc(frames, func(frame Position) bool { return !isGoLibrary(frame) }))].Function
	return function[strings.LastIndexByte(function, '/')+1:]
}

// withoutLibraryFrames is the lines of a stack, less those of the library's frames.
func withoutLibraryFrames(lines Block, frames []Position) (shown Block) {
	for i, frame := range frames {
		if !isGoLibrary(frame) {
			shown = append(shown, lines[2*i], lines[2*i+1])
		} else if len(shown) == 0 || shown[len(shown)-1] != Gap {
			shown = append(shown, Gap)
		}
	}
	return shown
}

func isPanicOpening(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}

// panicValueEnd is the index after the lines of a panic's value, and stack that of the first goroutine's header, if one follows.
func panicValueEnd(block Block, start int) (end, stack int) {
	const mostLines = 60
	near := block[:min(len(block), start+mostLines)]
	stack = near.findLine(start+1, isGoroutineHeader)
	if stack == len(near) || near.findLine(start+1, isGoTestsOwn) < stack {
		return start + 1 + block[start+1:].Nested(Indent(block[start])), -1
	}
	return stack, stack
}

func parsePanic(block Block) (Message, int) {
	if !isPanicOpening(block.trimmed(0)) {
		return Message{}, 0
	}
	end, stack := panicValueEnd(block, 0)
	if stack < 0 && !strings.HasPrefix(block.trimmed(0), "panic: ") {
		return Message{}, 0 // a C compiler's
	}
	// A recovered panic is printed again, and the signal only repeats what the value says.
	value := slices.Clone(block[:block[:end].findLine(1, func(line string) bool {
		return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "[signal ") || line == "running tests:" ||
			line == "runtime stack:"
	})])
	for i := range value {
		value[i] = goRecovered.ReplaceAllString(value[i], "")
	}
	m := Message{Errors: Split(value.String())}
	if inner, ok := gomegaIn(value[1:]); ok {
		m = inner
	}
	m.Source = slices.Clone(block[:end])
	if stack >= 0 {
		var frames []Position
		frames, end = goFrames(block, stack+1)
		m.Positions, m.Identity = frames, goCulprit(frames)
		m.Source = slices.Concat(m.Source, block[stack:stack+1], withoutLibraryFrames(block[stack+1:], frames))
	}
	return m, end
}

// findPanic returns a panic with the stack that matters: the first, or after a timeout the one of a test that hangs.
func findPanic(output Block) Failure {
	entries := goEntries(output)
	start := -1
	for i := output.findLine(0, isPanicOpening); i < len(output); i = output.findLine(i+1, isPanicOpening) {
		// A panic inside an entry is in some other program's log, which the test dumped.
		isDumped := slices.ContainsFunc(entries, func(e goEntry) bool { return e.Start < i && i < e.End })
		if _, stack := panicValueEnd(output, i); !isDumped && (stack >= 0 || strings.HasPrefix(output[i], "panic: ")) {
			start = i
			break
		}
	}
	if start < 0 {
		return Failure{}
	}
	end, stack := panicValueEnd(output, start)
	found := Failure{Spans: []Span{{start, end}}}
	for ; stack >= 0 && stack < len(output); stack = output.findLine(stack+1, isGoroutineHeader) {
		frames, last := goFrames(output, stack+1)
		isWaiting := len(frames) > 0 && strings.HasPrefix(frames[0].Function, "testing.")
		isTest := slices.ContainsFunc(frames, func(frame Position) bool {
			return frame.Function == "testing.tRunner" || GoTestOf(frame) != ""
		})
		if !strings.HasPrefix(output.trimmed(start), goTimeout) || isTest && !isWaiting {
			found.Spans = append(found.Spans, Span{stack, min(last, stack+1+2*mostFrames)})
			break
		}
	}
	return found
}

var goTestFunction = search.MustCompile(`\.((?:Test|Fuzz|Benchmark)[A-Z_0-9]\w*)(?:\.func[\d.]+|\.gowrap\d+)*$`)

// GoTestOf is the name of the test function that a frame is in, if it is in one.
func GoTestOf(frame Position) string {
	if name := goTestFunction.FindStringSubmatch(frame.Function); name != nil && strings.HasSuffix(frame.File, "_test.go") {
		return name[1]
	}
	return ""
}

func parseRace(block Block) (Message, int) {
	first := block.trimmed(0)
	if strings.HasSuffix(first, raceDetected) {
		return Message{Errors: Split(raceDetected)}, 1
	}
	if first != raceOpening {
		return Message{}, 0
	}
	end := block.findLine(1, func(line string) bool { return line == raceEnd })
	m := Message{Source: Block{block[0]}}
	var culprits []string
	for i := 1; i < end; i++ {
		access := goRaceAccess.FindStringSubmatch(block.trimmed(i))
		if access == nil {
			continue
		}
		frames, _ := goFrames(block[:end], i+1)
		shown := withoutLibraryFrames(block[i+1:], frames[:min(len(frames), mostFrames)])
		m.Source = slices.Concat(m.Source, block[i:i+1], shown[:min(len(shown), 5)])
		m.Positions, culprits = append(m.Positions, frames...), append(culprits, goCulprit(frames))
		m.Errors = append(m.Errors, Chain{{Text: access[1]}}.with(goCulprit(frames)))
	}
	// Which access comes first is chance.
	slices.Sort(culprits)
	m.Errors, m.Identity = wrapIn(Chain{{Text: "DATA RACE"}}, m.Errors), strings.Join(culprits, " ")
	return m, min(end+1, len(block))
}

// findRace returns the first report, and the line with which package testing fails the test for it.
func findRace(output Block) Failure {
	start := output.findLine(0, func(line string) bool { return line == raceOpening })
	if start == len(output) {
		return Failure{}
	}
	end := min(len(output), output.findLine(start, func(line string) bool { return line == raceEnd })+1)
	found := Failure{Spans: []Span{{start, end}}}
	if verdict := output.findLine(end, func(line string) bool { return strings.HasSuffix(line, raceDetected) }); verdict < len(output) {
		found.Spans = append(found.Spans, Span{verdict, verdict + 1})
	}
	return found
}

func parseGoleak(block Block) (Message, int) {
	if !strings.HasSuffix(block.trimmed(0), goleakOpening) || !strings.HasPrefix(block.trimmed(1), "[Goroutine ") {
		return Message{}, 0
	}
	start := 2
	if isGoroutineHeader(block.trimmed(start)) {
		start++
	}
	frames, end := goFrames(block, start)
	if closing := block.findLine(end, func(line string) bool { return line == "]" }); closing < len(block) {
		end = closing + 1
	}
	leak := strings.TrimSuffix(strings.TrimPrefix(block.trimmed(1), "["), ":")
	return Message{
		Errors:    []Chain{{{Text: strings.TrimSuffix(goleakOpening, ":")}, {Text: leak}}},
		Positions: frames, Identity: goCulprit(frames),
	}, end
}

// findGoleak finds what goleak.VerifyTestMain prints after the tests.
func findGoleak(output Block) Failure {
	start := output.findLine(0, func(line string) bool { return strings.HasPrefix(line, "goleak: ") })
	if start == len(output) {
		return Failure{}
	}
	_, lines := parseGoleak(output[start:])
	return Failure{Spans: []Span{{start, start + max(lines, 1)}}}
}
