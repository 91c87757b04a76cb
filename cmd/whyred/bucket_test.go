package main

import (
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"github.com/rogpeppe/go-internal/testscript"
)

const demoRun = "pr-logs/pull/example_demo/7/pull-demo-e2e/1001"

// bucket is gs://ci, behind a fault that a script can switch on.
type bucket struct {
	fake *fakestorage.Server

	lock  sync.Mutex
	fault *fault
}

type fault struct {
	kind string
	urls *regexp.Regexp
	// seen is nil unless the fault strikes each URL only once.
	seen   map[string]bool
	struck chan struct{}
}

type bucketKey struct{}

func startBucket(env *testscript.Env) error {
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, PublicHost: "127.0.0.1"})
	if err != nil {
		return err
	}
	b := &bucket{fake: fake}
	server := httptest.NewServer(b)
	env.Defer(server.Close)
	env.Values[bucketKey{}] = b
	env.Setenv("STORAGE_EMULATOR_HOST", server.URL)
	env.Setenv("RUN", "gs://ci/"+demoRun)
	return b.upload(filepath.Join(env.WorkDir, "demo"), demoRun)
}

func (b *bucket) upload(dir, run string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		b.fake.CreateObject(fakestorage.Object{
			ObjectAttrs: fakestorage.ObjectAttrs{BucketName: "ci", Name: path.Join(run, name)}, Content: content,
		})
		return err
	})
}

// strike returns the kind of fault that a request meets, or "".
func (b *bucket) strike(r *http.Request) string {
	b.lock.Lock()
	defer b.lock.Unlock()
	f, url := b.fault, r.URL.Path+"?"+r.URL.Query().Get("prefix")
	if f == nil || !f.urls.MatchString(url) || f.seen[url] {
		return ""
	}
	if f.seen != nil {
		f.seen[url] = true
	}
	select {
	case f.struck <- struct{}{}:
	default:
	}
	return f.kind
}

func (b *bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch b.strike(r) {
	case "403":
		w.WriteHeader(http.StatusForbidden)
	case "503":
		w.WriteHeader(http.StatusServiceUnavailable)
	case "reset":
		panic(http.ErrAbortHandler)
	case "stall":
		<-r.Context().Done()
	case "cut":
		answer := httptest.NewRecorder()
		b.fake.HTTPHandler().ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()[:min(answer.Body.Len()/2, 4)])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	default:
		b.fake.HTTPHandler().ServeHTTP(w, r)
	}
}

// upload DIR RUN copies a directory into the bucket.
func upload(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Value(bucketKey{}).(*bucket).upload(ts.MkAbs(args[0]), args[1]))
}

// fault 403|503|reset|stall|cut PATTERN [once] fails the requests that match, in place of any earlier fault.
func setFault(ts *testscript.TestScript, _ bool, args []string) {
	f := &fault{kind: args[0], urls: regexp.MustCompile(args[1]), struck: make(chan struct{}, 1)}
	if slices.Contains(args[2:], "once") {
		f.seen = map[string]bool{}
	}
	b := ts.Value(bucketKey{}).(*bucket)
	b.lock.Lock()
	defer b.lock.Unlock()
	b.fault = f
}

// faulted waits until a request has met the fault.
func awaitFault(ts *testscript.TestScript, _ bool, _ []string) {
	select {
	case <-ts.Value(bucketKey{}).(*bucket).fault.struck:
	case <-time.After(time.Minute):
		ts.Fatalf("no request met the fault")
	}
}
