package githubtest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/go-github/v60/github"
)

func (s *Server) routes() http.Handler {
	mux, repo := http.NewServeMux(), "/repos/{org}/{repo}"
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, github.User{Login: new(Login)})
	})
	mux.HandleFunc("GET /orgs/{org}/repos", func(w http.ResponseWriter, r *http.Request) {
		if repos := s.reposOf(r.PathValue("org")); len(repos) > 0 {
			replyPage(w, r, repos)
		} else {
			Fail(w, http.StatusNotFound, "Not Found")
		}
	})
	mux.HandleFunc("GET "+repo+"/contents/{$}", s.listTopDirectory)
	mux.HandleFunc("GET "+repo+"/contents/{path...}", s.getFile)
	mux.HandleFunc("GET "+repo+"/commits/{commit}/status", s.combinedStatus)
	mux.HandleFunc("GET "+repo+"/commits/{commit}/check-runs", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, map[string][]CheckRun{"check_runs": s.checks[r.PathValue("commit")]})
	})
	mux.HandleFunc("GET "+repo+"/pulls", s.listRepoPulls)
	mux.HandleFunc("GET "+repo+"/pulls/{pull}", s.withPull(func(w http.ResponseWriter, _ *http.Request, pull Pull) {
		reply(w, http.StatusOK, s.pullJSON(pull))
	}))
	mux.HandleFunc("GET "+repo+"/pulls/{pull}/files", s.withPull(listFiles))
	mux.HandleFunc("GET "+repo+"/commits/{commit}/pulls", s.listPulls)
	mux.HandleFunc("GET "+repo+"/commits/{commit}/statuses", func(w http.ResponseWriter, r *http.Request) {
		replyPage(w, r, s.statuses[r.PathValue("commit")])
	})
	mux.HandleFunc("GET "+repo+"/issues/{pull}/comments", s.withPull(s.listComments))
	mux.HandleFunc("POST "+repo+"/issues/{pull}/comments", s.withPull(func(w http.ResponseWriter, r *http.Request, pull Pull) {
		if body, ok := commentBody(w, r); ok {
			reply(w, http.StatusCreated, s.commentJSON(s.addComment(pull.Number, s.author(r), body)))
		}
	}))
	mux.HandleFunc("PATCH "+repo+"/issues/comments/{id}", s.changeComment)
	mux.HandleFunc("DELETE "+repo+"/issues/comments/{id}", s.changeComment)
	s.appRoutes(mux)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.admits(r) {
			Fail(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		if s.limit > 0 && s.charged >= s.limit {
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
			Fail(w, http.StatusForbidden, "API rate limit exceeded")
			return
		}
		s.serveWithETag(w, r, mux)
	})
}

func (s *Server) admits(r *http.Request) bool {
	given := r.Header.Get("Authorization")
	switch {
	case strings.HasPrefix(r.URL.Path, "/app"):
		return s.app.signed(given)
	case given == "":
		return r.Method == http.MethodGet && r.URL.Path != "/user"
	}
	return given == "Bearer "+Token || s.app.issued(given)
}

// serveWithETag gives each token its own ETags, and none to an error, as GitHub does.
func (s *Server) serveWithETag(w http.ResponseWriter, r *http.Request, next http.Handler) {
	answer := httptest.NewRecorder()
	next.ServeHTTP(answer, r)
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256(append([]byte(r.Header.Get("Authorization")), answer.Body.Bytes()...)))
	if answer.Code == http.StatusOK {
		w.Header().Set("ETag", etag)
		w.Header().Set("Vary", "Accept, Authorization")
	}
	if answer.Code == http.StatusOK && r.Header.Get("If-None-Match") == etag {
		s.notModified++
		w.WriteHeader(http.StatusNotModified)
		return
	}
	s.charged++
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // a client may hang up
}

func repoOf(r *http.Request) string { return r.PathValue("org") + "/" + r.PathValue("repo") }

func (s *Server) reposOf(org string) []github.Repository {
	// A repository was last pushed to when a pull request merged, or else long ago.
	pushed := map[string]time.Time{}
	for _, pull := range s.pulls {
		if name, ok := strings.CutPrefix(pull.Repo, org+"/"); ok {
			pushed[name] = cmp.Or(pushed[name], time.Unix(1e9, 0))
			if pull.MergeCommit != "" && pull.Updated.After(pushed[name]) {
				pushed[name] = pull.Updated
			}
		}
	}
	var repos []github.Repository
	for _, name := range slices.Sorted(maps.Keys(pushed)) {
		repos = append(repos, github.Repository{
			Name: &name, Archived: new(s.archived[org+"/"+name]), PushedAt: &github.Timestamp{Time: pushed[name]},
		})
	}
	return repos
}

func (s *Server) combinedStatus(w http.ResponseWriter, r *http.Request) {
	latest := map[string]Status{}
	for _, status := range slices.Backward(s.statuses[r.PathValue("commit")]) {
		latest[strings.ToLower(status.Context)] = status
	}
	statuses := slices.SortedFunc(maps.Values(latest), func(a, b Status) int { return strings.Compare(a.Context, b.Context) })
	reply(w, http.StatusOK, map[string][]Status{"statuses": pageOf(w, r, statuses)})
}

func (s *Server) listTopDirectory(w http.ResponseWriter, r *http.Request) {
	entries := []github.RepositoryContent{{Name: new("README.md")}}
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		if name, ok := strings.CutPrefix(key, cmp.Or(r.FormValue("ref"), "main")+":"); ok {
			entries = append(entries, github.RepositoryContent{Name: &name})
		}
	}
	reply(w, http.StatusOK, entries)
}

func (s *Server) getFile(w http.ResponseWriter, r *http.Request) {
	if content, ok := s.files[cmp.Or(r.FormValue("ref"), "main")+":"+r.PathValue("path")]; ok {
		reply(w, http.StatusOK, github.RepositoryContent{Encoding: new("base64"),
			Content: new(base64.StdEncoding.EncodeToString([]byte(content)))})
	} else {
		Fail(w, http.StatusNotFound, "Not Found")
	}
}

func (s *Server) listRepoPulls(w http.ResponseWriter, r *http.Request) {
	repo, closed := repoOf(r), r.FormValue("state") == "closed"
	var found []github.PullRequest
	for _, n := range slices.Sorted(maps.Keys(s.pulls)) {
		pull := s.pulls[n]
		if pull.Repo == repo && (pull.Closed || pull.MergeCommit != "") == closed {
			found = append(found, s.pullJSON(pull))
		}
	}
	if r.FormValue("sort") == "updated" && r.FormValue("direction") == "desc" {
		slices.SortStableFunc(found, func(a, b github.PullRequest) int { return b.UpdatedAt.Compare(a.UpdatedAt.Time) })
	}
	replyPage(w, r, found)
}

func (s *Server) withPull(handle func(http.ResponseWriter, *http.Request, Pull)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if pull, ok := s.pulls[number(r.PathValue("pull"))]; ok && pull.Repo == repoOf(r) {
			handle(w, r, pull)
		} else {
			Fail(w, http.StatusNotFound, "Not Found")
		}
	}
}

func (s *Server) pullJSON(pull Pull) github.PullRequest {
	out := github.PullRequest{
		Number: &pull.Number, State: new("open"), HTMLURL: new(s.pageOf(pull.Number)), Head: &github.PullRequestBranch{SHA: &pull.Head},
		Base: &github.PullRequestBranch{Ref: new("main")}, UpdatedAt: &github.Timestamp{Time: pull.Updated}, Locked: &pull.Locked,
		MergeCommitSHA: new(cmp.Or(pull.MergeCommit, "0123abcd")), // an open PR has its trial merge here
	}
	if pull.Closed || pull.MergeCommit != "" {
		out.State = new("closed")
	}
	if pull.MergeCommit != "" {
		out.MergedAt = out.UpdatedAt
	}
	return out
}

func listFiles(w http.ResponseWriter, r *http.Request, pull Pull) {
	var files []github.CommitFile
	for _, name := range pull.Files {
		files = append(files, github.CommitFile{Filename: &name})
	}
	replyPage(w, r, files)
}

func (s *Server) listPulls(w http.ResponseWriter, r *http.Request) {
	var found []github.PullRequest
	for _, n := range slices.Sorted(maps.Keys(s.pulls)) {
		if pull, commit := s.pulls[n], r.PathValue("commit"); pull.Head == commit || pull.MergeCommit == commit {
			found = append(found, s.pullJSON(pull))
		}
	}
	replyPage(w, r, found)
}

func (s *Server) commentJSON(c Comment) github.IssueComment {
	return github.IssueComment{
		ID: &c.ID, Body: &c.Body, User: &github.User{Login: &c.Author}, HTMLURL: new(fmt.Sprint(s.pageOf(c.Pull), "#issuecomment-", c.ID)),
		UpdatedAt: &github.Timestamp{Time: c.Edited},
	}
}

func (s *Server) listComments(w http.ResponseWriter, r *http.Request, pull Pull) {
	var found []github.IssueComment
	for _, c := range s.comments {
		if c.Pull == pull.Number {
			found = append(found, s.commentJSON(c))
		}
	}
	replyPage(w, r, found)
}

// changeComment does not ask whose comment it is: write access may change anyone's.
func (s *Server) changeComment(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(s.comments, func(c Comment) bool { return c.ID == int64(number(r.PathValue("id"))) })
	if i < 0 {
		Fail(w, http.StatusNotFound, "Not Found")
	} else if r.Method == http.MethodDelete {
		s.comments = slices.Delete(s.comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	} else if body, ok := commentBody(w, r); ok {
		s.comments[i].Body, s.comments[i].Edited = strings.TrimSpace(body), time.Now()
		reply(w, http.StatusOK, s.commentJSON(s.comments[i]))
	}
}

func commentBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	var comment github.IssueComment
	if err := json.NewDecoder(r.Body).Decode(&comment); err != nil {
		Fail(w, http.StatusBadRequest, "Problems parsing JSON")
		return "", false
	}
	if utf8.RuneCountInString(comment.GetBody()) > 65536 {
		Fail(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
		return "", false
	}
	return comment.GetBody(), true
}

func replyPage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	reply(w, http.StatusOK, pageOf(w, r, items))
}

// pageOf returns the page that was asked for, and links to the next.
func pageOf[T any](w http.ResponseWriter, r *http.Request, items []T) []T {
	size, page := min(cmp.Or(number(r.FormValue("per_page")), 30), 100), max(number(r.FormValue("page")), 1)
	if page*size < len(items) {
		// Behind a proxy the link names another host, so a client may take only the number from it.
		w.Header().Set("Link", fmt.Sprintf(`<https://upstream.invalid%s?page=%d>; rel="next"`, r.URL.Path, page+1))
	}
	return append([]T{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...)
}

// number is 0 for anything else.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
