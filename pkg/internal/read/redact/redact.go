// Package redact takes secrets out of text. It leaves what a diagnosis needs:
// digests, commit ids, the names of secrets, and prose about passwords and tokens.
package redact

import (
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// span is the secret at text[start:end].
type span struct{ start, end int }

// Text returns s with each secret replaced by Marker, and with as many lines.
// Redact before you shorten: half a secret may no longer look like one.
func Text(s string) string {
	return strings.Join(redactLines(nil, s, nil), "\n")
}

// Lines redacts consecutive lines of a log, which have lost their prefix and may
// have lost their indentation. It returns as many.
func Lines(lines []string) []string { return Between(nil, lines, nil) }

// Between is Lines for an excerpt. The lines above and below it may give a value away by its name.
func Between(above, lines, below []string) []string {
	rest := redactLines(above, strings.Join(lines, "\n"), below)
	redacted := slices.Clone(lines)
	for i, text := range lines {
		count := 1 + strings.Count(text, "\n")
		redacted[i], rest = strings.Join(rest[:count], "\n"), rest[count:]
	}
	return redacted
}

func redactLines(above []string, s string, below []string) []string {
	texts := strings.Split(s, "\n")
	for i, l := range examine(above, texts, below) {
		texts[i] = replace(l.text, append(l.secrets, decodedSecrets(l.text)...))
	}
	return texts
}

// secretsIn finds what one line gives away by itself.
func secretsIn(s string) []span {
	return slices.Concat(assignedSecrets(s), commandSecrets(s), shapedSecrets(s), tokenSecrets(s), encodedSecrets(s))
}

func replace(s string, secrets []span) string {
	if len(secrets) == 0 {
		return s
	}
	slices.SortFunc(secrets, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for i, secret := range secrets {
		if i == 0 || secret.start > done {
			out.WriteString(s[done:secret.start])
			out.WriteString(Marker)
		}
		done = max(done, secret.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
