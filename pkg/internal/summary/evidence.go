package summary

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

const (
	maxEvidence = 5
	// ownEvidence is the length up to which evidence is filled with repeats of the finding itself.
	ownEvidence = 3
)

// evidence has the finding's own line first, then one for each of its parts, then its other observations.
func (e explainer) evidence(f *diagnose.Finding) []report.Evidence {
	evidence := []report.Evidence{}
	for _, part := range e.Parts(f) {
		evidence = e.addExcerpt(evidence, part.Observation)
		evidence = e.addEvidence(evidence, part.Others...)
		if line := e.LastLogError(part); line != nil {
			evidence = e.addEvidence(evidence, line.Evidence())
		}
	}
	for _, it := range f.Items {
		if len(evidence) < ownEvidence {
			evidence = e.addExcerpt(evidence, it.Observation)
		}
	}
	return evidence
}

// causeEvidence adds the likeliest error lines of the failed output to a cause whose own message gives no reason.
func (e explainer) causeEvidence(f *diagnose.Finding, evidence []report.Evidence) []report.Evidence {
	exit := e.ExitLine()
	if !f.IsVague() && f.Message().IsSpecific() {
		if exit != nil && f.Test == "" && f.Source == observation.Log && f.File.File == exit.File {
			return e.addEvidence(evidence, exit.Evidence())
		}
		return evidence
	}
	if line := e.outputError(f); line != nil {
		evidence = e.addEvidence([]report.Evidence{line.Evidence()}, evidence...)
	}
	// A block of errors gets two lines, since their neighbours show the rest.
	const perBlock = 2
	quoted := map[int]int{}
	for _, line := range e.Output[:min(len(e.Output), 100)] {
		// When no rule matched, a line without error words may help too, unless it came before a clear error or after the exit.
		leadsUp := e.Output[0].IsClear && line.At.Seq < e.Output[0].At.Seq
		isCleanUp := exit != nil && line.File == exit.File && line.At.Seq > exit.At.Seq
		isRelevant := line.IsError || f.IsUnmatched && !leadsUp && !isCleanUp
		if f == e.Causes[0].Finding && quoted[line.Block] < perBlock && isRelevant {
			evidence = e.addEvidence(evidence, line.Evidence())
			quoted[line.Block]++
		}
	}
	if f.IsUnmatched && exit != nil {
		// The exit names the command that failed, which no error above it does.
		evidence = e.addEvidence(evidence[:min(len(evidence), maxEvidence-1)], exit.Evidence())
	}
	// With nothing better, the exit itself is worth a look.
	for _, other := range e.Findings {
		if f.Category == report.Unknown && other.Excluded == nil && other.Category == report.Unknown {
			evidence = e.addExcerpt(evidence, other.Observation)
		}
	}
	return evidence
}

// addEvidence appends the lines that do not repeat an earlier one, up to maxEvidence.
func (e explainer) addEvidence(evidence []report.Evidence, more ...report.Evidence) []report.Evidence {
	for _, next := range more {
		if e.adds(evidence, next) {
			evidence = append(evidence, next)
		}
	}
	return evidence
}

// addExcerpt is addEvidence for an observation, whose neighbours it redacts only if they will be shown.
func (e explainer) addExcerpt(evidence []report.Evidence, o *observation.Observation) []report.Evidence {
	if e.adds(evidence, o.Evidence) {
		return append(evidence, o.Excerpt())
	}
	return evidence
}

func (e explainer) adds(evidence []report.Evidence, next report.Evidence) bool {
	if next.Path == "" || len(evidence) >= maxEvidence {
		return false
	}
	start := func(text string) string { return text[:min(len(text), 120)] }
	return !slices.ContainsFunc(evidence, func(earlier report.Evidence) bool {
		a, b := e.normalize(earlier.Text), e.normalize(next.Text)
		return strings.Contains(a, start(b)) || strings.Contains(b, start(a))
	})
}

func (e explainer) normalize(text string) string {
	if _, known := e.normalized[text]; !known {
		e.normalized[text] = message.Normalize(text)
	}
	return e.normalized[text]
}
