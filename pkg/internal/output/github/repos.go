package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	gogithub "github.com/google/go-github/v60/github"
)

// Activity says which of a repository's pull requests are worth listing.
type Activity struct {
	Repo
	// NothingOpen is true when it has no open pull request.
	NothingOpen bool
	// Pushed is the time of the last push, which a merge is too. It is zero when not known.
	Pushed time.Time
}

// ActiveRepos lists the repositories of an organisation, or of a user, that are not archived
// or disabled. For an App, those are the ones that it is installed on.
func (c *Client) ActiveRepos(ctx context.Context, owner string) ([]Activity, error) {
	all, err := c.allRepos(ctx, owner)
	var repos []Activity
	for _, repo := range all {
		// GitHub counts pull requests among the open issues.
		nothingOpen := repo.OpenIssuesCount != nil && *repo.OpenIssuesCount == 0
		if !repo.GetArchived() && !repo.GetDisabled() {
			repos = append(repos, Activity{Repo: Repo{owner, repo.GetName()}, NothingOpen: nothingOpen, Pushed: repo.GetPushedAt().Time})
		}
	}
	return repos, c.explain("list the repositories of "+owner, err)
}

func (c *Client) allRepos(ctx context.Context, owner string) ([]*gogithub.Repository, error) {
	if c.app != nil {
		return allPages(func(page gogithub.ListOptions) ([]*gogithub.Repository, *gogithub.Response, error) {
			listed, reply, err := c.api(owner).Apps.ListRepos(ctx, &page)
			if err != nil {
				return nil, reply, err
			}
			return listed.Repositories, reply, nil
		})
	}
	repos, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.Repository, *gogithub.Response, error) {
		return c.api(owner).Repositories.ListByOrg(ctx, owner, &gogithub.RepositoryListByOrgOptions{ListOptions: page})
	})
	if reply, ok := errors.AsType[*gogithub.ErrorResponse](err); !ok || reply.Response.StatusCode != http.StatusNotFound {
		return repos, err
	}
	return allPages(func(page gogithub.ListOptions) ([]*gogithub.Repository, *gogithub.Response, error) {
		return c.api(owner).Repositories.ListByUser(ctx, owner, &gogithub.RepositoryListByUserOptions{ListOptions: page})
	})
}

// File reads a file, of at most 1 MB, at the tip of a branch.
func (c *Client) File(ctx context.Context, repo Repo, branch, path string) ([]byte, error) {
	if err := repo.check(); err != nil {
		return nil, err
	}
	doing := fmt.Sprintf("read %s on %s", path, branch)
	file, _, _, err := c.api(repo.Org).Repositories.GetContents(ctx, repo.Org, repo.Name, path,
		&gogithub.RepositoryContentGetOptions{Ref: branch})
	err = c.explain(doing, err)
	switch {
	case status(err) == http.StatusForbidden:
		return nil, fmt.Errorf("cannot %s: the token may not read the repository's contents", doing)
	case err != nil:
		return nil, err
	case file.GetEncoding() != "base64":
		return nil, fmt.Errorf("cannot %s: it is not a file, or is larger than 1 MB", doing)
	}
	content, err := file.GetContent()
	return []byte(content), c.explain(doing, err)
}

// LacksFile is true when the top directory of a branch certainly has no file of that name. Asking
// for the file gives a 404, which GitHub charges each time; an unchanged listing is a free 304.
func (c *Client) LacksFile(ctx context.Context, repo Repo, branch, name string) bool {
	const mostListed = 1000
	if repo.check() != nil {
		return false
	}
	at := &gogithub.RepositoryContentGetOptions{Ref: branch}
	_, entries, _, err := c.api(repo.Org).Repositories.GetContents(ctx, repo.Org, repo.Name, "", at)
	listed := slices.ContainsFunc(entries, func(entry *gogithub.RepositoryContent) bool { return entry.GetName() == name })
	return err == nil && !listed && len(entries) < mostListed
}
