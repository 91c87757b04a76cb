package message

import (
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// endBytes is how much of either end of a long line is searched for the words that classify it.
const endBytes = 200

// lineEnds leaves out the middle of a long line. The words that classify a line are at its start or its end,
// and a pattern's cost grows with the text, which may be a dump of many kilobytes.
func lineEnds(line string) string {
	if len(line) <= 2*endBytes {
		return line
	}
	return line[:endBytes] + " " + line[len(line)-endBytes:]
}

// linePattern is a pattern that only says what kind of line it is given, so it looks at lineEnds alone.
type linePattern struct{ pattern *search.Pattern }

func newLinePattern(source string) linePattern { return linePattern{search.MustCompile(source)} }

// MatchString is true when either end of the line holds a match.
func (p linePattern) MatchString(line string) bool { return p.pattern.MatchString(lineEnds(line)) }

var (
	errorLine = newLinePattern(`(?i)\b(?:error|fatal|failed|failure|panic|exception|cannot|unable|denied|not found)\b`)
	// wrapper matches a clause that says what was being done, as Go programmers word it.
	wrapper = newLinePattern(`(?i)^(?:failed|unable|error|could not|couldn't|cannot|can't|while|encountered)\b|\b(?:failed|error)$`)
	// bareEnding matches the errors that say only that a wait or a command ended.
	bareEnding = newLinePattern(`(?i)(?:context deadline exceeded|context canceled|timed out waiting for the condition|` +
		`exit(?:ed with)? (?:status|code):? \d+|non-zero return code)\.?$`)
)

func looksLikeError(line string) bool { return errorLine.MatchString(line) }

func isWarning(line string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimLeft(line, " \t[")), "warn")
}

// IsWriteConflict is true for the API server's answer to an update that came second. A controller retries it.
func IsWriteConflict(text string) bool { return strings.Contains(text, "the object has been modified") }

func isBareEnding(text string) bool { return bareEnding.MatchString(text) }

// soundsWrong is true for text with a word that reports a problem.
func soundsWrong(text string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r != '\'' && isSeparator(r) }) {
		if wrongWords()[word] || strings.HasSuffix(word, "n't") {
			return true
		}
	}
	return false
}

var wrongWords = sync.OnceValue(func() map[string]bool {
	return setOf(`no not never cannot unable must should only too already fail fails failed failure error errors invalid illegal bad wrong
		missing unknown undefined unexpected unsupported unavailable unauthorized unreachable insufficient denied forbidden refused rejected
		exceeded exceeds expired timeout timed reset conflict violate violates immutable mismatch eof`)
})

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isSeparator(r rune) bool { return !isAlphanumeric(r) }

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

// countSpecificNames is countSpecific with a path, an address or a hyphenated name as one word.
func countSpecificNames(text string) (count int) {
	for name := range strings.FieldsSeq(vaguePhrases().Replace(strings.ToLower(text))) {
		count += min(countSpecific(name), 1)
	}
	return count
}

// vaguePhrases removes the phrases that Go's standard library, client-go and the test runners use for any failure.
var vaguePhrases = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, phrase := range []string{
		"context deadline exceeded", "no such file or directory", "connection refused", "connection reset by peer", "i/o timeout",
		"exit status", "exit code", "client rate limiter", "rate limiter", "dial tcp", "read tcp", "write tcp", "rpc error",
		"permission denied", "internal server error", "runtime error", "invalid memory address or nil pointer dereference",
		"index out of range", "interrupted by user", "the historical pass rate", "the required number of passes",
		"required minimum successful count", "cannot read properties of undefined", "cannot read properties of null",
		"is not a function", "object has no attribute", "slice bounds out of range", "assignment to entry in nil map",
		"signal sigsegv", "segmentation violation", "non-zero return code", "a suite timeout occurred",
	} {
		pairs = append(pairs, phrase, " ")
	}
	return strings.NewReplacer(pairs...)
})

var vagueWords = sync.OnceValue(func() map[string]bool {
	return setOf(`
		error errors err fail failed failure fatal panic panicked unexpected expected expect assert assertion assertionerror occurred
		timed timeout out wait waiting waited while after within seconds success succeed passed times
		got want wanted actual received equal true false nil none null bool int string empty value should must
		test tests step command code desc returned stdout stderr output
		the an to be is are was were not no of for in on at with but and or it its has have had did does could cannot unable run running
		get post connect found exited context canceled condition eof http https
		typeerror attributeerror keyerror indexerror valueerror nonetype nullpointerexception java lang reading length recovered addr pc`)
})

// IsSpecific is Message.IsSpecific for a line that is not worth parsing.
func IsSpecific(line string) bool { return countSpecific(line) >= specificWords }
