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

// Statuses lists every status that was ever set on a commit, newest first. The
// combined status would not do: its latest word on a job may come from an older
// run that ended last.
func (c *Client) Statuses(ctx context.Context, repo Repo, commit string) ([]Status, error) {
	if err := checkCommit(repo, commit); err != nil {
		return nil, err
	}
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.RepoStatus, *gogithub.Response, error) {
		return c.api(repo.Org).Repositories.ListStatuses(ctx, repo.Org, repo.Name, commit, &page)
	})
	var statuses []Status
	for _, s := range all {
		statuses = append(statuses, Status{
			Context: s.GetContext(), State: s.GetState(), TargetURL: s.GetTargetURL(), Description: s.GetDescription(), Created: s.GetCreatedAt().Time,
		})
	}
	return statuses, c.explain("read the statuses of "+repo.String()+"@"+commit, err)
}

// CheckRun is what a GitHub App, such as Actions, reports on a commit.
type CheckRun struct {
	// Conclusion is empty until Status is "completed".
	Name, Status, Conclusion string
}

// CheckRuns lists the latest run of each check on a commit.
func (c *Client) CheckRuns(ctx context.Context, repo Repo, commit string) ([]CheckRun, error) {
	if err := checkCommit(repo, commit); err != nil {
		return nil, err
	}
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.CheckRun, *gogithub.Response, error) {
		listed, reply, err := c.api(repo.Org).Checks.ListCheckRunsForRef(ctx, repo.Org, repo.Name, commit, &gogithub.ListCheckRunsOptions{ListOptions: page})
		if err != nil {
			return nil, reply, err
		}
		return listed.CheckRuns, reply, nil
	})
	var runs []CheckRun
	for _, run := range all {
		runs = append(runs, CheckRun{Name: run.GetName(), Status: run.GetStatus(), Conclusion: run.GetConclusion()})
	}
	return runs, c.explain("read the check runs of "+repo.String()+"@"+commit, err)
}
