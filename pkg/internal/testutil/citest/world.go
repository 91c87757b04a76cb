// Package citest is a small Prow installation for tests: a bucket and a GitHub
// repository on loopback, and runs that start, take steps and end in them.
// It also loads the labelled cases of fixtures/cases.
package citest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/artifact/s3test"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// The repository acme/gears starts with one open pull request.
const (
	Pull = 7
	Head = "aaaa111122223333"
)

// World is a fake Prow installation, with its buckets and GitHub. It is safe for concurrent use.
type World struct {
	GitHub *githubtest.Server
	// BucketURL is for STORAGE_EMULATOR_HOST and S3URL for AWS_ENDPOINT_URL_S3. Bucket is a client of both.
	BucketURL, S3URL string
	Bucket           *artifact.Client

	t         testing.TB
	s3        *s3test.Server
	storage   *fakestorage.Server
	intercept atomic.Pointer[githubtest.Interceptor]
	clock     atomic.Int64
}

// New runs the servers until the test ends.
func New(t testing.TB) *World {
	storage, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, PublicHost: "127.0.0.1"})
	require.NoError(t, err)
	storage.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: "acme-ci"})
	w := &World{GitHub: githubtest.New(t, "acme/gears"), storage: storage}
	w.GitHub.SetPull(githubtest.Pull{Number: Pull, Head: Head})

	w.t = t
	w.s3 = s3test.New(t, "acme-ci")
	w.BucketURL, w.S3URL = w.serve(storage.HTTPHandler()), w.serve(w.s3)
	w.Bucket, err = artifact.NewClient(t.Context(), artifact.Options{GCSEndpoint: w.BucketURL, S3Endpoint: w.S3URL})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, w.Bucket.Close()) })
	return w
}

func (w *World) serve(store http.Handler) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if intercept := w.intercept.Load(); intercept != nil {
			(*intercept)(rw, r, store)
		} else {
			store.ServeHTTP(rw, r)
		}
	}))
	w.t.Cleanup(server.Close)
	return server.URL
}

// InterceptBucket sends every later request to the bucket through f.
func (w *World) InterceptBucket(f githubtest.Interceptor) { w.intercept.Store(&f) }

func (w *World) put(bucket, name, content string) {
	if artifact.IsS3(bucket) {
		w.s3.Put(strings.TrimPrefix(bucket, artifact.S3Prefix), name, content, nil)
		return
	}
	w.storage.CreateObject(fakestorage.Object{ObjectAttrs: fakestorage.ObjectAttrs{BucketName: bucket, Name: name}, Content: []byte(content)})
}

// tick returns a time in Unix seconds, a minute later at each call.
func (w *World) tick() int64 { return 1_780_000_000 + 60*w.clock.Add(1) }

// Job describes a run. Empty fields default to a presubmit on the head of Pull.
type Job struct {
	Test, Type, Commit string
	// Repo is a name within the organisation acme.
	Repo   string
	Bucket string
	Pull   int
	// Silent leaves out the commit statuses.
	Silent bool
	// SkipReport does too, and says so in prowjob.json.
	SkipReport bool
}

// FakeRun is a run that has started in the fake Prow.
type FakeRun struct {
	prow.Location
	// Spec is its JOB_SPEC.
	Spec  string
	job   Job
	world *World
}

// Start begins a run, as the newest so far.
func (w *World) Start(job Job) *FakeRun {
	job.Type = cmp.Or(job.Type, "presubmit")
	job.Commit = cmp.Or(job.Commit, Head)
	job.Pull = cmp.Or(job.Pull, Pull)
	job.Repo = cmp.Or(job.Repo, "gears")
	job.Bucket = cmp.Or(job.Bucket, "acme-ci")
	started := w.tick()
	name, id := job.Type+"-"+job.Repo+"-"+job.Test, strconv.FormatInt(started, 10)
	dir, refs := "logs", fmt.Sprintf(`"base_sha":%q`, job.Commit)
	if job.Type == "presubmit" || job.Type == "batch" {
		dir = fmt.Sprintf("pr-logs/pull/acme_%s/%d", job.Repo, job.Pull)
		refs = fmt.Sprintf(`"base_sha":"bbbb0000","pulls":[{"number":%d,"author":"author-%[1]d","sha":%q}]`, job.Pull, job.Commit)
	}
	if job.Type == "batch" {
		dir = "pr-logs/pull/batch"
	}
	spec := fmt.Sprintf(`"type":%q,"job":%q,"refs":{"org":"acme","repo":%q,%s},`+
		`"decoration_config":{"timeout":"4h0m0s","gcs_configuration":{"bucket":%q}}`,
		job.Type, name, job.Repo, refs, job.Bucket)
	r := &FakeRun{
		Location: prow.Location{Bucket: job.Bucket, Path: path.Join(dir, name, id), Deck: "https://prow.example.com"},
		Spec:     fmt.Sprintf(`{%s,"buildid":%q}`, spec, id), job: job, world: w,
	}
	r.Put("started.json", fmt.Sprintf(`{"timestamp":%d}`, started))
	r.Put("prowjob.json", fmt.Sprintf(
		`{"spec":{%s,"context":"ci/prow/%s","rerun_command":"/test %[2]s","report":%t},`+
			`"status":{"state":"pending","url":%q,"build_id":%q}}`,
		spec, job.Test, !job.SkipReport, r.PageURL(), id))
	if job.Type == "presubmit" {
		w.put(job.Bucket, path.Join("pr-logs/directory", name, id+".txt"), r.String())
	}
	r.Report("pending", "Job triggered.")
	return r
}

// Put uploads one of the run's files.
func (r *FakeRun) Put(name, content string) { r.world.put(r.Bucket, r.Path+"/"+name, content) }

// Report sets the run's commit status.
func (r *FakeRun) Report(state, description string) {
	if !r.job.Silent && !r.job.SkipReport {
		r.world.GitHub.AddStatus(r.job.Commit, githubtest.Status{
			Context: "ci/prow/" + r.job.Test, State: state, TargetURL: r.PageURL(), Description: description,
		})
	}
}

// StepDir is where a step uploads.
func (r *FakeRun) StepDir(step string) string { return path.Join("artifacts", r.job.Test, step) }

// Step uploads a step that has ended.
func (r *FakeRun) Step(name string, passed bool, log string) *FakeRun {
	r.Put(r.StepDir(name)+"/build-log.txt", log)
	r.Put(r.StepDir(name)+"/finished.json", r.finished(passed))
	return r
}

// Finish ends the run.
func (r *FakeRun) Finish(passed bool) *FakeRun {
	r.Put("build-log.txt", "The steps have ended.\n")
	r.Put("finished.json", r.finished(passed))
	r.Report(strings.ToLower(result(passed)), "Job ended.")
	return r
}

func (r *FakeRun) finished(passed bool) string {
	return fmt.Sprintf(`{"timestamp":%d,"passed":%t,"result":%q}`, r.world.tick(), passed, result(passed))
}

func result(passed bool) string {
	if passed {
		return "SUCCESS"
	}
	return "FAILURE"
}
