package redact_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/read/redact"
)

const (
	beginKey = "-----BEGIN RSA PRIVATE" + " KEY-----"
	endKey   = "-----END RSA PRIVATE" + " KEY-----"
	reason   = "error: You must be logged in to the server"
)

// assertLines puts the secret where the form has §, and wants the marker there
// and all else as it was: from Lines, with and without indentation, Between and Text.
func assertLines(t *testing.T, form, secret string) {
	t.Helper()
	form += "\n" + reason
	var unindented []string
	for line := range strings.SplitSeq(form, "\n") {
		unindented = append(unindented, strings.TrimSpace(line))
	}
	for _, form := range []string{form, strings.Join(unindented, "\n"), strings.ReplaceAll(form, "\n", "\r\n")} {
		text, want := strings.ReplaceAll(form, "§", secret), strings.ReplaceAll(form, "§", redact.Marker)
		assert.Equal(t, strings.Split(want, "\n"), redact.Lines(strings.Split(text, "\n")))
		lines := strings.Split(text, "\n")
		for i, wanted := range strings.Split(want, "\n") {
			assert.Equal(t, []string{wanted}, redact.Between(lines[:i], lines[i:i+1], lines[i+1:]))
		}
		assert.Equal(t, want, redact.Text(text))
		assert.Equal(t, want, redact.Text(want), "redacting twice changes nothing")
	}
}

func TestASecretOnALaterLineGoes(t *testing.T) {
	for _, form := range []string{
		"password: |\n  §",
		"stringData:\n  token: >-\n    §\n    §\n  user: admin",
		"password:\n  §",
		"\"password\":\n  \"§\"",
		"+ oc login -u admin \\\n  -p § \\\n  https://api",
		"rosa login --token \\\n  §",
		"- name: DB_PASSWORD\n  value: §\n- name: DB_USER\n  value: admin",
		"- name: DB_PASSWORD\n  value: |\n    §",
		"  \"name\": \"DB_PASSWORD\",\n  \"value\": \"§\"",
		"-p § \\\n  https://api",
		"echo § |\n  podman login --password-stdin",
		"+ echo §\n+ podman login --password-stdin -u robot",
		"+ podman login --password-stdin -u robot\n+ printf %s §",
		"command:\n- oc\n- login\n- -p\n- §",
		"- name: db-password\n  value: \"§\"",
		"args:\n- --password\n- §\n- --verbose",
		"[\n  \"--password\",\n  \"§\",\n  \"--verbose\"\n]",
	} {
		assertLines(t, form, "marlin9fin")
	}
	assert.Equal(t, "a:\n  password: |\n    [REDACTED]\n\n    [REDACTED]\n  user: kim",
		redact.Text("a:\n  password: |\n    two words\n\n    and more\n  user: kim"))
}

func TestAKeyGoesWhereverTheWindowFalls(t *testing.T) {
	random := base64.StdEncoding.EncodeToString(append(sum[:], sum[:16]...))
	// The second line is too regular to look random, as in an OpenSSH key.
	key := []string{beginKey, random, strings.Repeat("AAAB", 16), random, "bw==", endKey, reason}
	want := []string{beginKey, redact.Marker, redact.Marker, redact.Marker, redact.Marker, endKey, reason}
	for from := range key {
		for to := from + 2; to <= len(key); to++ {
			assert.Equal(t, want[from:to], redact.Lines(key[from:to]), "lines %d to %d", from, to)
			assert.Equal(t, want[from:from+1], redact.Between(nil, key[from:from+1], key[from+1:to]), "lines %d to %d", from, to)
		}
	}
	assertLines(t, beginKey+"\n§\nKilled", random)
}

func TestLinesThatOnlyLookLikeASecretStay(t *testing.T) {
	for _, text := range []string{
		"Password:\nKilled",
		"Password:\nsu: Authentication failure",
		"failed to get token:\n  context deadline exceeded",
		"secret:\n  secretName: router-certs",
		"password:\n  secretKeyRef:\n    name: db-creds",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password",
		"- name: RELEASE_COMMIT\n  value: " + hexed,
		"+ echo 'Logging in now'\n+ podman login --password-stdin",
		"message: |\n  the token has expired",
		"podman run \\\n  -p 8080:80 \\\n  image",
		"no PEM block starts with " + beginKey,
		hexed + "\n" + hexed,
	} {
		assertLines(t, text, "")
	}
}

func TestLinesReturnsAsMany(t *testing.T) {
	assert.Empty(t, redact.Lines(nil))
	lines := []string{"", "a\npassword: |", "  marlinfin", ""}
	assert.Equal(t, []string{"", "a\npassword: |", "  " + redact.Marker, ""}, redact.Lines(lines))
	assert.Equal(t, "  marlinfin", lines[2], "the caller's lines are untouched")
}
