package publish

import (
	"context"
	"sync"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// repository is what a repository's own rule file says.
type repository struct {
	// rules is the file's content, if there is one, and rulesErr why it could not be read.
	rules    []byte
	rulesErr error
	comment  rules.Comment
}

func (r repository) ignores(j job) bool { return r.comment.Ignores(j.name, j.context) }

type cachedRepository struct {
	mu    sync.Mutex
	known bool
	repository
}

// repositoryOf reads the rule file from the base branch: the head is the author's, who
// could explain their own failure away. It reads each branch's once, unless GitHub is down.
func (p *Publisher) repositoryOf(ctx context.Context, pull github.Pull) repository {
	entry, _ := p.repositories.LoadOrStore(pull.Repo.String()+"@"+pull.Base, &cachedRepository{})
	cached := entry.(*cachedRepository)
	cached.mu.Lock()
	defer cached.mu.Unlock()
	if !cached.known {
		cached.repository = p.readRepository(ctx, pull)
		cached.known = !github.IsOutage(cached.rulesErr)
	}
	return cached.repository
}

func (p *Publisher) readRepository(ctx context.Context, pull github.Pull) repository {
	if p.GitHub.LacksFile(ctx, pull.Repo, pull.Base, rules.RepositoryFile) {
		return repository{}
	}
	content, err := p.GitHub.File(ctx, pull.Repo, pull.Base, rules.RepositoryFile)
	if err != nil && !github.IsNotFound(err) {
		return repository{rulesErr: err}
	}
	return repository{rules: content, comment: rules.CommentSettings(content)}
}
