package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/source/runfiles"
	"github.com/whyred/whyred/pkg/report"
)

// limits bound the files that are listed below one directory, and read in one round.
type limits struct{ listed, perRound int }

func (a *analysis) limits() limits {
	if a.Remote {
		return limits{listed: 4000, perRound: 64} // a bucket takes a round trip for every 1,000 names
	}
	return limits{listed: artifact.MaxFiles, perRound: 2000}
}

func (a *analysis) finder() runfiles.Finder {
	return runfiles.Finder{
		Source: a.src, Metadata: a.metadata, Steps: a.steps, Failed: a.failed,
		MaxListed: a.limits().listed, Gap: a.gap,
	}
}

// readResults reads the logs and test results of the job and its failed step.
func (a *analysis) readResults(ctx context.Context, failedStep *diagnose.Step) {
	isFailed := func(s prow.StepStatus) bool { return failedStep != nil && s.Name == failedStep.Name && !s.Passed }
	if at := slices.IndexFunc(a.steps, isFailed); at >= 0 {
		a.failed = a.steps[at]
	}
	finder := a.finder()
	var group sync.WaitGroup
	group.Go(func() { a.read(ctx, finder.Logs(), "the logs of the job and of its failed step") })
	a.found = finder.List(ctx)
	a.readRounds(ctx, "the logs and test results of what failed", runfiles.Results)
	group.Wait()
}

// readWanted reads what the diagnosis asks for, and reports whether it read anything new.
func (a *analysis) readWanted(ctx context.Context, wants diagnose.Wants) bool {
	var state []runfiles.Round
	if wants.Operators {
		state = append(state, runfiles.Operators)
	}
	if wants.Workloads {
		state = append(state, runfiles.Workloads)
	}
	if wants.JobPod && !a.requested[runfiles.JobPod.Path] {
		a.read(ctx, []runfiles.Candidate{runfiles.JobPod}, "the cluster may have evicted the job's pod")
		return true
	}
	if state != nil && !a.gathered {
		a.found = append(a.found, a.finder().ListGathered(ctx)...)
		a.gathered = true
	}
	if a.readRounds(ctx, "the failure is a wait or has no stated cause", state...) {
		return true
	}
	if wants.Intervals && a.readRounds(ctx, "an outage that has ended may have failed the tests", runfiles.Intervals) {
		return true
	}
	return a.readPodLogs(ctx, wants.PodLogs) || a.readChildren(ctx, wants.RunsListedIn, wants.Runs) || a.readBaseline(ctx, wants.Baseline)
}

// readBaseline fetches, once, what green runs print in the same logs. It reports whether it found any lines.
func (a *analysis) readBaseline(ctx context.Context, paths []string) bool {
	if a.Baseline == nil || len(paths) == 0 || a.comparedGreen {
		return false
	}
	a.green = a.Baseline(ctx, paths)
	a.comparedGreen = true
	if len(a.green) == 0 {
		return false
	}
	if a.diagnose().WantsNewLines() {
		a.readNewLines(ctx, paths)
	}
	return true
}

// readRounds reads the files of the given rounds, then the fallbacks of those that had no
// Kubernetes objects. It reports whether it read anything new.
func (a *analysis) readRounds(ctx context.Context, why string, rounds ...runfiles.Round) bool {
	files := a.pick(rounds)
	if len(files) == 0 {
		return false
	}
	a.read(ctx, files, why)
	for _, file := range files {
		if len(file.Fallbacks) > 0 && ctx.Err() == nil && !a.hasObjects(file.Path) {
			a.found = append(a.found, file.Fallbacks...)
		}
	}
	a.read(ctx, a.pick(rounds), "the more detailed file is empty or cannot be read")
	return true
}

func (a *analysis) hasObjects(path string) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.ContainsFunc(a.files, func(file diagnose.InputFile) bool { return file.Path == path && file.Objects > 0 })
}

// pick returns the unread files of the given rounds. If there are too many, it keeps the shallowest.
func (a *analysis) pick(rounds []runfiles.Round) []runfiles.Candidate {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	picked := slices.DeleteFunc(slices.Clone(a.found), func(file runfiles.Candidate) bool {
		return !slices.Contains(rounds, file.Round) || a.requested[file.Path]
	})
	limit := a.limits().perRound
	if len(picked) <= limit {
		return picked
	}
	slices.SortStableFunc(picked, func(x, y runfiles.Candidate) int {
		return cmp.Or(cmp.Compare(x.Round, y.Round), strings.Count(x.Path, "/")-strings.Count(y.Path, "/"))
	})
	a.gaps = append(a.gaps, report.Gap{
		Path:   picked[limit].Path,
		Reason: fmt.Sprintf("not read, nor were %d more like it: over the limit of %d files a round", len(picked)-limit-1, limit),
	})
	for _, skipped := range picked[limit:] {
		a.requested[skipped.Path] = true
	}
	return picked[:limit]
}

// readPodLogs reads the logs of the suspected pods only, and reports whether there were any.
func (a *analysis) readPodLogs(ctx context.Context, pods []diagnose.Pod) bool {
	var logs []runfiles.Candidate
	before := len(a.files)
	for _, pod := range pods {
		logs = append(logs, runfiles.LogsOf(pod, a.found)...)
		if runfiles.IsDump(pod.SeenIn) {
			a.readDumpedLog(ctx, pod)
		}
	}
	a.read(ctx, logs, "that pod crashed, or controls what is broken")
	return len(a.files) > before
}
