package artifact_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/artifact"
)

// fault answers the nth request, counted from 1, in place of the healthy server.
type fault func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler)

type bucket struct {
	client   *artifact.GCS
	source   artifact.Source
	url      string
	requests atomic.Int64
}

// newBucket serves run at gs://ci/logs/job/7. Names that end in ".txt" are
// stored with Content-Encoding: gzip, as Prow stores them.
func newBucket(t *testing.T, run files, intercept fault) *bucket {
	t.Helper()
	stored := run.under("logs/job/7/")
	stored["logs/job/70/finished.json"] = "another run"
	var objects []fakestorage.Object
	for name, content := range stored {
		attrs := fakestorage.ObjectAttrs{BucketName: "ci", Name: name, Metadata: map[string]string{"link": name}}
		if strings.HasSuffix(name, ".txt") {
			attrs.ContentEncoding, content = "gzip", gzipped(t, content)
		}
		objects = append(objects, fakestorage.Object{ObjectAttrs: attrs, Content: []byte(content)})
	}
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{InitialObjects: objects, NoListener: true, PublicHost: "127.0.0.1"})
	require.NoError(t, err)

	b := &bucket{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := b.requests.Add(1); intercept != nil {
			intercept(n, w, r, fake.HTTPHandler())
		} else {
			fake.HTTPHandler().ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	b.connect(t, artifact.GCSOptions{})
	return b
}

func (b *bucket) connect(t *testing.T, opts artifact.GCSOptions) {
	t.Helper()
	t.Setenv("STORAGE_EMULATOR_HOST", b.url)
	opts.RetryDelay = time.Millisecond
	client, err := artifact.NewGCS(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	b.client, b.source = client, client.Source("ci", "logs/job/7")
}

func status(code int) fault {
	return func(_ int64, w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(code) }
}

func reset(int64, http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func stall(_ int64, _ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

// halfThen sends half of the healthy answer before it fails.
func halfThen(fail fault) fault {
	return func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		answer := httptest.NewRecorder()
		healthy.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/2])
		_ = http.NewResponseController(w).Flush()
		fail(n, w, r, healthy)
	}
}

var faults = []struct {
	name   string
	fault  fault
	reason string
}{
	{"503", status(http.StatusServiceUnavailable), "the bucket answered 503 Service Unavailable"},
	{"429", status(http.StatusTooManyRequests), "the bucket answered 429 Too Many Requests"},
	{"reset", reset, "the connection was closed"},
	{"silence", stall, "the download stalled"},
	{"cut", halfThen(reset), "the download kept breaking off"},
	{"stall", halfThen(stall), "the download kept breaking off"},
}

func TestAPassingFaultCostsNothing(t *testing.T) {
	content := noise(100_000)
	for _, c := range faults {
		t.Run(c.name, func(t *testing.T) {
			b := newBucket(t, files{"plain": content, "encoded.txt": content}, func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
				if n == 1 {
					c.fault(n, w, r, healthy)
				} else {
					healthy.ServeHTTP(w, r)
				}
			})
			b.connect(t, artifact.GCSOptions{StallTimeout: 200 * time.Millisecond})
			for _, path := range []string{"plain", "encoded.txt"} {
				b.requests.Store(0)
				assert.Equal(t, content, read(t.Context(), b.source, path)[path], path)
			}
			b.requests.Store(0)
			assert.Equal(t, []string{"encoded.txt", "plain"}, walk(t, b.source))
		})
	}
}

func TestALastingFaultIsAGapAfterFewRequests(t *testing.T) {
	for _, c := range faults {
		t.Run(c.name, func(t *testing.T) {
			b := newBucket(t, files{"log": noise(100_000)}, c.fault)
			b.connect(t, artifact.GCSOptions{StallTimeout: 100 * time.Millisecond})
			assert.Equal(t, files{"log": "gap: " + c.reason}, read(t.Context(), b.source, "log"))
			assert.LessOrEqual(t, b.requests.Swap(0), int64(10))
			_, err := b.source.List(t.Context(), "")
			require.Error(t, err)
			assert.LessOrEqual(t, b.requests.Load(), int64(5))
		})
	}
}

func TestADeadlineEndsAStalledDownload(t *testing.T) {
	for _, fault := range []fault{stall, halfThen(stall)} {
		b := newBucket(t, files{"log": noise(100_000)}, fault)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		assert.Equal(t, files{"log": "gap: not read before the time limit"}, read(ctx, b.source, "log"))
		cancel()
	}
}

func TestASlowReaderIsNoStall(t *testing.T) {
	b := newBucket(t, files{"log": noise(1 << 20)}, nil)
	b.connect(t, artifact.GCSOptions{StallTimeout: 300 * time.Millisecond})
	b.source.Read(t.Context(), []string{"log"}, func(_ string, content io.Reader, err error) {
		if assert.NoError(t, err) {
			time.Sleep(400 * time.Millisecond)
			_, err = io.Copy(io.Discard, content)
			assert.NoError(t, err)
		}
	})
	assert.EqualValues(t, 1, b.requests.Load())
}

func TestRefusalsAreToldApartAndNotRetried(t *testing.T) {
	for _, code := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		b := newBucket(t, nil, status(code))
		_, err := artifact.ReadAll(t.Context(), b.source, "log")
		require.ErrorIs(t, err, artifact.ErrForbidden)
		_, err = b.source.List(t.Context(), "")
		require.ErrorIs(t, err, artifact.ErrForbidden)
		assert.EqualValues(t, 2, b.requests.Load())
	}
	_, err := newBucket(t, nil, nil).client.Source("other", "").List(t.Context(), "")
	require.ErrorIs(t, err, artifact.ErrNoBucket)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestRequestsInFlightAreBoundedPerClient(t *testing.T) {
	var inFlight, tooMany atomic.Int64
	b := newBucket(t, nil, func(_ int64, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if inFlight.Add(1) > 3 {
			tooMany.Add(1)
		}
		time.Sleep(2 * time.Millisecond)
		inFlight.Add(-1)
		w.WriteHeader(http.StatusNotFound)
	})
	b.connect(t, artifact.GCSOptions{Concurrency: 3})
	done := make(chan files)
	for range 4 {
		go func() { done <- read(t.Context(), b.source, "a", "b", "c", "d") }()
	}
	for range 4 {
		assert.Len(t, <-done, 4)
	}
	assert.Zero(t, tooMany.Load())
}

func TestObjectsListsARangeWithDetails(t *testing.T) {
	b := newBucket(t, files{"1": "", "2": "", "3": "", "2x/deep": ""}, nil)
	var names []string
	for object, err := range b.client.Objects(t.Context(), "ci", artifact.Query{Prefix: "logs/job/7/", Start: "logs/job/7/2", End: "logs/job/7/3", Details: true}) {
		require.NoError(t, err)
		names = append(names, object.Name)
		if !object.Dir {
			assert.Equal(t, object.Name, object.Metadata["link"])
		}
	}
	assert.Equal(t, []string{"logs/job/7/2", "logs/job/7/2x/"}, names)
}

func TestCredentialsAreSentOnlyWhenAskedFor(t *testing.T) {
	b := newBucket(t, files{"log": "text"}, func(_ int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		switch {
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
		case r.Header.Get("Authorization") == "Bearer granted":
			healthy.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	key, err := json.Marshal(map[string]string{
		"type": "external_account_authorized_user", "token_url": b.url + "/token",
		"client_id": "id", "client_secret": "made-up", "refresh_token": "made-up",
	})
	require.NoError(t, err)
	keyFile := writeFile(t, string(key))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", keyFile)

	for credentials, want := range map[string]string{"": "gap: the bucket refused access", keyFile: "text", artifact.DefaultCredentials: "text"} {
		b.connect(t, artifact.GCSOptions{Credentials: credentials})
		assert.Equal(t, files{"log": want}, read(t.Context(), b.source, "log"))
	}

	_, err = artifact.NewGCS(t.Context(), artifact.GCSOptions{Credentials: writeFile(t, "not JSON")})
	assert.ErrorContains(t, err, "saved does not hold Google credentials")
}
