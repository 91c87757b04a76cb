package report

import "time"

// History is what other runs of the same job say about a failure.
type History struct {
	Verdict Verdict `json:"verdict"`
	// Reason is one or two sentences with the counts behind the verdict.
	Reason string `json:"reason"`
	// Runs counts the other runs looked at, Failed the red ones among them,
	// Comparable those that got as far as this failure, and SameSignature those
	// that failed in the same way.
	Runs          int `json:"runs"`
	Failed        int `json:"failed"`
	Comparable    int `json:"comparable"`
	SameSignature int `json:"same_signature"`
	// FirstSeen and LastSeen span the runs with the same signature.
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	// Examples are the pages of other runs with the same signature.
	Examples []string `json:"examples,omitempty"`
}

// Verdict answers "did my change do it?".
type Verdict string

// The verdicts. Elsewhere is the hardest to earn, and never means "safe to merge".
const (
	VerdictElsewhere  Verdict = "elsewhere"
	VerdictThisChange Verdict = "this-change"
	VerdictUnknown    Verdict = "unknown"
)
