package cli

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/report"
)

// githubFlags say whom whyred is on GitHub. No flag takes the token itself, which
// would show in the list of processes.
type githubFlags struct {
	tokenPath, login string
	// needed is set by a command that reads GitHub even with no token.
	needed bool
}

func (f *githubFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.tokenPath, "github-token-path", "", "read the GitHub token from `FILE` instead of GITHUB_TOKEN")
	flags.StringVar(&f.login, "github-login", "", "the `ACCOUNT` that the token comments as; needed for an App's token: 'SLUG[bot]'")
}

// configured is false when nothing says that whyred may talk to GitHub.
func (f *githubFlags) configured(p *process) bool {
	return f.needed || f.tokenPath != "" || p.getenv("GITHUB_TOKEN") != "" || p.getenv("GITHUB_API_URL") != ""
}

func (f *githubFlags) client(p *process) (*github.Client, error) {
	token := p.getenv("GITHUB_TOKEN")
	if f.tokenPath != "" {
		// The path is not echoed: it is easy to pass the token in its place.
		content, err := os.ReadFile(f.tokenPath)
		if err != nil {
			return nil, usagef("cannot read the file that --github-token-path names: %s", artifact.Reason(err))
		}
		if token = string(content); strings.TrimSpace(token) == "" {
			return nil, usagef("the token file %s is empty", f.tokenPath)
		}
	}
	client, err := github.New(github.Options{Endpoint: p.getenv("GITHUB_API_URL"), Token: token, Login: f.login, Log: p.logger()})
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

// checkHost keeps an Enterprise token from going to github.com. A link never chooses
// the endpoint, or pasting one could send the token anywhere.
func checkHost(p *process, host string) error {
	if host == "github.com" || host == "www.github.com" || p.getenv("GITHUB_API_URL") != "" {
		return nil
	}
	return usagef("%s is not github.com; for GitHub Enterprise, set GITHUB_API_URL=https://%[1]s/api/v3", host)
}

// changedFiles is triage's hook. History does without it when it fails, so it
// must not sit out a rate limit.
func changedFiles(client *github.Client) func(context.Context, report.Job) ([]string, error) {
	return func(ctx context.Context, job report.Job) ([]string, error) {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		return client.ChangedFiles(ctx, github.PullRef{Repo: github.Repo{Org: job.Org, Name: job.Repo}, Number: job.Pull})
	}
}
