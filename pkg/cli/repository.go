package cli

import (
	"context"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/triage"
)

// repositoryFileTimeout keeps a diagnosis from waiting out GitHub's rate limit or outage.
const repositoryFileTimeout = 5 * time.Second

// withRepositoryFiles returns an analyzer that uses each repository's .whyred.yaml, if whyred may talk to GitHub.
func (f *githubFlags) withRepositoryFiles(p *process, analyzer *triage.Analyzer, client *github.Client) *triage.Analyzer {
	if client == nil || !f.configured(p) {
		return analyzer
	}
	return analyzer.WithRepositoryFiles(triage.RepositoryFiles{
		Read: func(ctx context.Context, org, repo, branch string) ([]byte, error) {
			ctx, cancel := context.WithTimeout(ctx, repositoryFileTimeout)
			defer cancel()
			file, err := client.File(ctx, github.Repo{Org: org, Name: repo}, branch, rules.RepositoryFile)
			if github.IsNotFound(err) {
				return nil, nil
			}
			return file, err
		},
		Warn: func(err error) {
			firstMistake, _, _ := strings.Cut(err.Error(), "\n")
			p.notef("warning: %s", firstMistake)
		},
	})
}
