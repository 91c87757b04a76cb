package message

import (
	"strings"
	"sync"
	"unicode"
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
func (m *Message) IsSpecific() bool { return countSpecific(m.String()) >= specificWords }

// IsUnique is true for a message so specific that it is one bug, whichever test or step meets it.
func (m *Message) IsUnique() bool { return countSpecific(m.Key()) >= uniqueWords }

// Key is equal for two messages with the same reason, whatever their ids, addresses and counts.
func (m *Message) Key() string {
	words := strings.FieldsFunc(Normalize(m.String()), isSeparator)
	return strings.TrimSpace(strings.Join(words[:min(len(words), keyWords)], " ") + " " + m.Identity)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// countSpecific counts the words of text that not every failure has.
func countSpecific(text string) (count int) {
	text = vaguePhrases().Replace(strings.ToLower(text))
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) > 1 && !strings.ContainsAny(word, "0123456789") && !vagueWords()[word] {
			count++
		}
	}
	return count
}

// vaguePhrases removes what Go's standard library, client-go and the test runners say of any failure.
var vaguePhrases = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, phrase := range []string{
		"context deadline exceeded", "no such file or directory", "connection refused", "connection reset by peer", "i/o timeout",
		"exit status", "exit code", "client rate limiter", "rate limiter", "dial tcp", "read tcp", "write tcp", "rpc error",
		"permission denied", "internal server error", "runtime error", "invalid memory address or nil pointer dereference",
		"index out of range", "interrupted by user", "the historical pass rate", "the required number of passes",
		"required minimum successful count",
	} {
		pairs = append(pairs, phrase, " ")
	}
	return strings.NewReplacer(pairs...)
})

var vagueWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		error errors err fail failed failure fatal panic panicked unexpected expected expect assert assertion assertionerror occurred
		timed timeout out wait waiting waited while after within seconds success succeed passed times
		got want wanted actual received equal true false nil none null bool int string empty value should must
		test tests step command code desc returned stdout stderr output
		the an to be is are was were not no of for in on at with but and or it its has have had did does could cannot unable run running
		get post connect found exited context canceled condition eof http https`) {
		words[word] = true
	}
	return words
})
