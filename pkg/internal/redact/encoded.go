package redact

import "strings"

// minEncoded is the length of an AWS secret key. A line of a PEM key has 64.
const minEncoded = 40

// encodedSecrets finds random data that nothing introduces: a line from the
// body of a key, or the password that the installer made for kubeadmin.
func encodedSecrets(s string) []span {
	var secrets []span
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && isBase64(s[end]) {
			end++
		}
		run := s[start:end]
		switch {
		case len(run) == 5 && isKubeadminPassword(s, start):
			end = start + kubeadminLength
			secrets = append(secrets, span{start, end})
		case len(run) >= minEncoded && isMixedCase(run) && !followsHashName(s[:start]):
			end += padding(s[end:])
			secrets = append(secrets, span{start, end})
		}
		start = end
	}
	if line := strings.TrimSpace(s); isLastKeyLine(line) {
		start := strings.Index(s, line)
		secrets = append(secrets, span{start, start + len(line)})
	}
	return secrets
}

func padding(s string) int { return len(s) - len(strings.TrimLeft(s, "=")) }

// isLastKeyLine recognises the short line that ends a PEM body.
func isLastKeyLine(line string) bool {
	body := strings.TrimRight(line, "=")
	if len(line)%4 != 0 || len(line) < 12 || len(line) > 76 || !all(body, isBase64) {
		return false
	}
	return isMixedCase(body) && (len(body) < len(line) || len(line) >= 20)
}

// followsHashName spares the checksums of Go modules, npm packages and SSH hosts.
func followsHashName(before string) bool {
	for _, name := range []string{"h1:", "SHA256:", "sha256-", "sha384-", "sha512-"} {
		if strings.HasSuffix(before, name) {
			return true
		}
	}
	return false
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
