package explain

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/reason"
	"github.com/whyred/whyred/pkg/report"
)

const (
	maxEvidence = 5
	// ownEvidence is how many lines a finding gets that only repeat it.
	ownEvidence = 3
)

// evidence has the finding's own line first, then one for each of its parts, then its other sightings.
func (e explainer) evidence(f *diagnose.Finding) []report.Evidence {
	evidence := []report.Evidence{}
	for _, part := range e.Parts(f) {
		evidence = addEvidence(evidence, part.Evidence)
		if line := e.LastLogError(part); line != nil {
			evidence = addEvidence(evidence, line.Evidence())
		}
	}
	for _, it := range f.Items {
		if len(evidence) < ownEvidence {
			evidence = addEvidence(evidence, it.Evidence)
		}
	}
	return evidence
}

// causeEvidence adds the likeliest lines of the output to a cause that leaves why to them.
func (e explainer) causeEvidence(f *diagnose.Finding, evidence []report.Evidence) []report.Evidence {
	if !f.IsVague() && reason.IsSpecific(f.Values["detail"]) {
		return evidence
	}
	if line := e.outputError(f); line != nil {
		evidence = addEvidence([]report.Evidence{line.Evidence()}, evidence...)
	}
	// A block of errors gets two lines, since their neighbours show the rest.
	const perBlock = 2
	quoted := map[int]int{}
	for _, line := range e.Output[:min(len(e.Output), 100)] {
		// A line with no alarming word may be what a script went on to print, but what led up to a clear error is only routine.
		leadsUp := e.Output[0].IsClear && line.At.Seq < e.Output[0].At.Seq
		if f == e.Causes[0].Finding && quoted[line.Block] < perBlock && (line.IsError || f.IsUnmatched && !leadsUp) {
			evidence = addEvidence(evidence, line.Evidence())
			quoted[line.Block]++
		}
	}
	// With nothing better, the exit itself is worth a look.
	for _, other := range e.Findings {
		if f.Category == report.Unknown && other.Excluded == nil && other.Category == report.Unknown {
			evidence = addEvidence(evidence, other.Evidence)
		}
	}
	return evidence
}

// addEvidence leaves out what has been said, and what is over the limit.
func addEvidence(evidence []report.Evidence, more ...report.Evidence) []report.Evidence {
	const opening = 120
	for _, next := range more {
		if next.Path == "" || len(evidence) == maxEvidence {
			continue
		}
		text := observe.Normalize(next.Text)
		if !slices.ContainsFunc(evidence, func(e report.Evidence) bool {
			said := observe.Normalize(e.Text)
			return strings.Contains(said, observe.Cut(text, opening)) || strings.Contains(text, observe.Cut(said, opening))
		}) {
			evidence = append(evidence, next)
		}
	}
	return evidence
}
