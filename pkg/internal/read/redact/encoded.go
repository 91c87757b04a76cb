package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// minEncoded is the length of an AWS secret key. A line of a PEM key has 64.
const minEncoded = 40

// encodedSecrets finds data that nothing introduces: a line from the body of a key,
// a value of a Secret, or the password that the installer made for kubeadmin.
func encodedSecrets(s string) []span {
	var secrets []span
	for run := range runs(s, base64Bytes) {
		end := run.end + padding(s[run.end:])
		switch text := s[run.start:run.end]; {
		case len(text) == 5 && isKubeadminPassword(s, run.start):
			secrets = append(secrets, span{run.start, run.start + kubeadminLength})
		case len(text) >= minEncoded && isMixedCase(text) && !isChecksum(s, run.start), isEncodedText(s[run.start:end]):
			secrets = append(secrets, span{run.start, end})
		}
	}
	if line := strings.TrimSpace(s); isLastKeyLine(line) {
		start := strings.Index(s, line)
		secrets = append(secrets, span{start, start + len(line)})
	}
	return secrets
}

func padding(s string) int { return len(s) - len(strings.TrimLeft(s, "=")) }

// isEncodedText recognises text in base64, as a Secret holds it under any key.
// A short word may decode to text by chance, so that needs padding as well.
func isEncodedText(s string) bool {
	if len(s)%4 != 0 || len(s) < 8 || len(s) < 12 && !strings.HasSuffix(s, "=") || none(s, isUpper) {
		return false
	}
	text, err := base64.StdEncoding.Strict().DecodeString(s)
	return err == nil && all(string(text), func(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' })
}

// isLastKeyLine recognises the short line that ends a PEM body.
func isLastKeyLine(line string) bool {
	body := strings.TrimRight(line, "=")
	if len(line)%4 != 0 || len(body) < 10 || len(line) > 76 || !all(body, isBase64) {
		return false
	}
	return isMixedCase(body) && (len(body) < len(line) || len(line) >= 20)
}

// maxChecksum is the length of SHA-512 in base64.
const maxChecksum = 88

// isChecksum is true when s[at] lies in the checksum of a Go module, an npm package or an SSH host.
func isChecksum(s string, at int) bool {
	for limit := max(0, at-maxChecksum); at > limit && isBase64(s[at-1]); {
		at--
	}
	return slices.ContainsFunc([]string{"h1:", "SHA256:", "sha256-", "sha384-", "sha512-"}, func(name string) bool {
		return strings.HasSuffix(s[:at], name) || strings.HasPrefix(s[at:], name)
	})
}

const kubeadminLength = len("aaaaa-bbbbb-ccccc-ddddd")

func isKubeadminPassword(s string, start int) bool {
	end := start + kubeadminLength
	if end > len(s) || start > 0 && s[start-1] == '-' || end < len(s) && (isAlphanumeric(s[end]) || s[end] == '-') {
		return false
	}
	innerCapital := false
	for i := range kubeadminLength {
		c := s[start+i]
		if i%6 == 5 && c != '-' || i%6 != 5 && !isAlphanumeric(c) {
			return false
		}
		innerCapital = innerCapital || i%6 != 0 && isUpper(c)
	}
	return innerCapital && !none(s[start:end], isLower)
}
