package rules

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/shell"
)

// Advice is a template that may suggest commands, which it puts between backticks.
type Advice Template

// Prose fills the advice in. People paste advice, and a rule's author may have left
// a command unmarked, so every capture is quoted for the shell. One that cannot be quoted counts as empty.
func (a Advice) Prose(values Values) string {
	quoted := Values{}
	for _, name := range Template(a).names() {
		// A backtick would end the quote in the sentence.
		quoted[name], _ = shell.Operand(strings.ReplaceAll(values[name], "`", "'"))
	}
	// The marker becomes a backtick, except in a command, which has its own. No quoted word holds one.
	const marker = "\x00"
	filled := Template(a).fill(quoted.get, func(word string) string {
		if count.MatchString(word) {
			return word
		}
		return marker + word + marker
	})
	parts := strings.Split(filled, "`")
	for i, part := range parts {
		inCommand := i%2 == 1
		if inCommand {
			parts[i] = strings.ReplaceAll(part, marker, "")
		} else {
			parts[i] = strings.ReplaceAll(part, marker, "`")
		}
	}
	return strings.Join(parts, "`")
}
