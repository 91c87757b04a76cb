package phrases

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

// Clean returns s as one line of visible text, with nothing that a terminal
// would obey and nothing that hides or reorders the text around it.
func Clean(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	s = escapeSequence.ReplaceAllString(s, "")
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r), r == 0xFFFE, r == 0xFFFF:
			return -1
		}
		return r
	}, s)
}

// escapeSequence matches colours, cursor movements and complete OSC strings.
// Of any other sequence only the ESC goes, so that none can swallow the line.
var escapeSequence = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))`)

// Quote marks text that whyred did not write, as a report's sentences do. It is "" for no text.
func Quote(text string) string {
	if text == "" {
		return ""
	}
	return english.Quote(text)
}

// IsWebAddress is true for the only targets that an output may link to.
func IsWebAddress(target string) bool {
	parsed, err := url.Parse(target)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Host != "" && parsed.User == nil
}

// Fragment is a stretch of a sentence.
type Fragment struct {
	Text string
	// Quoted is true for text that stood between backticks.
	Quoted bool
}

// Fragments splits one of a report's sentences at its backticks.
func Fragments(sentence string) []Fragment {
	var fragments []Fragment
	for i, text := range strings.Split(sentence, "`") {
		if text != "" {
			fragments = append(fragments, Fragment{Text: text, Quoted: i%2 == 1})
		}
	}
	return fragments
}
