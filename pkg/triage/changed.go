package triage

import (
	"context"
	"fmt"

	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/report"
)

type changedFilesFunc = func(context.Context, report.Job) ([]string, error)

// cacheChangedFiles lets locations and history share one listing of a PR's files, or its failure.
func cacheChangedFiles(list changedFilesFunc) changedFilesFunc {
	if list == nil {
		return nil
	}
	type listing struct {
		files []string
		err   error
	}
	listings := newCache[listing](cachedMetadata)
	return func(ctx context.Context, job report.Job) ([]string, error) {
		got, err := listings.get(ctx, fmt.Sprint(job.Org, "/", job.Repo, "#", job.Pull), func() (listing, bool, error) {
			files, err := list(ctx, job)
			return listing{files, err}, true, nil
		})
		if err != nil {
			return nil, err
		}
		return got.files, got.err
	}
}

// refineLocations uses the PR's changed files to resolve paths that are ambiguous from the run alone.
func (a *Analyzer) refineLocations(ctx context.Context, r *report.Report) {
	if a.opts.ChangedFiles == nil || r.Job.Pull == 0 {
		return
	}
	sourcecode.Refine(r, func() []string {
		files, _ := a.opts.ChangedFiles(ctx, r.Job) // without them a location stays as it is
		return files
	})
}
