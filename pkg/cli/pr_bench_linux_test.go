package cli

import (
	"fmt"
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

	"github.com/whyred/whyred/pkg/internal/citest"
	"github.com/whyred/whyred/pkg/internal/github/githubtest"
)

// BenchmarkOrganisation reports what a pass of the built program costs over 500 open
// pull requests in 50 repositories. Each has three jobs, and 150 have a red one.
func BenchmarkOrganisation(b *testing.B) {
	whyred := filepath.Join(b.TempDir(), "whyred")
	output, err := exec.Command("go", "build", "-tags=disable_grpc_modules", "-o", whyred, "../../cmd/whyred").CombinedOutput()
	require.NoError(b, err, string(output))
	for b.Loop() {
		world := newOrganisation(b)
		measurePass(b, "first", whyred, world, "500 pull requests: 150 created")
		require.Contains(b, world.GitHub.Comments(2, githubtest.Login)[0].Body, demoWebhook)
		measurePass(b, "unchanged", whyred, world, "150 unchanged")
		world.GitHub.AgeComments(time.Hour)
		measurePass(b, "recheck", whyred, world, "0 created")
	}
	b.ReportMetric(0, "ns/op")
}

const demoWebhook = "require-limits"

// newOrganisation gives each red run the demo job's logs and artifacts. In each
// repository two fail alike, and one has a cause of its own.
func newOrganisation(b *testing.B) *citest.World {
	demo, files := os.DirFS("../../fixtures/demo"), map[string]string{}
	require.NoError(b, fs.WalkDir(demo, "artifacts", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = fs.ReadFile(demo, name)
			files[name] = string(content)
		}
		return err
	}))
	log, err := fs.ReadFile(demo, "build-log.txt")
	require.NoError(b, err)
	files["build-log.txt"] = string(log)

	world := citest.New(b)
	for i := range 500 {
		repo := fmt.Sprint("repo-", i/10)
		// A bucket each, since fake-gcs-server searches all of one at every request.
		job := citest.Job{Repo: repo, Bucket: repo, Pull: i + 1, Commit: fmt.Sprintf("%040x", i+1)}
		world.GitHub.SetPull(githubtest.Pull{Repo: "acme/" + job.Repo, Number: job.Pull, Head: job.Commit})
		for _, job.Test = range []string{"unit", "lint", "e2e"} {
			red := job.Test == "e2e" && i%10%4 == 1
			if run := world.Start(job).Finish(!red); red {
				for name, content := range files {
					if i%10 == 9 {
						content = strings.ReplaceAll(content, demoWebhook, "require-labels")
					}
					run.Put(name, content)
				}
			}
		}
	}
	return world
}

func measurePass(b *testing.B, name, whyred string, world *citest.World, want string) {
	var pid, github, writes, bucket, peakKB atomic.Int64
	world.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		bucket.Add(1)
		next.ServeHTTP(w, r)
	})
	world.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if github.Add(1); r.Method != http.MethodGet {
			writes.Add(1)
		}
		// A pass ends with a request to GitHub. Its rusage would not do: that starts from this process's size.
		peakKB.Store(highWaterKB(pid.Load()))
		next.ServeHTTP(w, r)
	})
	free := world.GitHub.NotModified()

	var log strings.Builder
	cmd := exec.Command(whyred, "pr", "acme", "--comment")
	cmd.Env = []string{"STORAGE_EMULATOR_HOST=" + world.BucketURL, "GITHUB_API_URL=" + world.GitHub.URL, "GITHUB_TOKEN=" + githubtest.Token}
	cmd.Stderr = &log
	require.NoError(b, cmd.Start())
	pid.Store(int64(cmd.Process.Pid))
	require.NoError(b, cmd.Wait(), &log)
	require.Contains(b, log.String(), want)

	for unit, value := range map[string]int64{
		"github": github.Load(), "github-304": int64(world.GitHub.NotModified() - free), "github-writes": writes.Load(),
		"bucket": bucket.Load(), "peak-MB": peakKB.Load() / 1024,
	} {
		b.ReportMetric(float64(value), name+"-"+unit)
	}
	b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), name+"-cpu-s")
}

func highWaterKB(pid int64) (kb int64) {
	status, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/status")) // the first request can come before the id is known
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kb)
	return kb
}
