package report

import "time"

// History is what other runs of the same job say about a failure.
type History struct {
	Verdict Verdict `json:"verdict"`
	// Reason is a few sentences with the counts behind the verdict. It does not
	// repeat the verdict, or name LastGreen and FirstRed.
	Reason string `json:"reason"`
	// Runs counts the other runs looked at, Failed the red ones among them,
	// Comparable those that got as far as this failure, and SameSignature those
	// that failed in the same way.
	Runs          int `json:"runs"`
	Failed        int `json:"failed"`
	Comparable    int `json:"comparable"`
	SameSignature int `json:"same_signature"`
	// Pulls counts the distinct other PRs among the comparable runs, and
	// SamePulls those with the same signature. Both include the PRs of OtherJobs.
	Pulls     int `json:"pulls,omitempty"`
	SamePulls int `json:"same_pulls,omitempty"`
	// OtherJobs names the repository's other jobs in which the same failure showed.
	// They are looked at only when this job's runs do not clear the change.
	OtherJobs []string `json:"other_jobs,omitempty"`
	// Unread counts runs that should have been compared and could not be read.
	Unread int `json:"unread,omitempty"`
	// CommitRuns counts this job's runs on the same commit that got as far, this
	// one included, and CommitSame those that failed in the same way.
	CommitRuns int `json:"commit_runs,omitempty"`
	CommitSame int `json:"commit_same,omitempty"`
	// Newest counts the job's latest other runs, three at most. NewestPassed of
	// them passed and NewestSame failed in the same way.
	Newest       int `json:"newest,omitempty"`
	NewestPassed int `json:"newest_passed,omitempty"`
	NewestSame   int `json:"newest_same,omitempty"`
	// Tests counts this run's failed tests by name, whatever their messages, for
	// ten of them at most. The one that the verdict is about comes first.
	Tests []TestHistory `json:"tests,omitempty"`
	// FirstSeen and LastSeen span the other runs with the same signature.
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	// Examples are the pages of other runs with the same signature.
	Examples []string `json:"examples,omitempty"`
	// LastGreen is the last run that passed before this postsubmit or periodic,
	// and FirstRed the run after it, which may be this one. Both are nil when
	// none of the runs looked at passed.
	LastGreen *Run `json:"last_green,omitempty"`
	FirstRed  *Run `json:"first_red,omitempty"`
	// URL is the page that lists the job's runs, where it is known.
	URL string `json:"url,omitempty"`
}

// TestHistory says that a test failed in Failed of the Runs other runs that got as far.
type TestHistory struct {
	Name   string `json:"name"`
	Failed int    `json:"failed"`
	Runs   int    `json:"runs"`
}

// MaxFailedTests bounds Report.FailedTests. A run that lists so many may have more.
const MaxFailedTests = 200

// FailedTest is a test that failed a run. Those with no CausedBy come first.
type FailedTest struct {
	Name string `json:"name"`
	// Package is as the runner names it: a Go import path, a Java class or a Python module.
	Package string `json:"package,omitempty"`
	// Signature is equal when the same test fails with the same message.
	Signature string `json:"signature"`
	// Generic marks a failure that says nothing, or a test that only wraps others.
	Generic bool `json:"generic,omitempty"`
	// CausedBy is the subject of the cause that accounts for the failure, unless that is the test itself.
	CausedBy string `json:"caused_by,omitempty"`
	// Unlisted describes a test that is not among the report's causes, in case
	// history puts it first. It may be nil, and is not stored.
	Unlisted *Finding `json:"-"`
}

// ErrorLine is a line of output that is plainly an error.
type ErrorLine struct {
	Text string
	// Key is equal for lines that differ only in numbers, times and generated names.
	Key uint64
}

// Run points at one run of a job.
type Run struct {
	ID      string    `json:"id"`
	URL     string    `json:"url"`
	Commit  string    `json:"commit,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

// Verdict answers "did my change do it?".
type Verdict string

// The verdicts. Elsewhere needs the most evidence, and never means "safe to merge".
const (
	VerdictElsewhere  Verdict = "elsewhere"
	VerdictThisChange Verdict = "this-change"
	VerdictUnknown    Verdict = "unknown"
)
