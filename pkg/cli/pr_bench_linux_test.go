package cli

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

const (
	benchPulls    = 1500
	benchRepos    = 600
	benchJobs     = 50 // with three statuses each
	benchComments = 40
	// benchLatency is added to each of GitHub's answers in the busiest pass, so that its duration means something.
	benchLatency = 100 * time.Millisecond
)

// BenchmarkOrganisation reports what the built program's passes over a large organisation cost,
// as an App behind Prow's own cache. It takes several minutes, most of them spent waiting.
func BenchmarkOrganisation(b *testing.B) {
	bin := b.TempDir()
	goBuild(b, nil, "../..", bin, "./cmd/whyred")
	goBuild(b, []string{"GOEXPERIMENT=jsonv2"}, "../../ci/e2e", bin, "./ghcache") // as make e2e does, so as to share its objects
	for b.Loop() {
		o := newOrganisation(b, bin)
		o.measure("cold", 0, "0 created, 0 edited, 750 unchanged")
		o.measure("quiet", 0, "0 created, 0 edited, 750 unchanged")
		// The dearest case: every new result is red, and the PRs are in different repositories.
		for i := range benchPulls / 10 {
			o.setPull(i, time.Now())
			o.addRedRun(i, "upgrade")
		}
		// A few more comments are due for a recheck, and gain the new runs as history.
		o.measure("tenth", benchLatency, `75 created, (7[5-9]|[89]\d) edited`)
		o.measure("after", 0, `0 created, 1?\d edited`)
	}
	b.ReportMetric(0, "ns/op")
}

func goBuild(b *testing.B, env []string, module, bin, pkg string) {
	cmd := exec.Command("go", "-C", module, "build", "-tags=disable_grpc_modules", "-o", bin, pkg)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(b, err, string(output))
}

type organisation struct {
	*citest.World
	b *testing.B
	// demo has the logs and artifacts of each red run.
	demo          map[string]string
	whyred, cache string
	args          []string
}

// newOrganisation gives every second pull request a red job and our comment. Their results are up to six days old.
func newOrganisation(b *testing.B, bin string) *organisation {
	o := &organisation{World: citest.New(b), b: b, demo: demoFiles(b), whyred: filepath.Join(bin, "whyred")}
	o.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Repo: "elsewhere/gears"})
	talk := strings.Repeat("Could this be simpler? ", 20)
	for i := range benchPulls {
		job, at := benchJob(i, ""), time.Now().Add(-time.Duration(i)*6*24*time.Hour/benchPulls)
		o.setPull(i, at)
		passed := benchJobs
		if i%2 == 0 {
			passed--
			o.GitHub.AddStatus(job.Commit, githubtest.Status{Context: "ci/prow/e2e", State: "pending"})
			o.addRedRun(i, "e2e")
		}
		for n := range passed {
			link := fmt.Sprintf("https://prow.example.com/view/gs/%s/pr-logs/pull/acme_%[1]s/%d/presubmit-%[1]s-%[3]d/1", job.Repo,
				job.Pull, n)
			for _, status := range []githubtest.Status{{State: "pending"}, {State: "pending", TargetURL: link},
				{State: "success", TargetURL: link}} {
				status.Context, status.Created = fmt.Sprint("ci/prow/job-", n), at
				o.GitHub.AddStatus(job.Commit, status)
			}
		}
		for range benchComments {
			o.GitHub.AddComment(job.Pull, "a-reviewer", talk)
		}
	}
	key := filepath.Join(b.TempDir(), "key.pem")
	require.NoError(b, os.WriteFile(key, o.GitHub.InstallApp(b, time.Hour).Key, 0o600))
	o.args = []string{"pr", "acme", "--comment", fmt.Sprint("--github-app-id=", githubtest.AppID), "--github-app-private-key-path=" + key}

	// In this process there is no second between two writes.
	b.Setenv("STORAGE_EMULATOR_HOST", o.BucketURL)
	var log strings.Builder
	p := &process{stdout: io.Discard, stderr: &log,
		getenv: func(name string) string { return map[string]string{"GITHUB_API_URL": o.GitHub.URL}[name] }}
	require.Zero(b, run(b.Context(), p, append(o.args, "--max-new-comments=750")), &log)
	require.Contains(b, o.GitHub.Comments(benchJob(0, "").Pull, githubtest.AppLogin)[0].Body, "require-limits")

	o.cache, _ = o.StartCache(b, filepath.Join(bin, "ghcache"))
	return o
}

// benchJob gives each repository a bucket, since fake-gcs-server searches all of one at every request.
// Neighbours are in different repositories, and nearly every repository has a red pull request.
func benchJob(i int, test string) citest.Job {
	repo := fmt.Sprint("repo-", (i+i/benchRepos)%benchRepos)
	return citest.Job{Test: test, Repo: repo, Bucket: repo, Pull: 100 + i, Commit: fmt.Sprintf("%040x", i)}
}

func (o *organisation) setPull(i int, updated time.Time) {
	job := benchJob(i, "")
	o.GitHub.SetPull(githubtest.Pull{Repo: "acme/" + job.Repo, Number: job.Pull, Head: job.Commit, Updated: updated})
}

func (o *organisation) addRedRun(i int, test string) {
	run := o.Start(benchJob(i, test)).Finish(false)
	for name, content := range o.demo {
		run.Put(name, content)
	}
}

func demoFiles(b *testing.B) map[string]string {
	demo, files := os.DirFS("../../fixtures/demo"), map[string]string{}
	require.NoError(b, fs.WalkDir(demo, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (name == "build-log.txt" || strings.HasPrefix(name, "artifacts/")) {
			var content []byte
			content, err = fs.ReadFile(demo, name)
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func (o *organisation) measure(name string, latency time.Duration, want string) {
	var pid, github, bucket, peakKB atomic.Int64
	o.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		bucket.Add(1)
		next.ServeHTTP(w, r)
	})
	o.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		github.Add(1)
		// A pass ends with a request to GitHub. Its rusage would not do: that starts from this process's size.
		peakKB.Store(highWaterKB(pid.Load()))
		time.Sleep(latency)
		next.ServeHTTP(w, r)
	})
	charged, started := o.GitHub.Charged(), time.Now()

	var log strings.Builder
	cmd := exec.Command(o.whyred, o.args...)
	cmd.Env = []string{"STORAGE_EMULATOR_HOST=" + o.BucketURL, "GITHUB_API_URL=" + o.cache}
	cmd.Stderr = &log
	require.NoError(o.b, cmd.Start())
	pid.Store(int64(cmd.Process.Pid))
	require.NoError(o.b, cmd.Wait(), &log)
	require.Regexp(o.b, "1500 pull requests: "+want, log.String())

	for unit, value := range map[string]float64{
		"requests": float64(github.Load()), "charged": float64(o.GitHub.Charged() - charged), "bucket": float64(bucket.Load()),
		"peak-MB": float64(peakKB.Load() / 1024), "cpu-s": (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(),
	} {
		o.b.ReportMetric(value, name+"-"+unit)
	}
	if latency > 0 {
		o.b.ReportMetric(time.Since(started).Seconds(), name+"-wall-s")
	}
}

func highWaterKB(pid int64) (kb int64) {
	status, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/status")) // the first request can come before the id is known
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kb)
	return kb
}
