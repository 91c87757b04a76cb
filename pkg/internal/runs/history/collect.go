package history

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// recentWindow is where the search for other PRs' runs starts. Listing a busy job further back takes many requests.
	recentWindow = 7 * 24 * time.Hour
	// longWindow is for a quiet repository, and for a branch whose last green run is weeks old.
	longWindow = 90 * 24 * time.Hour

	ownRuns    = 5
	newestKept = 3
	// parallelAnalyses bounds the memory of one survey.
	parallelAnalyses = 8
)

// Checker collects the evidence on a run. Its functions are called concurrently.
type Checker struct {
	// Limit is how many other runs to compare.
	Limit int
	// List is [prow.RunsSince]. The survey does not change what it returns.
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

// Applies reports whether history can give a verdict on a run.
func Applies(location prow.Location, subject *report.Report) bool {
	_, inLayout := location.Job()
	return inLayout && subject.Category != report.None && subject.Category != report.Aborted && len(subject.Causes()) > 0
}

// Survey reads the runs that one run is compared with.
type Survey struct {
	Checker
	location prow.Location
	// subject has only the run's metadata, which is enough to choose the other runs.
	subject candidate
	// candidates maps a job and a build id to its *candidate, since the nearest and the newest runs are often the same.
	candidates sync.Map
	analyses   chan struct{}

	once                     sync.Once
	nearest, newest, retests selection
}

// Survey returns a survey that has read nothing yet.
func (c Checker) Survey(location prow.Location) *Survey {
	return &Survey{Checker: c, location: location, subject: candidate{location: location}, analyses: make(chan struct{}, parallelAnalyses)}
}

// Prefetch reads the job's other runs if this one has ended red. Call it while
// the run itself is being diagnosed, so that their round trips overlap.
func (s *Survey) Prefetch(ctx context.Context) {
	if _, inLayout := s.location.Job(); !inLayout {
		return
	}
	s.subject.describe(ctx, s)
	if s.subject.describeErr == nil && s.subject.described.failed() {
		s.readJob(ctx)
	}
}

// Evidence reads the remaining runs until ctx ends. Runs that cannot be read are noted in the result.
func (s *Survey) Evidence(ctx context.Context, diagnosis *report.Report) Evidence {
	s.subject.describe(ctx, s)
	if err := s.subject.describeErr; err != nil {
		return Evidence{Subject: newRun(s.location, diagnosis, nil), Failure: artifact.Reason(err)}
	}
	evidence := Evidence{Subject: newRun(s.subject.location, diagnosis, s.subject.described.Pulls)}
	if diagnosis.Category == report.MergeConflict && len(evidence.Subject.Pulls) > 0 {
		return evidence
	}

	var group sync.WaitGroup
	if s.ChangedFiles != nil && diagnosis.Job.Pull > 0 {
		// Without the list, the rules that need it do not apply.
		group.Go(func() { evidence.Changed, _ = s.ChangedFiles(ctx, diagnosis.Job) })
	}
	// Listings are cheap, so these are made before it is known whether the job's own runs suffice.
	var listed otherJobs
	mayAskOtherJobs := evidence.Subject.Job.Pull > 0 && !evidence.Subject.unsure() && prow.Rehearsed(evidence.Subject.Job.Name) == ""
	if mayAskOtherJobs {
		group.Go(func() { listed = s.listOtherJobs(ctx, diagnosis.Category) })
	}
	s.readJob(ctx)
	group.Wait()

	if err := cmp.Or(s.nearest.err, s.retests.err); err != nil {
		evidence.Failure = artifact.Reason(err)
		return evidence
	}
	evidence.Others, evidence.Newest = s.nearest.wanted, s.newest.wanted
	evidence.Own = slices.Concat(s.retests.wanted, s.nearest.own)
	evidence.Unread = s.nearest.unread + s.retests.unread
	lacking := lackingWitnesses(evidence)
	if !mayAskOtherJobs || len(lacking) == 0 {
		return evidence
	}
	var further selection
	if evidence.testsOftenFail() && slices.ContainsFunc(lacking, func(t tally) bool { return t.cause.test != nil }) {
		group.Go(func() { further = s.readFurther(ctx, evidence.Others) })
	}
	siblings := s.readOtherJobs(ctx, listed)
	group.Wait()
	evidence.Further = further.wanted
	evidence.Siblings = siblings.wanted
	evidence.SiblingsUnlisted = listed.err != nil
	evidence.Unread += further.unread + siblings.unread
	return evidence
}

// testsOftenFail reports whether tests failed in at least a quarter of the runs. In such a
// flaky job, a rare flake may be in none of the nearest runs.
func (e Evidence) testsOftenFail() bool {
	withFailedTests := filter(e.Others, func(run RunRecord) bool { return len(run.FailedTests) > 0 })
	return 4*len(withFailedTests) >= max(len(e.Others), 1)
}

// readFurther diagnoses up to Limit more red runs from the same week, beyond those already compared.
func (s *Survey) readFurther(ctx context.Context, compared []RunRecord) selection {
	runs, err := s.listPeers(ctx, recentWindow)
	if err != nil {
		return selection{} // readJob has made the same listing
	}
	runs = slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool {
		return slices.ContainsFunc(compared, func(other RunRecord) bool { return other.Job.ID == run.ID() })
	})
	subject := s.subject.described
	red := s.newPicker(s.Limit, func(c *candidate) bool {
		return c.described.failed() && c.described.relationTo(subject) == independent && c.described.within(recentWindow, subject)
	})
	red.spare = red.count
	red.pickFrom(ctx, runs)
	return red.wait()
}

// readJob reads the job's runs on other PRs and on this one. A second call waits for the first.
func (s *Survey) readJob(ctx context.Context) {
	s.once.Do(func() {
		var group sync.WaitGroup
		if s.location.Pull() > 0 {
			group.Go(func() { s.retests = s.readRetests(ctx) })
		}
		s.nearest, s.newest = s.readOthers(ctx)
		group.Wait()
	})
}

func (s *Survey) readOthers(ctx context.Context) (nearest, newest selection) {
	subject := s.subject.described
	onPR := len(subject.Pulls) > 0
	all, err := s.listPeers(ctx, windowOf(onPR))
	if err != nil {
		return selection{err: err}, selection{}
	}
	isIndependent := func(c *candidate) bool { return c.described.relationTo(subject) == independent }
	isNear := func(c *candidate) bool { return isIndependent(c) && c.described.within(longWindow, subject) }
	byDistance := func(runs []prow.Location) []prow.Location {
		return slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool {
			isLater := prow.CompareIDs(run.ID(), s.location.ID()) > 0
			return prow.FartherApart(run.ID(), s.location.ID(), longWindow) || (!onPR && isLater)
		})
	}

	var group sync.WaitGroup
	group.Go(func() {
		latest := s.newPicker(min(newestKept, s.Limit), isIndependent)
		latest.pickFrom(ctx, all)
		newest = latest.wait()
	})
	near := s.newPicker(s.Limit, isNear)
	near.keepsOwn = s.location.Pull() == 0 // a PR's own runs are listed in its directory
	near.pickFrom(ctx, byDistance(all))
	if onPR && near.wantsMore() && !prow.ListsAllRuns(s.location.ID()) {
		all, err := s.listPeers(ctx, longWindow)
		if err == nil { // on an error, continue with the recent runs
			near.pickFrom(ctx, byDistance(all))
		}
	}
	nearest = near.wait()
	group.Wait()
	return nearest, newest
}

// listPeers lists the job's runs, newest first, except those whose path shows that they belong to this PR.
func (s *Survey) listPeers(ctx context.Context, window time.Duration) ([]prow.Location, error) {
	job, _ := s.location.Peers()
	runs, err := s.List(ctx, job, s.location.ID(), window)
	return slices.DeleteFunc(slices.Clone(runs), func(run prow.Location) bool {
		onSamePull := run.Pull() > 0 && run.Siblings().Path == s.location.Siblings().Path
		return run.ID() == s.location.ID() || onSamePull
	}), err
}

func windowOf(onPR bool) time.Duration {
	if onPR {
		return recentWindow
	}
	return longWindow
}

func (s *Survey) readRetests(ctx context.Context) selection {
	runs, err := s.List(ctx, s.location.Siblings(), s.location.ID(), longWindow)
	if err != nil {
		return selection{err: err}
	}
	retests := s.newPicker(ownRuns, func(*candidate) bool { return true })
	retests.pickFrom(ctx, slices.DeleteFunc(s.byDistance(runs), func(run prow.Location) bool { return run.ID() == s.location.ID() }))
	return retests.wait()
}

// byDistance returns a copy of runs, the nearest in time first.
func (s *Survey) byDistance(runs []prow.Location) []prow.Location {
	id := s.location.ID()
	return slices.SortedStableFunc(slices.Values(runs), func(a, b prow.Location) int {
		return cmp.Compare(prow.Distance(a.ID(), id), prow.Distance(b.ID(), id))
	})
}
