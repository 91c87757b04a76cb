package junit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// placeholder matches the generic message attributes that some writers give every failure.
var placeholder = search.MustCompile(`^(?i:(?:test |collection )?(?:fail(?:ed|ure)?|error)\.?|no test result found|)$`)

// failureOf joins the lines of all of a case's failures. If they are all empty, it searches the case's output.
func failureOf(tc *Case) (joined testlog.Failure) {
	const maxBytes = 8 << 10
	for _, each := range tc.Failures {
		next := each.find()
		if joined.Lines == nil {
			joined = next
			continue
		}
		text, more := joined.Lines.String(), next.Lines.String()
		if len(text)+len(more) < maxBytes && !strings.Contains(text, more) {
			joined.Lines = slices.Concat(joined.Lines, []string{""}, next.Lines)
		}
	}
	if joined.Lines == nil {
		return transcribe(tc.Output, false).Failure()
	}
	// Ginkgo notes in a spec's output where it failed.
	if before, _, found := strings.Cut(tc.Output.Content, "[FAILED] in ["); found {
		const lastBytes = 8 << 10
		var cleaner logline.Cleaner
		lines := message.Lines(before[max(0, len(before)-lastBytes):])
		joined.Context = cleaner.Parse([]byte(message.LastActivity(lines, false))).Message()
	}
	return joined
}

// find prefers the body, which has the positions. Where that is only a log or a stack, the attribute has the reason.
func (f Failure) find() testlog.Failure {
	attributeText := strings.TrimSpace(f.Message)
	hasAttribute := !placeholder.MatchString(attributeText)
	body := transcribe(f.Text, true).Failure()
	firstLine, _, _ := strings.Cut(attributeText, "\n")
	if body.IsSure || !hasAttribute || strings.Contains(body.Lines.String(), firstLine) {
		return body
	}
	attribute := transcribe(Text{Content: attributeText, Line: f.Line}, true).Failure()
	attribute.Context = cmp.Or(attribute.Context, body.Context)
	return attribute
}

func transcribe(text Text, isMessage bool) *testlog.Transcript {
	transcript := &testlog.Transcript{IsMessage: isMessage}
	var cleaner logline.Cleaner
	number := text.Line
	for line := range strings.Lines(text.Content) {
		transcript.Add(number, cleaner.Parse([]byte(line)))
		if text.SpansLines {
			number++
		}
	}
	return transcript
}
