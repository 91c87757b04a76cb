// Package githubtest is a stateful stand-in for GitHub's API, on loopback, for tests.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The one account that the server knows.
const (
	Token = "not-a-real-token"
	Login = "ci-reporter"
)

// Pull is a pull request against "main". It is merged when MergeCommit is set.
type Pull struct {
	// Repo is "ORG/NAME", and the server's first by default. No two pull requests share a Number.
	Repo string
	// Updated is now by default. It is also when a merged one merged.
	Updated           time.Time
	Number            int
	Head, MergeCommit string
	Closed, Locked    bool
	Files             []string
}

// Status is a commit status.
type Status struct {
	Context     string    `json:"context"`
	State       string    `json:"state"`
	TargetURL   string    `json:"target_url"`
	Description string    `json:"description"`
	Created     time.Time `json:"created_at,omitzero"`
}

// CheckRun is a check's latest run in one check suite of a commit.
type CheckRun struct {
	ID         int64     `json:"id"`
	URL        string    `json:"html_url,omitempty"`
	Started    time.Time `json:"started_at,omitzero"`
	Completed  time.Time `json:"completed_at,omitzero"`
	Name       string    `json:"name"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion,omitempty"`
}

// Comment is a comment on a pull request.
type Comment struct {
	ID           int64
	Pull         int
	Author, Body string
	Edited       time.Time
}

// Interceptor stands between a request and the server's own answer, which is next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Server holds the repositories of its pull requests. Its methods are safe while requests are served.
type Server struct {
	// URL is the API's base. It has a path, as an Enterprise server's does.
	URL string
	// Root serves the same with no path, as api.github.com does.
	Root string
	repo string

	mu          sync.Mutex
	pulls       map[int]Pull
	statuses    map[string][]Status
	checks      map[string][]CheckRun
	files       map[string]string
	archived    map[string]bool
	app         *App
	comments    []Comment
	notModified int
	charged     int
	// limit is the value of charged at which the hourly limit is reached, or 0.
	limit     int
	lastID    int64
	requests  []string
	intercept Interceptor
}

// New serves the repository "ORG/NAME" until the test ends.
func New(t testing.TB, repo string) *Server {
	s := &Server{
		repo: repo, pulls: map[int]Pull{}, statuses: map[string][]Status{},
		checks: map[string][]CheckRun{}, files: map[string]string{}, archived: map[string]bool{},
	}
	api := s.routes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/api/v3")
		s.mu.Lock()
		s.requests = append(s.requests, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/repos/"+repo))
		intercept := s.intercept
		s.mu.Unlock()
		if intercept != nil {
			intercept(w, r, api)
		} else {
			api.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.Root, s.URL = server.URL, server.URL+"/api/v3"
	return s
}

// Intercept sends every later request through f; nil ends that.
func (s *Server) Intercept(f Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

// InterceptOnce sends the next request with that method through f.
func (s *Server) InterceptOnce(method string, f Interceptor) {
	s.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != method {
			next.ServeHTTP(w, r)
			return
		}
		s.Intercept(nil)
		f(w, r, next)
	})
}

// SetPull adds or replaces a pull request.
func (s *Server) SetPull(pull Pull) {
	s.mu.Lock()
	defer s.mu.Unlock()
	pull.Repo, pull.Updated = cmp.Or(pull.Repo, s.repo), cmp.Or(pull.Updated, time.Now())
	s.pulls[pull.Number] = pull
}

// Archive makes a repository read-only.
func (s *Server) Archive(repo string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.archived[repo] = true
}

// SetFile puts a file at a branch or commit of every repository.
func (s *Server) SetFile(ref, path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[ref+":"+path] = content
}

// SetCheckRuns replaces a commit's check runs.
func (s *Server) SetCheckRuns(commit string, runs ...CheckRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checks[commit] = runs
}

// AgeComments makes every comment's last edit that much older.
func (s *Server) AgeComments(by time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.comments {
		s.comments[i].Edited = s.comments[i].Edited.Add(-by)
	}
}

// AddStatus sets a commit's newest status.
func (s *Server) AddStatus(commit string, status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses[commit] = slices.Insert(s.statuses[commit], 0, status)
}

// AddComment comments as anyone.
func (s *Server) AddComment(pull int, author, body string) Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addComment(pull, author, body)
}

func (s *Server) addComment(pull int, author, body string) Comment {
	s.lastID++
	// GitHub does not keep the white space around a body.
	s.comments = append(s.comments, Comment{ID: s.lastID, Pull: pull, Author: author, Body: strings.TrimSpace(body), Edited: time.Now()})
	return s.comments[len(s.comments)-1]
}

// EditComment changes a comment, as a moderator would.
func (s *Server) EditComment(id int64, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.comments, func(c Comment) bool { return c.ID == id })
	s.comments[i].Body, s.comments[i].Edited = body, time.Now()
}

// DeleteComment removes a comment, as a moderator would.
func (s *Server) DeleteComment(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.comments = slices.DeleteFunc(s.comments, func(c Comment) bool { return c.ID == id })
}

// Comments returns one author's comments on a pull request, oldest first.
func (s *Server) Comments(pull int, author string) []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.comments), func(c Comment) bool { return c.Pull != pull || c.Author != author })
}

// Requests returns the requests so far, each like "GET /pulls/7".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// NotModified counts the requests so far that got a 304, which GitHub's rate limit leaves out.
func (s *Server) NotModified() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notModified
}

// Charged counts the requests so far that GitHub's rate limit would.
func (s *Server) Charged() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.charged
}

// Allow starts an hour in which that many more requests are charged, and the rest refused.
func (s *Server) Allow(requests int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = s.charged + requests
}

// Writes returns the methods of the requests so far that were not a GET.
func (s *Server) Writes() []string {
	var methods []string
	for _, request := range s.Requests() {
		if method, _, _ := strings.Cut(request, " "); method != http.MethodGet {
			methods = append(methods, method)
		}
	}
	return methods
}

// Fail answers with an error in GitHub's form.
func Fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, struct {
		Message string `json:"message"`
	}{message})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a client may hang up
}

func (s *Server) pageOf(pull int) string {
	return fmt.Sprintf("https://github.com/%s/pull/%d", cmp.Or(s.pulls[pull].Repo, s.repo), pull)
}
