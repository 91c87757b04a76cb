package message

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const testifyTrace = "Error Trace:"

var (
	testifyLabel    = search.MustCompile(`^(Error Trace|Error|Test|Messages):(?:\s+|$)`)
	testifyPosition = search.MustCompile(`^(\S+\.go):(\d+)$`)
)

// parseTestify reads testify's labelled fields, each with its further lines aligned (Fail and labeledOutput in
// assert/assertions.go).
func parseTestify(block Block) (Message, int) {
	if !strings.HasPrefix(block.trimmed(0), testifyTrace) {
		return Message{}, 0
	}
	fields := map[string]Block{}
	depth := Indent(block[0])
	var name string
	var end int
	for ; end < len(block); end++ {
		line := block.trimmed(end)
		label := testifyLabel.FindStringSubmatch(line)
		// An error's own text may have a line that begins with "Error:". It is aligned, and comes after that field has begun.
		if label != nil && fields[label[1]] == nil && Indent(block[end]) <= depth {
			name = label[1]
			line = line[len(label[0]):]
		} else if line != "" && (Indent(block[end]) < depth || goEntryStart.MatchString(line) && Indent(block[end]) == depth) {
			break
		}
		fields[name] = append(fields[name], line)
	}
	m := testifyError(fields["Error"])
	m.Remark = oneLine(fields["Messages"].String())
	if len(fields["Messages"]) > 1 {
		// A remark of several lines is mostly a command's output, or a dump.
		m.Remark = fields["Messages"].trimmed(fields["Messages"].findLine(0, isNotBlank))
		if command, ok := commandIn(fields["Messages"]); ok {
			m.Remark = ""
			m.Errors = append(command.Errors, m.Errors...)
		}
	}
	for _, line := range fields["Error Trace"] {
		if parts := testifyPosition.FindStringSubmatch(line); parts != nil {
			m.Positions = append(m.Positions, positionAt(parts[1], parts[2]))
		}
	}
	return m, end
}

// testifyError reads the field "Error".
func testifyError(text Block) Message {
	const longValue = 80
	diff := text.findLine(0, func(line string) bool { return line == "Diff:" })
	if m, ok := valuesIn(text[:diff]); ok {
		// Two long values are whole structs. The diff has the field in which they differ.
		changed := text.findLine(diff, isDiffChange)
		if changed < len(text) && len(m.Comparison.First) > longValue {
			m.Comparison = diffChanges(text[changed:])
		}
		// "Not equal:" introduces the values, and is no error of its own.
		if len(m.Errors) == 1 && len(m.Errors[0]) == 1 {
			m.Comparison.Intro = strings.TrimSpace(m.Errors[0].String() + ": " + m.Comparison.Intro)
			m.Errors = nil
		}
		return m
	}
	if text.trimmed(0) == "Received unexpected error:" {
		return Message{Errors: errorsIn(text[1:]), isWholeAssertion: true}
	}
	// ElementsMatch prints both lists after the elements that differ, and Panics a stack after the value.
	end := text.findLine(1, func(line string) bool { return line == "listA:" || strings.HasPrefix(line, "Panic stack:") })
	if len(text) == 0 {
		return Message{}
	}
	if value := text.findLine(1, func(line string) bool { return strings.HasPrefix(line, "Panic value:") }); value < end {
		return Message{Errors: Split(text[value:end].String())}
	}
	return Message{Errors: Split(text[:min(end, diff)].String())}
}
