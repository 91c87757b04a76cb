package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// A base branch moves on, so another PR's run is a witness only for so long.
	pullWindow = 7 * 24 * time.Hour
	// A quiet branch's last green run may be weeks old.
	branchWindow = 90 * 24 * time.Hour

	ownRuns    = 5
	newestKept = 3
	// patience is how many runs may be looked at for each one that is wanted.
	patience = 3
	// parallelAnalyses bounds the memory of one check.
	parallelAnalyses = 4
)

// Checker collects the evidence on a run. Its functions are called concurrently.
type Checker struct {
	// Limit is how many other runs to compare.
	Limit int
	// List is [prow.RunsSince].
	List func(ctx context.Context, job prow.JobLocation, id string, span time.Duration) ([]prow.Location, error)
	// Jobs is [prow.JobsBeside].
	Jobs func(ctx context.Context, job prow.JobLocation, prefix string) ([]prow.JobLocation, error)
	// Describe follows an alias and reads only the run's metadata.
	Describe func(context.Context, prow.Location) (prow.Location, prow.Metadata, error)
	// Analyze diagnoses a red run in full, or fails.
	Analyze func(context.Context, prow.Location) (*report.Report, error)
	// ChangedFiles may be nil.
	ChangedFiles func(context.Context, report.Job) ([]string, error)
}

// Applies is true for a run that history can say something about.
func Applies(location prow.Location, subject *report.Report) bool {
	_, inLayout := location.Job()
	return inLayout && subject.Category != report.None && subject.Category != report.Aborted && len(subject.Causes()) > 0
}

// Collect reads what it can before ctx ends. What it cannot is noted in the evidence.
func (c Checker) Collect(ctx context.Context, location prow.Location, subject *report.Report) Evidence {
	s := &survey{Checker: c, location: location, analyses: make(chan struct{}, parallelAnalyses)}
	var meta prow.Metadata
	if subject.Job.Type != "presubmit" {
		// A report names one PR at most, and a batch or a payload job has more.
		var err error
		if _, meta, err = c.Describe(ctx, location); err != nil {
			return Evidence{Subject: newRun(location, subject, nil), Failure: artifact.Reason(err)}
		}
	}
	s.subject = newRun(location, subject, meta.Pulls)
	evidence := Evidence{Subject: s.subject}
	cause := subject.Causes()[0]
	if cause.Category == report.MergeConflict && len(s.subject.Pulls) > 0 {
		return evidence
	}

	var nearest, newest, retests selection
	var group sync.WaitGroup
	group.Go(func() { nearest, newest = s.others(ctx) })
	if location.Pull() > 0 {
		group.Go(func() { retests = s.retests(ctx) })
	}
	if c.ChangedFiles != nil && subject.Job.Pull > 0 && len(mentions(cause)) > 0 {
		// Without the list one sign is missing, and the verdict is only more cautious.
		group.Go(func() { evidence.Changed, _ = c.ChangedFiles(ctx, subject.Job) })
	}
	group.Wait()

	if err := cmp.Or(nearest.err, retests.err); err != nil {
		evidence.Failure = artifact.Reason(err)
		return evidence
	}
	evidence.Others, evidence.Newest = nearest.wanted, newest.wanted
	evidence.Own, evidence.Unread = slices.Concat(retests.wanted, nearest.own), nearest.unread+retests.unread
	if count(evidence, cause).needsSiblings() {
		siblings := s.siblings(ctx)
		evidence.Siblings, evidence.Unread = siblings.wanted, evidence.Unread+siblings.unread
		evidence.SiblingsUnlisted = siblings.err != nil
	}
	return evidence
}

// survey is one check in progress.
type survey struct {
	Checker
	location prow.Location
	subject  Run
	analyses chan struct{}
	// candidates maps a job and a build id to its *candidate, since the nearest and the
	// newest runs are often the same.
	candidates sync.Map
}

// selection is the outcome of reading down one list of runs.
type selection struct {
	wanted []Run
	// own are runs of the subject's own change, met while looking for others.
	own    []Run
	unread int
	err    error
}

func (s *survey) others(ctx context.Context) (nearest, newest selection) {
	onPR := len(s.subject.Pulls) > 0
	id, window := s.location.ID(), windowOf(onPR)
	job, _ := s.location.Peers()
	all, err := s.List(ctx, job, id, window)
	if err != nil {
		return selection{err: err}, selection{}
	}
	all = slices.DeleteFunc(all, func(run prow.Location) bool {
		return run.ID() == id || run.Pull() > 0 && run.Siblings().Path == s.location.Siblings().Path
	})
	near := slices.DeleteFunc(s.byDistance(all), func(run prow.Location) bool {
		return prow.FartherApart(run.ID(), id, window) || !onPR && prow.CompareIDs(run.ID(), id) > 0
	})
	isIndependent := func(run Run) bool { return run.relationTo(s.subject) == independent }

	var group sync.WaitGroup
	group.Go(func() { newest = s.pick(ctx, all, min(newestKept, s.Limit), isIndependent) })
	nearest = s.pick(ctx, near, s.Limit, func(run Run) bool { return isIndependent(run) && run.within(window, s.subject) })
	group.Wait()
	if s.location.Pull() > 0 {
		nearest.own = nil // retests has them
	}
	return nearest, newest
}

func windowOf(onPR bool) time.Duration {
	if onPR {
		return pullWindow
	}
	return branchWindow
}

func (s *survey) retests(ctx context.Context) selection {
	runs, err := s.List(ctx, s.location.Siblings(), s.location.ID(), branchWindow)
	if err != nil {
		return selection{err: err}
	}
	runs = slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool { return run.ID() == s.location.ID() })
	return s.pick(ctx, runs, ownRuns, func(Run) bool { return true })
}

func (s *survey) byDistance(runs []prow.Location) []prow.Location {
	id := s.location.ID()
	return slices.SortedStableFunc(slices.Values(runs), func(a, b prow.Location) int {
		return cmp.Compare(prow.Distance(a.ID(), id), prow.Distance(b.ID(), id))
	})
}

// pick analyses the first count finished runs that are wanted. It reads metadata
// in waves, so that its choice does not depend on which reply comes first.
func (s *survey) pick(ctx context.Context, runs []prow.Location, count int, want func(Run) bool) selection {
	runs = runs[:min(len(runs), patience*min(count, len(runs))+patience)]
	var picked selection
	var wanted, retests []*candidate
	for spare := 0; len(runs) > 0 && len(wanted)+picked.unread < count; spare = patience {
		wave := s.candidatesFor(runs[:min(count-len(wanted)-picked.unread+spare, len(runs))])
		runs = runs[len(wave):]
		inParallel(wave, func(c *candidate) { c.describe(ctx, s) })
		for _, c := range wave {
			switch {
			case len(wanted)+picked.unread == count, errors.Is(c.describeErr, fs.ErrNotExist):
			case c.describeErr != nil:
				picked.unread++
			case !hasVerdict(c.described.Job.Result):
			case want(c.described):
				wanted = append(wanted, c)
			case c.described.relationTo(s.subject) == own && len(retests) < ownRuns:
				retests = append(retests, c)
			}
		}
	}

	inParallel(slices.Concat(wanted, retests), func(c *candidate) { c.analyze(ctx, s) })
	analyzed := func(candidates []*candidate) (runs []Run) {
		for _, c := range candidates {
			if c.analyzeErr != nil {
				picked.unread++
			} else {
				runs = append(runs, c.analyzed)
			}
		}
		return runs
	}
	picked.wanted, picked.own = analyzed(wanted), analyzed(retests)
	return picked
}

func (s *survey) candidatesFor(runs []prow.Location) []*candidate {
	candidates := make([]*candidate, len(runs))
	for i, run := range runs {
		entry, _ := s.candidates.LoadOrStore(run.JobName()+"/"+run.ID(), &candidate{location: run})
		candidates[i], _ = entry.(*candidate)
	}
	return candidates
}

// hasVerdict is false for a run that is still going or was called off.
func hasVerdict(result report.Result) bool {
	return result == report.ResultSuccess || result == report.ResultFailure || result == report.ResultError
}

func inParallel[Item any](items []Item, do func(Item)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { do(item) })
	}
	group.Wait()
}
