package message

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Span is the lines of a block from Start up to End.
type Span struct{ Start, End int }

// Failure locates the failure in a test's output.
type Failure struct {
	// Spans is empty when no grammar knows a failure in the output.
	Spans []Span
	// Key is the index of the most informative line.
	Key int
	// IsGuess is true when the lines were chosen only for their place.
	IsGuess bool
	// Context is a line that shows what the test was doing, for a message that is vague.
	Context string
	// Cleanup is the line with which the test's clean-up began, or 0.
	Cleanup int
}

// FindFailure finds the failure among all that a failed test printed. It only picks lines, so they need not be redacted yet.
func FindFailure(output Block) Failure {
	for _, finder := range rankedFinders() {
		found := finder.find(output)
		if len(found.Spans) == 0 {
			continue
		}
		if found.Key == 0 {
			found.Key = keyLine(output, found.Spans)
		}
		// The lines above pytest's exception are source code.
		if found.Context == "" && !isPytestError(output.trimmed(found.Key)) {
			start := found.Spans[0].Start
			found.Context = LastActivity(output[:start], originOpening.MatchString(output.trimmed(start)))
		}
		return found
	}
	return Failure{}
}

// rankedFinders lists the finders of all grammars by rank, and within a rank in the order of the grammars.
var rankedFinders = sync.OnceValue(func() (all []finder) {
	for _, grammar := range grammars() {
		all = append(all, grammar.finders...)
	}
	slices.SortStableFunc(all, func(a, b finder) int { return cmp.Compare(a.rank, b.rank) })
	return all
})

// onlyIntroduces matches the lines of a failure that only introduce its message.
var onlyIntroduces = newLinePattern(`^(?:\S+\.go:\d+:?|Error Trace:.*|\S+\.go:\d+: failed in step .*|<.*>:|thread '.*:|` +
	`(?:\[[A-Z]+\] |fail \[.*\]:? |Error: +)?(?:(?:Received u|U)nexpected error:|Expected success, but got an error:))?$`)

func keyLine(output Block, spans []Span) int {
	for _, span := range spans {
		at := output[:span.End].findLine(span.Start, func(line string) bool { return !onlyIntroduces.MatchString(line) })
		if at < span.End {
			return at
		}
	}
	return spans[0].Start
}

// runnersOwn matches the lines that frame a test's output.
var runnersOwn = newLinePattern(`^(?:=== |--- |<< |[\w /]+ >>$|(?:[<>] )?(?:Enter|Exit) \[|-{5,}|={5,}|FAIL$|…$|` +
	`(?:\[\w+\] )?\S+\.(?:go|py):\d+(?: \+0x\w+)?$|\[[A-Z]+\] |.*\| test step failed )`)

// LastActivity is the last thing that a test printed before it failed. Ginkgo marks that moment, and clean-up follows it.
func LastActivity(output Block, needsMark bool) string {
	end := output.findLine(0, func(line string) bool { return strings.HasPrefix(line, "[") && ginkgoMark.MatchString(line) })
	if end == len(output) && needsMark {
		return ""
	}
	for i := end - 1; i >= 0; i-- {
		if line := output.trimmed(i); line != "" && !runnersOwn.MatchString(line) {
			if step, isStep := strings.CutPrefix(line, "STEP: "); isStep {
				line, _, _ = strings.Cut(step, " @ ")
			}
			return line
		}
	}
	return ""
}
