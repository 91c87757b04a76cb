package publish

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// diagnosis is a red run's report, as stored in a comment's hidden state.
type diagnosis struct {
	Report *report.Report `json:"report"`
	// Partial is true when an outage hid some of the run's files even then.
	Partial bool `json:"partial,omitempty"`
}

// diagnoses is indexed by job.key, which includes the run's id.
type diagnoses map[string]diagnosis

// knowsLessThan is true when an outage has made this result poorer than the stored diagnosis.
func (s runState) knowsLessThan(old diagnosis) bool {
	switch now := s.report; {
	case s.err != nil:
		return true
	case now.Job.Result == report.ResultSuccess:
		return false
	case now.Signature == old.Report.Signature && now.Summary == old.Report.Summary, !hasOutage(now.Gaps):
		return now.Category == old.Report.Category && lostVerdict(now.History, old.Report.History)
	default:
		// When both met an outage, keep the newer unless it is clearly worse.
		return !old.Partial || now.Category == report.Unknown || missesEvidenceOf(now, old.Report)
	}
}

// lostVerdict is true when the runs that a verdict rested on could not be read again.
func lostVerdict(now, old *report.History) bool {
	if now == nil || old == nil {
		return false
	}
	return now.Verdict == report.VerdictUnknown && old.Verdict != report.VerdictUnknown && now.Unread > old.Unread
}

func hasOutage(gaps []report.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap report.Gap) bool { return artifact.IsOutage(gap.Reason) })
}

func missesEvidenceOf(now, old *report.Report) bool {
	for _, cause := range old.Causes() {
		for _, line := range cause.Evidence {
			if slices.ContainsFunc(now.Gaps, func(gap report.Gap) bool { return gap.Path == line.Path }) {
				return true
			}
		}
	}
	return false
}

// wouldErase is true when a comment links to a run that an outage now hides, and
// has no diagnosis of it to fall back on: an older release wrote it, or it is very long.
func (v view) wouldErase(body string, stored state) bool {
	for i, j := range v.jobs {
		_, kept := stored.Runs[j.key()]
		if !kept && !stored.Complete && v.states[i].metOutage() && strings.Contains(body, j.run.Path) {
			return true
		}
	}
	return false
}

func (s runState) metOutage() bool {
	if s.err != nil {
		return artifact.IsOutage(artifact.Reason(s.err))
	}
	return hasOutage(s.report.Gaps)
}
