package redact_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/redact"
)

// The secrets are made up at run time, so that no scanner takes this file for a leak.
var (
	sum     = sha256.Sum256([]byte("not a secret"))
	hexed   = hex.EncodeToString(sum[:20])
	encoded = base64.StdEncoding.EncodeToString(sum[:30])
)

func jsonString(t *testing.T, s string) string {
	t.Helper()
	quoted, err := json.Marshal(s)
	require.NoError(t, err)
	return string(quoted)
}

func TestSecretsGoAlsoWhenEscaped(t *testing.T) {
	for _, c := range []struct{ form, secret string }{
		{`Login to the console with user: "kubeadmin", and password: "%s"`, "a1b2c-3d4e5-f6a7b-8c9d0"},
		{`+ echo %s`, "xK3pQ-7hRtz-Mn4Ve-2bWqa"},
		{`oc login -u kubeadmin -p %s https://api.example.com:6443`, "marlinfin"},
		{`Authorization: Bearer sha256~%s`, hexed},
		{`Authorization: Bearer %s`, "opaquevalue"},
		{`map[Authorization:[Basic %s]]`, "cm9ib3Q6cGFzcw=="},
		{`using bearer %s for the call`, hexed},
		{`Cookie: _oauth_proxy=%s; other=1`, hexed},
		{`token ghp_%s`, hexed[:36]},
		{`github_pat_%s`, hexed},
		{`got eyJ%s.e30.c2ln back`, "hbGciOiJSUzI1NiJ9"},
		{`aws_secret_access_key=%s`, hexed},
		{`aws_secret_access_key = %s`, encoded},
		{`key AKIA%s is disabled`, strings.ToUpper(hexed[:16])},
		{`<SecretAccessKey>%s</SecretAccessKey>`, hexed},
		{`{"clientSecret": "%s", "clientId": "x"}`, "6f1c1b0e-7d5a-4c3b-9e2f-0a1b2c3d4e5f"},
		{`DefaultEndpointsProtocol=https;AccountKey=%s;EndpointSuffix=x`, hexed},
		{`AIza%s`, hexed[:35]},
		{`https://robot:%s@git.example.com/x`, hexed[:14]},
		{`postgres://app:%s@db:5432/x`, "p@zzw0rd"},
		{`https://robot:%s@git.example.com/x`, "ab/cd+ef"},
		{`https://%s@git.example.com/x`, hexed},
		{`https://s3.example.com/o?X-Amz-Expires=60&X-Amz-Signature=%s`, hexed},
		{`https://blob.example.com/o?sv=1&sig=%s&se=2`, "abc%2Bdefghijkl%3D"},
		{`https://api.example.com/x?access_token=%s&y=1`, "plainletters"},
		{`{"auths":{"registry.example.com":{"auth":"%s"}}}`, hexed + "=="},
		{`{"auths":{"registry.example.com":{"auth":"%s"}}}`, "dTpw"},
		{`.dockerconfigjson: %s`, base64.StdEncoding.EncodeToString([]byte(`{"auths":{"a":{"auth":"b"}}}`))},
		{`client-key-data: %s`, base64.StdEncoding.EncodeToString([]byte("-----BEGIN something"))},
		{"-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----", "shortbody"},
		{"-----BEGIN OPENSSH PRIVATE KEY----- %s", "cutshort"},
		{`level=debug msg=%s`, base64.StdEncoding.EncodeToString(append(sum[:], sum[:16]...))},
		{`DB_PASSWORD=%s ./run`, "marlinfin"},
		{`export DB_PASS='%s'`, "two words"},
		{`WEBHOOK_SECRET=%s`, "marlinfin"},
		{`password: %s`, "marlinfin"},
		{`password: "%s"`, `quo\"ted-tail`},
		{`{User:admin Password:%s Port:1}`, "hunter2"},
		{`the password is %s`, "hunter2hunter2"},
		{`rosa login --token %s --env x`, "opaquevalue"},
		{`tool --client-secret=%s`, "marlinfin"},
		{`["tool", "--password", "%s"]`, "marlinfin"},
		{`kubeadm join with token %s`, "abc123." + hexed[:16]},
		{`curl -u robot:%s https://example.com`, "marlinfin"},
		{`{"name": "ADMIN_PASSWORD", "value": "%s"}`, "marlinfin"},
		{`X-Api-Key: %s`, hexed},
		{`secret=%s`, hexed},
	} {
		text := fmt.Sprintf(c.form, c.secret)
		for range 3 {
			got := redact.Text(text)
			assert.Contains(t, got, redact.Marker, text)
			assert.NotContains(t, got, c.secret[:4], text)
			assert.NotContains(t, got, c.secret[len(c.secret)-4:], text)
			assert.Equal(t, got, redact.Text(got), "redacting twice changes nothing")
			text = jsonString(t, text)
		}
	}
}

func TestOnlyTheSecretGoes(t *testing.T) {
	for text, want := range map[string]string{
		`user: "kubeadmin", and password: "abc" then`:       `user: "kubeadmin", and password: "[REDACTED]" then`,
		`msg="and password: \"abc\"" level=info`:            `msg="and password: \"[REDACTED]\"" level=info`,
		`clone https://robot:abc@git.example.com/x: failed`: `clone https://[REDACTED]@git.example.com/x: failed`,
		"ran `tool --token=abcdef` twice":                   "ran `tool --token=[REDACTED]` twice",
	} {
		assert.Equal(t, want, redact.Text(text))
	}
}

func TestWhatADiagnosisNeedsStays(t *testing.T) {
	digest := hex.EncodeToString(sum[:])
	for _, text := range []string{
		"",
		"registry.example.com/ocp/release@sha256:" + digest,
		"docker://registry.example.com:5000/ci/pipeline@sha256:" + digest,
		"registry.example.com/team/auth:" + hexed,
		"merging " + hexed + " into main",
		"downloaded: h1:" + base64.StdEncoding.EncodeToString(sum[:]),
		`secret "router-certs-default" not found`,
		`failed to get secret: secrets "aws-creds" not found`,
		`secret="openshift-ingress/router-certs-v2" secretName=serving-cert-1`,
		`secret: builder-dockercfg-x7k2p`,
		`"pullSecret": {"name": "pull-secret"}`,
		`couldn't find key password in Secret app/db-creds`,
		`MountVolume.SetUp failed for volume "default-token-x7k2p" : secret "default-token-x7k2p" not found`,
		"token expired", "invalid bearer token", "Basic authentication is not supported",
		"password: invalid", "spec.password: Required value", `invalid username/password: unauthorized: incorrect`,
		"open /tmp/auth/kubeadmin-password: no such file or directory",
		"failed to get token: context deadline exceeded",
		"cannot fetch token: 401 Unauthorized",
		"failed to refresh token: InvalidIdentityToken: No OpenIDConnect provider",
		"failed to retrieve credentials: NoCredentialProviders: no valid providers",
		`unexpected token "}" at line 3`,
		`automountServiceAccountToken: false`,
		`--token-file=/var/run/secrets/token --password-stdin --token $TOKEN`,
		`the flag --token is required`,
		`PASSWORD=${ADMIN_PASSWORD} TOKEN=XXXXXXXXXX password=<nil> token= next=value`,
		`--- PASS: TestLogin (0.01s) PWD=/go/src`,
		"--- FAIL: TestCreateClusterWithPrivateEndpointAndCustomKMSKey/ValidateHostedClusterConditions2",
		"/go/src/github.com/example/widget/pkg/controller/v1alpha1/SyncHandler",
		"ci-op-x7k2p-4f9c2-abcde-worker-us-east-1a image-pulls-often-fails Three-Small-Words-Again",
		"ssh://git@github.com/example/widget.git https://example.com:8443/users/kim@example.com",
		"podman run -u 1000:1000 -p 8080:80 image",
		"RequestID: 6f1c1b0e-7d5a-4c3b-9e2f-0a1b2c3d4e5f",
		"CrashLoopBackOff", "ErrImagePull", "CreateContainerError",
	} {
		assert.Equal(t, text, redact.Text(text))
	}
}

func TestEveryLineOfAKeyGoes(t *testing.T) {
	random := rand.NewChaCha8(sum)
	missed := 0
	for range 10_000 {
		line := make([]byte, 48)
		_, _ = random.Read(line)
		if redact.Text("  "+base64.StdEncoding.EncodeToString(line)) != "  "+redact.Marker {
			missed++
		}
	}
	assert.Zero(t, missed)
	assert.Equal(t, redact.Marker, redact.Text("Xq3vTz9KpLm2Rw=="))
}

func FuzzText(f *testing.F) {
	f.Add(`password: \"a`)
	f.Add(`--token", "[`)
	f.Add("-----BEGIN PRIVATE KEY-----İ")
	f.Fuzz(func(t *testing.T, around string) {
		assert.NotContains(t, redact.Text(around+" ghp_"+hexed[:36]+" "+around), "ghp_"+hexed[:36]+" ")
	})
}

func BenchmarkCleanLine(b *testing.B) {
	const line = `time="2026-01-01T00:00:00Z" level=error msg="error syncing cluster deployment" controller=clusterDeployment error="connection refused" namespace=hive-7`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		redact.Text(line)
	}
}

func FuzzANamedValueGoesWhateverSurroundsIt(f *testing.F) {
	f.Add("level=info msg=", "user=admin")
	f.Add(`{"token": "a", `, `"}`)
	f.Add("token:", "")
	f.Add("--token", "")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "marlin9fin"
		if strings.Contains(before+after, secret) {
			return
		}
		for _, named := range []string{"password=" + secret, "DB_PASSWORD: " + secret, `"password": "` + secret + `"`, "https://ci:" + secret + "@git.example.com/x"} {
			assert.NotContains(t, redact.Text(before+" "+named+" "+after), secret)
		}
	})
}
