package prow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// A job without ci-operator may keep any number of directories below
// artifacts/. These bound what it costs to find out that none is a step.
const (
	maxTests = 24
	maxSteps = 200
)

// StepStatus is the location and result of one step of a ci-operator test.
type StepStatus struct {
	// Dir is "artifacts/TEST/STEP". A test that is a single container has one
	// step, whose Test and Name are equal and whose Dir is "artifacts/TEST".
	Test, Name, Dir string
	// Finished is false when the step has no usable finished.json: it may be
	// running, still uploading, or lost.
	Finished, Passed bool
	Result           report.Result
	Ended            time.Time
}

// ReadSteps finds a run's steps in three round trips, and orders them by their
// end, the unfinished last. A job without ci-operator has none.
func ReadSteps(ctx context.Context, src artifact.Source) ([]StepStatus, []report.Gap) {
	steps, gaps, truncated := findSteps(ctx, src)
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.Dir + "/" + FinishedFile
	}
	files, failures := readFiles(ctx, src, names)

	hasSteps := map[string]bool{}
	for i, name := range names {
		step := &steps[i]
		step.Result = report.ResultPending
		if err := failures[name]; err != nil {
			hasSteps[step.Test] = true
			gaps = append(gaps, report.Gap{Path: name, Reason: artifact.Reason(err)})
		}
		data, exists := files[name]
		if !exists {
			continue
		}
		hasSteps[step.Test] = true
		finished, err := parseFinished(data)
		if err != nil {
			gaps = append(gaps, report.Gap{Path: name, Reason: err.Error()})
			continue
		}
		step.Finished = true
		step.Result = finished.result()
		step.Ended = finished.Timestamp.time()
		step.Passed = step.Result == report.ResultSuccess
	}
	steps = slices.DeleteFunc(steps, func(step StepStatus) bool { return !hasSteps[step.Test] })
	if truncated && len(steps) > 0 {
		reason := fmt.Sprintf("only the first %d tests and %d steps are read", maxTests, maxSteps)
		gaps = append(gaps, report.Gap{Path: "artifacts", Reason: reason})
	}
	slices.SortFunc(steps, func(a, b StepStatus) int {
		return cmp.Or(
			falseFirst(!a.Finished, !b.Finished),
			falseFirst(a.Ended.IsZero(), b.Ended.IsZero()),
			a.Ended.Compare(b.Ended),
			falseFirst(vocabulary.IsCleanup(a.Name), vocabulary.IsCleanup(b.Name)),
			cmp.Compare(a.Dir, b.Dir),
		)
	})
	sortGaps(gaps)
	return steps, gaps
}

// findSteps returns the directories that may be steps.
func findSteps(ctx context.Context, src artifact.Source) (steps []StepStatus, gaps []report.Gap, truncated bool) {
	tests, err := src.List(ctx, "artifacts")
	if err != nil {
		return nil, []report.Gap{{Path: "artifacts", Reason: artifact.Reason(err)}}, false
	}
	tests = slices.DeleteFunc(slices.Clone(tests), func(entry artifact.Entry) bool {
		return !entry.Dir || isOperatorDir(path.Base(entry.Path))
	})
	truncated = len(tests) > maxTests
	tests = tests[:min(len(tests), maxTests)]

	listings, errs := make([][]artifact.Entry, len(tests)), make([]error, len(tests))
	var group sync.WaitGroup
	for i, test := range tests {
		group.Go(func() { listings[i], errs[i] = src.List(ctx, test.Path) })
	}
	group.Wait()

	for i, test := range tests {
		if errs[i] != nil {
			gaps = append(gaps, report.Gap{Path: test.Path, Reason: artifact.Reason(errs[i])})
		}
		steps = append(steps, stepsIn(test.Path, listings[i])...)
	}
	return steps[:min(len(steps), maxSteps)], gaps, truncated || len(steps) > maxSteps
}

func stepsIn(dir string, entries []artifact.Entry) []StepStatus {
	test := path.Base(dir)
	var steps []StepStatus
	singleContainer := false
	for _, entry := range entries {
		name := path.Base(entry.Path)
		switch {
		case !entry.Dir:
			singleContainer = singleContainer || name == FinishedFile
		case name != "artifacts":
			steps = append(steps, StepStatus{Test: test, Name: name, Dir: entry.Path})
		}
	}
	if singleContainer && len(steps) == 0 {
		return []StepStatus{{Test: test, Name: test, Dir: dir}}
	}
	return steps
}

func isOperatorDir(name string) bool {
	return name == "build-logs" || name == "build-resources" || name == "release"
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
