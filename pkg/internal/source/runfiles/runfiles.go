// Package runfiles knows where a run keeps its files: ci-operator's steps and what
// they gather, or loose files. It lists directories and opens no file. Names only
// choose what to open; content decides how it is read.
package runfiles

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// Round says when a file is worth reading.
type Round int8

// The rounds, in their order.
const (
	Never Round = iota
	// Results are the logs and test results of the job and its failed step.
	Results
	// Operators, Workloads and Intervals answer the diagnose.Wants of the same names.
	Operators
	Workloads
	Intervals
	// PodLogs are read only for a suspected pod.
	PodLogs
)

// Candidate is a file that may be worth reading. It need not exist.
type Candidate struct {
	Path  string
	Round Round
	// Role, Step and Explains are as in diagnose.InputFile.
	Role     diagnose.FileRole
	Step     string
	Explains observation.Subject
	// IfMissing is the gap to report when the file does not exist. Most files need none.
	IfMissing string
	// MayBeEmpty is true for the output of a command that often prints nothing.
	MayBeEmpty bool
	// Fallbacks are read instead if the file has no Kubernetes objects.
	Fallbacks []Candidate
}

// Finder finds the files worth reading in a run whose metadata has been read.
type Finder struct {
	Source   artifact.Source
	Metadata prow.Metadata
	Steps    []prow.StepStatus
	// Failed is the step that failed the job. It is zero when that step has no directory.
	Failed prow.StepStatus
	// MaxListed bounds the files that are listed below one directory.
	MaxListed int
	// Gap is called when a directory cannot be listed, possibly from several goroutines.
	Gap func(dir string, err error)
}

// Logs returns the files that can be read without waiting for a listing.
func (f Finder) Logs() []Candidate {
	if len(f.Steps) == 0 {
		return nil
	}
	return f.ciOperatorLogs()
}

// List returns the failed step's files, or all files of a run without steps.
func (f Finder) List(ctx context.Context) []Candidate {
	switch {
	case len(f.Steps) == 0:
		return withoutFullIntervals(f.looseFiles(f.walk(ctx, "")))
	case f.Failed.Dir != "":
		return withoutFullIntervals(stepFiles(f.Failed, f.walk(ctx, artifactsOf(f.Failed))))
	}
	return nil
}

// walk lists the files below dir. A bucket lists in byte order, where thousands of
// dumped objects in TestScale/ or clusters/ come before junit.xml. So when there
// are too many, the top directory is listed by itself.
func (f Finder) walk(ctx context.Context, dir string) []artifact.Entry {
	entries, err := f.Source.Walk(ctx, dir, f.MaxListed)
	if err != nil {
		f.Gap(dir, err)
	}
	if _, tooMany := errors.AsType[*artifact.LimitError](err); !tooMany {
		return entries
	}
	top := f.listTop(ctx, dir, maxResultsDepth)
	inTop := map[string]bool{}
	for _, entry := range top {
		inTop[entry.Path] = true
	}
	return append(top, slices.DeleteFunc(entries, func(entry artifact.Entry) bool { return inTop[entry.Path] })...)
}

// maxResultsDepth reaches artifacts/junit/ from the root of a run.
const maxResultsDepth = 2

// listTop returns the files directly in dir, and in the directories that usually hold test results.
func (f Finder) listTop(ctx context.Context, dir string, depth int) []artifact.Entry {
	var files []artifact.Entry
	for _, entry := range f.list(ctx, dir) {
		if !entry.Dir {
			files = append(files, entry)
		} else if depth > 0 && resultsDir.MatchString(path.Base(entry.Path)) {
			files = append(files, f.listTop(ctx, entry.Path, depth-1)...)
		}
	}
	return files
}

func (f Finder) list(ctx context.Context, dir string) []artifact.Entry {
	entries, err := f.Source.List(ctx, dir)
	if err != nil {
		f.Gap(dir, err)
	}
	return entries
}
