package triage

import (
	"context"
	"fmt"
	"regexp"
	"sync"

	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// RepositoryFiles finds the .whyred.yaml of the repositories that runs tested.
type RepositoryFiles struct {
	// Read returns the file at the tip of a branch, or nil if there is none. An empty
	// branch is the default one. It is called from several goroutines.
	Read func(ctx context.Context, org, repo, branch string) ([]byte, error)
	// Warn is called for a file that could not be read or has a mistake. The analysis goes on without it.
	Warn func(error)
}

// cachedRepositories is how many branches' rules an Analyzer remembers.
const cachedRepositories = 256

type repositoryRules struct {
	RepositoryFiles
	base *rules.Set
	sets *cache[*rules.Set]
	// byJob has the rules of each job's last run. The next run starts with them, which usually avoids a second diagnosis.
	byJob sync.Map
}

// WithRepositoryFiles returns an Analyzer that applies to each red run in a bucket the .whyred.yaml of the
// branch that it tested. Each branch's file is read once. It shares a's connections and caches, so close only a.
func (a *Analyzer) WithRepositoryFiles(files RepositoryFiles) *Analyzer {
	scoped := *a
	scoped.repositories = &repositoryRules{RepositoryFiles: files, base: a.rules, sets: newCache[*rules.Set](cachedRepositories)}
	return &scoped
}

// notABranch matches the refs and commits that GitHub accepts in place of a branch. A PR could use them to supply its own rules.
var notABranch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:refs|pull)/|^[0-9a-f]{7,64}$`)
})

func (r *repositoryRules) of(ctx context.Context, job report.Job, branch string) *rules.Set {
	if job.Org == "" || job.Repo == "" || notABranch().MatchString(branch) {
		return r.base
	}
	name := job.Org + "/" + job.Repo
	set, err := r.sets.get(ctx, name+"@"+branch, func() (*rules.Set, bool, error) {
		file, err := r.Read(ctx, job.Org, job.Repo, branch)
		set := r.base
		if err == nil && len(file) > 0 {
			set, err = r.base.WithRepository(file)
		}
		if err != nil {
			r.Warn(fmt.Errorf("going on without the %s of %s: %w", rules.RepositoryFile, name, err))
			set = r.base
		}
		return set, true, nil
	})
	if err != nil {
		return r.base
	}
	return set
}

// fetchRules reads the rules of a run's repository in the background, while the run's logs are
// being read. The returned function waits for them, and must be called.
func (a *Analyzer) fetchRules(ctx context.Context, run prow.Location) (wait func() *rules.Set) {
	set := a.rules
	var background sync.WaitGroup
	if a.repositories != nil {
		background.Go(func() {
			meta, err := a.readMetadata(ctx, run)
			if err != nil || meta.Job.Result == report.ResultSuccess {
				return
			}
			set = a.repositories.of(ctx, meta.Job, meta.Checkout().Branch)
			a.repositories.byJob.Store(run.JobName(), set)
		})
	}
	return func() *rules.Set {
		background.Wait()
		return set
	}
}

// withLikelyRules returns a with the rules that the last run of this job needed.
func (a *Analyzer) withLikelyRules(run prow.Location) *Analyzer {
	if a.repositories == nil {
		return a
	}
	scoped := *a
	if last, ok := a.repositories.byJob.Load(run.JobName()); ok {
		scoped.rules = last.(*rules.Set)
	}
	return &scoped
}

// withRules returns a with rules that are known to be the repository's.
func (a *Analyzer) withRules(set *rules.Set) *Analyzer {
	scoped := *a
	scoped.rules, scoped.repositories = set, nil
	return &scoped
}
