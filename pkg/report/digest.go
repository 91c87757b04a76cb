package report

import "time"

// Digest is many runs grouped by how they failed: the jobs of a pull request,
// or a sweep.
type Digest struct {
	Version int `json:"version"`
	// Pull is set when the runs are those of one pull request.
	Pull *Pull `json:"pull,omitempty"`
	// Runs is the sum of the four counts that follow it. A run that has not ended
	// is Failed once it has a cause, and Running until then.
	Runs    int `json:"runs"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Running int `json:"running"`
	Unread  int `json:"unread"`
	// Newest is the time of the latest result.
	Newest time.Time `json:"newest,omitzero"`
	// Jobs is in order of name, and counts the runs that were read.
	Jobs []JobResults `json:"jobs,omitempty"`
	// Groups has the failure that cost the most runs first, except that those
	// that have stopped come last.
	Groups []Group `json:"groups"`
	// Ungrouped counts failed runs in no group: a sweep that meets very many
	// signatures drops the rarest.
	Ungrouped int `json:"ungrouped,omitempty"`
	// Tests has the 100 tests of a sweep that failed in the most runs, in that order.
	Tests []TestResults `json:"tests,omitempty"`
	// Unreadable names the runs counted in Unread; a sweep lists only some.
	Unreadable []Gap `json:"unreadable,omitempty"`
	// Unfinished lists a pull request's jobs that are counted in Running.
	Unfinished []Job `json:"unfinished,omitempty"`
	// Days counts the runs that were read, whatever their result.
	Days []Day `json:"days,omitempty"`
}

// Pull identifies the pull request that a digest is about.
type Pull struct {
	Org    string `json:"org"`
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	URL    string `json:"url,omitempty"`
	// Commit is the head, or the merge commit when Merged is true.
	Commit string `json:"commit"`
	Merged bool   `json:"merged,omitempty"`
	// Retested has the page of an earlier failure for each job that passed a retest.
	Retested []string `json:"retested,omitempty"`
	// Overridden names the jobs that an administrator overrode. The digest
	// does not count them.
	Overridden []string `json:"overridden,omitempty"`

	// The next four name the contexts and check runs that have not succeeded and
	// have no Prow run to read. The digest does not count them, and a pull request
	// with any of them is not green.
	//
	// NotStarted are queued or wait for a trigger.
	NotStarted []string `json:"not_started,omitempty"`
	// OtherFailed are red: another CI system's, or a job whose pod was never made.
	OtherFailed []string `json:"other_failed,omitempty"`
	// OtherRunning are running in another CI system.
	OtherRunning []string `json:"other_running,omitempty"`
	// OtherSkipped are check runs that ended as skipped or neutral.
	OtherSkipped []string `json:"other_skipped,omitempty"`
	// Links has the page of each name in OtherFailed that has one.
	Links map[string]string `json:"links,omitempty"`
	// Ignored names the red jobs that the repository's .whyred.yaml leaves out. The
	// digest does not count them, and a pull request with any is not green.
	Ignored []string `json:"ignored,omitempty"`
	// Aborted names the jobs whose newest run was aborted. The digest does not count
	// them, and a pull request with any is not green.
	Aborted []string `json:"aborted,omitempty"`
	// ChecksUnread is true when GitHub would not list the check runs, so any of
	// them may be red.
	ChecksUnread bool `json:"checks_unread,omitempty"`

	// Remembered names the jobs whose run could not be read in full this time, and
	// whose diagnosis is the one that the comment already held.
	Remembered []string `json:"remembered,omitempty"`
	// RulesError says why the repository's .whyred.yaml was not used. It is plain
	// text that may quote the file.
	RulesError string `json:"rules_error,omitempty"`
}

// Group is the runs whose first cause has one signature.
type Group struct {
	Signature string `json:"signature"`
	// Category and Summary are those of the first example.
	Category Category `json:"category"`
	Summary  string   `json:"summary"`
	Runs     int      `json:"runs"`
	// FirstSeen and LastSeen are the starts of the oldest and the newest run.
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	// Examples has the newest run first, and is never empty. For a pull request it
	// holds every run's whole report; for a sweep a few, cut to their first cause.
	Examples []*Report `json:"examples"`
	Days     []Day     `json:"days,omitempty"`
	// Jobs has the job with the most of these runs first.
	Jobs []JobRuns `json:"jobs"`
	// Hours is how long the runs took together. It is a lower bound if any are
	// Untimed: still going, or without a stated start and end.
	Hours   float64 `json:"hours"`
	Untimed int     `json:"untimed,omitempty"`

	// Trend, and all below it, is set in a sweep only.
	Trend Trend `json:"trend,omitempty"`
	// Affected counts the runs that have this cause, also as a later one.
	// Comparable counts the runs of their jobs that got as far, these included.
	// FreeBefore of them started before the first affected one, and FreeSince
	// after the last.
	Affected   int `json:"affected,omitempty"`
	Comparable int `json:"comparable,omitempty"`
	FreeBefore int `json:"free_before,omitempty"`
	FreeSince  int `json:"free_since,omitempty"`
	// OnlyPull is "ORG/REPO#N" if every affected run tested that pull request.
	OnlyPull string `json:"only_pull,omitempty"`
	// Onset is set when the trend is new.
	Onset *Onset `json:"onset,omitempty"`
}

// Trend says how a cause has developed over the runs of a sweep.
type Trend string

// The trends. A cause is ongoing unless the runs show otherwise.
const (
	TrendNew     Trend = "new"
	TrendOngoing Trend = "ongoing"
	TrendStopped Trend = "stopped"
)

// Onset is where a new cause began: two runs, before and after, of the first job that had it.
type Onset struct {
	Job         string `json:"job"`
	LastWithout Run    `json:"last_without"`
	FirstWith   Run    `json:"first_with"`
	// CompareURL shows the commits between the two, if they tested different
	// commits of a branch.
	CompareURL string `json:"compare_url,omitempty"`
}

// TestResults counts the runs in which one test failed, whatever its message.
type TestResults struct {
	Name string `json:"name"`
	// Package is the last element of the test's package or class, where the runner names one.
	Package string `json:"package,omitempty"`
	Failed  int    `json:"failed"`
	// Jobs has the job with the most of these runs first.
	Jobs []JobRuns `json:"jobs"`
	// Newest is the latest run in which it failed.
	Newest Run `json:"newest"`
}

// JobRuns counts some runs of one job.
type JobRuns struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
}

// JobResults is how the runs of one job went. Those that neither passed nor
// failed are still going.
type JobResults struct {
	Name   string `json:"name"`
	Runs   int    `json:"runs"`
	Passed int    `json:"passed"`
	Failed int    `json:"failed"`
	// Newest has up to 100 runs of a sweep, the newest first.
	Newest []RunResult `json:"newest,omitempty"`
}

// RunResult is how one run counts in a digest.
type RunResult struct {
	Run
	// Result is ResultSuccess, ResultFailure or ResultPending.
	Result Result `json:"result"`
	// Signature names the group of a run that failed.
	Signature string `json:"signature,omitempty"`
}

// Day counts the runs that started on one day. Lists of days are in order of
// date and leave out days without a run.
type Day struct {
	// Date is in UTC, as in "2026-03-03".
	Date string `json:"date"`
	Runs int    `json:"runs"`
}
