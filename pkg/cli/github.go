package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// githubFlags say how whyred logs in to GitHub. No flag takes the token itself, which
// would show in the list of processes.
type githubFlags struct {
	tokenPath, login string
	appID            int64
	appKeyPath       string
	// needed is set by a command that reads GitHub even with no token.
	needed bool
	// shards is how many processes share the account's limits, or 0.
	shards int
}

func (f *githubFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.tokenPath, "github-token-path", "", "read the GitHub token from `FILE` instead of GITHUB_TOKEN")
	flags.StringVar(&f.login, "github-login", "", "the `ACCOUNT` that the token comments as; needed for an App's token: 'SLUG[bot]'")
	flags.Int64Var(&f.appID, "github-app-id", 0, "log in as the GitHub App with this `ID`, instead of with a token")
	flags.StringVar(&f.appKeyPath, "github-app-private-key-path", "", "read that App's private key from `FILE`")
}

// given is true when a flag names credentials.
func (f *githubFlags) given() bool { return f.tokenPath != "" || f.appID != 0 || f.appKeyPath != "" }

// configured is false when nothing says that whyred may talk to GitHub.
func (f *githubFlags) configured(p *process) bool {
	return f.needed || f.given() || p.getenv("GITHUB_TOKEN") != "" || p.getenv("GITHUB_API_URL") != ""
}

func (f *githubFlags) client(p *process) (*github.Client, error) {
	opts := github.Options{
		Endpoint: p.getenv("GITHUB_API_URL"), Login: f.login, AppID: f.appID, Log: p.logger(),
		WriteInterval: p.writeInterval * time.Duration(max(f.shards, 1)),
	}
	var err error
	switch {
	case (f.appID == 0) != (f.appKeyPath == ""):
		err = errors.New("--github-app-id and --github-app-private-key-path go together")
	case f.appID != 0 && f.tokenPath != "":
		err = errors.New("pass either --github-app-id or --github-token-path")
	case f.appID != 0:
		opts.AppKey, err = readSecret("--github-app-private-key-path", f.appKeyPath)
	case f.tokenPath != "":
		var token []byte
		token, err = readSecret("--github-token-path", f.tokenPath)
		opts.Token = string(token)
	default:
		opts.Token = p.getenv("GITHUB_TOKEN")
	}
	if err != nil {
		return nil, usageError{err}
	}
	client, err := github.New(opts)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

func readSecret(flag, path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	switch {
	case err != nil:
		// The path is not echoed: it is easy to pass the secret in its place.
		return nil, fmt.Errorf("cannot read the file that %s names: %s", flag, artifact.Reason(err))
	case len(bytes.TrimSpace(content)) == 0:
		return nil, fmt.Errorf("the file %s, which %s names, is empty", path, flag)
	}
	return content, nil
}

// checkHost keeps an Enterprise token from going to github.com. A link never chooses
// the endpoint, or pasting one could send the token anywhere.
func checkHost(p *process, host string) error {
	if host == "" || host == "github.com" || host == "www.github.com" || p.getenv("GITHUB_API_URL") != "" {
		return nil
	}
	return usagef("%s is not github.com; for GitHub Enterprise, set GITHUB_API_URL=https://%[1]s/api/v3", host)
}

// changedFiles returns the hook for triage.Options.ChangedFiles. It asks GitHub once per commit.
// History works without the list, so the timeout is too short to wait out a rate limit.
func changedFiles(client *github.Client) func(context.Context, report.Job) ([]string, error) {
	type change struct {
		pull   github.PullRef
		commit string
	}
	type listing struct {
		mu    sync.Mutex
		paths []string
	}
	listings, _ := lru.New[change, *listing](8 * parallelPulls) // fails only for a size below 1
	return func(ctx context.Context, job report.Job) (_ []string, err error) {
		key := change{github.PullRef{Repo: github.Repo{Org: job.Org, Name: job.Repo}, Number: job.Pull}, job.Commit}
		fresh := &listing{}
		earlier, _, _ := listings.PeekOrAdd(key, fresh)
		l := cmp.Or(earlier, fresh)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.paths == nil {
			ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
			defer cancel()
			l.paths, err = client.ChangedFiles(ctx, key.pull)
		}
		return l.paths, err
	}
}
