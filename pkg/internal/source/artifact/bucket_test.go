package artifact_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/artifact/s3test"
)

// fault answers the nth request, counted from 1, in place of the healthy server.
type fault func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler)

const inGCS, inS3 = "ci", "s3://ci"

func inBothStores(t *testing.T, test func(t *testing.T, name string)) {
	t.Run("GCS", func(t *testing.T) { test(t, inGCS) })
	t.Run("S3", func(t *testing.T) { test(t, inS3) })
}

type bucket struct {
	client    *artifact.Client
	source    artifact.Source
	name, url string
	requests  atomic.Int64
}

// newBucket serves run at logs/job/7 in the bucket inGCS or inS3. Names that end in ".txt" are
// stored with Content-Encoding: gzip, as Prow stores them.
func newBucket(t *testing.T, name string, run files, intercept fault) *bucket {
	t.Helper()
	stored := run.under("logs/job/7/")
	stored["logs/job/70/finished.json"] = "another run"
	var healthy http.Handler
	if name == inS3 {
		healthy = fakeS3(t, stored)
	} else {
		healthy = fakeGCS(t, stored)
	}

	b := &bucket{name: name}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := b.requests.Add(1)
		if intercept != nil {
			intercept(n, w, r, healthy)
		} else {
			healthy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	b.connect(t, artifact.Options{})
	return b
}

func fakeGCS(t *testing.T, stored files) http.Handler {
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
	return fake.HTTPHandler()
}

func fakeS3(t *testing.T, stored files) http.Handler {
	fake := s3test.New(t, "ci")
	for name, content := range stored {
		if strings.HasSuffix(name, ".txt") {
			fake.Put("ci", name, gzipped(t, content), map[string]string{"Content-Encoding": "gzip"})
		} else {
			fake.Put("ci", name, content, nil)
		}
	}
	return fake
}

func (b *bucket) connect(t *testing.T, opts artifact.Options) {
	t.Helper()
	t.Setenv("STORAGE_EMULATOR_HOST", b.url)
	t.Setenv("AWS_ENDPOINT_URL_S3", b.url)
	opts.RetryDelay = time.Millisecond
	client, err := artifact.NewClient(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	b.client, b.source = client, client.Source(b.name, "logs/job/7")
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

func TestATransientErrorIsRetried(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		content := noise(100_000)
		run := files{"plain": content, "encoded.txt": content}
		for _, c := range faults {
			t.Run(c.name, func(t *testing.T) {
				b := newBucket(t, name, run, func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
					if n == 1 {
						c.fault(n, w, r, healthy)
					} else {
						healthy.ServeHTTP(w, r)
					}
				})
				b.connect(t, artifact.Options{StallTimeout: 200 * time.Millisecond})
				for _, path := range []string{"plain", "encoded.txt"} {
					b.requests.Store(0)
					assert.Equal(t, content, read(t.Context(), b.source, path)[path], path)
				}
				b.requests.Store(0)
				assert.Equal(t, []string{"encoded.txt", "plain"}, walk(t, b.source))
			})
		}
	})
}

func TestAPersistentErrorIsAGapAfterFewRequests(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		for _, c := range faults {
			t.Run(c.name, func(t *testing.T) {
				b := newBucket(t, name, files{"log": noise(100_000)}, c.fault)
				b.connect(t, artifact.Options{StallTimeout: 100 * time.Millisecond})
				assert.Equal(t, files{"log": "gap: " + c.reason}, read(t.Context(), b.source, "log"))
				assert.LessOrEqual(t, b.requests.Swap(0), int64(10))
				_, err := b.source.List(t.Context(), "")
				require.Error(t, err)
				assert.LessOrEqual(t, b.requests.Load(), int64(5))
			})
		}
	})
}

func TestADeadlineEndsAStalledDownload(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		for _, fault := range []fault{stall, halfThen(stall)} {
			b := newBucket(t, name, files{"log": noise(100_000)}, fault)
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			assert.Equal(t, files{"log": "gap: not read before the time limit"}, read(ctx, b.source, "log"))
			cancel()
		}
	})
}

func TestASlowReaderDoesNotCountAsAStall(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		b := newBucket(t, name, files{"log": noise(1 << 20)}, nil)
		b.connect(t, artifact.Options{StallTimeout: 300 * time.Millisecond})
		b.source.Read(t.Context(), []string{"log"}, func(_ string, content io.Reader, err error) {
			if assert.NoError(t, err) {
				time.Sleep(400 * time.Millisecond)
				_, err = io.Copy(io.Discard, content)
				assert.NoError(t, err)
			}
		})
		assert.EqualValues(t, 1, b.requests.Load())
	})
}

func TestRefusalsAreToldApartAndNotRetried(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		for _, code := range []int{http.StatusUnauthorized, http.StatusForbidden} {
			b := newBucket(t, name, nil, status(code))
			_, err := artifact.ReadAll(t.Context(), b.source, "log")
			require.ErrorIs(t, err, artifact.ErrForbidden)
			_, err = b.source.List(t.Context(), "")
			require.ErrorIs(t, err, artifact.ErrForbidden)
			assert.EqualValues(t, 2, b.requests.Load())
		}
		_, err := newBucket(t, name, nil, nil).client.Source(name+"-other", "").List(t.Context(), "")
		require.ErrorIs(t, err, artifact.ErrNoBucket)
		assert.ErrorIs(t, err, fs.ErrNotExist)
	})
}

func TestRequestsInFlightAreBoundedPerClient(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		var inFlight, tooMany atomic.Int64
		b := newBucket(t, name, nil, func(_ int64, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			if inFlight.Add(1) > 3 {
				tooMany.Add(1)
			}
			time.Sleep(2 * time.Millisecond)
			inFlight.Add(-1)
			w.WriteHeader(http.StatusNotFound)
		})
		b.connect(t, artifact.Options{Concurrency: 3})
		done := make(chan files)
		for range 4 {
			go func() { done <- read(t.Context(), b.source, "a", "b", "c", "d") }()
		}
		for range 4 {
			assert.Len(t, <-done, 4)
		}
		assert.Zero(t, tooMany.Load())
	})
}

func TestObjectsListsFromAName(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		b := newBucket(t, name, files{"19": "", "20": "", "3": "", "2x/deep": "", "4 +%41\u00e9": ""}, nil)
		var names []string
		query := artifact.Query{Prefix: "logs/job/7/", Start: "logs/job/7/20", Details: true}
		for object, err := range b.client.Objects(t.Context(), name, query) {
			require.NoError(t, err)
			names = append(names, strings.TrimPrefix(object.Name, "logs/job/7/"))
			if !object.Dir && name == inGCS {
				assert.Equal(t, object.Name, object.Metadata["link"])
			}
		}
		assert.Equal(t, []string{"20", "3", "4 +%41\u00e9", "2x/"}, names)
	})
}

func TestAFaultOnALaterPageRepeatsNoName(t *testing.T) {
	run := files{}
	for i := range 2100 {
		run[fmt.Sprintf("%04d", i)] = ""
	}
	inBothStores(t, func(t *testing.T, name string) {
		b := newBucket(t, name, run, func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			if name == inGCS { // this fake has no limit of its own
				r.URL.RawQuery += "&maxResults=1000"
			}
			if n == 2 {
				halfThen(reset)(n, w, r, healthy)
			} else {
				healthy.ServeHTTP(w, r)
			}
		})
		assert.Equal(t, slices.Sorted(maps.Keys(run)), walk(t, b.source))
		assert.EqualValues(t, 4, b.requests.Load())
	})
}

func TestADownloadResumesAfterAnOutage(t *testing.T) {
	inBothStores(t, func(t *testing.T, name string) {
		content := noise(100_000)
		b := newBucket(t, name, files{"log": content}, func(n int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			switch n {
			case 1:
				halfThen(reset)(n, w, r, healthy)
			case 2, 3:
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				healthy.ServeHTTP(w, r)
			}
		})
		assert.Equal(t, files{"log": content}, read(t.Context(), b.source, "log"))
	})
}
