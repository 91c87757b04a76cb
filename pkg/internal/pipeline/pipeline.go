// Package pipeline reads a run as an expert would: the metadata, then the failed
// step, then the cluster's state, then pods' logs and other runs, each only if the
// diagnosis so far asks for it. It never reads a whole run.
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

// ErrEmpty says that the source holds no file.
var ErrEmpty = errors.New("it holds no files")

// Options configures Run.
type Options struct {
	Rules *rules.Set
	// Log is told what is read and why. It may be nil.
	Log *slog.Logger
	// Brief makes a run that passed cost only its metadata.
	Brief bool
	// Remote says that each listing and file costs a round trip, so fewer are taken.
	Remote bool
	// Metadata stands in for prow.ReadMetadata, for a caller that needs it too. It may be nil.
	Metadata func(ctx context.Context) (prow.Metadata, error)
	// Child diagnoses one run of an aggregated job, by its page. It may be nil.
	Child func(ctx context.Context, link string) (*report.Report, error)
	// Baseline returns what green runs print in the logs at these paths. It is called
	// at most once, and only when that could change the answer. It may be nil.
	Baseline func(ctx context.Context, paths []string) baseline.Lines
}

type inspection struct {
	Options
	src      artifact.Source
	metadata prow.Metadata
	steps    []prow.StepStatus
	root     []artifact.Entry
	// failed is the step that failed the job, where it has a directory.
	failed prow.StepStatus
	// found holds the files that listings have shown and that may be worth reading.
	found    []runfiles.Candidate
	gathered bool

	mutex sync.Mutex
	files []diagnose.InputFile
	gaps  []report.Gap
	// failures holds why files could not be opened.
	failures []error
	taken    map[string]bool

	// green and children are what other runs have shown. comparedGreen says that green runs were asked for.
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
	in := &inspection{Options: opts, src: src, taken: map[string]bool{}}
	if err := in.survey(ctx); err != nil {
		return nil, err
	}
	in.Rules = in.Rules.ForJob(in.metadata.Job.Name)
	result := in.diagnose()
	if in.isGreen(result) {
		return in.finish(result)
	}
	in.readMetadata(ctx)
	in.readResults(ctx, result.FailedStep)
	result = in.diagnose()
	// Only the job's log tells that an earlier failed step was best-effort.
	if step := result.FailedStep; in.failed.Dir != "" && (step == nil || step.Name != in.failed.Name) {
		in.readResults(ctx, step)
		result = in.diagnose()
	}
	for round := 0; round < maxRounds && in.readWanted(ctx, result.Wants()); round++ {
		result = in.diagnose()
	}
	return in.finish(result)
}

// maxRounds allows for the cluster's state, its outages, a suspected pod's log, child runs and green runs.
const maxRounds = 5

// survey reads the metadata and lists the run, all at once.
func (in *inspection) survey(ctx context.Context) error {
	var metadataErr, listErr error
	var stepGaps []report.Gap
	var group sync.WaitGroup
	group.Go(func() { in.metadata, metadataErr = in.Metadata(ctx) })
	if in.Brief {
		if group.Wait(); metadataErr != nil || in.metadata.Job.Result == report.ResultSuccess {
			return metadataErr
		}
	}
	group.Go(func() { in.root, listErr = in.src.List(ctx, "") })
	group.Go(func() { in.steps, stepGaps = prow.ReadSteps(ctx, in.src) })
	group.Wait()
	in.gaps = slices.Concat(in.metadata.Gaps, stepGaps)
	switch {
	case metadataErr != nil:
		return metadataErr
	case listErr != nil && len(in.metadata.Files) == 0:
		return listErr
	case listErr != nil:
		in.gap("", listErr)
	case len(in.root) == 0:
		return cmp.Or(artifact.Damage(in.src), ErrEmpty)
	}
	in.Log.Info("surveyed the run", "result", in.metadata.Job.Result, "steps", len(in.steps))
	return nil
}

// isGreen is true when the results of the job and its steps settle the matter.
func (in *inspection) isGreen(result *diagnose.Result) bool {
	outcome := in.metadata.Job.Result
	return outcome == report.ResultSuccess || outcome == report.ResultPending && len(in.steps) > 0 && result.FailedStep == nil
}

func (in *inspection) diagnose() *diagnose.Result {
	input := diagnose.Input{
		Job: in.metadata.Job, Deadline: in.metadata.Deadline, Rules: in.Rules, Files: in.files,
		Baseline: in.green, Children: in.children, Unread: in.missedSomething(),
	}
	for _, step := range in.steps {
		input.StepResults = append(input.StepResults, diagnose.StepResult{
			Test: step.Test, Name: step.Name, Passed: step.Passed, Failed: step.Finished && !step.Passed, End: step.Ended,
		})
	}
	return diagnose.Diagnose(input)
}

func (in *inspection) gap(path string, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.gaps, in.failures = append(in.gaps, report.Gap{Path: cmp.Or(path, "."), Reason: artifact.Reason(err)}), append(in.failures, err)
}

func (in *inspection) finish(result *diagnose.Result) (*report.Report, error) {
	r := summary.Report(result)
	in.addSources(r, result)
	in.hideKnownSecrets(r)
	r.Gaps = append([]report.Gap{}, in.gaps...)
	understood := false
	for _, file := range in.files {
		understood = understood || file.End.Seq > 0 || file.Objects > 0
		for _, reason := range file.Gaps {
			if file.Member != "" {
				reason = file.Member + ": " + reason
			}
			r.Gaps = append(r.Gaps, report.Gap{Path: file.Path, Reason: reason})
		}
	}
	slices.SortFunc(r.Gaps, func(a, b report.Gap) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason)) })
	r.Gaps = slices.Compact(r.Gaps)
	switch {
	case result.HasFailure || r.Job.Result == report.ResultSuccess:
	case !understood && len(in.steps) == 0 && len(in.failures) > 0:
		return nil, in.failures[0]
	case !understood && len(in.steps) == 0 && len(r.Gaps) > 0:
		return nil, fmt.Errorf("%s: %s", r.Gaps[0].Path, r.Gaps[0].Reason)
	case !understood && len(in.metadata.Files) == 0 && len(in.steps) == 0:
		return nil, errors.New("it holds no log, JUnit or Kubernetes file")
	}
	return r, nil
}

// missedSomething is true when a failure could lie in what was not read.
func (in *inspection) missedSomething() bool {
	if in.metadata.Job.Result == report.ResultPending || len(in.failures) > 0 {
		return len(in.gaps) > 0
	}
	return slices.ContainsFunc(in.files, func(file diagnose.InputFile) bool { return file.Incomplete }) || len(in.metadata.Gaps) > 0
}
