package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/google/go-github/v60/github"
	"github.com/stretchr/testify/require"
)

// The App that InstallApp makes.
const (
	AppID    = 4711
	AppLogin = "ci-reporter[bot]"
)

// App is a GitHub App with one installation.
type App struct {
	// Key is its private key in PEM.
	Key []byte

	public   *rsa.PublicKey
	org      string
	lifetime time.Duration
	tokens   []string
}

// InstallApp installs an App on the first repository's organisation. Its tokens last for lifetime.
func (s *Server) InstallApp(t testing.TB, lifetime time.Duration) *App {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	s.mu.Lock()
	defer s.mu.Unlock()
	org, _, _ := strings.Cut(s.repo, "/")
	s.app = &App{
		Key:    pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		public: &key.PublicKey, org: org, lifetime: lifetime,
	}
	return s.app
}

func (a *App) signed(authorization string) bool {
	if a == nil {
		return false
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(strings.TrimPrefix(authorization, "Bearer "), &claims,
		func(*jwt.Token) (any, error) { return a.public, nil })
	return err == nil && claims.Issuer == strconv.Itoa(AppID)
}

func (a *App) issued(authorization string) bool {
	return a != nil && slices.Contains(a.tokens, strings.TrimPrefix(authorization, "Bearer "))
}

func (s *Server) author(r *http.Request) string {
	if s.app.issued(r.Header.Get("Authorization")) {
		return AppLogin
	}
	return Login
}

func (s *Server) appRoutes(mux *http.ServeMux) {
	mux.HandleFunc("GET /app", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, github.App{Slug: new(strings.TrimSuffix(AppLogin, "[bot]"))})
	})
	mux.HandleFunc("GET /app/installations", func(w http.ResponseWriter, r *http.Request) {
		replyPage(w, r, []github.Installation{{ID: new(int64(1)), Account: &github.User{Login: &s.app.org}}})
	})
	mux.HandleFunc("POST /app/installations/1/access_tokens", func(w http.ResponseWriter, _ *http.Request) {
		token := fmt.Sprint("installation-token-", len(s.app.tokens))
		s.app.tokens = append(s.app.tokens, token)
		reply(w, http.StatusCreated,
			github.InstallationToken{Token: &token, ExpiresAt: &github.Timestamp{Time: time.Now().Add(s.app.lifetime)}})
	})
	mux.HandleFunc("GET /installation/repositories", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, map[string][]github.Repository{"repositories": pageOf(w, r, s.reposOf(s.app.org))})
	})
}
