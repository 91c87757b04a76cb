package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/whyred/whyred/pkg/internal/pipeline"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// fileName returns the path that a report uses for a target that is a single file.
func fileName(target string) string {
	if target == "-" {
		return "stdin"
	}
	return filepath.Base(target)
}

func (a *Analyzer) analyzeLocal(ctx context.Context, target string) (*report.Report, error) {
	src, err := a.openLocal(ctx, target)
	if err != nil {
		return nil, localError(target, err)
	}
	defer artifact.Close(src)

	r, err := pipeline.Run(ctx, src, a.pipelineOptions(prow.Location{}, a.opts.Brief, new(atomic.Bool)))
	if err != nil {
		return nil, localError(target, err)
	}
	if damage := artifact.Damage(src); damage != nil {
		// The file that says the job failed may be in the part that is missing.
		if r.Category == report.None && r.Job.Result != report.ResultSuccess {
			return nil, localError(target, damage)
		}
		reason := fmt.Sprintf("%s, so the archive's later files are missing", artifact.Reason(damage))
		r.Gaps = append(r.Gaps, report.Gap{Path: fileName(target), Reason: reason})
	}
	return r, nil
}

func (a *Analyzer) openLocal(ctx context.Context, target string) (artifact.Source, error) {
	switch {
	case target != "-":
		return artifact.OpenLocal(ctx, runWithin(target))
	case a.opts.Stdin == nil:
		return nil, errors.New("this command does not read it; give a path")
	}
	return artifact.OpenStream(ctx, fileName(target), a.opts.Stdin)
}

// runWithin descends through directories that only wrap one run, as downloads often do.
// Otherwise the run would be read as loose files, and its result would be missed.
func runWithin(target string) string {
	for dir := target; ; {
		for _, name := range []string{prow.StartedFile, prow.ProwJobFile} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return dir
			}
		}
		dir = onlySubdirectory(dir)
		if dir == "" {
			return target
		}
	}
}

// onlySubdirectory returns dir's only entry if that is a directory and not a symlink, and "" otherwise.
func onlySubdirectory(dir string) string {
	file, err := os.Open(dir + "/.") // with "/.", opening a pipe fails instead of blocking
	if err != nil {
		return ""
	}
	defer file.Close()
	entries, _ := file.ReadDir(3) // an error is reported later, when the directory is read
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".DS_Store" })
	if len(entries) != 1 || !entries[0].IsDir() {
		return ""
	}
	return filepath.Join(dir, entries[0].Name())
}
