package message

import (
	"slices"
	"strings"
)

const kuttlOpening = "failed in step "

// parseKuttl reads "failed in step NAME" and then each error of that step, with a diff before it where an object differs
// (Case.Run in pkg/test/case.go and Step.CheckResource in pkg/test/step.go of kudobuilder/kuttl).
func parseKuttl(block Block) (Message, int) {
	first, ok := goEntryAt(block, 0)
	if !ok || !strings.HasPrefix(first.headline(), kuttlOpening) {
		return Message{}, 0
	}
	// The positions are kuttl's own, and of no use to the test's author.
	m := Message{Identity: strings.TrimPrefix(first.headline(), kuttlOpening)}
	end := first.End
	for {
		entry, ok := goEntryAt(block, block.findLine(end, func(line string) bool { return line != "" && line != Gap }))
		if !ok || entry.at.File != first.at.File {
			break
		}
		if !isKuttlDiff(entry) {
			m.Errors = append(m.Errors, errorsIn(entry.payload)...)
		}
		end = entry.End
	}
	m.Errors = wrapIn(chainOf(first.headline()), m.Errors)
	return m, end
}

func isKuttlDiff(entry goEntry) bool { return strings.HasPrefix(entry.headline(), "--- ") }

// findKuttl leaves the diffs out: each is a whole object, and the error after it names the field.
func findKuttl(output Block) (found Failure) {
	if !slices.ContainsFunc(output, func(line string) bool { return strings.Contains(line, kuttlOpening) }) {
		return found
	}
	entries := goEntries(output)
	start := slices.IndexFunc(entries, func(e goEntry) bool { return strings.HasPrefix(e.headline(), kuttlOpening) })
	if start < 0 {
		return found
	}
	for _, entry := range entries[start:] {
		if entry.at.File != entries[start].at.File {
			break
		}
		if !isKuttlDiff(entry) {
			found.Spans = append(found.Spans, entry.Span)
		}
	}
	return found
}
