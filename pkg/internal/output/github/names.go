package github

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Repo names a repository.
type Repo struct{ Org, Name string }

func (r Repo) String() string { return r.Org + "/" + r.Name }

var repoPart = regexp.MustCompile(`^[\w.-]*\w[\w.-]*$`)

// check keeps a name that came from a job's files from steering a request, and
// with it the token, to another path of the API.
func (r Repo) check() error {
	if !repoPart.MatchString(r.Org) || !repoPart.MatchString(r.Name) {
		return fmt.Errorf("%q is not the name of a GitHub repository", r.String())
	}
	return nil
}

// PullRef names a pull request.
type PullRef struct {
	Repo
	Number int
}

func (p PullRef) String() string { return fmt.Sprint(p.Repo, "#", p.Number) }

func (p PullRef) check() error {
	// Asked for the comments of number 0, go-github lists the whole repository's.
	if p.Number < 1 {
		return fmt.Errorf("%d is not the number of a pull request", p.Number)
	}
	return p.Repo.check()
}

var commitID = regexp.MustCompile(`^[0-9a-f]{4,64}$`)

func checkCommit(repo Repo, commit string) error {
	if !commitID.MatchString(commit) {
		return fmt.Errorf("%q is not a commit id", commit)
	}
	return repo.check()
}

// Target is an organisation, one of its repositories, or one pull request. Name
// is empty for an organisation, and Number is 0 unless it is a pull request.
type Target struct {
	PullRef
	// Host is empty unless the target was given as a link.
	Host string
}

func (t Target) String() string {
	switch {
	case t.Name == "":
		return t.Org
	case t.Number == 0:
		return t.Repo.String()
	}
	return t.PullRef.String()
}

// targetPaths capture the organisation, the repository and the number.
var targetPaths = []*regexp.Regexp{
	regexp.MustCompile(`^/orgs/([\w-]+)(?:/repositories)?()()$`),
	regexp.MustCompile(`^/([\w-]*[a-zA-Z][\w-]*)()()$`), // a bare number is a PR's, given without its repository
	regexp.MustCompile(`^/([\w-]+)/([^/#]+?)(?:\.git|/pulls)?()$`),
	regexp.MustCompile(`^/([\w-]+)/([^/#]+)#([1-9]\d{0,8})$`),
	regexp.MustCompile(`^/([\w-]+)/([^/#]+)/pull/([1-9]\d{0,8})(?:/|$)`),
}

// ParseTarget reads ORG, ORG/REPO, ORG/REPO#N, or the link to any of them or to a pull request's tab.
func ParseTarget(text string) (Target, error) {
	host, path := splitHost(strings.TrimSpace(text))
	for _, pattern := range targetPaths {
		match := pattern.FindStringSubmatch(strings.TrimSuffix(path, "/"))
		if match == nil {
			continue
		}
		number, _ := strconv.Atoi(match[3]) // 0 when there is none
		if repo := (Repo{match[1], match[2]}); repo.Name == "" || repo.check() == nil {
			return Target{PullRef{repo, number}, host}, nil
		}
	}
	// The text is not echoed: a clone's address may hold a token.
	return Target{}, errors.New("that names no pull request, repository or organisation; " +
		"paste a link like https://github.com/ORG/REPO/pull/123, or give ORG/REPO#123, ORG/REPO or ORG")
}

// splitHost tells a host from an organisation by its dot. The path is empty for a link that is not http or https.
func splitHost(text string) (host, path string) {
	if first, _, _ := strings.Cut(text, "/"); !strings.ContainsAny(first, ".:") {
		return "", "/" + text
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	link, err := url.Parse(text)
	if err != nil || link.Host == "" || !strings.HasPrefix(link.Scheme, "http") {
		return "", ""
	}
	if _, err := strconv.Atoi(link.Fragment); err == nil && strings.Count(link.Path, "/") == 2 {
		link.Path += "#" + link.Fragment
	}
	return strings.ToLower(link.Hostname()), link.Path
}
