package errorline

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// quotedLines marks the lines that the program only echoes, and that are not its own errors:
// source code, diff hunks, commit messages, help text and commands.
func quotedLines(lines []observation.Line) []bool {
	quoted := make([]bool, len(lines))
	var within func(observation.Line) bool
	for i, line := range lines {
		if i > 0 && line.At.Seq != lines[i-1].At.Seq+1 {
			within = nil
		}
		if within != nil && within(line) {
			quoted[i] = true
			continue
		}
		within = quotationBelow(line)
		quoted[i] = vocabulary.Says.Quoted.In(line.Text) || isCommand(line.Text) || isMeter(line.Text)
		// Compilers and linters underline the source line that they complain of.
		if i > 0 && isUnderline(line.Text) && line.At.Seq == lines[i-1].At.Seq+1 && !vocabulary.Says.ErrorForm.In(lines[i-1].Text) {
			quoted[i-1] = quoted[i-1] || !vocabulary.Says.Location.In(lines[i-1].Text)
		}
	}
	return quoted
}

// quotationBelow returns a test for the lines of the quotation that a line opens, or nil if it opens none.
func quotationBelow(opening observation.Line) func(observation.Line) bool {
	isIndented := func(line observation.Line) bool { return line.Text == "" || line.Indent > opening.Indent }
	switch {
	case strings.HasPrefix(opening.Text, "@@ -") && !opening.Parsed:
		return func(line observation.Line) bool { return isIndented(line) || strings.ContainsAny(line.Text[:1], `+-\`) }
	case vocabulary.Says.OpensQuotation.In(opening.Text):
		return isIndented
	}
	return nil
}

// isCommand is true for a command line that make or a CI system echoes with no prompt before it.
// An error that quotes a command has a colon before it.
func isCommand(text string) bool {
	return vocabulary.Says.Command.In(text) && !strings.Contains(text, ": ") && !vocabulary.Says.ErrorForm.In(text)
}

func isMeter(text string) bool {
	return vocabulary.Says.Meter.In(text) && !vocabulary.Says.Error.In(text)
}

func isUnderline(text string) bool {
	return strings.Contains(text, "^") && strings.Trim(text, "^~ ") == ""
}
