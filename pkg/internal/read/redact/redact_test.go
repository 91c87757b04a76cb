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

	"github.com/whyred/whyred/pkg/internal/read/redact"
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
		{`using Key=%s`, hexed[:32]},
		{`serviceKey := "%s"`, "6f1c1b0e-7d5a-4c3b-9e2f-0a1b2c3d4e5f"},
		{`_shop_session=%s`, hexed[:32]},
		{`PASSWORD2=%s`, "marlinfin"},
		{`API_KEY= '%s'`, hexed},

		// A Secret's data, under any key.
		{`error when applying patch: {"data":{"login":"%s"}}`, base64.StdEncoding.EncodeToString([]byte("marlinfin"))},
		{`  dsn: %s`, base64.StdEncoding.EncodeToString([]byte("carp"))},
		{`+ echo %s | base64 -d`, base64.StdEncoding.EncodeToString([]byte("two words\n"))},

		// Before an @.
		{`Post "https://administrator@vsphere.local:%s@vc.example.com/sdk"`, "marlinfin"},
		{`https_proxy=squid:%s@10.0.0.4:3128`, "marlinfin"},
		{`dial app:%s@tcp(db:3306)/x`, "marlinfin"},
		{`user:%s@db:5432`, "marlinfin"},
		{`[try:1][app:%s@db:5432]`, "marlinfin"},
		{`GOVC_URL=administrator@vsphere.local:%s@vc.example.com`, "m@rl!n#fin"},
		{`redis://:%s@cache:6379`, "marlinfin"},
		{`jdbc:mysql://app:%s@db/x`, "marlinfin"},
		{`jdbc:oracle:thin:scott/%s@db:1521`, "marlinfin"},
		{`https://%s@git.example.com:443/x@v1`, hexed},

		// A tool's own flag, or its place among the arguments.
		{`oc registry login --auth-basic=robot:%s`, "marlinfin"},
		{`curl --proxy-user squid:%s https://example.com`, "marlinfin"},
		{`rosa create idp --users admin:%s`, "marlinfin"},
		{`htpasswd -c -B -b users.htpasswd kim %s`, "marlinfin"},
		{`htpasswd -nbBC 10 kim '%s' > users`, "two words"},
		{`ipmitool -H 10.0.0.4 -U root -P %s power status`, "marlinfin"},
		{`sshpass -p%s ssh -p 22 host`, "marlinfin"},
		{`/usr/bin/mysql -u root -p%s shop`, "marlinfin"},
		{`mysql -p'%s' shop`, "two words"},
		{`redis-cli -h cache -a %s ping`, "marlinfin"},
		{`ldapsearch -x -D cn=admin -w %s`, "marlinfin"},
		{`podman login -p="%s" registry.example.com`, "two words"},
		{`rabbitmqctl add_user kim %s`, "marlinfin"},
		{`mc alias set store https://minio:9000 admin %s`, "marlinfin"},
		{`openssl pkcs12 -passin pass:%s -in a.p12`, "marlinfin"},
		{`keytool -list -storepass %s`, "marlinfin"},
		{`oc create secret generic db --from-literal=login=%s`, "marlin9fin"},
		{`subscription-manager register --activationkey=%s`, "marlinfin"},
		{`SSHPASS=%s`, "marlinfin"},
		{`ansible_become_pass: %s`, "marlinfin"},
		{`machine example.com login kim password %s`, "marlinfin"},
		{`CREATE USER kim IDENTIFIED BY '%s';`, "marlinfin"},
		{`kim:$2y$05$%s`, hexed},

		// A command as a list, and other languages' quoting.
		{`Command '['oc', 'login', '-u', 'admin', '-p', '%s']' returned 1`, "marlinfin"},
		{`[u'oc', u'login', u'-p', u'%s']`, "marlinfin"},
		{`["oc" "login" "-p" "%s"]`, "two words"},
		{`running [oc login -p %s]`, "marlinfin"},
		{`["curl","-u","robot:%s"]`, "marlinfin"},
		{`password=b'%s'`, "marlinfin"},
		{`{u'password': u'%s'}`, "marlinfin"},
		{`password=SecretStr('%s')`, "marlinfin"},
		{`password = '''%s'''`, "marlinfin"},
		{`os.environ['API_TOKEN'] = '%s'`, "marlinfin"},
		{`requests.get(url, auth=('kim', '%s'))`, "marlinfin"},
		{`[('user', 'kim'), ('password', '%s')]`, "marlinfin"},
		{`export PASSWORD=$'%s'`, "marlinfin"},
		{`EnvVar{Name:API_TOKEN,Value:%s,ValueFrom:nil,}`, "marlinfin"},
		{`<add key="Password" value="%s" />`, "marlinfin"},

		// Standard input.
		{`echo %s | podman login --password-stdin -u robot`, "marlinfin"},
		{`printf '%%s' "%s"|helm registry login --password-stdin`, "two words"},
		{`echo -n root:%s | sudo chpasswd`, "marlinfin"},
		{`podman login --password-stdin <<< "%s"`, "marlinfin"},

		// Tokens that nothing introduces.
		{`got dop_v1_%s back`, hexed},
		{`glrt-%s`, "t1_Zq8-xW3vK_p9Lm2Rb"},
		{`xoxb-%s`, "1234567890-1234567890-" + hexed[:24]},
		{`AGE-SECRET-KEY-1%s`, strings.ToUpper(hexed)},
		{`vendor_%s`, "Zq8xW3vKp9Lm2RbT7yHc4NdF"},
		{`https://example.webhook.office.com/webhookb2/%s`, hexed},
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
		`user: "kubeadmin", and password: "abc" then`:            `user: "kubeadmin", and password: "[REDACTED]" then`,
		`msg="and password: \"abc\"" level=info`:                 `msg="and password: \"[REDACTED]\"" level=info`,
		`clone https://robot:abc@git.example.com/x: failed`:      `clone https://[REDACTED]@git.example.com/x: failed`,
		`msg="ipmitool -U root -P abc power on" error="refused"`: `msg="ipmitool -U root -P [REDACTED] power on" error="refused"`,
		`htpasswd -b users kim abc failed: exit status 1`:        `htpasswd -b users kim [REDACTED] failed: exit status 1`,
		`proxy=squid:abc@10.0.0.4:3128: refused`:                 `proxy=[REDACTED]@10.0.0.4:3128: refused`,
		`applying "data:\n  password: |\n    abc\n": denied`:     `applying "data:\n  password: |\n    [REDACTED]\n": denied`,
		"ran `tool --token=abcdef` twice":                        "ran `tool --token=[REDACTED]` twice",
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
		"app:v1.2@sha256:" + digest + " pulled by serviceAccount:ci-op-x7k2p@project.iam.gserviceaccount.com",
		"mailto:kim@example.com {Email:Kim@example.com Unit:getty@tty1.service} user:kim.lee2@example.com",
		"arn:aws:sts::123456789012:assumed-role/Admin/kim@example.com is not authorized",
		"git@github.com:example/widget.git npm:left-pad@1.3.0 uses:actions/checkout@v4 ref:widget@" + hexed,
		"scp core@10.0.0.4:/tmp/log kim@host:/tmp at 12:00:00@node",
		"oc --user=system:admin get pods; date -u +%H:%M:%S; curl -u robot:${PASSWORD}",
		"sshpass -e ssh -p 2222 host; mysql -p shop -P 3306; mkdir -p out; vault login -path=kubernetes",
		"htpasswd -c users.htpasswd kim", "secret htpasswd not found in namespace openshift-config",
		`echo "$TOKEN" | podman login --password-stdin`, "echo ready | tee status",
		"cat /var/run/token | podman login --password-stdin -u robot registry.example.com",
		"oc create configmap c --from-literal=region=us-east-1",
		"EnvVar{Name:API_TOKEN,Value:,ValueFrom:&EnvVarSource{}} required: password, token, user",
		"npm_config_user_agent_version2 hf_hub_download_timeout_10 task-" + hexed,
		"TestAWSEC2IMDSv2RequiredOnNodePool AWSServiceRoleForEC2SpotFleet Standard_D8s_v3 TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
		"integrity sha512-" + base64.StdEncoding.EncodeToString(append(sum[:], sum[:]...)),
		"[sig-storage] [rfe_id:3106][crit:medium][vendor:qe-team@example.com][level:component] starts a VM",
		`key="openshift-ingress/router-default-5d4f8b7c9d-x7k2p" topologyKey=topology.ebs.csi.aws.com/zone`,
		"cache key: Linux-node18_e2e.modules-v2 not found; gpg: key " + strings.ToUpper(hexed) + ": no user ID",
		"GitRepo:(*v1.GitRepoVolumeSource)(nil), Secret:(*v1.SecretVolumeSource)(0xc420aa4e00)",
		"\x1b[0;31m  \"url_password\": null,\x1b[0m",
		"oauth2: cannot fetch token", "================================",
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
	f.Add(`mysql -p'\n echo "" | <<< --password-stdin htpasswd -nnb`)
	f.Add("- name: TOKEN\n  value: |\n\n- -p \\\n")
	f.Add("-----BEGIN PRIVATE KEY-----İ")
	f.Fuzz(func(t *testing.T, around string) {
		assert.Equal(t, strings.Count(around, "\n"), strings.Count(redact.Text(around), "\n"))
		assert.NotContains(t, redact.Text(around+" ghp_"+hexed[:36]+" "+around), "ghp_"+hexed[:36]+" ")
	})
}

func BenchmarkCleanLine(b *testing.B) {
	const line = `time="2026-01-01T00:00:00Z" level=error msg="error syncing cluster deployment" ` +
		`controller=clusterDeployment error="connection refused" namespace=hive-7`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		redact.Text(line)
	}
}

func BenchmarkLineOfManyPipes(b *testing.B) {
	line := strings.Repeat("echo x |", 8<<10)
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
		for _, named := range []string{
			"password=" + secret, "DB_PASSWORD: " + secret, `"password": "` + secret + `"`, "https://ci:" + secret + "@git.example.com/x",
		} {
			assert.NotContains(t, redact.Text(before+" "+named+" "+after), secret)
		}
	})
}
