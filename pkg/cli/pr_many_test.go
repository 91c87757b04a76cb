package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

// redPull opens a pull request with one red job. It was updated that many hours ago.
func (c *prowCase) redPull(repo string, number, idleHours int) {
	head := fmt.Sprintf("%016x", number)
	c.GitHub.SetPull(githubtest.Pull{Repo: repo, Number: number, Head: head,
		Updated: time.Now().Add(-time.Duration(idleHours) * time.Hour)})
	c.denied(citest.Job{Test: "e2e", Pull: number, Commit: head}).Finish(false)
}

// commented returns the pull requests, up to number 30, that have a comment by that author.
func (c *prowCase) commented(author string) (pulls []int) {
	for number := range 31 {
		if len(c.GitHub.Comments(number, author)) > 0 {
			pulls = append(pulls, number)
		}
	}
	return pulls
}

func newOrgCase(t *testing.T) *prowCase {
	c := newProwCase(t)
	c.Start(citest.Job{Test: "e2e"}).Finish(true)
	c.redPull("acme/gears", 1, 3)
	c.redPull("acme/springs", 2, 1)
	c.redPull("acme/springs", 3, 2)
	c.redPull("acme/springs", 4, 8*24)
	c.redPull("acme/attic", 5, 1)
	c.GitHub.Archive("acme/attic")
	return c
}

func TestAnOrganisationsSecondPassReadsNoBucketAndWritesNothing(t *testing.T) {
	c := newOrgCase(t)
	stdout, stderr := c.whyred(0, "pr", "acme", "--comment")
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "comments on 4 pull requests: 3 created, 0 edited, 0 unchanged, 1 skipped")
	assert.Equal(t, []int{1, 2, 3}, c.commented(githubtest.Login), "neither the idle one nor the archived one")

	var requests atomic.Int32
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		requests.Add(1)
		next.ServeHTTP(w, r)
	})
	_, stderr = c.whyred(0, "pr", "acme", "--comment")
	assert.Equal(t, "whyred: comments on 4 pull requests: 0 created, 0 edited, 3 unchanged, 1 skipped\n", stderr)
	assert.Zero(t, requests.Load())
	assert.Len(t, c.GitHub.Writes(), 3)

	c.whyred(0, "pr", "https://github.com/acme/springs", "--comment", "--since", "9d")
	assert.Equal(t, []int{1, 2, 3, 4}, c.commented(githubtest.Login))
}

func TestManyPullsArePrintedTheMostRecentFirst(t *testing.T) {
	c := newOrgCase(t)
	delete(c.env, "GITHUB_TOKEN")
	stdout, stderr := c.whyred(0, "pr", "acme", "--dry-run")
	assert.Regexp(t, `(?s)^<!-- for acme/springs#2 -->.*<!-- for acme/springs#3 -->.*<!-- for acme/gears#1 -->`, stdout)
	assert.Equal(t, "whyred: looked at 4 pull requests, 3 with a failed job, and posted nothing\n", stderr)

	stdout, _ = c.whyred(0, "pr", "acme")
	assert.Regexp(t, `(?s)springs#2.*springs#3.*gears#1`, stdout)

	stdout, _ = c.whyred(0, "pr", "acme/springs", "--output", "json")
	var numbers []int
	for stream := json.NewDecoder(strings.NewReader(stdout)); stream.More(); {
		var d report.Digest
		require.NoError(t, stream.Decode(&d))
		numbers = append(numbers, d.Pull.Number)
	}
	assert.Equal(t, []int{2, 3}, numbers)

	_, stderr = c.whyred(1, "pr", "acme", "--comment")
	assert.Equal(t, 1, strings.Count(stderr, "set GITHUB_TOKEN"))
	assert.Empty(t, c.GitHub.Writes())
}

func TestShardsShareThePullsOut(t *testing.T) {
	c := newProwCase(t)
	for number := 11; number <= 22; number++ {
		c.redPull("acme/gears", number, 1)
	}
	for shard := range 3 {
		_, stderr := c.whyred(0, "pr", "acme", "--comment", "--history=0", fmt.Sprintf("--shard=%d/3", shard))
		assert.Contains(t, stderr, " 0 unchanged", "no two shards have the same")
		assert.NotContains(t, stderr, " 0 created")
	}
	assert.Len(t, c.commented(githubtest.Login), 12)

	_, stderr := c.whyred(2, "pr", "acme/gears#11", "--shard=0/3")
	assert.Contains(t, stderr, "acme/gears#11 is a single pull request")
}

func (c *prowCase) failGitHub(ending string, fail func(http.ResponseWriter)) {
	c.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, ending) {
			fail(w)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func TestOneBadPullOrRepositoryDoesNotCostTheRest(t *testing.T) {
	for ending, tc := range map[string]struct {
		says      string
		commented []int
	}{
		"/issues/2/comments": {"acme/springs#2: cannot read the comments", []int{1, 3}},
		"/gears/pulls":       {"cannot list the pull requests of acme/gears", []int{2, 3}},
	} {
		c := newOrgCase(t)
		c.failGitHub(ending, func(w http.ResponseWriter) { githubtest.Fail(w, http.StatusUnavailableForLegalReasons, "Blocked") })
		_, stderr := c.whyred(1, "pr", "acme", "--comment")
		assert.Contains(t, stderr, tc.says)
		assert.Equal(t, tc.commented, c.commented(githubtest.Login))
	}
}

func TestThePassStopsAtTheRateLimitAndSaysWhatIsLeft(t *testing.T) {
	limit := func(w http.ResponseWriter) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		githubtest.Fail(w, http.StatusForbidden, "API rate limit exceeded")
	}
	c := newOrgCase(t)
	c.failGitHub("/springs/pulls", limit)
	_, stderr := c.whyred(1, "pr", "acme", "--comment")
	assert.Regexp(t, `stopped before any pull request, with [01] of 2 repositories listed`, stderr)

	// The limit is no missing permission, which a comment would do without.
	c.failGitHub("0003/check-runs", limit)
	_, stderr = c.whyred(1, "pr", "acme", "--comment")
	assert.Regexp(t, `stopped with \d pull requests? left: `, stderr)
	assert.Equal(t, 1, strings.Count(stderr, "rate limit lasts another"))
	assert.NotContains(t, c.commented(githubtest.Login), 3)

	c.GitHub.Intercept(nil)
	c.whyred(0, "pr", "acme", "--comment")
	assert.Equal(t, []int{1, 2, 3}, c.commented(githubtest.Login))
}

// appFlags installs an App, and returns the flags that log in as it.
func (c *prowCase) appFlags() []string {
	key := filepath.Join(c.t.TempDir(), "key.pem")
	require.NoError(c.t, os.WriteFile(key, c.GitHub.InstallApp(c.t, time.Hour).Key, 0o600))
	return []string{fmt.Sprint("--github-app-id=", githubtest.AppID), "--github-app-private-key-path=" + key}
}

func TestAnAppKeepsAnOrganisationsComments(t *testing.T) {
	c := newOrgCase(t)
	app := c.appFlags()
	for _, want := range []string{"3 created", "3 unchanged"} {
		_, stderr := c.whyred(0, append([]string{"pr", "acme", "--comment"}, app...)...)
		assert.Contains(t, stderr, want)
	}
	assert.Equal(t, []int{1, 2, 3}, c.commented(githubtest.AppLogin))

	for want, flags := range map[string][]string{
		"go together":          {app[0]},
		"pass either":          {app[0], app[1], "--github-token-path=token"},
		"cannot read the file": {app[0], "--github-app-private-key-path=missing.pem"},
	} {
		_, stderr := c.whyred(2, append([]string{"pr", "acme"}, flags...)...)
		assert.Contains(t, stderr, want)
	}
}

func TestANewKnownIssueReachesACommentThatWasUpToDate(t *testing.T) {
	known := func(link string) string {
		return "version: 1\nknown_issues:\n  - link: https://issues.example.com/" + link + "\n    message: must be even\n"
	}
	c := newProwCase(t)
	c.denied(citest.Job{Test: "e2e"}).Finish(false)
	file := filepath.Join(t.TempDir(), "known.yaml")
	for _, link := range []string{"OWN-1", "OWN-2"} {
		require.NoError(t, os.WriteFile(file, []byte(known(link)), 0o600))
		c.whyred(0, "pr", "acme", "--comment", "--rules", filepath.Dir(file))
		assert.Contains(t, c.comment(), link)
	}

	c.whyred(0, "pr", "acme", "--comment")
	c.GitHub.SetFile(citest.Head, ".whyred.yaml", known("FROM-HEAD"))
	c.GitHub.SetFile("main", ".whyred.yaml", known("FROM-BASE"))
	c.whyred(0, "pr", "acme", "--comment")
	assert.Contains(t, c.comment(), "FROM-BASE")
	assert.NotContains(t, c.comment(), "FROM-HEAD")
}
