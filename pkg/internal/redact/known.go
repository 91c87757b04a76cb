package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/search"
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
func (k *Known) Learn(line string) {
	found := introducers.In(line)
	hasUserinfo := found.Has(1) && found.Has(2)
	if !found.Has(0) && !hasUserinfo || len(k.values) >= maxKnown {
		return
	}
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
	if len(value) < minKnownBytes || len(value) > maxKnownBytes || isPlaceholder(value) || isProseWord(value) || kindOf(value) != ordinaryKey && !looksRandom(value) {
		return
	}
	if strings.Contains(strings.ToLower(introduction), strings.ToLower(value)) {
		return
	}
	plain, _ := url.PathUnescape(value)
	for _, form := range []string{value, plain, url.QueryEscape(value)} {
		if form != "" && !slices.Contains(k.values, form) {
			k.values = append(k.values, form)
		}
	}
}

// secretsIn finds the known values. One that could be a word must stand alone.
func (k *Known) secretsIn(s string) []span {
	var secrets []span
	for _, value := range k.values {
		for from := 0; ; {
			at := strings.Index(s[from:], value)
			if at < 0 {
				break
			}
			secret := span{from + at, from + at + len(value)}
			insideWord := secret.start > 0 && isLetter(s[secret.start-1]) || secret.end < len(s) && isLetter(s[secret.end])
			if !insideWord || looksRandom(value) {
				secrets = append(secrets, secret)
			}
			from = secret.end
		}
	}
	return secrets
}
