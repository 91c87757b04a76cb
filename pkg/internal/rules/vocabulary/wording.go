package vocabulary

import (
	"regexp/syntax"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Wording recognises text by its words, or by patterns where words will not do.
type Wording struct {
	// words holds each word or phrase under its first two letters.
	words *[32][32][]string
	// starts marks the hash of each word's first three letters, which rules out most positions in a line.
	starts   *[1 << 15]bool
	patterns []*search.Pattern
	// prose means that a word inside a path or an identifier does not count.
	prose bool
}

// UnmarshalYAML reads the lists "words" and "patterns".
func (w *Wording) UnmarshalYAML(node *yaml.Node) error {
	var lists struct {
		Words, Patterns []string
		Prose           bool
	}
	if err := node.Decode(&lists); err != nil {
		return err
	}
	w.prose = lists.Prose
	if lists.Words != nil {
		w.words = new([32][32][]string)
		w.starts = new([1 << 15]bool)
	}
	for _, word := range lists.Words {
		slot := &w.words[word[0]%32][word[1]%32]
		*slot = append(*slot, strings.ToLower(word))
		stem := strings.TrimSuffix(word, "*")
		for third := range byte(32) {
			if len(stem) < 3 || stem[2]%32 == third {
				w.starts[withByte(withByte(withByte(0, word[0]), word[1]), third)] = true
			}
		}
	}
	for _, source := range lists.Patterns {
		tree, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			return err
		}
		w.patterns = append(w.patterns, search.New(source, tree))
	}
	return nil
}

// In is true when text holds one of the words or matches one of the patterns.
func (w *Wording) In(text string) bool {
	if start, _ := findWord(w, text); start >= 0 {
		return true
	}
	return slices.ContainsFunc(w.patterns, func(p *search.Pattern) bool { return p.MatchString(text) })
}

// WordIn is In for the words alone. It is cheap enough for every line of a log.
func (w *Wording) WordIn(line []byte) bool {
	start, _ := findWord(w, line)
	return start >= 0
}

// Remove returns text with a space in place of each word and match.
func (w *Wording) Remove(text string) string {
	for _, p := range w.patterns {
		text = p.ReplaceAllString(text, " ")
	}
	var kept strings.Builder
	for start, end := findWord(w, text); start >= 0; start, end = findWord(w, text) {
		kept.WriteString(text[:start] + " ")
		text = text[end:]
	}
	return kept.String() + text
}

// findWord returns the span of the first listed word in text, or -1. A word also begins at a
// capital inside another, as in "TypeError".
func findWord[T string | []byte](w *Wording, text T) (start, end int) {
	if w.words == nil {
		return -1, -1
	}
	for i := nextStart(w.starts, text, 0); i+1 < len(text); i = nextStart(w.starts, text, i+1) {
		if i > 0 && continuesWord(text[i-1], text[i]) {
			continue
		}
		for _, word := range w.words[text[i]%32][text[i+1]%32] {
			if length := wordAt(text[i:], word); length > 0 && (!w.prose || !isInName(text, i, i+length)) {
				return i, i + length
			}
		}
	}
	return -1, -1
}

// nextStart returns the first position, at or after at, where a word may start. It never skips the last two positions.
func nextStart[T string | []byte](starts *[1 << 15]bool, text T, at int) int {
	if at+2 >= len(text) {
		return at
	}
	hash := withByte(withByte(0, text[at]), text[at+1])
	for i := at + 2; i < len(text); i++ {
		hash = withByte(hash, text[i])
		if starts[hash%(1<<15)] {
			return i - 2
		}
	}
	return len(text) - 2
}

// withByte shifts a letter, in either case, into a hash whose low 15 bits are the last three.
func withByte(hash uint, c byte) uint { return hash<<5 | uint(c%32) }

// wordAt returns the length of word if text begins with it. A final "*" allows any ending.
func wordAt[T string | []byte](text T, word string) int {
	stem, anyEnding := strings.CutSuffix(word, "*")
	if len(text) < len(stem) {
		return 0
	}
	for i := range len(stem) {
		if c := text[i]; c != stem[i] && (!isUpper(c) || c|0x20 != stem[i]) {
			return 0
		}
	}
	end := len(stem)
	for end < len(text) && continuesWord(text[end-1], text[end]) {
		end++
	}
	if end > len(stem) && !anyEnding {
		return 0
	}
	return end
}

// isInName is true for "x86_64-unknown-linux", "pkg/errors" and "error.h".
func isInName[T string | []byte](text T, start, end int) bool {
	joins := func(at, beyond int) bool {
		inside := min(at, beyond) >= 0 && max(at, beyond) < len(text)
		return inside && strings.IndexByte("/-_.", text[at]) >= 0 && (isLower(text[beyond]) || '0' <= text[beyond] && text[beyond] <= '9')
	}
	return joins(start-1, start-2) || joins(end, end+1)
}

func continuesWord(previous, next byte) bool {
	return isLower(next) && (isLower(previous) || isUpper(previous)) || isUpper(next) && isUpper(previous)
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// Says holds the entries of wording.yaml.
var Says = load[struct {
	// What makes a line an error.
	Error, Why, ErrorForm, Location, MentionsPlace, Heading Wording
	// What makes it less likely to be the reason.
	Retry, Tolerated, Harmless, Excuse, Summary, NamesFailure, MissingFile, TableHeader Wording
	// What is never the reason.
	Wrapper, Trace, Stack, Quoted, OpensQuotation, Command, Meter Wording
	// What a passing run may print after its result.
	Closing, Field, Epilogue, Passed Wording
	// How a script ends.
	FinalExit, CommandExit, OwnExit, SavedExit, Echo, Cleanup Wording
	// Waits.
	Wait, Expired, Poll, Builtin, LostNode Wording
	// Tests and their messages.
	TestStart, NegativeTest, Comparison, Unexpected Wording
}]("wording.yaml")
