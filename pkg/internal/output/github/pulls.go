package github

import (
	"context"
	"slices"
	"time"

	gogithub "github.com/google/go-github/v60/github"
)

// Pull is the state of a pull request.
type Pull struct {
	PullRef
	URL  string
	Open bool
	// Locked is true when its conversation is.
	Locked bool
	// Head is a commit, and Base the branch that it is to merge into.
	Head, Base string
	Updated    time.Time
	// MergeCommit and Merged are zero until the pull request has merged.
	MergeCommit string
	Merged      time.Time
}

func newPull(repo Repo, from *gogithub.PullRequest) Pull {
	pull := Pull{
		PullRef: PullRef{repo, from.GetNumber()}, URL: from.GetHTMLURL(), Open: from.GetState() == "open", Locked: from.GetLocked(),
		Head: from.GetHead().GetSHA(), Base: from.GetBase().GetRef(), Updated: from.GetUpdatedAt().Time,
	}
	// An open PR has a merge_commit_sha too, that of its trial merge; and lists lack "merged".
	if from.MergedAt != nil {
		pull.MergeCommit, pull.Merged = from.GetMergeCommitSHA(), from.MergedAt.Time
	}
	return pull
}

// Pull fetches a pull request.
func (c *Client) Pull(ctx context.Context, ref PullRef) (Pull, error) {
	if err := ref.check(); err != nil {
		return Pull{}, err
	}
	pull, _, err := c.api(ref.Org).PullRequests.Get(ctx, ref.Org, ref.Name, ref.Number)
	if err != nil {
		return Pull{}, c.explain("read "+ref.String(), err)
	}
	return newPull(ref.Repo, pull), nil
}

// OpenPulls lists a repository's open pull requests that were updated since then.
func (c *Client) OpenPulls(ctx context.Context, repo Repo, since time.Time) ([]Pull, error) {
	return c.listPulls(ctx, repo, "open", since)
}

// MergedPulls lists a repository's pull requests that have merged since then.
func (c *Client) MergedPulls(ctx context.Context, repo Repo, since time.Time) ([]Pull, error) {
	closed, err := c.listPulls(ctx, repo, "closed", since)
	return slices.DeleteFunc(closed, func(pull Pull) bool { return pull.MergeCommit == "" || pull.Merged.Before(since) }), err
}

func (c *Client) listPulls(ctx context.Context, repo Repo, state string, since time.Time) ([]Pull, error) {
	if err := repo.check(); err != nil {
		return nil, err
	}
	idle := func(pull Pull) bool { return pull.Updated.Before(since) }
	pulls, err := allPages(func(page gogithub.ListOptions) ([]Pull, *gogithub.Response, error) {
		query := &gogithub.PullRequestListOptions{State: state, Sort: "updated", Direction: "desc", ListOptions: page}
		listed, reply, err := c.api(repo.Org).PullRequests.List(ctx, repo.Org, repo.Name, query)
		var pulls []Pull
		for _, pull := range listed {
			pulls = append(pulls, newPull(repo, pull))
		}
		if err == nil && slices.ContainsFunc(pulls, idle) {
			err = errLastPage
		}
		return slices.DeleteFunc(pulls, idle), reply, err
	})
	return pulls, c.explain("list the pull requests of "+repo.String(), err)
}

// MergedBy finds the pull request whose merge made the commit. A direct push has none.
func (c *Client) MergedBy(ctx context.Context, repo Repo, commit string) (pull Pull, found bool, err error) {
	if err := checkCommit(repo, commit); err != nil {
		return Pull{}, false, err
	}
	candidates, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.PullRequest, *gogithub.Response, error) {
		return c.api(repo.Org).PullRequests.ListPullRequestsWithCommit(ctx, repo.Org, repo.Name, commit, &page)
	})
	for _, candidate := range candidates {
		if pull := newPull(repo, candidate); pull.MergeCommit == commit {
			return pull, true, nil
		}
	}
	return Pull{}, false, c.explain("find the pull request of "+repo.String()+"@"+commit, err)
}

// ChangedFiles lists the paths that a pull request touches.
func (c *Client) ChangedFiles(ctx context.Context, ref PullRef) ([]string, error) {
	if err := ref.check(); err != nil {
		return nil, err
	}
	files, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.CommitFile, *gogithub.Response, error) {
		return c.api(ref.Org).PullRequests.ListFiles(ctx, ref.Org, ref.Name, ref.Number, &page)
	})
	var paths []string
	for _, file := range files {
		paths = append(paths, file.GetFilename())
	}
	return paths, c.explain("list the files of "+ref.String(), err)
}
