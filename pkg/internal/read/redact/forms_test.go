package redact_test

import (
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/read/redact"
)

const madeUp = "Made9UpWord4Tests"

func assertHidden(t *testing.T, text string) {
	t.Helper()
	got := redact.Text(text)
	assert.NotContains(t, got, madeUp[:6], text)
	assert.NotContains(t, got, madeUp[len(madeUp)-6:], text)
	assert.Equal(t, got, redact.Text(got), "redacting twice changes nothing")
}

func TestASecretGoesUnderAnyTwoEncodings(t *testing.T) {
	encodings := []func(string) string{
		func(s string) string { return s },
		strconv.Quote,
		html.EscapeString,
		url.PathEscape,
		func(s string) string { return jsonString(t, s) },
		func(s string) string { return strings.ReplaceAll(s, "=", "\x1b[1;31m=\x1b[0m") },
	}
	for _, form := range []string{
		"/login?user=kim&password=§",
		`{"password": "§"}`,
		"password:\t§",
		"stringData:\n  password: |\n    §\n",
		"<password>§</password>",
		"https://kim:§@git.example.com/x",
		"oc login -u kim -p '§'",
		"Authorization: Bearer §",
	} {
		for _, inner := range encodings {
			for _, outer := range encodings {
				assertHidden(t, "error: "+outer(inner(strings.ReplaceAll(form, "§", madeUp)))+" failed")
			}
		}
	}
}

func TestAFieldsNameCoversItsValue(t *testing.T) {
	for _, form := range []string{
		"helm install x c --set env[0].name=DB_PASSWORD --set env[0].value=§",
		`Secret "x" is invalid: data[password]: Invalid value: "§": too short`,
		`spec.auth.token: Unsupported value: "§"`,
		".data.password: value mismatch, expected: §1 != actual: §2",
		`password: got "§1", want "§2"`,
		`Password = "§1", want "§2"`,
		`~ admin_password = "§1" -> "§2"`,
		"  v1.EnvVar{\n  \tName: \"DB_PASSWORD\",\n- \tValue: \"§1\",\n+ \tValue: \"§2\",\n  }",
		"\u00a0 \tName:      \"API_TOKEN\",\n-\u00a0\tValue:     \"§1\",\n+\u00a0\tValue:     \"§2\",",
		"     - name: DB_PASSWORD\n-      value: §1\n+      value: §2",
		"  Name: (string) (len=11) \"DB_PASSWORD\",\n- Value: (string) (len=17) \"§\",",
		`Password: (string) (len=17) "§",`,
		`Password: <string>: "§"`,
		`Password: &"§",`,
		`"password": []byte("§"),`,
		`{Name:DB_PASSWORD Value:§ ValueFrom:nil}`,
		`V1EnvVar(name='DB_PASSWORD', value='§')`,
		`ParameterKey=DBPassword,ParameterValue=§`,
		"cannot apply password: | § denied",
	} {
		assertHidden(t, strings.ReplaceAll(form, "§", madeUp))
	}
	for _, text := range []string{
		`[{Name:DB_PASSWORD ValueFrom:nil} {Name:DB_HOST Value:db9.example}]`,
		"- name: DB_PASSWORD\n  valueFrom: {}\n- name: REPLICAS\n  value: three",
		`failed to get token: the server replied with an error, want "application/json"`,
	} {
		assert.Equal(t, text, redact.Text(text))
	}
}

func TestASecretAmongArgumentsGoes(t *testing.T) {
	for _, form := range []string{
		`command "curl -sku admin:§ https://bmc.example.com" failed`,
		"curl -fsSLuadmin:§ https://example.com",
		"curl -X POST -kU 'proxy:§' https://example.com",
		"ldapsearch -xw § -D cn=admin",
		"unzip -qP § a.zip",
		"ipmitool -vP § power on",
		"aws configure set aws_secret_access_key §",
		"cannot clone https://§@git.example.com/o/r.git",
	} {
		assertHidden(t, strings.ReplaceAll(form, "§", madeUp))
	}
}

func TestAMessageAboutASecretIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"./run.sh: line 4: DB_PASSWORD: unbound variable",
		"./run.sh: line 4: DB_PASSWORD: parameter null or not set",
		"bash: line 1: htpasswd: command not found",
		"sshpass: Failed to run command: No such file or directory",
		"passwd: Authentication token manipulation error",
		"chpasswd: (user root) pam_chauthtok() failed",
		"failed to read password: inappropriate ioctl for device",
		"cannot read password: stdin is not a terminal",
		"cannot reset password: operation error IAM: UpdateLoginProfile",
		"Access denied for user 'root'@'localhost' (using password: YES)",
		"password: String should have at least 8 characters",
		"password:  12 bytes",
		"ERROR test_reset_password: AssertionError",
		"SyntaxError: Unexpected token: 'export'",
		`parse error: invalid token: "}else"`,
		"the --password flag is required",
		"use --token or --kubeconfig",
		"--password requires an argument",
		"+ admin_password = (sensitive value)",
		"DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
		"ssh://ec2-user@10.0.0.4 and https://x-access-token@github.com/o/r",
		"curl -sk -H 'Accept: text/plain' https://example.com/?u=a:b",
		"oc login -help me",
	} {
		assert.Equal(t, text, redact.Text(text))
	}
	for _, text := range []string{"password: marlinfin was refused", "password: marlinfin user: kim", "bad password: marlinfin for kim"} {
		assert.NotContains(t, redact.Text(text), "marlinfin")
	}
}

func TestAKnownSecretGoesWhereverItRecurs(t *testing.T) {
	for introduction, secret := range map[string]string{
		"+ PASSWORD=§":                      "marlinfin",
		"+ export API_TOKEN=§":              hexed,
		"+ oc login -u kim -p §":            madeUp,
		`  "password": "§",`:                "two words",
		"+ git clone https://kim:§@host/x":  madeUp,
		"+ curl -sku kim:§ https://host/x/": "m@rl!n/fin",
	} {
		var known redact.Known
		known.Learn([]byte(strings.ReplaceAll(introduction, "§", secret)))
		assert.Equal(t, "the registry refused [REDACTED] for kim", known.Hide("the registry refused "+secret+" for kim"), introduction)
		assert.Equal(t, "GET /x/[REDACTED]", known.Hide("GET /x/"+url.QueryEscape(secret)), introduction)
	}
}

func TestAnEverydayWordIsNotHiddenEverywhere(t *testing.T) {
	var known redact.Known
	for _, line := range []string{
		"POSTGRES_PASSWORD=postgres", "DB_PASSWORD=password", "PASSWORD=test", "PASSWORD=${SECRET}", "PASSWORD=openshift",
	} {
		known.Learn([]byte(line))
	}
	const reason = "test failed: postgres wants a password in openshift-etcd: ${SECRET}"
	assert.Equal(t, reason, known.Hide(reason))
}

func TestABoundaryNeverPartsASecretFromItsName(t *testing.T) {
	filler := strings.Repeat("some words ", 40)
	for _, form := range []string{"password: §", `"password": "two §"`, "oc login -u kim -p §", "https://kim:§@host/x"} {
		text := filler + strings.ReplaceAll(form, "§", madeUp) + " " + filler
		for at := range len(text) {
			cut := redact.Boundary(text, at)
			kept := redact.Text(text[:cut]) + redact.Text(text[cut:])
			assert.NotContains(t, kept, madeUp[:4], "%s cut at %d", form, at)
			assert.NotContains(t, kept, madeUp[len(madeUp)-4:], "%s cut at %d", form, at)
		}
	}
}
