package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Bounds on the values that one file can make known.
const (
	maxKnown      = 256
	minKnownBytes = 6
	maxKnownBytes = 256
)

// Known holds the secrets that a file has given away, to hide them where they
// recur with nothing to introduce them. The zero value is ready.
type Known struct{ values []string }

// introducers are in every line that gives a secret a name or passes it to a command.
var introducers = search.NewIndex([]search.Choice{{
	"passw", "passphrase", "pass=", "pass:", "pass ", "pwd=", "_pw=", "_pat=", "token=", "token:", `token"`, `token\`, "token'", "-token ",
	"_key=", "_key:", `_key"`, "_key ", "apikey", "accesskey", "secretkey", "secret=", "_secret", "clientsecret", "-secret ",
	"bearer ", "login ", "curl ", "mysql", "ipmitool", "creds",
}, {"://"}, {"@"}})

// Learn notes the secrets that a line gives away.
func (k *Known) Learn(text []byte) {
	found := introducers.In(text)
	hasUserinfo := found.Has(1) && found.Has(2)
	if !found.Has(0) && !hasUserinfo || len(k.values) >= maxKnown {
		return
	}
	line := string(text)
	for _, secret := range slices.Concat(assignedSecrets(line), commandSecrets(line), shapedSecrets(line)) {
		value := line[secret.start:secret.end]
		// Of "user:password", the user's name is no secret.
		if _, password, isPair := strings.Cut(value, ":"); isPair {
			k.add(password, "")
		}
		k.add(value, line[max(0, secret.start-maxKey):secret.start])
	}
}

// add leaves out a value that is an everyday word in its log, as in POSTGRES_PASSWORD=postgres.
func (k *Known) add(value, introduction string) {
	if len(value) < minKnownBytes || len(value) > maxKnownBytes || isPlaceholder(value) || isProseWord(value) {
		return
	}
	if kindOf(value) != ordinaryKey && !looksRandom(value) || strings.Contains(strings.ToLower(introduction), strings.ToLower(value)) {
		return
	}
	plain, _ := url.PathUnescape(value)
	for _, form := range []string{value, plain, url.QueryEscape(value)} {
		if form != "" && !slices.Contains(k.values, form) {
			k.values = append(k.values, strings.Clone(form))
		}
	}
}

// Merge adds the secrets of another file.
func (k *Known) Merge(other Known) { k.values = append(k.values, other.values...) }

// Hide replaces the known values by Marker. One that could be a word stays where it is part of a longer name.
func (k *Known) Hide(s string) string {
	var secrets []span
	for _, value := range k.values {
		for from := 0; ; {
			at := strings.Index(s[from:], value)
			if at < 0 {
				break
			}
			secret := span{from + at, from + at + len(value)}
			if !insideName(s, secret) || looksRandom(value) {
				secrets = append(secrets, secret)
			}
			from = secret.end
		}
	}
	return replace(s, secrets)
}

func insideName(s string, word span) bool {
	joins := func(next, beyond int) bool {
		if next < 0 || next >= len(s) || !isKeyByte(s[next]) {
			return false
		}
		return isAlphanumeric(s[next]) || beyond >= 0 && beyond < len(s) && isAlphanumeric(s[beyond])
	}
	return joins(word.start-1, word.start-2) || joins(word.end, word.end+1)
}
