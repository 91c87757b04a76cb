package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	gogithub "github.com/google/go-github/v60/github"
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

var pullPath = regexp.MustCompile(`^/([^/]+)/([^/]+)/pull/(\d{1,9})(/|$)`)

// ParsePullURL reads the link to a pull request or to one of its tabs, and also returns its host.
func ParsePullURL(link string) (ref PullRef, host string, err error) {
	address := strings.TrimSpace(link)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		if match := pullPath.FindStringSubmatch(parsed.Path); match != nil {
			number, _ := strconv.Atoi(match[3]) // nine digits at most
			if ref := (PullRef{Repo{match[1], match[2]}, number}); ref.check() == nil {
				return ref, strings.ToLower(parsed.Hostname()), nil
			}
		}
	}
	// The link is not echoed: a clone's address may hold a token.
	return PullRef{}, "", errors.New("that is not the link to a pull request; paste a link like https://github.com/ORG/REPO/pull/123")
}

// Pull is the state of a pull request.
type Pull struct {
	PullRef
	URL  string
	Open bool
	Head string
	// MergeCommit is empty until the pull request has merged.
	MergeCommit string
}

func newPull(repo Repo, from *gogithub.PullRequest) Pull {
	pull := Pull{PullRef: PullRef{repo, from.GetNumber()}, URL: from.GetHTMLURL(), Open: from.GetState() == "open", Head: from.GetHead().GetSHA()}
	// An open PR has a merge_commit_sha too, that of its trial merge; and lists lack "merged".
	if from.MergedAt != nil {
		pull.MergeCommit = from.GetMergeCommitSHA()
	}
	return pull
}

// Pull fetches a pull request.
func (c *Client) Pull(ctx context.Context, ref PullRef) (Pull, error) {
	if err := ref.check(); err != nil {
		return Pull{}, err
	}
	pull, _, err := c.api.PullRequests.Get(ctx, ref.Org, ref.Name, ref.Number)
	if err != nil {
		return Pull{}, c.explain("read "+ref.String(), err)
	}
	return newPull(ref.Repo, pull), nil
}

// MergedBy finds the pull request whose merge made the commit. A direct push has none.
func (c *Client) MergedBy(ctx context.Context, repo Repo, commit string) (pull Pull, found bool, err error) {
	if err := checkCommit(repo, commit); err != nil {
		return Pull{}, false, err
	}
	candidates, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.PullRequest, *gogithub.Response, error) {
		return c.api.PullRequests.ListPullRequestsWithCommit(ctx, repo.Org, repo.Name, commit, &page)
	})
	for _, candidate := range candidates {
		if pull := newPull(repo, candidate); pull.MergeCommit == commit {
			return pull, true, nil
		}
	}
	return Pull{}, false, c.explain("find the pull request of "+repo.String()+"@"+commit, err)
}

var commitID = regexp.MustCompile(`^[0-9a-f]{4,64}$`)

func checkCommit(repo Repo, commit string) error {
	if !commitID.MatchString(commit) {
		return fmt.Errorf("%q is not a commit id", commit)
	}
	return repo.check()
}

// ChangedFiles lists the paths that a pull request touches.
func (c *Client) ChangedFiles(ctx context.Context, ref PullRef) ([]string, error) {
	if err := ref.check(); err != nil {
		return nil, err
	}
	files, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.CommitFile, *gogithub.Response, error) {
		return c.api.PullRequests.ListFiles(ctx, ref.Org, ref.Name, ref.Number, &page)
	})
	var paths []string
	for _, file := range files {
		paths = append(paths, file.GetFilename())
	}
	return paths, c.explain("list the files of "+ref.String(), err)
}

// Status is one report of a job on a commit.
type Status struct {
	Context, State, TargetURL, Description string
}

// Statuses lists every status that was ever set on a commit, newest first. The
// combined status would not do: its latest word on a job may come from an older
// run that ended last.
func (c *Client) Statuses(ctx context.Context, repo Repo, commit string) ([]Status, error) {
	if err := checkCommit(repo, commit); err != nil {
		return nil, err
	}
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.RepoStatus, *gogithub.Response, error) {
		return c.api.Repositories.ListStatuses(ctx, repo.Org, repo.Name, commit, &page)
	})
	var statuses []Status
	for _, s := range all {
		statuses = append(statuses, Status{Context: s.GetContext(), State: s.GetState(), TargetURL: s.GetTargetURL(), Description: s.GetDescription()})
	}
	return statuses, c.explain("read the statuses of "+repo.String()+"@"+commit, err)
}
