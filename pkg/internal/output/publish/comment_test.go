package publish

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestCreatedOnceEditedInPlaceAndThenGreen(t *testing.T) {
	f := setUp(t)
	f.Start(citest.Job{Test: "unit"}).Finish(true)
	assert.Equal(t, Skipped, f.refresh().Action, "a PR that was never red gets no comment")

	first := f.failing("e2e", "boom").Finish(false)
	assert.Equal(t, "created the comment on acme/gears#7: https://github.com/acme/gears/pull/7#issuecomment-1", f.refresh().String())
	assert.Contains(t, f.comment(), "boom")
	assert.Equal(t, Unchanged, f.refresh().Action)

	retest := f.Start(citest.Job{Test: "e2e"})
	assert.Equal(t, Edited, f.announce(retest).Action)
	assert.Contains(t, f.comment(), "⏳ No failures so far on `aaaa111`: 1 passed, 1 running.")

	retest.Finish(true)
	f.refresh()
	assert.Contains(t, f.comment(), "✅ Every job passed on `aaaa111`: 2 passed (1 on a retest, after [failing]("+first.PageURL()+")).")
	assert.Equal(t, []string{"POST", "PATCH", "PATCH"}, f.GitHub.Writes())
}

func TestOnlyOurMarkerWithOurAuthorIsOurs(t *testing.T) {
	f := setUp(t)
	copied := f.GitHub.AddComment(citest.Pull, "someone", markdown.Marker+"\nold")
	reply := f.GitHub.AddComment(citest.Pull, githubtest.Login, "In response to:\n> "+markdown.Marker)
	for range 230 {
		f.GitHub.AddComment(citest.Pull, "someone else", "/retest")
	}
	oldest := f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\nold")
	f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\na twin")
	f.failing("e2e", "boom")
	f.refresh()

	ours := f.GitHub.Comments(citest.Pull, githubtest.Login)
	require.Len(t, ours, 2)
	assert.Equal(t, reply, ours[0])
	assert.Equal(t, oldest.ID, ours[1].ID)
	assert.Contains(t, ours[1].Body, "boom")
	assert.Equal(t, []githubtest.Comment{copied}, f.GitHub.Comments(citest.Pull, "someone"))
}

func TestAFailedPostIsRepeatedOnlyIfItDidNotLand(t *testing.T) {
	for landed, writes := range map[bool][]string{true: {"POST"}, false: {"POST", "POST"}} {
		f := setUp(t)
		f.GitHub.InterceptOnce(http.MethodPost, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if landed {
				next.ServeHTTP(httptest.NewRecorder(), r)
			}
			githubtest.Fail(w, http.StatusBadGateway, "Bad Gateway")
		})
		f.failing("e2e", "boom")
		assert.Equal(t, Created, f.refresh().Action)
		assert.Contains(t, f.comment(), "boom")
		assert.Equal(t, writes, f.GitHub.Writes())
	}
}

func TestAPostThatNeverLandsIsAnError(t *testing.T) {
	f := setUp(t)
	f.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			githubtest.Fail(w, http.StatusBadGateway, "Bad Gateway")
		} else {
			next.ServeHTTP(w, r)
		}
	})
	f.failing("e2e", "boom")
	outcome, err := f.publisher.Refresh(t.Context(), ref())
	require.ErrorContains(t, err, "502 Bad Gateway")
	assert.Contains(t, outcome.Body, "boom", "the diagnosis is not lost")
	assert.Len(t, f.GitHub.Writes(), maxWriteAttempts)
}

func TestACommentDeletedBeforeTheEditIsMadeAgain(t *testing.T) {
	f := setUp(t)
	old := f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\nold")
	f.GitHub.InterceptOnce(http.MethodPatch, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		f.GitHub.DeleteComment(old.ID)
		next.ServeHTTP(w, r)
	})
	f.failing("e2e", "boom")
	assert.Equal(t, Created, f.refresh().Action)
	assert.Contains(t, f.comment(), "boom")
}

func TestAStaleWriterLooksAgainAndAnalysesNoRunTwice(t *testing.T) {
	f := setUp(t)
	slow := f.failing("slow", "first")
	done := f.failing("done", "second").Finish(false)
	var fast *citest.FakeRun
	f.GitHub.InterceptOnce(http.MethodPost, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		fast = f.failing("fast", "third")
		f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\nthe other writer got there first")
		next.ServeHTTP(w, r)
	})
	f.announce(slow)
	assert.Contains(t, f.comment(), "for 3 causes")
	assert.Equal(t, []string{done.PageURL(), fast.PageURL()}, f.analysed)
}

func TestAPushDuringTheWriteIsNoticed(t *testing.T) {
	f := setUp(t)
	f.GitHub.InterceptOnce(http.MethodPost, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		f.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: "cccc4444"})
		next.ServeHTTP(w, r)
	})
	f.announce(f.failing("e2e", "boom"))
	assert.Contains(t, f.comment(), "No job has reported yet on `cccc444`")
}

func TestRewritingEnds(t *testing.T) {
	f := setUp(t)
	f.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet {
			f.failing(fmt.Sprint("e2e-", len(f.GitHub.Writes())), "boom")
		}
		next.ServeHTTP(w, r)
	})
	f.announce(f.failing("e2e", "boom"))
	assert.Len(t, f.GitHub.Writes(), 1+maxRewrites)
}

func TestFiveJobsThatEndTogether(t *testing.T) {
	for range 10 {
		f := setUp(t)
		var jobs sync.WaitGroup
		for i := range 5 {
			run := f.Start(citest.Job{Test: fmt.Sprint("e2e-", i)})
			jobs.Go(func() {
				r, err := f.analyze(t.Context(), run.Step("test", false, "boom").String())
				if assert.NoError(t, err) {
					_, err = f.publisher.Announce(t.Context(), r)
					assert.NoError(t, err)
				}
			})
		}
		jobs.Wait()
		require.Contains(t, f.comment(), "A step failed in 5 unfinished jobs")
	}
}

func TestAnAppsToken(t *testing.T) {
	f := setUp(t)
	f.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == "/user" {
			githubtest.Fail(w, http.StatusForbidden, "Resource not accessible by integration")
		} else {
			next.ServeHTTP(w, r)
		}
	})
	f.failing("e2e", "boom")
	for login, want := range map[string]string{"": "pass --github-login", "typo": `comments as "ci-reporter", not as "typo"`} {
		f.signIn(github.Options{Token: githubtest.Token, Login: login})
		_, err := f.publisher.Refresh(t.Context(), ref())
		require.ErrorContains(t, err, want)
		require.Empty(t, f.GitHub.Comments(citest.Pull, githubtest.Login), "no comment is left that could never be updated")
	}
	f.signIn(github.Options{Token: githubtest.Token, Login: "CI-Reporter"})
	assert.Equal(t, Created, f.refresh().Action)
	assert.Equal(t, Unchanged, f.refresh().Action)
}

func TestWithoutATokenOnlyADryRunWorks(t *testing.T) {
	f := setUp(t)
	f.signIn(github.Options{})
	run := f.failing("e2e", "boom")
	_, err := f.publisher.Announce(t.Context(), f.reportOf(run))
	require.ErrorIs(t, err, ErrNoToken)
	assert.Empty(t, f.GitHub.Requests())

	f.publisher.DryRun = true
	assert.Contains(t, f.announce(run).Body, "boom")
	assert.Empty(t, f.GitHub.Writes())
}

func FuzzOurCommentIsRecognised(f *testing.F) {
	f.Add(markdown.Marker + "\r\n<!-- test report -->\xff")
	f.Add("<!\u200b-- whyred -->")
	f.Fuzz(func(t *testing.T, hostile string) {
		builder := digest.ForPull(report.Pull{Commit: citest.Head})
		builder.Add(rendertest.Hostile(hostile))
		body := markdown.Comment(builder.Digest(), markdown.Options{})
		assert.Equal(t, 1, strings.Count(body, "<!--"), "no log can add a marker")

		sent, err := json.Marshal(body)
		require.NoError(t, err)
		var stored string
		require.NoError(t, json.Unmarshal(sent, &stored))
		stored = strings.ReplaceAll(strings.TrimSpace(stored), "\n", "\r\n")
		assert.True(t, hasMarker(stored))
		assert.Zero(t, stateOf(stored), "no log can add a state")
		assert.Equal(t, visiblePart(body), visiblePart(stored), "or it would be rewritten for ever")
		assert.False(t, hasMarker("> "+stored))
	})
}
