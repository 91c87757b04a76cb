// Package pipeline decides which of a run's files to read, and produces the report. It
// reads the metadata, then the failed step, then the cluster's state, then pod logs and
// other runs, each only if the diagnosis so far needs it. It never reads a whole run.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/source/runfiles"
	"github.com/whyred/whyred/pkg/internal/summary"
	"github.com/whyred/whyred/pkg/report"
)

// ErrEmpty means that the source has no files.
var ErrEmpty = errors.New("it holds no files")

// Options configures Run.
type Options struct {
	Rules *rules.Set
	// Log records what is read and why. It may be nil.
	Log *slog.Logger
	// Brief reads only the metadata of a run that passed.
	Brief bool
	// Remote lowers the limits on files, because each listing and read costs a round trip.
	Remote bool
	// Metadata replaces prow.ReadMetadata, so that the caller can share the result. It may be nil.
	Metadata func(ctx context.Context) (prow.Metadata, error)
	// Child diagnoses one run of an aggregated job, given the link to its page. It may be nil.
	Child func(ctx context.Context, link string) (*report.Report, error)
	// Baseline returns what green runs print in the logs at these paths. It is called
	// at most once, and only when that could change the answer. It may be nil.
	Baseline func(ctx context.Context, paths []string) baseline.Lines
}

// analysis is the state of one call to Run.
type analysis struct {
	Options
	src      artifact.Source
	metadata prow.Metadata
	steps    []prow.StepStatus
	root     []artifact.Entry
	// failed is the step that failed the job. It is zero if that step has no directory.
	failed prow.StepStatus
	// found holds the listed files that may be worth reading.
	found    []runfiles.Candidate
	gathered bool

	mutex sync.Mutex
	files []diagnose.InputFile
	gaps  []report.Gap
	// failures holds why files could not be opened.
	failures  []error
	requested map[string]bool

	// green and children come from other runs. comparedGreen is set once green runs have been requested.
	green         baseline.Lines
	comparedGreen bool
	children      []*report.Report
}

// Run diagnoses the run in src. When ctx ends it returns what it has, with gaps.
// It fails only when it could read too little to say anything.
func Run(ctx context.Context, src artifact.Source, opts Options) (*report.Report, error) {
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	if opts.Metadata == nil {
		opts.Metadata = func(ctx context.Context) (prow.Metadata, error) { return prow.ReadMetadata(ctx, src) }
	}
	a := &analysis{Options: opts, src: src, requested: map[string]bool{}}
	if err := a.readOverview(ctx); err != nil {
		return nil, err
	}
	a.Rules = a.Rules.ForJob(a.metadata.Job.Name)
	result := a.diagnose()
	if a.isGreen(result) {
		return a.finish(result)
	}
	a.readMetadata(ctx)
	a.readResults(ctx, result.FailedStep)
	result = a.diagnose()
	// Only the job's log shows that an earlier failed step was best-effort, so the failed step may have changed.
	if step := result.FailedStep; a.failed.Dir != "" && (step == nil || step.Name != a.failed.Name) {
		a.readResults(ctx, step)
		result = a.diagnose()
	}
	for round := 0; round < maxRounds && a.readWanted(ctx, result.Wants()); round++ {
		result = a.diagnose()
	}
	return a.finish(result)
}

// maxRounds allows for the cluster's state, its outages, a suspected pod's log, child runs and green runs.
const maxRounds = 5

// readOverview reads the metadata and lists the run's root and steps, in parallel.
func (a *analysis) readOverview(ctx context.Context) error {
	var metadataErr, listErr error
	var stepGaps []report.Gap
	var group sync.WaitGroup
	group.Go(func() { a.metadata, metadataErr = a.Metadata(ctx) })
	if a.Brief {
		group.Wait()
		if metadataErr != nil || a.metadata.Job.Result == report.ResultSuccess {
			return metadataErr
		}
	}
	group.Go(func() { a.root, listErr = a.src.List(ctx, "") })
	group.Go(func() { a.steps, stepGaps = prow.ReadSteps(ctx, a.src) })
	group.Wait()
	a.gaps = slices.Concat(a.metadata.Gaps, stepGaps)
	switch {
	case metadataErr != nil:
		return metadataErr
	case listErr != nil && len(a.metadata.Files) == 0:
		return listErr
	case listErr != nil:
		a.gap("", listErr)
	case len(a.root) == 0:
		return cmp.Or(artifact.Damage(a.src), ErrEmpty)
	}
	a.Log.Info("surveyed the run", "result", a.metadata.Job.Result, "steps", len(a.steps))
	return nil
}

// isGreen reports whether the job has passed, or is still running with no failed step.
func (a *analysis) isGreen(result *diagnose.Result) bool {
	outcome := a.metadata.Job.Result
	passingSoFar := outcome == report.ResultPending && len(a.steps) > 0 && result.FailedStep == nil
	return outcome == report.ResultSuccess || passingSoFar
}

func (a *analysis) diagnose() *diagnose.Result {
	input := diagnose.Input{
		Job: a.metadata.Job, Deadline: a.metadata.Deadline, Rules: a.Rules, Files: a.files,
		Baseline: a.green, Children: a.children, Unread: a.missedSomething(),
	}
	for _, step := range a.steps {
		input.StepResults = append(input.StepResults, diagnose.StepResult{
			Test: step.Test, Name: step.Name, Passed: step.Passed, Failed: step.Finished && !step.Passed, End: step.Ended,
		})
	}
	return diagnose.Diagnose(input)
}

func (a *analysis) gap(path string, err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.gaps = append(a.gaps, report.Gap{Path: cmp.Or(path, "."), Reason: artifact.Reason(err)})
	a.failures = append(a.failures, err)
}

func (a *analysis) finish(result *diagnose.Result) (*report.Report, error) {
	r := summary.Report(result)
	a.addSources(r, result)
	a.hideKnownSecrets(r)
	r.Gaps = append([]report.Gap{}, a.gaps...)
	understood := false
	for _, file := range a.files {
		understood = understood || file.End.Seq > 0 || file.Objects > 0
		for _, reason := range file.Gaps {
			if file.Member != "" {
				reason = file.Member + ": " + reason
			}
			r.Gaps = append(r.Gaps, report.Gap{Path: file.Path, Reason: reason})
		}
	}
	slices.SortFunc(r.Gaps, func(x, y report.Gap) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Reason, y.Reason)) })
	r.Gaps = slices.Compact(r.Gaps)
	if result.HasFailure || r.Job.Result == report.ResultSuccess || understood || len(a.steps) > 0 {
		return r, nil
	}
	// Nothing useful was read, so say why instead of returning an empty report.
	switch {
	case len(a.failures) > 0:
		return nil, a.failures[0]
	case len(r.Gaps) > 0:
		return nil, fmt.Errorf("%s: %s", r.Gaps[0].Path, r.Gaps[0].Reason)
	case len(a.metadata.Files) == 0:
		return nil, errors.New("it holds no log, JUnit or Kubernetes file")
	}
	return r, nil
}

// missedSomething reports whether something that was not read could contain a failure.
func (a *analysis) missedSomething() bool {
	if a.metadata.Job.Result == report.ResultPending || len(a.failures) > 0 {
		return len(a.gaps) > 0
	}
	return slices.ContainsFunc(a.files, func(file diagnose.InputFile) bool { return file.Incomplete }) || len(a.metadata.Gaps) > 0
}
