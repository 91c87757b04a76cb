package inspect

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

// Bounds on what is listed and read. A bucket charges a round trip for each 1,000 names.
const (
	maxListed      = 4000
	maxPerRound    = 64
	maxLocalRound  = 2000
	handfulOfFiles = 48
)

// readStory reads the job's own account of what failed.
func (in *inspection) readStory(ctx context.Context, failedStep string) {
	if at := slices.IndexFunc(in.steps, func(s prow.Step) bool { return s.Name == failedStep && !s.Passed }); at >= 0 {
		in.failed = in.steps[at]
	}
	failed, hasFailed := in.failed, in.failed.Dir != ""
	if !hasFailed && len(in.steps) == 0 {
		in.found = in.classifyAll(in.walk(ctx, ""))
		in.read(ctx, in.pick(first), "the job's log and test results")
		return
	}
	// These are read without waiting for a listing, so any of them may be missing.
	known := []choice{{path: "build-log.txt"}, {path: "artifacts/junit_operator.xml"}}
	if hasFailed {
		known = append(known, choice{path: failed.Dir + "/build-log.txt", step: failed.Name})
	} else {
		known = append(known, choice{path: "podinfo.json", part: diagnose.JobPod})
	}
	var group sync.WaitGroup
	group.Go(func() { in.read(ctx, known, "the logs of the job and of its failed step") })
	if hasFailed {
		in.found = in.classifyStep(in.walk(ctx, failed.Dir+"/artifacts"), failed, true)
		in.read(ctx, in.pick(first), "the failed step's results")
	}
	group.Wait()
	if hasFailed && !slices.ContainsFunc(in.files, func(f diagnose.File) bool { return f.Path == known[2].path }) &&
		!slices.ContainsFunc(in.gaps, func(g report.Gap) bool { return g.Path == known[2].path }) {
		in.gaps = append(in.gaps, report.Gap{Path: known[2].path, Reason: "the failed step left no log"})
	}
}

func (in *inspection) walk(ctx context.Context, dir string) []artifact.Entry {
	limit := maxListed
	if !in.Remote {
		limit = artifact.MaxFiles
	}
	entries, err := in.src.Walk(ctx, dir, limit)
	if _, tooMany := errors.AsType[*artifact.LimitError](err); tooMany {
		// The listing is in order of names, so the root's own files may be past its end.
		for _, entry := range in.root {
			if dir == "" && !entry.Dir && !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	if err != nil {
		in.gap(dir, err)
	}
	return entries
}

func (in *inspection) classifyStep(entries []artifact.Entry, step prow.Step, isFailed bool) []choice {
	var choices []choice
	for _, entry := range entries {
		c := choice{path: entry.Path, step: step.Name}
		if c.part, c.round = classify(strings.TrimPrefix(entry.Path, step.Dir)); !entry.Dir && (isFailed || c.part >= diagnose.ClusterState) {
			choices = append(choices, c)
		}
	}
	return choices
}

// classifyAll serves a job without ci-operator's steps, and whatever someone saved of one.
func (in *inspection) classifyAll(entries []artifact.Entry) []choice {
	choices := make([]choice, len(entries))
	hasLog := false
	for i, entry := range entries {
		c := choice{path: entry.Path}
		c.part, c.round = classify(entry.Path)
		if parts := strings.SplitN(entry.Path, "/", 4); len(parts) == 4 && parts[0] == "artifacts" && prow.IsCleanup(parts[2]) && c.part == diagnose.PrimaryLog {
			c.step = parts[2]
		}
		if entry.Path == "podinfo.json" {
			c.part, c.round = diagnose.JobPod, first
		}
		hasLog = hasLog || path.Base(entry.Path) == "build-log.txt"
		choices[i] = c
	}
	// Someone who hands over a few files means them all, and without a job's log each is the story.
	for i := range choices {
		c := &choices[i]
		alone := len(choices) == 1 && in.metadata.Files[c.path] == nil
		if alone || len(choices) <= handfulOfFiles && !useless.MatchString(c.path) && c.part != diagnose.PodLog {
			c.round = first
		}
		if alone && c.part != diagnose.JobPod && c.part != diagnose.ClusterState || !hasLog && c.part == diagnose.AuxiliaryLog {
			c.part = diagnose.PrimaryLog
		}
	}
	if !slices.ContainsFunc(choices, func(c choice) bool { return c.round != never && c.round != onRequest }) {
		for i := range choices {
			if choices[i].round == onRequest {
				choices[i].part, choices[i].round = diagnose.PrimaryLog, first
			}
		}
	}
	return choices
}

// pick returns the unread files of some rounds, the shallowest first if there are too many.
func (in *inspection) pick(rounds ...round) []choice {
	limit := maxLocalRound
	if in.Remote {
		limit = maxPerRound
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	picked := slices.DeleteFunc(slices.Clone(in.found), func(c choice) bool { return !slices.Contains(rounds, c.round) || in.taken[c.path] })
	if len(picked) > limit {
		slices.SortStableFunc(picked, func(a, b choice) int {
			if a.round != b.round {
				return int(a.round - b.round)
			}
			return strings.Count(a.path, "/") - strings.Count(b.path, "/")
		})
		in.gaps = append(in.gaps, report.Gap{
			Path: picked[limit].path, Reason: fmt.Sprintf("not read, nor were %d more like it: over the limit of %d files a round", len(picked)-limit-1, limit),
		})
		for _, skipped := range picked[limit:] {
			in.taken[skipped.path] = true
		}
		picked = picked[:limit]
	}
	return picked
}

// readWanted reads what the diagnosis asks for, and is false when there is nothing new.
func (in *inspection) readWanted(ctx context.Context, wants diagnose.Wants) bool {
	var rounds []round
	if wants.Operators {
		rounds = append(rounds, forOperators)
	}
	if wants.Workloads {
		rounds = append(rounds, forWorkloads)
	}
	if rounds != nil {
		in.listGathers(ctx)
	}
	if choices := in.pick(rounds...); len(choices) > 0 {
		in.read(ctx, choices, "the failure is a wait or has no stated cause")
		return true
	}
	if wants.Intervals {
		in.found = withoutWholeRecords(in.found)
		if choices := in.pick(forIntervals); len(choices) > 0 {
			in.read(ctx, choices, "an outage that has ended may have failed the tests")
			return true
		}
	}
	return in.readPodLogs(ctx, wants.PodLogs)
}

// listGathers finds the cluster's state among the gather steps' files.
func (in *inspection) listGathers(ctx context.Context) {
	if in.gathered {
		return
	}
	in.gathered = true
	found := make([][]choice, len(in.steps))
	var group sync.WaitGroup
	for i, step := range in.steps {
		dir := step.Dir + "/artifacts"
		switch {
		case step == in.failed:
		case strings.HasSuffix(step.Name, "gather-extra"):
			// Below its top lie thousands of pod logs.
			group.Go(func() { found[i] = in.listGatherExtra(ctx, step) })
		case strings.Contains(step.Name, "must-gather") || strings.Contains(step.Name, "dump") || step.Name == "gather":
			group.Go(func() { found[i] = in.classifyStep(in.walk(ctx, dir), step, false) })
		}
	}
	group.Wait()
	all := slices.Concat(found...)
	// must-gather holds the same state as gather-extra, in an archive a hundred times the size.
	if slices.ContainsFunc(all, func(c choice) bool { return strings.HasSuffix(c.path, "gather-extra/artifacts/pods.json") }) {
		all = slices.DeleteFunc(all, func(c choice) bool { return strings.Contains(c.step, "must-gather") })
	}
	in.found = append(in.found, all...)
}

func (in *inspection) listGatherExtra(ctx context.Context, step prow.Step) []choice {
	dir := step.Dir + "/artifacts"
	entries, err := in.src.List(ctx, dir)
	if err != nil {
		in.gap(dir, err)
	}
	choices := slices.DeleteFunc(in.classifyStep(entries, step, false), func(c choice) bool { return c.round == never })
	if len(choices) == 0 && len(entries) > 0 {
		return in.classifyStep(in.walk(ctx, dir), step, false)
	}
	// The tables say less than the JSON, and serve where that is missing.
	for _, name := range []string{"clusteroperators", "nodes", "pods", "events"} {
		if !slices.ContainsFunc(entries, func(e artifact.Entry) bool { return strings.HasPrefix(path.Base(e.Path), name+".json") && e.Size > 0 }) {
			choices = append(choices, in.classifyStep([]artifact.Entry{{Path: dir + "/oc_cmds/" + name}}, step, false)...)
		}
	}
	return choices
}

// readPodLogs fetches the logs of the suspected pods, and no others.
func (in *inspection) readPodLogs(ctx context.Context, pods []diagnose.Pod) bool {
	var choices []choice
	before := len(in.files)
	for _, pod := range pods {
		add := func(name string) {
			if !in.taken[name] {
				choices = append(choices, podLogChoice(name, pod))
			}
		}
		for _, c := range in.found {
			if isLogOf(c.path, pod) {
				add(c.path)
			} else if dir, isGather := strings.CutSuffix(c.path, "gather-extra/artifacts/pods.json"); isGather && pod.Namespace != "" {
				stem := dir + "gather-extra/artifacts/pods/" + pod.Namespace + "_" + pod.Name + "_" + pod.Container
				add(stem + "_previous.log")
				add(stem + ".log")
			} else if dumpFile.MatchString(c.path) && c.path == pod.SeenIn {
				in.readDumpedLog(ctx, c.path, pod)
			}
		}
	}
	in.read(ctx, choices, "that pod crashed, or controls what is broken")
	return len(choices) > 0 || len(in.files) > before
}
