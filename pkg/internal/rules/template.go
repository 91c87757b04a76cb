package rules

import (
	"regexp"
	"strings"
)

// Template is text with {name} in place of a capture. A part between square
// brackets is left out when one of its captures is empty.
type Template string

var (
	placeholder  = regexp.MustCompile(`\{[a-z_]+\}`)
	optionalPart = regexp.MustCompile(`\[[^\[\]]*\{[a-z_]+\}[^\[\]]*\]|\{[a-z_]+\}`)
)

// Plain fills the template in.
func (t Template) Plain(values Values) string {
	return t.fill(values, func(value string) string { return value })
}

// Prose fills the template in with each capture between backticks, which is how
// a report tells artifact text from whyred's own.
func (t Template) Prose(values Values) string {
	return t.fill(values, func(value string) string {
		if count.MatchString(value) {
			return value
		}
		return Quote(value)
	})
}

// count is a capture that can be nothing but a small number or a duration.
var count = regexp.MustCompile(`^(?:\d{1,5}|(?:\d{1,3}[hms]){1,3})$`)

// Quote puts artifact text between backticks that it cannot close.
func Quote(text string) string {
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}

func (t Template) fill(values Values, wrap func(string) string) string {
	if !strings.Contains(string(t), "{") {
		return string(t)
	}
	return optionalPart.ReplaceAllStringFunc(string(t), func(part string) string {
		optional := part[0] == '['
		if optional {
			part = part[1 : len(part)-1]
		}
		complete := true
		part = placeholder.ReplaceAllStringFunc(part, func(name string) string {
			value := values[name[1:len(name)-1]]
			if value == "" {
				complete = false
				return "unnamed"
			}
			return wrap(value)
		})
		if optional && !complete {
			return ""
		}
		return part
	})
}

func (t Template) names() []string {
	names := placeholder.FindAllString(string(t), -1)
	for i, name := range names {
		names[i] = name[1 : len(name)-1]
	}
	return names
}
