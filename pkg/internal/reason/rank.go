// Package reason finds why a program failed from what all failures share: an
// exit, the last errors before it, and the innermost clause of a wrapped error.
// It needs no rule, and takes the hint where one has matched.
package reason

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/baseline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/search"
	"github.com/whyred/whyred/pkg/report"
)

// Candidate is a line that may be the reason.
type Candidate struct {
	*observe.Line
	File *observe.File
	// Message is the line and those that continue it, one to a line.
	Message string
	Score   int
	// IsError is true when the line is fit to be called the reason.
	IsError bool
	// IsClear is true for a line that is plainly an error, by its level or its form.
	IsClear bool
	// IsLast is true for a line of the last block of errors before the exit.
	IsLast bool
	// Block is equal for the errors of one file that stand together.
	Block int

	index int
}

// Scores that mark a line's standing. See clues for how they add up.
const (
	// errorScore is that of a line with one alarming word.
	errorScore = 40
	// clearScore is that of a line which is plainly an error, however far from the exit.
	clearScore = 60
)

// What a line's place does to its score.
const (
	perLaterBlock  = 10
	maxLaterBlocks = 4
	perDoubling    = 4
	atExit         = 20
	afterExit      = 45
	maxLinesBelow  = 16
	// blockGap is the most lines that may part two errors of one block.
	blockGap = 3
	// nearLines is how far above the exit a line with one alarming word may still be the reason.
	nearLines = 25
)

// output is what one step printed in one file.
type output struct {
	file  *observe.File
	step  string
	green baseline.Lines
	// quoted has an entry for each line of the file's output.
	quoted []bool
	// exit is the Seq of the line at which the step had failed, or of the file's end.
	exit int
}

// Rank orders a step's lines in a file, the likeliest reason first. Green may be empty.
func Rank(file *observe.File, step string, green baseline.Lines) []Candidate {
	out := &output{file: file, step: step, green: green, quoted: quotedLines(file.Output), exit: file.End.Seq + 1}
	var candidates []Candidate
	for i := range file.Output {
		line := &file.Output[i]
		if line.Step != step {
			continue
		}
		if platform.Says.FinalExit.In(line.Text) {
			out.exit = min(out.exit, line.At.Seq)
		}
		if !isFiller(line.Text) {
			candidates = append(candidates, Candidate{Line: line, File: file, Message: continued(file.Output, i), index: i})
		}
	}
	for i := range candidates {
		candidates[i].Score = out.weigh(&candidates[i])
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return out.place(a) - out.place(b) })
	out.scorePlaces(candidates)
	slices.SortStableFunc(candidates, Compare)
	return candidates
}

// At is the candidate for one line of a file's output, with no score.
func At(file *observe.File, line *observe.Line) *Candidate {
	index := slices.IndexFunc(file.Output, func(other observe.Line) bool { return other.At.Seq == line.At.Seq })
	return &Candidate{Line: line, File: file, Message: line.Text, index: index}
}

// EndsOutput is true when the program printed no more than a closing remark or two after the message.
func (c Candidate) EndsOutput() bool {
	const remarks = 2
	end, later := c.Last.Seq+strings.Count(c.Message, "\n"), 0
	for _, line := range c.File.Output[c.index:] {
		if line.At.Seq <= end {
			continue
		}
		if platform.Says.Trace.In(line.Text) {
			return false
		}
		if !isFiller(line.Text) {
			later++
		}
	}
	return later <= remarks
}

// Compare orders candidates, the likeliest first.
func Compare(a, b Candidate) int { return b.Score - a.Score }

func isFiller(text string) bool {
	return platform.Says.Wrapper.In(text) || platform.Says.Trace.In(text) || platform.Says.Stack.In(text)
}

// place is where a line last came before the exit.
func (o *output) place(c Candidate) int {
	if c.Last.Seq > o.exit {
		return c.At.Seq
	}
	return c.Last.Seq
}

// scorePlaces walks back from the exit. The lines of a block share the place of
// its last one, and the earlier of them is the likelier: later errors follow from it.
func (o *output) scorePlaces(inOrder []Candidate) {
	blocks, blockEnd, previous, below := 0, o.exit, -1, 0
	endsAtExit := false
	for i := range slices.Backward(inOrder) {
		c := &inOrder[i]
		weight, at := c.Score, o.place(*c)
		if at > o.exit {
			c.Score -= afterExit + perDoubling*doublings(at-o.exit)
			c.IsError, c.Block = c.Score >= errorScore, at
			continue
		}
		if weight < clearScore && (weight < errorScore || o.exit-at > nearLines) {
			c.Score, c.Block = min(weight, errorScore/2)-perDoubling*doublings(o.exit-at), at
			continue
		}
		if below++; previous < 0 || previous-at > blockGap {
			blocks, blockEnd, below = blocks+1, at, 0
			endsAtExit = at+strings.Count(c.Message, "\n")+1 == o.exit && o.exit <= o.file.End.Seq
		}
		if endsAtExit {
			c.Score += atExit
		}
		previous = at
		c.Score += min(below, maxLinesBelow) - perLaterBlock*min(blocks-1, maxLaterBlocks)
		// Only later errors can displace a known cause. Other lines fade with distance.
		if !c.isOfKind(rules.Cause) || c.Rule.Weak {
			c.Score -= perDoubling * doublings(o.exit-blockEnd)
		}
		c.IsError, c.IsClear, c.IsLast, c.Block = true, weight >= clearScore, blocks == 1, blockEnd
	}
}

// doublings is 0 for a few lines, and grows by one each time that they double, up to a thousand.
func doublings(lines int) int { return min(bits.Len(uint(max(lines, 0)/blockGap/2)), 8) }

// number matches an address, a version or a count.
var number = search.MustCompile(`^\d[\d.:/]*$`)

// continued is a line with those below it that go on with its message: all that
// follow a colon, and else those that are indented further.
func continued(lines []observe.Line, at int) string {
	const mostLines = 4
	first, message := &lines[at], lines[at].Text
	for i := at + 1; i < len(lines) && i <= at+mostLines; i++ {
		next, open := &lines[i], strings.HasSuffix(message, ":") || strings.HasSuffix(message, ": <")
		// By itself a line with no letters is filler, but not below "These nodes failed to power off:".
		isValue := open && number.MatchString(next.Text)
		if next.At.Seq != first.At.Seq+i-at || next.Text != "" && !isValue && isFiller(next.Text) {
			break
		}
		if next.Text == "" && open {
			continue
		}
		if !open && next.Indent <= first.Indent {
			break
		}
		message += "\n" + next.Text
	}
	return message
}

// Evidence quotes the line, with the neighbours that were kept.
func (c Candidate) Evidence() report.Evidence {
	const neighbours, textBytes, neighbourBytes = 3, 400, 200
	evidence := report.Evidence{Path: c.File.Path, Member: c.File.Member, Line: c.At.Line, Text: observe.Shorten(c.opening(), textBytes)}
	for i := max(0, c.index-neighbours); i < min(len(c.File.Output), c.index+neighbours+1); i++ {
		switch line := c.File.Output[i]; {
		case line.At.Seq-c.At.Seq != i-c.index:
		case i < c.index:
			evidence.Before = append(evidence.Before, observe.Shorten(line.Text, neighbourBytes))
		case i > c.index:
			evidence.After = append(evidence.After, observe.Shorten(line.Text, neighbourBytes))
		}
	}
	return evidence
}

// Holds is true when an observation of the same file was made on this line, or on one that continues it.
func (c Candidate) Holds(o *observe.Observation) bool {
	within := func(seq int) bool { return c.At.Seq <= seq && seq <= c.At.Seq+strings.Count(c.Message, "\n") }
	return o.Source == observe.Log && (o.Fingerprint == c.Fingerprint || within(o.First.Seq) || within(o.Last.Seq))
}
