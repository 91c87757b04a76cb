package redact

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// A secret's name and its value may stand apart: in two fields of a struct or of
// Helm's --set, on the two sides of a diff, or in a validation error. The name then
// covers the values that follow it, until another name or the end of the record.

// How far a value may stand from its name: in lines, and in bytes on one line.
const (
	maxCoveredLines = 4
	maxNameDistance = 128
)

var (
	// nameField matches `Name: "DB_PASSWORD"` and `env[0].name=DB_PASSWORD`.
	nameField = search.MustCompile(`(?i)(?:name|key)["']? *[:=] *(?:<string>: |\(string\) \(len=\d+\) )?["']?([\w.-]+)`)
	// valueLabel matches what stands before a value: a field called "value", or the words of a comparison.
	valueLabel = search.MustCompile(`(?i)(?:(?:value|expected|actual|want|got|old|new)["']? *[:=]|\b(?:expected|want|got|was|from|to) +["'])`)
)

// markNamedValues hides the values that follow a name field which holds a secret's name.
func markNamedValues(lines []line) {
	for i := range lines {
		text := lines[i].text
		for from := 0; ; {
			start, end := nextValueField(text, from)
			if end == 0 {
				break
			}
			name := nameBefore(lines[max(0, i-maxCoveredLines):i], text[max(0, start-maxNameDistance):start])
			if secret, found := valueOf(name, text, end); found {
				lines[i].mark(secret)
			}
			from = end
		}
	}
}

// nextValueField finds the next `value:`, `"Value":` or `VALUE=`. Its end is 0 if there is none.
func nextValueField(s string, from int) (start, end int) {
	const word = "value"
	for at := from; at < len(s); at++ {
		if s[at] != ':' && s[at] != '=' {
			continue
		}
		key := strings.TrimRight(s[from:at], ` "'`)
		if len(key) >= len(word) && strings.EqualFold(key[len(key)-len(word):], word) {
			return from + len(key) - len(word), at + 1
		}
	}
	return 0, 0
}

// nameBefore finds the nearest name field in the same record.
func nameBefore(above []line, text string) string {
	for {
		recordStart := strings.LastIndexAny(text, "{}")
		if names := nameField.FindAll(text[recordStart+1:]); names != nil {
			last := names[len(names)-1]
			return text[recordStart+1:][last[2]:last[3]]
		}
		if recordStart >= 0 || len(above) == 0 {
			return ""
		}
		text, above = above[len(above)-1].text, above[:len(above)-1]
		text = text[max(0, len(text)-maxNameDistance):]
	}
}

// valueOf judges the value at s[at] as if it were assigned to a name.
func valueOf(name, s string, at int) (secret span, found bool) {
	a := assignment{key: name, kind: kindOf(name), separator: ':'}
	if a.kind == ordinaryKey {
		return span{}, false
	}
	if none(name, isLower) { // an environment variable
		a.separator = '='
	}
	rest := strings.TrimLeft(s[at:], " \t")
	if strings.HasPrefix(rest, ",") { // Go's print of an empty value
		return span{}, false
	}
	a.readValue(rest)
	return a.span(s), a.isSecret()
}

// comparedSecrets finds the values in a message about a secret field, which starts at s[at]:
// `Invalid value: "x": too short`, `value mismatch, expected: x != actual: y`, `got "x", want "y"`.
func comparedSecrets(name, s string, at int) []span {
	const longestMessage = 256
	message := s[at:min(len(s), at+longestMessage)]
	var secrets []span
	for i, label := range valueLabel.FindAll(message) {
		if i == 0 && strings.Count(message[:label[0]], " ") > 2 {
			break // the message is about something else
		}
		end := len(strings.TrimRight(message[:label[1]], `"'`))
		if secret, found := valueOf(name, s, at+end); found {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
