// Package errorline finds why a program failed from what all failures share: an
// exit, the last errors before it, and the innermost clause of a wrapped error.
// It needs no rule, but gives more weight to a line that a rule matched.
package errorline

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Candidate is a line that may be the reason.
type Candidate struct {
	*observation.Line
	File *observation.File
	// Message is the line and those that continue it, one to a line.
	Message string
	Score   int
	// IsError is true when the line scores enough to be reported as the reason.
	IsError bool
	// IsClear is true for a line that is plainly an error, by its level or its form.
	IsClear bool
	// IsLast is true for a line of the last block of errors before the exit.
	IsLast bool
	// Block is equal for adjacent errors of one file.
	Block int

	index int
}

// Score thresholds. See clues for how a score adds up.
const (
	// errorScore is that of a line with one alarming word.
	errorScore = 40
	// clearScore is that of a line which is plainly an error, however far from the exit.
	clearScore = 60
	// restatement is what a line loses for saying only that something failed.
	restatement = 55
)

// How a line's position changes its score.
const (
	perLaterBlock  = 5
	maxLaterBlocks = 4
	perDoubling    = 4
	atExit         = 20
	afterExit      = 45
	maxLinesBelow  = 16
	// blockGap is the most lines that may separate two errors of one block.
	blockGap = 3
	// nearLines is how far above the exit a line with one alarming word may still be the reason.
	nearLines = 25
)

// output is what one step printed in one file.
type output struct {
	file  *observation.File
	step  string
	green baseline.Lines
	// These have an entry for each line of the file's output.
	written            message.Block
	quoted, interrupts []bool
	// cleanup is the Seq of the line at which the step's clean-up began.
	cleanup int
	// exit is the Seq of the line at which the step had failed, or of the file's end.
	exit int
}

func newOutput(file *observation.File, step string, green baseline.Lines) *output {
	o := &output{file: file, step: step, green: green, exit: file.End.Seq + 1}
	o.written = writtenLines(file.Output)
	o.quoted = quotedLines(file.Output)
	o.interrupts = make([]bool, len(file.Output))
	for i, line := range file.Output {
		if line.Step != step {
			o.interrupts[i] = true
			continue
		}
		o.interrupts[i] = !line.Parsed && !o.quoted[i] && interruptsMessage(line.Text)
		if o.interrupts[i] && vocabulary.Says.FinalExit.In(line.Text) {
			o.exit = min(o.exit, line.At.Seq)
		}
	}
	o.cleanup = o.cleanupStart()
	return o
}

// Rank orders a step's lines in a file, the likeliest reason first. Green may be empty.
func Rank(file *observation.File, step string, green baseline.Lines) []Candidate {
	out := newOutput(file, step, green)
	var candidates []Candidate
	for i := range file.Output {
		line := &file.Output[i]
		if line.Step != step || isFiller(line.Text) {
			continue
		}
		// Parsing is costly, and most lines are only the neighbours of an error.
		c := Candidate{Line: line, File: file, Message: line.Text, index: i}
		announces := strings.HasSuffix(line.Text, ":")
		if announces {
			c.Message = out.messageAt(i)
		}
		c.Score = out.weigh(&c)
		if !announces && c.Score > 0 {
			c.Message = out.messageAt(i)
		}
		candidates = append(candidates, c)
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return out.place(a) - out.place(b) })
	fallback := out.lastRestatement(candidates)
	out.scorePlaces(candidates)
	if fallback != nil && !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.IsError }) {
		fallback.IsError, fallback.Score = true, errorScore
	}
	slices.SortStableFunc(candidates, Compare)
	return candidates
}

// lastRestatement is the last clear error that says what failed and not why, such as "error: linking with
// `cc` failed: exit status: 1". Where no line says why, that is still better than nothing.
func (o *output) lastRestatement(inOrder []Candidate) *Candidate {
	for i := range slices.Backward(inOrder) {
		c := &inOrder[i]
		isClearOtherwise := c.Score < errorScore && c.Score+restatement >= clearScore
		if !isClearOtherwise || c.Rule != nil || o.place(*c) >= o.exit {
			continue
		}
		if OnlyRestates(c.Text) && vocabulary.Says.NamesFailure.In(c.Text) && message.IsSpecific(c.Text) {
			return c
		}
	}
	return nil
}

// At is the candidate for one line of a file's output, with no score.
func At(file *observation.File, line *observation.Line) *Candidate {
	index := slices.IndexFunc(file.Output, func(other observation.Line) bool { return other.At.Seq == line.At.Seq })
	return &Candidate{Line: line, File: file, Message: line.Text, index: index}
}

// Exit is the first line at which a step says that it has failed, or nil. Where a command's own
// exit comes just before the step's, it is that one, since it says more about what failed.
func Exit(file *observation.File, step string) *Candidate {
	const justAbove = 10
	final := slices.IndexFunc(file.Output, func(line observation.Line) bool {
		return line.Step == step && !line.Parsed && vocabulary.Says.FinalExit.In(line.Text)
	})
	if final < 0 {
		return nil
	}
	for i := max(0, final-justAbove); i < final; i++ {
		line := &file.Output[i]
		if file.Output[final].At.Seq-line.At.Seq <= justAbove && !isFiller(line.Text) && vocabulary.Says.CommandExit.In(line.Text) {
			return At(file, line)
		}
	}
	return At(file, &file.Output[final])
}

// EndsOutput is true when the program printed no more than a closing remark or two after the message.
func (c Candidate) EndsOutput() bool {
	const remarks = 2
	end, later := c.Last.Seq+strings.Count(c.Message, "\n"), 0
	for _, line := range c.File.Output[c.index:] {
		if line.At.Seq <= end {
			continue
		}
		if vocabulary.Says.Trace.In(line.Text) {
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
	return vocabulary.Says.Wrapper.In(text) || vocabulary.Says.Trace.In(text) || vocabulary.Says.Stack.In(text)
}

// place is the Seq of a line's last occurrence before the exit.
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
	endsAtExit, sawLastLine := false, false
	for i := range slices.Backward(inOrder) {
		c := &inOrder[i]
		weight, at := c.Score, o.place(*c)
		if at > o.exit {
			c.Score -= afterExit + perDoubling*doublings(at-o.exit)
			c.IsError = c.Score >= errorScore
			c.Block = at
			continue
		}
		if weight < errorScore || weight < clearScore && o.exit-at > nearLines && !o.isNew(c) {
			c.Score = min(weight, errorScore/2) - perDoubling*doublings(o.exit-at)
			c.Block = at
			// If there is no error, the program's last line is the best guess.
			if !sawLastLine && at < o.exit {
				c.Score += atExit / 2
			}
			sawLastLine = sawLastLine || at < o.exit
			continue
		}
		below++
		sawLastLine = true
		if previous < 0 || previous-at > blockGap {
			blocks++
			blockEnd, below = at, 0
			endsAtExit = at+strings.Count(c.Message, "\n")+1 == o.exit && o.exit <= o.file.End.Seq
		}
		if endsAtExit {
			c.Score += atExit
		}
		previous = at
		c.Score += min(below, maxLinesBelow) - perLaterBlock*min(blocks-1, maxLaterBlocks)
		// A known cause fades with distance too, but more slowly.
		fading := perDoubling
		if o.hasFirmRule(c) {
			fading--
		}
		c.Score -= fading * doublings(o.exit-blockEnd)
		c.IsError = true
		c.IsClear = weight >= clearScore
		c.IsLast = blocks == 1
		c.Block = blockEnd
	}
}

// doublings is 0 for a few lines, and grows by one each time that they double, up to a thousand.
func doublings(lines int) int { return min(bits.Len(uint(max(lines, 0)/blockGap/2)), 8) }

// writtenLines gives the kept lines their indentation back.
func writtenLines(lines []observation.Line) message.Block {
	written := make(message.Block, len(lines))
	for i, line := range lines {
		written[i] = line.Text
		if line.Text != "" {
			written[i] = strings.Repeat(" ", line.Indent) + line.Text
		}
	}
	return written
}

// messageAt is a line with those below it that its grammar takes, up to the next line of the shell or of CI.
func (o *output) messageAt(at int) string {
	const mostLines = 40
	lines, end := o.file.Output, at+1
	for end < min(len(lines), at+mostLines) && lines[end].At.Seq == lines[end-1].At.Seq+1 && !o.interrupts[end] {
		end++
	}
	if end == at+1 {
		return lines[at].Text
	}
	_, length := message.Read(o.written[at:end])
	if length == 1 {
		return lines[at].Text
	}
	return o.written[at : at+length].String()
}

// interruptsMessage is true for a line that the shell or CI printed, and not the failing program.
func interruptsMessage(text string) bool {
	says := vocabulary.Says
	return says.Trace.In(text) || says.FinalExit.In(text) || says.Wrapper.In(text) && strings.ContainsFunc(text, unicode.IsLetter)
}

// Words is the message without stack frames, so that their package and function names are not taken for objects.
func (c Candidate) Words() string {
	isFrame := func(line string) bool { return vocabulary.Says.Stack.In(strings.TrimSpace(line)) }
	return strings.Join(slices.DeleteFunc(strings.Split(c.Message, "\n"), isFrame), "\n")
}

// Evidence quotes the line, with the neighbours that were kept.
func (c Candidate) Evidence() report.Evidence {
	const neighbours, textBytes, neighbourBytes = 3, 400, 200
	evidence := report.Evidence{Path: c.File.Path, Member: c.File.Member, Line: c.At.Line, Text: message.Excerpt(c.Text, textBytes)}
	for i := max(0, c.index-neighbours); i < min(len(c.File.Output), c.index+neighbours+1); i++ {
		switch line := c.File.Output[i]; {
		case line.At.Seq-c.At.Seq != i-c.index:
		case i < c.index:
			evidence.Before = append(evidence.Before, message.Cut(line.Text, neighbourBytes))
		case i > c.index:
			evidence.After = append(evidence.After, message.Cut(line.Text, neighbourBytes))
		}
	}
	return evidence
}

// Holds is true when an observation of the same file was made on this line, on one that continues it, or on a list that it is in.
func (c Candidate) Holds(o *observation.Observation) bool {
	within := func(seq int) bool { return c.At.Seq <= seq && seq <= c.At.Seq+strings.Count(c.Message, "\n") }
	isEntry := c.isListed() && c.Rule == o.Rule && o.First.Seq <= c.At.Seq && c.At.Seq <= o.Last.Seq
	return o.Source == observation.Log && (o.Fingerprint == c.Fingerprint || isEntry || within(o.First.Seq) || within(o.Last.Seq))
}
