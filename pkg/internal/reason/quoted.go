package reason

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
)

// quotedLines marks the lines whose words are not the program's own account of what
// happened: source code, a diff's hunks, commit messages, help text and echoed commands.
func quotedLines(lines []observe.Line) []bool {
	quoted := make([]bool, len(lines))
	var within func(observe.Line) bool
	for i, line := range lines {
		if i > 0 && line.At.Seq != lines[i-1].At.Seq+1 {
			within = nil
		}
		if within != nil && within(line) {
			quoted[i] = true
			continue
		}
		within = quotationBelow(line)
		quoted[i] = platform.Says.Quoted.In(line.Text) || isCommand(line.Text) || isMeter(line.Text)
		// Compilers and linters underline the source line that they complain of.
		if i > 0 && isUnderline(line.Text) && line.At.Seq == lines[i-1].At.Seq+1 && !platform.Says.ErrorForm.In(lines[i-1].Text) {
			quoted[i-1] = quoted[i-1] || !platform.Says.Location.In(lines[i-1].Text)
		}
	}
	return quoted
}

// quotationBelow returns a test for the lines of the quotation that a line opens, or nil if it opens none.
func quotationBelow(opening observe.Line) func(observe.Line) bool {
	isIndented := func(line observe.Line) bool { return line.Text == "" || line.Indent > opening.Indent }
	switch {
	case strings.HasPrefix(opening.Text, "@@ -") && !opening.Parsed:
		return func(line observe.Line) bool { return isIndented(line) || strings.ContainsAny(line.Text[:1], `+-\`) }
	case platform.Says.OpensQuotation.In(opening.Text):
		return isIndented
	}
	return nil
}

// isCommand is true for a command line that make or a CI system echoes with no prompt before it.
// An error that quotes a command has a colon before it.
func isCommand(text string) bool {
	return platform.Says.Command.In(text) && !strings.Contains(text, ": ") && !platform.Says.ErrorForm.In(text)
}

func isMeter(text string) bool { return platform.Says.Meter.In(text) && !platform.Says.Error.In(text) }

func isUnderline(text string) bool {
	return strings.Contains(text, "^") && strings.Trim(text, "^~ ") == ""
}
