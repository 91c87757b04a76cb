package report

// Category is the kind of root cause.
type Category string

// The categories. The most specific root cause wins: an install that timed out
// because of a cloud quota is CloudProvider.
const (
	None               Category = "none"
	InstallTimeout     Category = "install-timeout"
	InstallFailure     Category = "install-failure"
	DegradedOperators  Category = "degraded-operators"
	AdmissionRejection Category = "admission-rejection"
	CloudProvider      Category = "cloud-provider"
	CIInfrastructure   Category = "ci-infrastructure"
	ImagePull          Category = "image-pull"
	WorkloadFailure    Category = "workload-failure"
	BuildFailure       Category = "build-failure"
	MergeConflict      Category = "merge-conflict"
	TestFailure        Category = "test-failure"
	ScriptFailure      Category = "script-failure"
	JobTimeout         Category = "job-timeout"
	Aborted            Category = "aborted"
	Unknown            Category = "unknown"
)

// Categories returns every category.
func Categories() []Category {
	return []Category{
		None, InstallTimeout, InstallFailure, DegradedOperators, AdmissionRejection,
		CloudProvider, CIInfrastructure, ImagePull, WorkloadFailure, BuildFailure,
		MergeConflict, TestFailure, ScriptFailure, JobTimeout, Aborted, Unknown,
	}
}

// Role is the part that a finding played in the failure.
type Role string

// The roles, in the order in which a report lists them.
const (
	Cause       Role = "cause"
	Consequence Role = "consequence"
	Recovered   Role = "recovered"
	Noise       Role = "noise"
)

// Retest says whether running the job again can help.
type Retest string

// The answers to "does a retest help?".
const (
	RetestYes     Retest = "yes"
	RetestLater   Retest = "later"
	RetestNo      Retest = "no"
	RetestUnknown Retest = "unknown"
)

// Confidence says how firmly the cause is tied to the failure.
type Confidence string

// The levels of confidence. A low one neither blames nor clears a change.
const (
	ConfidenceHigh   Confidence = "high"
	ConfidenceMedium Confidence = "medium"
	ConfidenceLow    Confidence = "low"
)
