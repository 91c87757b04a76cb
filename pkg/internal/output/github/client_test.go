package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
)

var gears = PullRef{Repo{"acme", "gears"}, 7}

func connect(t *testing.T) (*githubtest.Server, *Client) {
	server := githubtest.New(t, "acme/gears")
	server.SetPull(githubtest.Pull{Number: 7, Head: "aaaa", Files: []string{"main.go"}})
	client, err := New(Options{Endpoint: server.URL, Token: githubtest.Token + "\n", RetryWait: time.Millisecond})
	require.NoError(t, err)
	return server, client
}

func failWith(status int, message string, headers ...string) githubtest.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		githubtest.Fail(w, status, message)
	}
}

func TestReadsEveryPage(t *testing.T) {
	server, client := connect(t)
	for i := range 230 {
		server.AddComment(7, "someone", strconv.Itoa(i))
		server.AddStatus("aaaa", githubtest.Status{Context: strconv.Itoa(i)})
	}
	comments, err := client.Comments(t.Context(), gears)
	require.NoError(t, err)
	require.Len(t, comments, 230)
	assert.Equal(t, "229", comments[229].Body)
	statuses, err := client.Statuses(t.Context(), gears.Repo, "aaaa")
	require.NoError(t, err)
	require.Len(t, statuses, 230)
	assert.Equal(t, "229", statuses[0].Context)
	files, err := client.ChangedFiles(t.Context(), gears)
	require.NoError(t, err)
	assert.Equal(t, []string{"main.go"}, files)
}

func TestMergedByIgnoresAnOpenPullThatHoldsTheCommit(t *testing.T) {
	server, client := connect(t)
	_, found, err := client.MergedBy(t.Context(), gears.Repo, "aaaa")
	require.NoError(t, err)
	assert.False(t, found)

	server.SetPull(githubtest.Pull{Number: 8, Head: "bbbb", MergeCommit: "aaaa"})
	pull, found, err := client.MergedBy(t.Context(), gears.Repo, "aaaa")
	require.NoError(t, err)
	assert.True(t, found)
	assert.Equal(t, 8, pull.Number)
}

func TestOnlyAPostIsNotRepeatedAfterAServerError(t *testing.T) {
	server, client := connect(t)
	server.InterceptOnce(http.MethodGet, failWith(503, "Unavailable", "Retry-After", "86400"))
	_, err := client.Pull(t.Context(), gears)
	require.NoError(t, err)

	server.InterceptOnce(http.MethodPost, failWith(502, "Bad Gateway"))
	_, err = client.CreateComment(t.Context(), gears, "hello")
	require.EqualError(t, err, "cannot comment on acme/gears#7: GitHub answered 502 Bad Gateway")
	assert.True(t, MayHaveLanded(err))

	server.InterceptOnce(http.MethodPost, func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
	_, err = client.CreateComment(t.Context(), gears, "hello")
	assert.True(t, MayHaveLanded(err))
	assert.Equal(t, []string{"POST", "POST"}, server.Writes())
}

func TestRateLimits(t *testing.T) {
	reset := func(after time.Duration) string { return fmt.Sprint(time.Now().Add(after).Unix()) }
	for name, tc := range map[string]struct {
		refuse   githubtest.Interceptor
		always   bool
		attempts int
		err      string
	}{
		"secondary, 403": {refuse: failWith(403, "slow down", "Retry-After", "0"), attempts: 2},
		"secondary, 429": {refuse: failWith(429, "slow down", "Retry-After", "0"), attempts: 2},
		"hourly, just over": {refuse: failWith(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset(-time.Second)),
			attempts: 2},
		"hourly, far off": {refuse: failWith(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset(time.Hour)),
			attempts: 1, err: "rate limit lasts another"},
		"past the deadline": {refuse: failWith(403, "You have exceeded a secondary rate limit"), attempts: 1,
			err: "rate limit lasts another 1m0s"},
		"never ending": {refuse: failWith(429, "", "Retry-After", "0"), always: true, attempts: 5,
			err: "rate limit refused 5 attempts"},
		"no limit, but no way": {refuse: failWith(403, "Issue is locked"), attempts: 1,
			err: "403 Issue is locked; the token needs write access"},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t)
			server.InterceptOnce(http.MethodPost, tc.refuse)
			if tc.always {
				server.Intercept(tc.refuse)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
			defer cancel()
			_, err := client.CreateComment(ctx, gears, "hello")
			assert.Len(t, server.Writes(), tc.attempts)
			if tc.err == "" {
				require.NoError(t, err)
				assert.Len(t, server.Comments(7, githubtest.Login), 1)
			} else {
				require.ErrorContains(t, err, tc.err)
				assert.False(t, MayHaveLanded(err))
				assert.Equal(t, strings.Contains(tc.err, "rate limit"), IsRateLimit(err))
			}
		})
	}
}

func TestTheLastRequestOfTheHourDoesNotBlockTheNext(t *testing.T) {
	server, client := connect(t)
	server.InterceptOnce(http.MethodGet, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Minute).Unix()))
		next.ServeHTTP(w, r)
	})
	for range 2 {
		_, err := client.Pull(t.Context(), gears)
		require.NoError(t, err)
	}
}

func TestTheTokenGoesToTheEndpointOnly(t *testing.T) {
	server, client := connect(t)
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer other.Close()
	redirect := func(to string, status int) githubtest.Interceptor {
		return func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.Redirect(w, r, to, status) }
	}

	server.Intercept(redirect(other.URL, http.StatusTemporaryRedirect))
	_, err := client.Pull(t.Context(), gears)
	require.ErrorContains(t, err, "redirects to "+other.URL)
	_, err = client.CreateComment(t.Context(), gears, "hello")
	require.ErrorContains(t, err, "redirects to "+other.URL)
	assert.Zero(t, visits.Load())

	comments := server.URL + "/repos/acme/gears/issues/7/comments"
	server.InterceptOnce(http.MethodPost, redirect(comments, http.StatusMovedPermanently))
	_, err = client.CreateComment(t.Context(), gears, "hello")
	require.ErrorContains(t, err, "turn a write into a read")

	server.InterceptOnce(http.MethodPost, redirect(comments, http.StatusTemporaryRedirect))
	_, err = client.CreateComment(t.Context(), gears, "hello")
	require.NoError(t, err, "a renamed repository redirects within the endpoint")

	server.Intercept(failWith(400, "bad header: "+githubtest.Token))
	_, err = client.Pull(t.Context(), gears)
	require.EqualError(t, err, "cannot read acme/gears#7: GitHub answered 400 bad header: [token]")
}

func TestNamesFromAJobCannotSteerARequest(t *testing.T) {
	server, client := connect(t)
	for _, ref := range []PullRef{{Repo{"..", "gears"}, 7}, {Repo{"acme", "gears/issues?"}, 7}, {gears.Repo, 0}} {
		_, err := client.Comments(t.Context(), ref)
		require.Error(t, err, ref)
	}
	_, err := client.Statuses(t.Context(), gears.Repo, "../../x")
	require.Error(t, err)
	assert.Empty(t, server.Requests())
}

func TestLogin(t *testing.T) {
	server, client := connect(t)
	server.InterceptOnce(http.MethodGet, failWith(403, "Resource not accessible by integration"))
	_, err := client.Login(t.Context())
	require.ErrorContains(t, err, "--github-login")
	for range 2 {
		login, err := client.Login(t.Context())
		require.NoError(t, err)
		assert.Equal(t, githubtest.Login, login)
	}
	assert.Len(t, server.Requests(), 2, "the answer is kept")
}

func TestBadOptionsAreNotEchoed(t *testing.T) {
	for _, opts := range []Options{{Endpoint: "ghproxy"}, {Endpoint: "https://bot:hunter2@ghe.example"}, {Token: "hunter2\nhunter2"}} {
		_, err := New(opts)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestParseTarget(t *testing.T) {
	for want, texts := range map[string][]string{
		"acme/gears#7": {
			"https://github.com/acme/gears/pull/7", " github.com/acme/gears/pull/7/files?w=1\n",
			"https://GitHub.com/acme/gears/pull/7#issuecomment-1",
			"acme/gears#7", "acme/gears/pull/7", "github.com/acme/gears#7",
		},
		"acme/gears": {"acme/gears", "https://github.com/acme/gears/", "https://github.com/acme/gears.git",
			"github.com/acme/gears/pulls?q=x", "github.com/acme/gears#readme"},
		"acme/gears.io": {"acme/gears.io"},
		"acme":          {"acme", "acme/", "https://github.com/acme", "https://github.com/orgs/acme/repositories"},
	} {
		for _, text := range texts {
			target, err := ParseTarget(text)
			require.NoError(t, err, text)
			assert.Equal(t, want, target.String())
			assert.Equal(t, strings.Contains(text, ".com"), target.Host == "github.com", text)
		}
	}
	// A mistyped pull request must not become its whole repository.
	for _, text := range []string{
		"", "7", "#7", "acme/gears#", "acme/gears#0", "acme/gears#7x", "acme/..", "gs://acme/gears",
		"https://github.com", "https://github.com/acme/gears/issues/7",
		"https://github.com/acme/gears/pull/0", "https://github.com/acme/gears/pull/7x", "https://bot:hunter2@github.com/acme/gears/tree/main",
	} {
		_, err := ParseTarget(text)
		require.ErrorContains(t, err, "paste a link like", text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzParseTarget(f *testing.F) {
	f.Add("https://github.com/acme/gears/pull/7")
	f.Add("ghe.example/%2e%2e/a/pull/1/")
	f.Fuzz(func(t *testing.T, text string) {
		if target, err := ParseTarget(text); err == nil {
			assert.Regexp(t, `^[\w-]+(/[\w.-]+(#[1-9]\d*)?)?$`, target.String())
		}
	})
}

func FuzzRateLimit(f *testing.F) {
	f.Add(uint16(403), "", "", "", "You have exceeded a secondary rate limit.")
	f.Add(uint16(429), "30", "9223372036854775807", "0", "")
	f.Fuzz(func(t *testing.T, status uint16, retryAfter, reset, remaining, body string) {
		reply := &http.Response{StatusCode: int(status), Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
		reply.Header.Set("Retry-After", retryAfter)
		reply.Header.Set("X-RateLimit-Reset", reset)
		reply.Header.Set("X-RateLimit-Remaining", remaining)
		var g gate
		if retry, _ := retryPolicy(&g, false)(t.Context(), reply, nil); retry {
			assert.Contains(t, []int{http.StatusForbidden, http.StatusTooManyRequests}, reply.StatusCode,
				"a POST that may have landed is not repeated")
			assert.LessOrEqual(t, time.Until(g.pausedUntil), maxRateLimitWait)
		}
		left, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		assert.Equal(t, body, string(left))
	})
}
