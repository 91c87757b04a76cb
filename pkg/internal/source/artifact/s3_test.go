package artifact_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// standInForAWS clears the machine's own AWS settings, and serves instance metadata on loopback.
// It returns the count of requests for that.
func standInForAWS(t *testing.T) *atomic.Int64 {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(t.TempDir(), "none"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "none"))
	requests := new(atomic.Int64)
	metadata := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "600")
		if strings.HasSuffix(r.URL.Path, "/role") {
			fmt.Fprintf(w, `{"Code": "Success", "AccessKeyId": "instance", "SecretAccessKey": "made-up", "Expiration": %q}`,
				time.Now().Add(time.Hour).Format(time.RFC3339))
		} else {
			fmt.Fprint(w, "role")
		}
	}))
	t.Cleanup(metadata.Close)
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.URL)
	return requests
}

// signer returns the key and the region of a request's signature.
func signer(r *http.Request) string {
	match := regexp.MustCompile(`Credential=(\w+)/\d+/([\w-]+)/`).FindStringSubmatch(r.Header.Get("Authorization"))
	if match == nil {
		return "anonymous"
	}
	return match[1] + " in " + match[2]
}

func echoSigner(_ int64, w http.ResponseWriter, r *http.Request, _ http.Handler) {
	fmt.Fprint(w, signer(r))
}

func TestS3CredentialsAreLookedForOnlyWhenAskedFor(t *testing.T) {
	metadataRequests := standInForAWS(t)
	b := newBucket(t, inS3, nil, echoSigner)
	readsAs := func(credentials, want string) {
		t.Helper()
		b.connect(t, artifact.Options{S3Credentials: credentials})
		assert.Equal(t, files{"log": want}, read(t.Context(), b.source, "log"))
		assert.Equal(t, want != "anonymous", b.client.HasCredentials(inS3))
		assert.False(t, b.client.HasCredentials(inGCS))
	}
	noKeys := writeFile(t, `{"region": "eu-west-1"}`)

	readsAs("", "anonymous")
	readsAs(noKeys, "anonymous")
	readsAs(writeFile(t, "\ufeff{\r\n"+`"region": "minio", "access_key": "file", "secret_key": "made-up"`+"\r\n}"), "file in minio")
	assert.Zero(t, metadataRequests.Load())
	readsAs(artifact.DefaultCredentials, "instance in us-east-1")

	t.Setenv("AWS_ACCESS_KEY_ID", "variable")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "made-up")
	t.Setenv("AWS_REGION", "eu-north-1")
	readsAs("", "anonymous")
	readsAs(noKeys, "anonymous")
	readsAs(artifact.DefaultCredentials, "variable in eu-north-1")
}

func TestMistakesInS3Credentials(t *testing.T) {
	for content, want := range map[string]string{
		"[default]\naws_secret_access_key = hunter2":     "saved does not hold S3 credentials",
		`{"type": "service_account", "key": "hunter2"}`:  "saved does not hold S3 credentials",
		`{"region": "minio", "secret_key": "hunter2"}`:   "saved has only one of access_key and secret_key",
		`{"endpoint": "ftp://me:hunter2@minio.example"}`: "saved is not an address",
	} {
		_, err := artifact.NewClient(t.Context(), artifact.Options{S3Credentials: writeFile(t, content)})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}

	standInForAWS(t)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	_, err := artifact.NewClient(t.Context(), artifact.Options{S3Credentials: artifact.DefaultCredentials})
	assert.ErrorContains(t, err, "no default AWS credentials")
}

func TestTheFilesEndpointIsTrustedOnlyIfInsecure(t *testing.T) {
	b := newBucket(t, inS3, nil, status(http.StatusTeapot))
	selfSigned := httptest.NewUnstartedServer(fakeS3(t, files{"logs/job/7/log": "text"}))
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	t.Cleanup(selfSigned.Close)
	for insecure, want := range map[bool]string{true: "text", false: "certificate"} {
		file := fmt.Sprintf(`{"endpoint": %q, "s3_force_path_style": true, "insecure": %t}`, selfSigned.URL, insecure)
		b.connect(t, artifact.Options{S3Credentials: writeFile(t, file)})
		assert.Contains(t, read(t.Context(), b.source, "log")["log"], want)
	}
}

func TestTheFileOfProwsStarterManifests(t *testing.T) {
	minio := httptest.NewServer(fakeS3(t, files{"logs/job/7/log": "text"}))
	t.Cleanup(minio.Close)
	b := newBucket(t, inS3, nil, status(http.StatusTeapot))
	b.connect(t, artifact.Options{S3Credentials: writeFile(t, fmt.Sprintf(
		`{"region": "minio", "endpoint": %q, "insecure": true, "s3_force_path_style": true, "access_key": "file", "secret_key": "made-up"}`,
		minio.Listener.Addr()))})
	assert.Equal(t, files{"log": "text"}, read(t.Context(), b.source, "log"))
}

func TestABucketsRegionIsLearnedOnce(t *testing.T) {
	b := newBucket(t, inS3, files{"log": "text"}, func(_ int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		if signer(r) == "file in eu-west-1" {
			healthy.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusMovedPermanently)
		}
	})
	b.connect(t, artifact.Options{S3Credentials: writeFile(t, `{"region": "us-east-1", "access_key": "file", "secret_key": "made-up"}`)})
	assert.Equal(t, []string{"log"}, walk(t, b.source))
	assert.Equal(t, files{"log": "text"}, read(t.Context(), b.source, "log"))
	assert.EqualValues(t, 3, b.requests.Load())
}

func TestS3NeverJoinsTwoVersionsOfAFile(t *testing.T) {
	replaced := fakeS3(t, files{"logs/job/7/log": strings.Repeat("b", 1000)})
	ignoresRange := func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		r.Header.Del("Range")
		healthy.ServeHTTP(w, r)
	}
	for _, second := range []func(http.ResponseWriter, *http.Request, http.Handler){
		func(w http.ResponseWriter, r *http.Request, _ http.Handler) { replaced.ServeHTTP(w, r) },
		func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusNotFound) },
		ignoresRange,
	} {
		b := newBucket(t, inS3, files{"log": strings.Repeat("a", 1000)}, func(n int64, w http.ResponseWriter, r *http.Request, h http.Handler) {
			if n == 1 {
				halfThen(reset)(n, w, r, h)
			}
			second(w, r, h)
		})
		assert.Equal(t, files{"log": "gap: the download kept breaking off"}, read(t.Context(), b.source, "log"))
	}
}

func TestWhatS3ServersAnswerToAListing(t *testing.T) {
	answer := func(code int, body string) ([]artifact.Entry, error) {
		return newBucket(t, inS3, nil, func(_ int64, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(code)
			fmt.Fprint(w, body)
		}).source.List(t.Context(), "")
	}
	entries, err := answer(http.StatusOK, `<ListBucketResult><Name>ci</Name><EncodingType>url</EncodingType>
		<Contents><Key>logs/job/7/a+b%2B%01</Key><Size>3</Size></Contents></ListBucketResult>`)
	require.NoError(t, err)
	assert.Equal(t, []artifact.Entry{{Path: "a b+\x01", Size: 3}}, entries)

	_, err = answer(http.StatusOK, `<html><body>Log in to the console</body></html>`)
	assert.ErrorContains(t, err, "does not answer as an S3 server")
	_, err = answer(http.StatusOK, `<ListBucketResult><Name>ci</Name><NextContinuationToken>a</NextContinuationToken></ListBucketResult>`)
	assert.ErrorContains(t, err, "does not advance")
	for code, want := range map[string]error{
		"ExpiredToken": artifact.ErrForbidden, "UnsupportedAlgorithm": artifact.ErrForbidden, "InvalidBucketName": artifact.ErrNoBucket,
	} {
		_, err = answer(http.StatusBadRequest, "<Error><Code>"+code+"</Code></Error>")
		assert.ErrorIs(t, err, want, code)
	}
}
