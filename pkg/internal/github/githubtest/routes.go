package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v60/github"
)

func (s *Server) routes() http.Handler {
	mux, repo := http.NewServeMux(), "/repos/"+s.repo
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, github.User{Login: new(Login)})
	})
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
			reply(w, http.StatusCreated, s.commentJSON(s.addComment(pull.Number, Login, body)))
		}
	}))
	mux.HandleFunc("PATCH "+repo+"/issues/comments/{id}", s.changeComment)
	mux.HandleFunc("DELETE "+repo+"/issues/comments/{id}", s.changeComment)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get("Authorization")
		if given != "Bearer "+Token && (given != "" || r.Method != http.MethodGet || r.URL.Path == "/user") {
			Fail(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (s *Server) withPull(handle func(http.ResponseWriter, *http.Request, Pull)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if pull, ok := s.pulls[number(r.PathValue("pull"))]; ok {
			handle(w, r, pull)
		} else {
			Fail(w, http.StatusNotFound, "Not Found")
		}
	}
}

func (s *Server) pullJSON(pull Pull) github.PullRequest {
	out := github.PullRequest{
		Number: &pull.Number, State: new("open"), HTMLURL: new(s.pageOf(pull.Number)), Head: &github.PullRequestBranch{SHA: &pull.Head},
		MergeCommitSHA: new(cmp.Or(pull.MergeCommit, "0123abcd")), // an open PR has its trial merge here
	}
	if pull.Closed || pull.MergeCommit != "" {
		out.State = new("closed")
	}
	if pull.MergeCommit != "" {
		out.MergedAt = &github.Timestamp{}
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
		s.comments[i].Body = strings.TrimSpace(body)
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
	size, page := min(cmp.Or(number(r.FormValue("per_page")), 30), 100), max(number(r.FormValue("page")), 1)
	if page*size < len(items) {
		// Behind a proxy the link names another host, so a client may take only the number from it.
		w.Header().Set("Link", fmt.Sprintf(`<https://upstream.invalid%s?page=%d>; rel="next"`, r.URL.Path, page+1))
	}
	reply(w, http.StatusOK, append([]T{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

// number is 0 for anything else.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
