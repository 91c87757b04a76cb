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

// Text returns s with each secret replaced by Marker. Redact before you shorten:
// half a secret may no longer look like one.
func Text(s string) string {
	secrets := slices.Concat(shapedSecrets(s), assignedSecrets(s), encodedSecrets(s))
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
