package rules

import (
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

// Template is text with {name} in place of a capture. A part between square
// brackets is left out when one of its captures is empty.
type Template string

var (
	placeholder  = regexp.MustCompile(`\{[a-z_]+\}`)
	optionalPart = regexp.MustCompile(`\[[^\[\]]*\{[a-z_]+\}[^\[\]]*\]|\{[a-z_]+\}`)
)

// Plain fills the template in.
func (t Template) Plain(values Values) string { return t.PlainFrom(values.get) }

// PlainFrom is Plain for values that are looked up by a function.
func (t Template) PlainFrom(valueOf func(name string) string) string {
	return t.fill(valueOf, func(value string) string { return value })
}

func (v Values) get(name string) string { return v[name] }

// Prose fills the template in with each capture between backticks, which is how
// a report tells artifact text from whyred's own.
func (t Template) Prose(values Values) string {
	return t.fill(values.get, func(value string) string {
		if count.MatchString(value) {
			return value
		}
		return english.Quote(value)
	})
}

// count matches a small number or a duration, which is safe to show without backticks.
var count = regexp.MustCompile(`^(?:\d{1,5}|(?:\d{1,3}[hms]){1,3})$`)

func (t Template) fill(valueOf, wrap func(string) string) string {
	if !strings.Contains(string(t), "[") {
		filled, _ := fillPart(string(t), valueOf, wrap)
		return filled
	}
	return optionalPart.ReplaceAllStringFunc(string(t), func(part string) string {
		part, optional := strings.CutPrefix(part, "[")
		filled, complete := fillPart(strings.TrimSuffix(part, "]"), valueOf, wrap)
		if optional && !complete {
			return ""
		}
		return filled
	})
}

// fillPart runs for the subject of every line that matches, so it does without a regexp.
func fillPart(part string, valueOf, wrap func(string) string) (filled string, complete bool) {
	complete = true
	for {
		before, rest, found := strings.Cut(part, "{")
		if !found {
			return filled + part, complete
		}
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return 'a' <= r && r <= 'z' || r == '_' })
		switch name := rest[:len(rest)-len(after)]; {
		case name == "" || !strings.HasPrefix(after, "}"):
			filled += before + "{"
			part = rest
		case valueOf(name) == "":
			filled += before + "unnamed"
			part = after[1:]
			complete = false
		default:
			filled += before + wrap(valueOf(name))
			part = after[1:]
		}
	}
}

func (t Template) names() []string {
	names := placeholder.FindAllString(string(t), -1)
	for i, name := range names {
		names[i] = name[1 : len(name)-1]
	}
	return names
}
