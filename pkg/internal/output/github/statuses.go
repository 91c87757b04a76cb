package github

import (
	"context"
	"time"

	gogithub "github.com/google/go-github/v60/github"
)

// Status is one report of a job on a commit.
type Status struct {
	Context, State, TargetURL, Description string
	Created                                time.Time
}

// Statuses lists every status that was ever set on a commit, newest first.
func (c *Client) Statuses(ctx context.Context, repo Repo, commit string) ([]Status, error) {
	return c.listStatuses(repo, commit, func(page gogithub.ListOptions) ([]*gogithub.RepoStatus, *gogithub.Response, error) {
		return c.api(repo.Org).Repositories.ListStatuses(ctx, repo.Org, repo.Name, commit, &page)
	})
}

// LatestStatuses lists the status that GitHub shows for each context, which takes fewer
// pages than Statuses. It may be that of an older run that ended last.
func (c *Client) LatestStatuses(ctx context.Context, repo Repo, commit string) ([]Status, error) {
	return c.listStatuses(repo, commit, func(page gogithub.ListOptions) ([]*gogithub.RepoStatus, *gogithub.Response, error) {
		combined, reply, err := c.api(repo.Org).Repositories.GetCombinedStatus(ctx, repo.Org, repo.Name, commit, &page)
		if err != nil {
			return nil, reply, err
		}
		return combined.Statuses, reply, nil
	})
}

func (c *Client) listStatuses(repo Repo, commit string, fetch pageFunc[*gogithub.RepoStatus]) ([]Status, error) {
	if err := checkCommit(repo, commit); err != nil {
		return nil, err
	}
	all, err := allPages(fetch)
	var statuses []Status
	for _, s := range all {
		statuses = append(statuses, Status{
			Context: s.GetContext(), State: s.GetState(), TargetURL: s.GetTargetURL(),
			Description: s.GetDescription(), Created: s.GetCreatedAt().Time,
		})
	}
	return statuses, c.explain("read the statuses of "+repo.String()+"@"+commit, err)
}
