package redact

import "strings"

// Boundary returns the first offset, from at on, where text can be cut without separating a
// secret from the words that give it away. It spares a long line being redacted whole.
func Boundary(text string, at int) int {
	const reach = 256
	if at <= 0 || at >= len(text) {
		return at
	}
	from, to := max(0, at-reach), min(len(text), at+reach)
	cut := at
	near := text[from:to]
	for _, secret := range append(secretsIn(near), decodedSecrets(near)...) {
		if from+secret.start < at+2*maxKey {
			cut = max(cut, from+secret.end)
		}
	}
	return cut + max(0, strings.IndexByte(text[cut:to], ' '))
}
