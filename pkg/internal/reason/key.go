package reason

import (
	"strings"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
)

const (
	// specificWords is how many words a message needs that not every failure has.
	specificWords = 3
	uniqueWords   = 4
	// keyWords leaves out the lists and dumps in which messages end.
	keyWords = 14
)

// IsSpecific is true for a message that tells one bug from another, unlike
// "timed out waiting for the condition" and "Expected false to be true".
func IsSpecific(message string) bool {
	const enough = 600
	return isSpecific(First(message[:min(len(message), enough)]))
}

// IsUnique is true for a message so specific that it is one bug whoever meets it.
func IsUnique(message string) bool { return specificCount(Key(message)) >= uniqueWords }

func isSpecific(text string) bool { return specificCount(text) >= specificWords }

func specificCount(text string) (count int) {
	for word := range strings.FieldsFuncSeq(platform.Says.Vague.Remove(text), isSeparator) {
		if len(word) > 1 && !strings.ContainsAny(word, "0123456789") {
			count++
		}
	}
	return count
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Key is equal for two messages with the same reason: it is the innermost specific
// clause, without the ids, addresses and counts that differ from run to run.
func Key(message string) string {
	parts := clauses(observe.Normalize(longPath.ReplaceAllString(First(message), "$1$2")))
	words := strings.FieldsFunc(strings.Join(parts[innermost(parts):], " "), isSeparator)
	return strings.Join(words[:min(len(words), keyWords)], " ")
}

// OnlyRestates is true for "2 tests failed", and for a command that is only said to have exited.
func OnlyRestates(message string) bool {
	return platform.Says.Summary.In(message) && !platform.Says.Why.In(message)
}
