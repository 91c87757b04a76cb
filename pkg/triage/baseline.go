package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/pipeline"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// baselineFunc returns what green runs print in the logs at a red run's paths.
// After an error, analysing that run again may give a better result.
type baselineFunc func(ctx context.Context, red prow.Location, paths []string) (baseline.Lines, error)

const (
	buildLog = "build-log.txt"
	// maxGivenLogs bounds a directory of logs. A larger one is more likely a dump, given by mistake.
	maxGivenLogs = 100
)

// AnalyzeWithBaseline is like Analyze, but uses the given green runs, or their logs,
// instead of those that history finds. Each is a link or a path, like a target.
// A line that they also print is not reported as the reason for the failure.
func (a *Analyzer) AnalyzeWithBaseline(ctx context.Context, target string, green ...string) (*report.Report, error) {
	if len(green) == 0 {
		return a.Analyze(ctx, target)
	}
	given, err := a.openBaseline(ctx, green)
	if err != nil {
		return nil, err
	}
	defer given.close()
	scoped := *a
	scoped.baseline = given.lines
	scoped.reports = newReportCache(a.opts)
	r, err := scoped.Analyze(ctx, target)
	if failure := given.failure.Load(); err == nil && failure != nil {
		r.Gaps = append(r.Gaps, report.Gap{Path: "the baseline", Reason: artifact.Reason(*failure)})
	}
	return r, err
}

// givenBaseline holds the green runs and logs that the user supplied.
type givenBaseline struct {
	// loose holds the lines of logs that are not part of a run. They apply to every log.
	loose baseline.Lines
	runs  []artifact.Source
	steps []prow.StepStatus
	// logs caches the runs' lines for the other red runs that history diagnoses.
	logs    *cache[baseline.Lines]
	failure atomic.Pointer[error]
}

func (a *Analyzer) openBaseline(ctx context.Context, green []string) (*givenBaseline, error) {
	given := &givenBaseline{loose: baseline.Lines{}, logs: newCache[baseline.Lines](cachedGreenLogs)}
	for _, target := range green {
		add := a.addLocalBaseline
		if prow.IsLink(target) {
			add = a.addLinkedBaseline
		}
		if err := add(ctx, given, target); err != nil {
			given.close()
			return nil, fmt.Errorf("baseline: %w", err)
		}
	}
	return given, nil
}

func (a *Analyzer) addLinkedBaseline(ctx context.Context, given *givenBaseline, target string) error {
	link, err := prow.ParseRun(strings.TrimSpace(target))
	if err != nil {
		return err
	}
	run, err := prow.Resolve(ctx, a.buckets, link)
	if err != nil {
		return a.runError(link, err)
	}
	src := a.buckets.Source(run.Bucket, run.Path)
	meta, err := prow.ReadMetadata(ctx, src)
	if err != nil || len(meta.Files) == 0 {
		return a.runError(run, cmp.Or(err, fs.ErrNotExist))
	}
	return given.addRun(ctx, run.String(), src, meta.Job)
}

func (a *Analyzer) addLocalBaseline(ctx context.Context, given *givenBaseline, target string) error {
	if target == "-" {
		return errors.New("it cannot be standard input; give a path")
	}
	src, err := a.openLocal(ctx, target)
	if err != nil {
		return localError(target, err)
	}
	meta, err := prow.ReadMetadata(ctx, src)
	if err == nil && len(meta.Files) > 0 {
		return given.addRun(ctx, target, src, meta.Job)
	}
	defer artifact.Close(src)
	if err == nil {
		err = given.addLoose(ctx, src)
	}
	if err != nil {
		return localError(target, err)
	}
	return nil
}

// addRun adds a green run. It refuses a red one, whose lines would hide the error we are looking for.
func (g *givenBaseline) addRun(ctx context.Context, target string, src artifact.Source, job report.Job) error {
	g.runs = append(g.runs, src)
	if job.Result != report.ResultSuccess {
		return fmt.Errorf("%s has not passed; give a green run, or the log of a step that passed", target)
	}
	steps, _ := prow.ReadSteps(ctx, src) // without them, the same paths are still read
	g.steps = append(g.steps, steps...)
	return nil
}

func (g *givenBaseline) addLoose(ctx context.Context, src artifact.Source) error {
	files, err := src.Walk(ctx, "", maxGivenLogs)
	if err != nil {
		return err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	lines, err := baseline.Read(ctx, []artifact.Source{src}, paths...)
	if err == nil && len(lines) == 0 {
		return pipeline.ErrEmpty
	}
	maps.Copy(g.loose, lines)
	return err
}

func (g *givenBaseline) lines(ctx context.Context, _ prow.Location, paths []string) (baseline.Lines, error) {
	lines, err := g.logs.get(ctx, fmt.Sprint(paths), func() (baseline.Lines, bool, error) {
		lines, err := baseline.Read(ctx, g.runs, g.counterparts(paths)...)
		maps.Copy(lines, g.loose)
		return lines, true, err
	})
	if err != nil {
		g.failure.Store(&err)
	}
	return lines, err
}

// counterparts returns the paths to read in the green runs, normally the same as in the red run. If none
// is a step's log there, as with a log saved by itself or another job's run, it adds every step's log.
func (g *givenBaseline) counterparts(paths []string) []string {
	all := append(slices.Clone(paths), buildLog)
	for _, step := range g.steps {
		log := path.Join(step.Dir, buildLog)
		if slices.Contains(paths, log) {
			return paths
		}
		all = append(all, log)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (g *givenBaseline) close() {
	for _, run := range g.runs {
		_ = artifact.Close(run) // it was only read
	}
}
