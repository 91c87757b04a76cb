package report

import "time"

// Job identifies the run. It is almost empty for a single file.
type Job struct {
	Name string `json:"name"`
	// ID is Prow's build id.
	ID string `json:"id"`
	// Type is "presubmit", "postsubmit", "periodic" or "batch".
	Type   string `json:"type"`
	Result Result `json:"result"`
	// URL is the run's page.
	URL string `json:"url"`
	// FailedStep is the earliest step that failed, without its test's name.
	FailedStep string `json:"failed_step"`
	// Optional is true when the job does not block a merge.
	Optional bool `json:"optional"`

	// SkipReport is true for a presubmit or postsubmit that Prow does not report to GitHub.
	SkipReport bool `json:"skip_report,omitempty"`
	// Stage is how far a failed run got.
	Stage Stage `json:"stage,omitempty"`
	// Location is "gs://BUCKET/RUN" for a run that was read from a bucket.
	Location string `json:"location,omitempty"`
	// Private is true when the bucket was read with credentials.
	Private bool `json:"private,omitempty"`
	// Context is the name of the job's commit status.
	Context      string `json:"context,omitempty"`
	RerunCommand string `json:"rerun_command,omitempty"`
	Org          string `json:"org,omitempty"`
	Repo         string `json:"repo,omitempty"`
	// RepoURL is the repository's page. It is set for a failed run whose files state it.
	RepoURL string `json:"repo_url,omitempty"`
	// Pull and Author are set for a presubmit.
	Pull   int    `json:"pull,omitempty"`
	Author string `json:"author,omitempty"`
	// Commit is the PR's head, or else the commit of the branch under test.
	Commit   string    `json:"commit,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
}

// Result is the job's own outcome. It is empty when the input does not state one.
type Result string

// The results of a job. A Pending run with a failed step already has a cause.
const (
	ResultSuccess Result = "SUCCESS"
	ResultFailure Result = "FAILURE"
	ResultAborted Result = "ABORTED"
	ResultError   Result = "ERROR"
	ResultPending Result = "PENDING"
)

// Stage is a part of a run. It is empty when the artifacts do not show it.
type Stage string

// The stages, in the order in which a run passes them.
const (
	StageSchedule Stage = "schedule" // Prow starts the job's pod
	StageClone    Stage = "clone"
	StageBuild    Stage = "build"
	StageSetup    Stage = "setup" // leases, release import, cluster claims
	StageInstall  Stage = "install"
	StageTest     Stage = "test"
	StageCleanup  Stage = "cleanup" // gathers and teardown
)
