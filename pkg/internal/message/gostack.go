package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

func isGoroutineHeader(line string) bool {
	return strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:")
}

// goFrames reads a stack from a line on, and returns the index after it. It leaves out the wrappers that the compiler generates.
func goFrames(block Block, start int) (frames []Position, end int) {
	for end = start; ; end += 2 {
		// The runtime leaves out the middle of a deep stack.
		if strings.HasSuffix(block.trimmed(end), " frames elided...") {
			end++
		}
		frame, ok := goFrameAt(block, end)
		if !ok {
			return frames, end
		}
		if frame.File != goWrapperFile {
			frames = append(frames, frame)
		}
	}
}

// goFrameAt reads the two lines of a frame: its function, and its file.
func goFrameAt(block Block, i int) (Position, bool) {
	file := goFrameFile.FindStringSubmatch(block.trimmed(i + 1))
	if file == nil {
		return Position{}, false
	}
	function := strings.TrimPrefix(block.trimmed(i), "created by ")
	function, _, _ = strings.Cut(function, " in goroutine ")
	if arguments := strings.LastIndexByte(function, '('); arguments > 0 && strings.HasSuffix(function, ")") {
		function = function[:arguments]
	}
	frame := positionAt(file[1], file[2])
	frame.Function = function
	return frame, true
}

// isGoLibrary is true for a frame of the standard library or of a test framework.
func isGoLibrary(frame Position) bool {
	first, _, hasPath := strings.Cut(frame.Function, "/")
	if strings.Contains(frame.Function, "github.com/onsi/") || strings.Contains(frame.Function, "github.com/stretchr/") {
		return true
	}
	// A module's path need not have a dot, so the file must be in GOROOT too.
	name, _, _ := strings.Cut(first, ".")
	isStandard := (!hasPath || name == first) && strings.Contains(frame.File, "/src/"+name+"/")
	return isStandard || frame.Function == "panic" || name == "runtime" || name == "testing"
}

// goCulprit is the first function of a stack that is not a library's, without its package's directories.
func goCulprit(frames []Position) string {
	if len(frames) == 0 {
		return ""
	}
	function := frames[max(0, slices.IndexFunc(frames, func(frame Position) bool { return !isGoLibrary(frame) }))].Function
	return function[strings.LastIndexByte(function, '/')+1:]
}

// withoutLibraryFrames is the lines of the stack that begins a block, with Gap in place of the library's frames.
func withoutLibraryFrames(stack Block) (shown Block) {
	for i := 0; ; i += 2 {
		frame, ok := goFrameAt(stack, i)
		switch {
		case !ok:
			return shown
		case !isGoLibrary(frame) && frame.File != goWrapperFile:
			shown = append(shown, stack[i], stack[i+1])
		case len(shown) == 0 || shown[len(shown)-1] != Gap:
			shown = append(shown, Gap)
		}
	}
}

var goTestFunction = search.MustCompile(`\.((?:Test|Fuzz|Benchmark)[A-Z_0-9]\w*)(?:\.func[\d.]+|\.gowrap\d+)*$`)

// GoTestOf is the name of the test function that a frame is in, if it is in one.
func GoTestOf(frame Position) string {
	if name := goTestFunction.FindStringSubmatch(frame.Function); name != nil && strings.HasSuffix(frame.File, "_test.go") {
		return name[1]
	}
	return ""
}
