// Package report holds whyred's results as plain data: a [Report] for one run
// and a [Digest] for many. Their JSON form is what whyred prints and stores.
//
// Summary, Advice, Why and Reason fields are one line of whyred's own prose in
// which everything taken from an artifact stands between backticks. That text,
// like every subject, path and piece of evidence, is written by the job under
// test: it has been redacted, but escape it before you show it as markup.
package report

import "time"

// Version is the format of the JSON that this release writes. Within a version
// fields are only ever added.
const Version = 1

// Report is the diagnosis of one run, or of one file.
type Report struct {
	Version int `json:"version"`
	Job     Job `json:"job"`
	// Category, Summary, Signature, Advice and Retest are those of the first
	// cause, where there is one.
	Category Category `json:"category"`
	Summary  string   `json:"summary"`
	// Signature is equal for the same failure in another run. It is empty when
	// nothing failed.
	Signature string `json:"signature"`
	Advice    string `json:"advice"`
	Retest    Retest `json:"retest"`
	// Confidence is that of the first cause. It is empty in a report stored by a
	// release that had none.
	Confidence Confidence `json:"confidence,omitempty"`
	// Findings lists the causes first. A report whose category is Unknown has
	// one cause of that category, which quotes the likeliest lines.
	Findings []Finding `json:"findings"`
	// FailedTests lists the tests that failed the run, at most MaxFailedTests.
	FailedTests []FailedTest `json:"failed_tests,omitempty"`
	// Errors are the lines of the failed output that are clearly errors, outside any test.
	// They are used to compare runs within one process, and are not stored.
	Errors []ErrorLine `json:"-"`
	// History is nil when no other runs were compared.
	History  *History `json:"history,omitempty"`
	Gaps     []Gap    `json:"gaps"`
	Timeline []Span   `json:"timeline,omitempty"`
}

// Causes returns the findings whose role is Cause, the likeliest first.
func (r *Report) Causes() []Finding {
	var causes []Finding
	for _, finding := range r.Findings {
		if finding.Role == Cause {
			causes = append(causes, finding)
		}
	}
	return causes
}

// Finding is everything that is known about one subject's problem.
type Finding struct {
	Role     Role     `json:"role"`
	Category Category `json:"category"`
	// Subject is "kind/name", such as "operator/ingress".
	Subject string `json:"subject"`
	Summary string `json:"summary"`
	// Count is how often the problem occurred, not how many lines repeat it.
	Count int `json:"count"`
	// Rule is the id of the rule that recognised it, or "later-step" for a step
	// that only failed after the cause.
	Rule  string `json:"rule"`
	Owner string `json:"owner"`
	// Evidence has the most informative line first.
	Evidence []Evidence `json:"evidence"`

	// Why explains why the finding has its role.
	Why string `json:"why,omitempty"`
	// DecidedBy holds the ids of the filter, or of the relations and doubts, behind the role.
	DecidedBy []string `json:"decided_by,omitempty"`
	// CausedBy is the subject of the finding that a consequence follows from.
	CausedBy string `json:"caused_by,omitempty"`
	// Namespace is that of the subject, where it has one and the artifacts name it.
	Namespace string `json:"namespace,omitempty"`
	// Cluster is "management" or "hosted" in a run that has both.
	Cluster   string    `json:"cluster,omitempty"`
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`

	// Signature, Generic, Advice and Retest are set on causes only.
	Signature string `json:"signature,omitempty"`
	// Generic marks a signature that unrelated failures share, such as a bare
	// timeout or exit code. Seeing it in another run proves nothing.
	Generic bool   `json:"generic,omitempty"`
	Advice  string `json:"advice,omitempty"`
	Retest  Retest `json:"retest,omitempty"`
	// Message holds the lines of a cause's failure as they were written, about 15 at
	// most. A line "…" marks where whole lines were left out.
	Message []string `json:"message,omitempty"`
	// Location is where in the repository a cause failed. It is nil unless that is certain.
	Location *Location `json:"location,omitempty"`
	// OtherLocations are those of a cause's further errors, such as a linter's other findings.
	OtherLocations []Location `json:"other_locations,omitempty"`
	// Package is the directory of a failed test, relative to the repository's root.
	Package string `json:"package,omitempty"`
	// Reproduce is one shell command that shows a cause again, run at the repository's root.
	Reproduce string `json:"reproduce,omitempty"`
	// Led is the exact number of failed tests that a cause led to or shares its
	// reason with, its own subject aside. Findings may list only some of them.
	Led int `json:"led,omitempty"`
	// KnownIssue is the link that a rule file attached, and KnownIssueNote what the
	// file says about it, as one line of prose.
	KnownIssue     string `json:"known_issue,omitempty"`
	KnownIssueNote string `json:"known_issue_note,omitempty"`
}

// Location is a place in the repository under test.
type Location struct {
	// Path is relative to the repository's root.
	Path string `json:"path"`
	// Line counts from 1, and is 0 when only the file is known.
	Line int `json:"line,omitempty"`
	// URL shows the file at the commit under test. It is empty when the run names none.
	URL string `json:"url,omitempty"`
}

// Evidence is one line of an artifact.
type Evidence struct {
	// Path is relative to the job's root. A member of an archive in the job has
	// the archive's path here and its own in Member.
	Path   string `json:"path"`
	Member string `json:"member,omitempty"`
	// Line counts from 1 in the decompressed file.
	Line int `json:"line"`
	// Text is the line, or the part of it that matters.
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
	// Before and After are the neighbouring lines of a log.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
}

// Gap is something that could not be read, so the report may have missed what it held.
type Gap struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Span is a stretch of the run's timeline.
type Span struct {
	// Kind is "step" or "operator".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// State is "passed", "failed" or "running" for a step, and "unavailable",
	// "degraded" or "progressing" for an operator.
	State string    `json:"state"`
	Start time.Time `json:"start,omitzero"`
	// End is zero when the state had not ended when the artifacts were saved.
	End time.Time `json:"end,omitzero"`
}
