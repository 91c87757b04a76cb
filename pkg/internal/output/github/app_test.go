package github

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
)

func connectApp(t *testing.T, id int64, tokenLifetime time.Duration) (*githubtest.Server, *Client) {
	server, _ := connect(t)
	client, err := New(Options{Endpoint: server.URL, AppID: id, AppKey: server.InstallApp(t, tokenLifetime).Key,
		RetryWait: time.Millisecond})
	require.NoError(t, err)
	return server, client
}

func TestAnAppCommentsUnderTheNameThatItLearns(t *testing.T) {
	_, client := connectApp(t, githubtest.AppID, time.Hour)
	login, err := client.Login(t.Context())
	require.NoError(t, err)
	comment, err := client.CreateComment(t.Context(), gears, "hello")
	require.NoError(t, err)
	assert.Equal(t, githubtest.AppLogin, login)
	assert.Equal(t, login, comment.Author)
}

func TestAnAppsTokenIsRenewedOnlyNearItsEnd(t *testing.T) {
	for lifetime, tokens := range map[time.Duration]int{time.Hour: 1, 30 * time.Second: 3} {
		server, client := connectApp(t, githubtest.AppID, lifetime)
		for range 3 {
			_, err := client.Pull(t.Context(), gears)
			require.NoError(t, err)
		}
		assert.Len(t, server.Writes(), tokens)
	}
}

func TestAnAppAsksAgainForATokenAfterAServerError(t *testing.T) {
	server, client := connectApp(t, githubtest.AppID, time.Hour)
	server.InterceptOnce(http.MethodPost, failWith(502, "Bad Gateway"))
	repos, err := client.ActiveRepos(t.Context(), "ACME")
	require.NoError(t, err)
	assert.Len(t, repos, 1)
	assert.Contains(t, server.Requests(), "GET /installation/repositories")
}

func TestAnAppsMistakesNameTheirFix(t *testing.T) {
	_, client := connectApp(t, githubtest.AppID+1, time.Hour)
	_, err := client.CreateComment(t.Context(), gears, "hello")
	require.EqualError(t, err, "cannot comment on acme/gears#7: cannot log in as the GitHub App: GitHub answered 401 Bad credentials; "+
		"check --github-app-id, the App's private key and this machine's clock")
	assert.False(t, MayHaveLanded(err))

	_, client = connectApp(t, githubtest.AppID, time.Hour)
	_, err = client.ActiveRepos(t.Context(), "other")
	require.ErrorContains(t, err, "it is not installed on other")

	_, err = New(Options{AppID: githubtest.AppID, AppKey: []byte("hunter2")})
	require.ErrorContains(t, err, ".pem file")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAnAppTellsGhproxyWhenItsTokensExpire(t *testing.T) {
	server, client := connectApp(t, githubtest.AppID, time.Hour)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		lifetime, budget := time.Hour, "ci-reporter - acme"
		if strings.HasPrefix(r.URL.Path, "/app") {
			lifetime, budget = maxJWTLifetime, "4711"
		}
		expires, err := time.Parse(time.RFC3339, r.Header.Get("X-PROW-TOKEN-EXPIRES-AT"))
		assert.NoError(t, err, r.URL.Path)
		assert.WithinDuration(t, time.Now().Add(lifetime), expires, 5*time.Minute, r.URL.Path)
		assert.Equal(t, budget, r.Header.Get("X-PROW-GHCACHE-TOKEN-BUDGET-IDENTIFIER"), r.URL.Path)
		next.ServeHTTP(w, r)
	})
	_, err := client.Pull(t.Context(), gears)
	require.NoError(t, err)
	assert.Len(t, server.Requests(), 4)
}
