//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

// cachedOrg is an organisation behind Prow's own cache, with an App. Pull requests 1 to 4 are red.
type cachedOrg struct {
	*citest.World
	t                  *testing.T
	url, cacheDir, key string
}

const cachedPulls = 12

func newCachedOrg(t *testing.T) *cachedOrg {
	o := &cachedOrg{World: citest.New(t), t: t, key: filepath.Join(t.TempDir(), "key.pem")}
	require.NoError(t, os.WriteFile(o.key, o.GitHub.InstallApp(t, time.Hour).Key, 0o600))
	o.url, o.cacheDir = o.StartCache(t, "ghcache")
	for number := 1; number <= cachedPulls; number++ {
		job := cachedJob(number)
		// The red ones are the oldest.
		updated := time.Now().Add(time.Duration(number-100) * time.Hour)
		o.GitHub.SetPull(githubtest.Pull{Repo: "acme/" + job.Repo, Number: number, Head: job.Commit, Updated: updated})
		o.Start(job).Step("test", number > 4, "error: the gear has no teeth\n").Finish(number > 4)
	}
	return o
}

func cachedJob(pull int) citest.Job {
	return citest.Job{Test: "unit", Repo: fmt.Sprint("repo-", pull%3), Pull: pull, Commit: fmt.Sprintf("%040x", pull)}
}

// pass returns what whyred said, its exit status, and how many requests GitHub charged.
func (o *cachedOrg) pass() (said string, status, charged int) {
	before := o.GitHub.Charged()
	cmd := exec.Command("whyred", "pr", "acme", "--comment", fmt.Sprint("--github-app-id=", githubtest.AppID),
		"--github-app-private-key-path="+o.key)
	cmd.Env = []string{"STORAGE_EMULATOR_HOST=" + o.BucketURL, "GITHUB_API_URL=" + o.url}
	output, err := cmd.CombinedOutput()
	require.NotNil(o.t, cmd.ProcessState, err)
	return string(output), cmd.ProcessState.ExitCode(), o.GitHub.Charged() - before
}

func TestAnAppsPassesShareProwsCache(t *testing.T) {
	o := newCachedOrg(t)
	said, status, _ := o.pass()
	require.Zero(t, status, said)
	assert.Contains(t, said, "4 created")

	const login = 3 // the App's name, its installations and a token
	said, _, charged := o.pass()
	assert.Contains(t, said, "4 unchanged")
	assert.LessOrEqual(t, charged, login)

	o.Start(cachedJob(1)).Finish(true)
	said, _, charged = o.pass()
	assert.Contains(t, said, "1 edited")
	assert.Contains(t, o.GitHub.Comments(1, githubtest.AppLogin)[0].Body, "✅")
	assert.LessOrEqual(t, charged, login+4)

	partitions, err := filepath.Glob(filepath.Join(o.cacheDir, "data", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, partitions)
	for _, partition := range partitions {
		content, err := os.ReadFile(filepath.Join(partition, ".cache_metadata.json"))
		require.NoError(t, err, "ghproxy would never prune it")
		var metadata struct {
			ExpiresAt time.Time `json:"expires_at"`
		}
		require.NoError(t, json.Unmarshal(content, &metadata))
		assert.WithinRange(t, metadata.ExpiresAt, time.Now(), time.Now().Add(time.Hour))
	}
}

func TestPassesThatMeetTheLimitFinishTheWorkBetweenThem(t *testing.T) {
	o := newCachedOrg(t)
	const allowed = 25
	o.GitHub.Allow(allowed)
	said, status, _ := o.pass()
	require.Equal(t, 1, status, said)
	assert.Regexp(t, `stopped with \d+ pull requests? left: .*rate limit lasts another`, said)

	for passes := 1; status != 0; passes++ {
		require.Less(t, passes, 6, said)
		o.GitHub.Allow(allowed)
		said, status, _ = o.pass()
	}
	for number := 1; number <= 4; number++ {
		assert.Len(t, o.GitHub.Comments(number, githubtest.AppLogin), 1)
	}
}
