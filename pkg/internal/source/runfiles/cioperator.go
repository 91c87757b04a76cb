package runfiles

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

var (
	// gatherStep matches the steps that save the cluster's state. gather-network and gather-audit-logs do not.
	gatherStep = regexp.MustCompile(`must-gather|dump|(?:^|-)gather$`)
	// usefulKind matches the kinds whose status can explain a failure. gather-extra
	// saves about forty kinds, including config maps, RBAC and the OpenAPI schema.
	usefulKind = regexp.MustCompile(`(?:^|[._-])(?:pods?|\w*machines|namespaces|persistentvolumeclaims|` +
		`apiservices|clusterserviceversions|installplans)[._-]`)
)

// tableKinds are saved by gather-extra twice: as KIND.json, and as the table oc_cmds/KIND, which has less detail.
var tableKinds = []string{"clusteroperators", "nodes", "pods", "events"}

func artifactsOf(step prow.StepStatus) string { return step.Dir + "/artifacts" }

func isGatherExtra(step prow.StepStatus) bool { return strings.HasSuffix(step.Name, "gather-extra") }

func (f Finder) ciOperatorLogs() []Candidate {
	logs := []Candidate{{Path: "build-log.txt"}, {Path: "artifacts/junit_operator.xml"}}
	if f.Failed.Dir == "" {
		return append(logs, JobPod)
	}
	return append(logs, Candidate{Path: f.Failed.Dir + "/build-log.txt", Step: f.Failed.Name, IfMissing: "the failed step left no log"})
}

func stepFile(step prow.StepStatus, name string) Candidate {
	file := Candidate{Path: name, Step: step.Name}
	file.Role, file.Round = classify(strings.TrimPrefix(name, step.Dir))
	if isGatherExtra(step) {
		// Its requests time out after five seconds, and some ask for kinds that the cluster lacks.
		file.MayBeEmpty = true
		if path.Dir(name) == artifactsOf(step) && isUselessKind(path.Base(name)) {
			file.Round = Never
		}
	}
	return file
}

func isUselessKind(name string) bool {
	useful := operatorFile.MatchString(name) || workloadFile.MatchString(name) || usefulKind.MatchString(name)
	return strings.Contains(name, ".json") && !useful
}

func stepFiles(step prow.StepStatus, entries []artifact.Entry) []Candidate {
	var files []Candidate
	for _, entry := range entries {
		if file := stepFile(step, entry.Path); !entry.Dir && file.Round != Never {
			files = append(files, file)
		}
	}
	return files
}

// stateFiles leaves out a gather step's own logs and test results.
func stateFiles(step prow.StepStatus, entries []artifact.Entry) []Candidate {
	return slices.DeleteFunc(stepFiles(step, entries), func(file Candidate) bool {
		return file.Role != diagnose.ClusterState && file.Role != diagnose.PodLog
	})
}

// ListGathered returns the cluster's state and pod logs among the gather steps' files.
func (f Finder) ListGathered(ctx context.Context) []Candidate {
	byStep := make([][]Candidate, len(f.Steps))
	var group sync.WaitGroup
	for i, step := range f.Steps {
		switch {
		case step.Dir == f.Failed.Dir:
		case isGatherExtra(step):
			group.Go(func() { byStep[i] = f.listGatherExtra(ctx, step) })
		case gatherStep.MatchString(step.Name):
			group.Go(func() { byStep[i] = stateFiles(step, f.walk(ctx, artifactsOf(step))) })
		}
	}
	group.Wait()
	return withoutFullIntervals(mustGatherAsFallback(slices.Concat(byStep...)))
}

// listGatherExtra lists only the top directory, because its subdirectories hold thousands of pod logs.
func (f Finder) listGatherExtra(ctx context.Context, step prow.StepStatus) []Candidate {
	dir := artifactsOf(step)
	entries := f.list(ctx, dir)
	files := stateFiles(step, entries)
	if len(files) == 0 && len(entries) > 0 {
		return stateFiles(step, f.walk(ctx, dir))
	}
	for _, kind := range tableKinds {
		table := stepFile(step, dir+"/oc_cmds/"+kind)
		isJSON := func(file Candidate) bool { return strings.HasPrefix(file.Path, dir+"/"+kind+".json") }
		if at := slices.IndexFunc(files, isJSON); at >= 0 {
			files[at].Fallbacks = []Candidate{table}
		} else {
			files = append(files, table)
		}
	}
	return files
}

// mustGatherAsFallback arranges for must-gather's archive to be read only if gather-extra's
// pods.json cannot be. The archive holds the same state at a hundred times the size.
func mustGatherAsFallback(files []Candidate) []Candidate {
	pods := slices.IndexFunc(files, func(file Candidate) bool { return strings.HasSuffix(file.Path, "gather-extra/artifacts/pods.json") })
	if pods < 0 {
		return files
	}
	isMustGather := func(file Candidate) bool { return strings.Contains(file.Step, "must-gather") }
	for _, file := range files {
		if isMustGather(file) {
			files[pods].Fallbacks = append(files[pods].Fallbacks, file)
		}
	}
	return slices.DeleteFunc(files, isMustGather)
}
