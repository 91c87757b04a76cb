package digest

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

// What a sweep keeps of its reports, so that its memory does not grow with them.
const (
	maxExamples    = 3 // of each signature
	maxAllExamples = 2000
	maxEvidence    = 3
)

// examples holds reports of failed runs. It always drops the oldest, so what is
// left does not depend on the order in which they were added.
type examples struct {
	// reports has the newest first.
	reports []*report.Report
	// headlines are used for a signature that has no report left.
	headlines map[string]headline
}

// headline is the minimum needed to show a signature's newest run.
type headline struct {
	run                 *run
	category            report.Category
	confidence          report.Confidence
	summary, knownIssue string
	generic             bool
}

func (e *examples) keep(r *report.Report) {
	e.reports = insert(e.reports, r, func(a, b *report.Report) int {
		return cmp.Or(b.Job.Started.Compare(a.Job.Started), byName(a.Job, b.Job))
	})
}

// sample keeps r, cut to its first cause, for as long as it is among the newest.
func (e *examples) sample(r *report.Report, of *run) {
	e.keep(firstCauseOnly(r))
	if same := e.withSignature(r.Signature); len(same) > maxExamples {
		e.reports = slices.DeleteFunc(e.reports, func(kept *report.Report) bool { return kept == last(same) })
	}
	e.reports = slices.Delete(e.reports, min(len(e.reports), maxAllExamples), len(e.reports))

	if known, ok := e.headlines[r.Signature]; !ok || oldestFirst(known.run, of) < 0 {
		h := headline{run: of, category: r.Category, confidence: r.Confidence, summary: r.Summary}
		if causes := r.Causes(); len(causes) > 0 {
			h.knownIssue, h.generic = causes[0].KnownIssue, causes[0].Generic
		}
		e.headlines[r.Signature] = h
	}
}

func (e *examples) withSignature(signature string) []*report.Report {
	var same []*report.Report
	for _, r := range e.reports {
		if r.Signature == signature {
			same = append(same, r)
		}
	}
	return same
}

// of returns at least one report, the newest first.
func (e *examples) of(signature string) []*report.Report {
	if same := e.withSignature(signature); len(same) > 0 {
		return same
	}
	h := e.headlines[signature]
	return []*report.Report{{
		Version: report.Version, Category: h.category, Summary: h.summary, Signature: signature,
		Confidence: h.confidence, Retest: report.RetestUnknown, Gaps: []report.Gap{},
		Job: report.Job{Name: h.run.job(), ID: h.run.id, URL: h.run.link().URL, Started: h.run.started},
		Findings: []report.Finding{{
			Role: report.Cause, Category: h.category, Summary: h.summary, Signature: signature,
			Generic: h.generic, KnownIssue: h.knownIssue, Evidence: []report.Evidence{},
		}},
	}}
}

// firstCauseOnly is a copy of r that is small enough to keep thousands of.
func firstCauseOnly(r *report.Report) *report.Report {
	brief := *r
	brief.Findings, brief.Gaps, brief.Timeline = []report.Finding{}, []report.Gap{}, nil
	brief.FailedTests, brief.Errors = nil, nil
	if len(r.Findings) > 0 {
		cause := r.Findings[0]
		cause.Evidence = slices.Clone(cause.Evidence[:min(len(cause.Evidence), maxEvidence)])
		for i := range cause.Evidence {
			cause.Evidence[i].Before, cause.Evidence[i].After = nil, nil
		}
		brief.Findings = append(brief.Findings, cause)
	}
	return &brief
}
