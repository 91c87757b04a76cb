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

func (in *inspection) limits() limits {
	if in.Remote {
		return limits{listed: 4000, perRound: 64} // a bucket charges a round trip for each 1,000 names
	}
	return limits{listed: artifact.MaxFiles, perRound: 2000}
}

func (in *inspection) layout() runfiles.Finder {
	return runfiles.Finder{Source: in.src, Metadata: in.metadata, Steps: in.steps, Failed: in.failed, MaxListed: in.limits().listed, Gap: in.gap}
}

// readResults reads the logs and test results of the job and its failed step.
func (in *inspection) readResults(ctx context.Context, failedStep *diagnose.Step) {
	if at := slices.IndexFunc(in.steps, func(s prow.StepStatus) bool { return failedStep != nil && s.Name == failedStep.Name && !s.Passed }); at >= 0 {
		in.failed = in.steps[at]
	}
	run := in.layout()
	var group sync.WaitGroup
	group.Go(func() { in.read(ctx, run.Logs(), "the logs of the job and of its failed step") })
	in.found = run.List(ctx)
	in.readRounds(ctx, "the logs and test results of what failed", runfiles.Results)
	group.Wait()
}

// readWanted reads what the diagnosis asks for, and is false when there is nothing new.
func (in *inspection) readWanted(ctx context.Context, wants diagnose.Wants) bool {
	var state []runfiles.Round
	if wants.Operators {
		state = append(state, runfiles.Operators)
	}
	if wants.Workloads {
		state = append(state, runfiles.Workloads)
	}
	if wants.JobPod && !in.taken[runfiles.JobPod.Path] {
		in.read(ctx, []runfiles.Candidate{runfiles.JobPod}, "the cluster may have evicted the job's pod")
		return true
	}
	if state != nil && !in.gathered {
		in.found, in.gathered = append(in.found, in.layout().ListGathered(ctx)...), true
	}
	if in.readRounds(ctx, "the failure is a wait or has no stated cause", state...) {
		return true
	}
	if wants.Intervals && in.readRounds(ctx, "an outage that has ended may have failed the tests", runfiles.Intervals) {
		return true
	}
	return in.readPodLogs(ctx, wants.PodLogs) || in.readChildren(ctx, wants.RunsListedIn, wants.Runs) || in.readBaseline(ctx, wants.Baseline)
}

// readBaseline asks, once, what green runs print in the same logs. It is false when there is nothing new.
func (in *inspection) readBaseline(ctx context.Context, paths []string) bool {
	if in.Baseline == nil || len(paths) == 0 || in.comparedGreen {
		return false
	}
	in.green, in.comparedGreen = in.Baseline(ctx, paths), true
	if len(in.green) == 0 {
		return false
	}
	if in.diagnose().WantsNewLines() {
		in.readNewLines(ctx, paths)
	}
	return true
}

// readRounds reads the files of some rounds, then the fallbacks of those that were of no use.
// It is false when there is nothing new.
func (in *inspection) readRounds(ctx context.Context, why string, rounds ...runfiles.Round) bool {
	files := in.pick(rounds)
	if len(files) == 0 {
		return false
	}
	in.read(ctx, files, why)
	for _, file := range files {
		if len(file.Fallbacks) > 0 && ctx.Err() == nil && !in.hasObjects(file.Path) {
			in.found = append(in.found, file.Fallbacks...)
		}
	}
	in.read(ctx, in.pick(rounds), "the file that says more is empty or cannot be read")
	return true
}

func (in *inspection) hasObjects(path string) bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return slices.ContainsFunc(in.files, func(file diagnose.InputFile) bool { return file.Path == path && file.Objects > 0 })
}

// pick returns the unread files of some rounds, the shallowest first if there are too many.
func (in *inspection) pick(rounds []runfiles.Round) []runfiles.Candidate {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	picked := slices.DeleteFunc(slices.Clone(in.found), func(file runfiles.Candidate) bool {
		return !slices.Contains(rounds, file.Round) || in.taken[file.Path]
	})
	limit := in.limits().perRound
	if len(picked) <= limit {
		return picked
	}
	slices.SortStableFunc(picked, func(a, b runfiles.Candidate) int {
		return cmp.Or(cmp.Compare(a.Round, b.Round), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
	})
	in.gaps = append(in.gaps, report.Gap{
		Path: picked[limit].Path, Reason: fmt.Sprintf("not read, nor were %d more like it: over the limit of %d files a round", len(picked)-limit-1, limit),
	})
	for _, skipped := range picked[limit:] {
		in.taken[skipped.Path] = true
	}
	return picked[:limit]
}

// readPodLogs fetches the logs of the suspected pods, and no others. It is false when there are none.
func (in *inspection) readPodLogs(ctx context.Context, pods []diagnose.Pod) bool {
	var logs []runfiles.Candidate
	before := len(in.files)
	for _, pod := range pods {
		logs = append(logs, runfiles.LogsOf(pod, in.found)...)
		if runfiles.IsDump(pod.SeenIn) {
			in.readDumpedLog(ctx, pod)
		}
	}
	in.read(ctx, logs, "that pod crashed, or controls what is broken")
	return len(in.files) > before
}
