package publish

import (
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/digest"
	"github.com/whyred/whyred/pkg/report"
)

// view is one look at a pull request: a sighting for each of its commit's jobs.
type view struct {
	commit
	sightings []sighting
}

// sameAs is false when a status has changed between two looks, or a run has failed or ended.
func (v view) sameAs(other view) bool {
	return v.fingerprint == other.fingerprint && slices.EqualFunc(v.sightings, other.sightings, func(a, b sighting) bool { return a.state() == b.state() })
}

func (s sighting) state() string {
	if s.err != nil {
		return "unreadable"
	}
	return fmt.Sprint(s.report.Job.Result, " ", s.report.Category)
}

// digest falls back on an earlier comment's diagnoses for runs that an outage
// hides, and returns those that the next comment is to keep.
func (v view) digest(earlier diagnoses) (*report.Digest, diagnoses) {
	about, red := v.about, diagnoses{}
	about.OtherFailed = slices.Clone(about.OtherFailed)
	var reports []*report.Report
	var unread []report.Gap
	for i, j := range v.jobs {
		s := v.sightings[i]
		old, remembered := earlier[j.key()]
		if remembered = remembered && s.knowsLessThan(old); remembered {
			s, about.Remembered = sighting{report: old.Report}, append(about.Remembered, j.context)
		}
		if s.err != nil {
			unread = append(unread, report.Gap{Path: j.run.PageURL(), Reason: artifact.Reason(s.err)})
			continue
		}
		switch r := j.label(s.report, about.Merged); {
		case r.Category != report.None:
			reports, red[j.key()] = append(reports, r), diagnosis{Report: r, Partial: hasOutage(r.Gaps) || remembered && old.Partial}
		case j.redWithoutCause(r):
			about.OtherFailed = append(about.OtherFailed, j.context)
		case r.Job.Result == report.ResultSuccess && j.earlierFailure != "":
			reports, about.Retested = append(reports, r), append(about.Retested, j.earlierFailure)
		default:
			reports = append(reports, r)
		}
	}
	builder := digest.ForPull(about)
	for _, r := range reports {
		builder.Add(r)
	}
	for _, gap := range unread {
		builder.AddUnreadable(gap.Path, gap.Reason)
	}
	return builder.Digest(), red
}

// redWithoutCause is true when the status is red and the run's files show no
// failure: its pod was lost, or an older run failed after this one had passed.
func (j job) redWithoutCause(r *report.Report) bool {
	return isRed(j.status) || isRed(j.shown) && r.Job.Result == report.ResultSuccess
}

// label names a run as its status does, so that every writer names it alike.
func (j job) label(r *report.Report, merged bool) *report.Report {
	labelled := *r
	if j.name != "" {
		labelled.Job.Name = j.name
	}
	if j.context != "" {
		labelled.Job.Context = j.context
	}
	if j.run.Deck != "" {
		labelled.Job.URL = j.run.PageURL()
	}
	// A job has passed only once its status says so. After a merge no later writer would see that.
	if r.Job.Result == report.ResultSuccess && j.shown.State == statePending && !merged {
		labelled.Job.Result = report.ResultPending
	}
	return &labelled
}
