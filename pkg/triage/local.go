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

// fileName is the path by which a report knows a target that is one file.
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

	r, err := pipeline.Run(ctx, src, a.inspectOptions(prow.Location{}, a.opts.Brief, new(atomic.Bool)))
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

// runWithin skips directories that hold nothing but one run, as a download leaves
// them. Read as loose files, a run that passed would have no result to say so.
func runWithin(target string) string {
	for dir := target; ; {
		for _, name := range []string{prow.StartedFile, prow.ProwJobFile} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return dir
			}
		}
		if dir = onlySubdirectory(dir); dir == "" {
			return target
		}
	}
}

// onlySubdirectory is "" unless dir holds one directory and nothing else. A link is none.
func onlySubdirectory(dir string) string {
	file, err := os.Open(dir + "/.") // opening a pipe would block; this fails
	if err != nil {
		return ""
	}
	defer file.Close()
	entries, _ := file.ReadDir(3) // whoever reads the directory reports its errors
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".DS_Store" })
	if len(entries) != 1 || !entries[0].IsDir() {
		return ""
	}
	return filepath.Join(dir, entries[0].Name())
}
