package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// isNamedIn is true when a text names the finding's object or its namespace.
func (f *Finding) isNamedIn(text string) bool {
	if name := f.Subject.Name; f.isOperator() {
		// "console" and "network" are everyday words, unless the text is about operators.
		isName := strings.Contains(name, "-") || strings.Contains(strings.ToLower(text), "operator")
		return isName && hasWord(text, name) || f.operator().ShowsIn(text)
	}
	if f.Namespace != "default" && hasWord(text, f.Namespace) {
		return true
	}
	// Names of platform pods and of other tests' pods have too many common words to match by word.
	ofTest := vocabulary.Namespace.Test.In(f.Namespace)
	byWord := !ofTest && !vocabulary.Namespace.Platform.In(f.Namespace) && f.Source != observation.Log
	return slices.ContainsFunc(f.objects, func(name string) bool {
		stem := observation.WorkloadName(name)
		switch {
		case f.is(observation.ClusterVersion): // its name is "version"
			return false
		case byWord:
			return sharesWord(name, text)
		}
		return hasWord(text, name) || !ofTest && strings.Contains(stem, "-") && hasWord(text, stem)
	})
}

// sharesWord is true when a text has a name without its generated suffix, or a distinctive word of it.
func sharesWord(name, text string) bool {
	const shortest = 4
	stem := observation.WorkloadName(name)
	return hasWord(text, stem) || slices.ContainsFunc(strings.Split(stem, "-"), func(word string) bool {
		return len(word) >= shortest && !vocabulary.Name.Everyday.In(word) && hasWord(text, word)
	})
}

// hasWord is true when text contains word with no lower-case letter or digit next to it.
func hasWord(text, word string) bool {
	isPart := func(at int) bool {
		return at >= 0 && at < len(text) && ('a' <= text[at] && text[at] <= 'z' || '0' <= text[at] && text[at] <= '9')
	}
	for at := 0; word != ""; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		at += next
		if !isPart(at-1) && !isPart(at+len(word)) {
			return true
		}
	}
	return false
}
