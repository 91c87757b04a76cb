// Package history answers "is it my PR?" from the other runs of the same job, and of
// the repository's other jobs.
//
// A [Survey] collects the runs, and [Judge], a pure function of them, gives the verdict.
// The red run being judged is the subject. A witness is a run without the subject's
// change that failed in the same way.
package history

import (
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// RunRecord is what history knows about one run. For a run that passed, only Report.Job is needed.
type RunRecord struct {
	*report.Report
	// Pulls has the PRs under test. It is empty only for a run with no PR.
	Pulls []prow.Pull
	// tests has the failed tests by the key of their name.
	tests map[string][]report.FailedTest
}

// Evidence is everything that a verdict is based on.
type Evidence struct {
	// Subject is the red run in question.
	Subject RunRecord
	// Others are the finished runs nearest in time that share neither a PR nor an
	// author with it, and Newest are the latest few of that kind.
	Others, Newest []RunRecord
	// Further are red runs like Others, but further away in time. They can clear a change, but count in no failure rate.
	Further []RunRecord
	// Own are other finished runs of the same PR, or of a postsubmit's commit.
	Own []RunRecord
	// Siblings are red runs of the repository's other jobs, its periodics and postsubmits too. They never add to blame.
	Siblings []RunRecord
	// Unread counts the runs that are missing above because they could not be read.
	Unread int
	// SiblingsUnlisted is true when the runs of some other job could not be listed.
	SiblingsUnlisted bool
	// Failure says why no run at all could be looked at, or is empty.
	Failure string
	// Changed lists the files that the PR changes, where they are known.
	Changed []string
}

func (r RunRecord) passed() bool { return r.Job.Result == report.ResultSuccess }

func (r RunRecord) failed() bool { return hasVerdict(r.Job.Result) && !r.passed() }

// testsBranch is true for a postsubmit or a periodic: a run that tests no PR.
func (r RunRecord) testsBranch() bool { return len(r.Pulls) == 0 }

func (r RunRecord) is(other RunRecord) bool { return r.Report == other.Report }

// unsure is true for a run whose cause is little more than a guess.
func (r RunRecord) unsure() bool { return r.Confidence == report.ConfidenceLow }

// within reports whether two runs started within a window of each other. An unknown start counts as within.
func (r RunRecord) within(window time.Duration, other RunRecord) bool {
	return r.Job.Started.IsZero() || other.Job.Started.IsZero() || r.Job.Started.Sub(other.Job.Started).Abs() <= window
}

// gotAsFarAs reports whether r ran far enough to fail as subject did. If that is unknown, it is false.
func (r RunRecord) gotAsFarAs(subject RunRecord, cause failure) bool {
	if r.passed() || r.shows(cause) {
		return true
	}
	// A suite goes on after a failed test. Any other failure may have come first, and
	// a file that is damaged or over a limit may hold this one.
	listsAll := !r.unsure() && len(r.Gaps) == 0 && len(r.FailedTests) < report.MaxFailedTests
	ranSuite := r.Category == report.TestFailure && cause.Category == report.TestFailure && listsAll
	step := subject.Job.FailedStep
	if step == "" {
		own, other := stageRank(subject.Job.Stage), stageRank(r.Job.Stage)
		return own >= 0 && (other > own || (other == own && ranSuite))
	}
	return (r.Job.FailedStep == step && ranSuite) || slices.ContainsFunc(r.Timeline, func(span report.Span) bool {
		return span.Kind == "step" && span.Name == step && span.State == "passed"
	})
}

func stageRank(stage report.Stage) int {
	return slices.Index([]report.Stage{
		report.StageSchedule, report.StageClone, report.StageBuild, report.StageSetup,
		report.StageInstall, report.StageTest, report.StageCleanup,
	}, stage)
}

// relation is how another run relates to the subject.
type relation int

const (
	independent relation = iota // unrelated, so it can be a witness
	own                         // tests the same PR, or the same postsubmit's commit
	entangled                   // a batch with the PR, or its author's other work: stacked changes share bugs
)

func (r RunRecord) relationTo(subject RunRecord) relation {
	switch {
	case len(subject.Pulls) == 0:
		if subject.Job.Type != "periodic" && subject.Job.Commit != "" && r.Job.Commit == subject.Job.Commit {
			return own
		}
		return independent
	case slices.EqualFunc(r.Pulls, subject.Pulls, samePull):
		return own
	}
	for _, theirs := range r.Pulls {
		for _, ours := range subject.Pulls {
			if samePull(theirs, ours) || (ours.Author != "" && strings.EqualFold(theirs.Author, ours.Author)) {
				return entangled
			}
		}
	}
	return independent
}

// samePull reports whether a and b are the same PR. An unknown repository matches any.
func samePull(a, b prow.Pull) bool {
	return a.Number == b.Number && (a.Repo == "" || b.Repo == "" || (a.Org == b.Org && a.Repo == b.Repo))
}

// head identifies the change under test. It is empty when the run does not say.
func (r RunRecord) head() string {
	if len(r.Pulls) <= 1 && r.Job.Type != "periodic" {
		return r.Job.Commit
	}
	var commits []string
	for _, pull := range r.Pulls {
		commits = append(commits, pull.Commit)
	}
	return strings.Join(commits, "")
}

func (r RunRecord) hasKnownAuthors() bool {
	return !slices.ContainsFunc(r.Pulls, func(pull prow.Pull) bool { return pull.Author == "" })
}

func (r RunRecord) before(other RunRecord) bool { return prow.CompareIDs(r.Job.ID, other.Job.ID) < 0 }

func (r RunRecord) link() *report.Run {
	return &report.Run{ID: r.Job.ID, URL: r.Job.URL, Commit: r.Job.Commit, Started: r.Job.Started}
}

func newestFirst(runs []RunRecord) []RunRecord {
	return slices.SortedFunc(slices.Values(runs), func(a, b RunRecord) int { return prow.CompareIDs(b.Job.ID, a.Job.ID) })
}

func filter(runs []RunRecord, keep func(RunRecord) bool) []RunRecord {
	return slices.DeleteFunc(slices.Clone(runs), func(run RunRecord) bool { return !keep(run) })
}

// distinctPulls returns the newest run of each PR, newest first. A batch counts only
// if none of its PRs is already counted, since it shares their bugs.
func distinctPulls(runs []RunRecord) []RunRecord {
	runs = newestFirst(runs)
	slices.SortStableFunc(runs, func(a, b RunRecord) int { return len(a.Pulls) - len(b.Pulls) })
	var distinct []RunRecord
	var seen []prow.Pull
	for _, run := range runs {
		known := slices.ContainsFunc(run.Pulls, func(pull prow.Pull) bool {
			return slices.ContainsFunc(seen, func(other prow.Pull) bool { return samePull(pull, other) })
		})
		if len(run.Pulls) > 0 && !known {
			distinct = append(distinct, run)
			seen = append(seen, run.Pulls...)
		}
	}
	return newestFirst(distinct)
}
