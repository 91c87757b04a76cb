package github

import (
	"context"
	"slices"

	gogithub "github.com/google/go-github/v60/github"
)

// CheckRun is what a GitHub App, such as Actions, reports on a commit.
type CheckRun struct {
	// Conclusion is empty until Status is "completed".
	Name, Status, Conclusion string
	URL                      string
}

// CheckRuns lists the check runs on a commit, without those that a rerun has replaced. GitHub
// drops those only within one check suite, and an edited title or /override starts another.
func (c *Client) CheckRuns(ctx context.Context, repo Repo, commit string) ([]CheckRun, error) {
	if err := checkCommit(repo, commit); err != nil {
		return nil, err
	}
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.CheckRun, *gogithub.Response, error) {
		query := &gogithub.ListCheckRunsOptions{ListOptions: page}
		listed, reply, err := c.api(repo.Org).Checks.ListCheckRunsForRef(ctx, repo.Org, repo.Name, commit, query)
		if err != nil {
			return nil, reply, err
		}
		return listed.CheckRuns, reply, nil
	})
	var runs []CheckRun
	for _, run := range all {
		if !slices.ContainsFunc(all, func(other *gogithub.CheckRun) bool { return replaces(other, run) }) {
			runs = append(runs, CheckRun{Name: run.GetName(), Status: run.GetStatus(), Conclusion: run.GetConclusion(),
				URL: run.GetHTMLURL()})
		}
	}
	return runs, c.explain("read the check runs of "+repo.String()+"@"+commit, err)
}

// replaces is false for two runs that were under way at once: those are jobs of the
// same name in two workflows, and one's success must not hide the other's failure.
func replaces(newer, older *gogithub.CheckRun) bool {
	if newer.GetName() != older.GetName() || newer.GetID() <= older.GetID() || older.GetStatus() != "completed" {
		return false
	}
	overlap := newer.StartedAt != nil && newer.StartedAt.Before(older.GetCompletedAt().Time)
	return !overlap || older.GetConclusion() == "cancelled"
}
