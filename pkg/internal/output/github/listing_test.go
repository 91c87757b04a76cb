package github

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
)

func TestOpenPullsEndsAtTheFirstIdleOne(t *testing.T) {
	server, client := connect(t)
	for age := 1; age <= 350; age++ {
		server.SetPull(githubtest.Pull{Number: 1000 - age, Updated: time.Now().Add(-time.Duration(age) * time.Hour)})
	}
	pulls, err := client.OpenPulls(t.Context(), gears.Repo, time.Now().Add(-150*time.Hour-time.Minute))
	require.NoError(t, err)
	assert.Len(t, pulls, 151)
	assert.Len(t, server.Requests(), 2)
}

func TestActiveReposOfAUser(t *testing.T) {
	server, client := connect(t)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/users/someone/repos" {
			next.ServeHTTP(w, r)
			return
		}
		fmt.Fprint(w, `[{"name": "busy", "open_issues_count": 2}, {"name": "quiet", "open_issues_count": 0},
			{"name": "old", "open_issues_count": 2, "archived": true}, {"name": "taken-down", "open_issues_count": 2, "disabled": true}]`)
	})
	repos, err := client.ActiveRepos(t.Context(), "someone")
	require.NoError(t, err)
	assert.Equal(t, []Activity{{Repo: Repo{"someone", "busy"}}, {Repo: Repo{"someone", "quiet"}, NothingOpen: true}}, repos)

	_, err = client.ActiveRepos(t.Context(), "nobody")
	assert.True(t, IsNotFound(err))
}

func TestARepeatedRequestIsConditionalAndNeverStale(t *testing.T) {
	server, client := connect(t)
	count := func() int {
		comments, err := client.Comments(t.Context(), gears)
		require.NoError(t, err)
		return len(comments)
	}
	server.AddComment(7, "someone", "first")
	assert.Equal(t, []int{1, 1}, []int{count(), count()})
	assert.Equal(t, 1, server.NotModified())

	for range pageSize - 1 {
		server.AddComment(7, "someone", "more")
	}
	assert.Equal(t, pageSize, count())
	server.AddComment(7, "someone", "the first of a new page")
	assert.Equal(t, pageSize+1, count())
}

func TestFile(t *testing.T) {
	server, client := connect(t)
	server.SetFile("release/1.2", "a.yaml", "version: 1\n")
	content, err := client.File(t.Context(), gears.Repo, "release/1.2", "a.yaml")
	require.NoError(t, err)
	assert.Equal(t, "version: 1\n", string(content))

	_, err = client.File(t.Context(), gears.Repo, "main", "a.yaml")
	assert.True(t, IsNotFound(err))

	for _, reply := range []string{`{"type": "file", "encoding": "none", "content": ""}`, `[{"type": "file"}]`} {
		server.InterceptOnce(http.MethodGet, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, reply) })
		_, err = client.File(t.Context(), gears.Repo, "main", "a.yaml")
		require.EqualError(t, err, "cannot read a.yaml on main: it is not a file, or is larger than 1 MB")
	}
}

func TestBehindGhproxyNoRequestIsConditional(t *testing.T) {
	server, client := connect(t)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("X-Cache-Mode", "MISS")
		next.ServeHTTP(w, r)
	})
	for range 2 {
		_, err := client.Comments(t.Context(), gears)
		require.NoError(t, err)
	}
	assert.Zero(t, server.NotModified())
}

func TestMergedPullsAreTheRecentOnes(t *testing.T) {
	server, client := connect(t)
	server.SetPull(githubtest.Pull{Number: 1, MergeCommit: "aaaa", Updated: time.Now().Add(-2 * time.Hour)})
	server.SetPull(githubtest.Pull{Number: 2, MergeCommit: "bbbb"})
	server.SetPull(githubtest.Pull{Number: 3, Closed: true})
	pulls, err := client.MergedPulls(t.Context(), gears.Repo, time.Now().Add(-time.Hour))
	require.NoError(t, err)
	require.Len(t, pulls, 1)
	assert.Equal(t, 2, pulls[0].Number)
}

func TestOnlyAListingShowsThatAFileIsMissing(t *testing.T) {
	server, client := connect(t)
	server.SetFile("release", "a.yaml", "")
	assert.True(t, client.LacksFile(t.Context(), gears.Repo, "main", "a.yaml"))
	assert.False(t, client.LacksFile(t.Context(), gears.Repo, "release", "a.yaml"))
	server.Intercept(failWith(403, "Resource not accessible by integration"))
	assert.False(t, client.LacksFile(t.Context(), gears.Repo, "main", "a.yaml"))
}

func TestARerunReplacesACheckRunOfItsName(t *testing.T) {
	run := func(id int64, conclusion string, from, to int64) githubtest.CheckRun {
		return githubtest.CheckRun{
			ID: id, Name: "lint", Status: "completed", Conclusion: conclusion, Started: time.Unix(from, 0), Completed: time.Unix(to, 0),
		}
	}
	for name, tc := range map[string]struct {
		runs []githubtest.CheckRun
		want []string
	}{
		"it passed on its rerun": {[]githubtest.CheckRun{run(2, "success", 30, 40), run(1, "failure", 10, 20)}, []string{"success"}},
		"it failed on its rerun": {[]githubtest.CheckRun{run(1, "success", 10, 20), run(2, "failure", 30, 40)}, []string{"failure"}},
		"its rerun cancelled it": {[]githubtest.CheckRun{run(1, "cancelled", 10, 31), run(2, "success", 30, 40)}, []string{"success"}},
		"its rerun waits": {[]githubtest.CheckRun{run(1, "failure", 10, 20), {ID: 2, Name: "lint", Status: "queued"}},
			[]string{""}},
		"two workflows have a lint": {[]githubtest.CheckRun{run(1, "failure", 10, 20), run(2, "success", 11, 40)},
			[]string{"failure", "success"}},
	} {
		server, client := connect(t)
		server.SetCheckRuns("aaaa", tc.runs...)
		runs, err := client.CheckRuns(t.Context(), gears.Repo, "aaaa")
		require.NoError(t, err)
		var conclusions []string
		for _, run := range runs {
			conclusions = append(conclusions, run.Conclusion)
		}
		assert.Equal(t, tc.want, conclusions, name)
	}
}
