package publish

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// view is a snapshot of a pull request: its commit, and the state of each job's run.
type view struct {
	commit
	states []runState
}

// sameAs is false when a status has changed between two snapshots, or a run has failed or ended.
func (v view) sameAs(other view) bool {
	sameState := func(a, b runState) bool { return a.result() == b.result() }
	return v.fingerprint == other.fingerprint && slices.EqualFunc(v.states, other.states, sameState)
}

func (s runState) result() string {
	if s.err != nil {
		return "unreadable"
	}
	return fmt.Sprint(s.report.Job.Result, " ", s.report.Category)
}

// digest falls back on an earlier comment's diagnoses for runs that an outage
// hides, and returns those that the next comment is to keep.
func (v view) digest(earlier diagnoses) (*report.Digest, diagnoses) {
	about, red := v.about, diagnoses{}
	about.OtherFailed, about.Aborted, about.Links = slices.Clone(about.OtherFailed), slices.Clone(about.Aborted), maps.Clone(about.Links)
	var reports []*report.Report
	var unread []report.Gap
	for i, j := range v.jobs {
		s := v.states[i]
		j.run = cmp.Or(s.revived, j.run)
		old, stored := earlier[j.key()]
		remembered := stored && s.knowsLessThan(old)
		if remembered {
			s = runState{report: old.Report}
			about.Remembered = append(about.Remembered, j.context)
		}
		if isPodFailure(j.status) && (s.err != nil || s.report.Category == report.None) {
			reports = append(reports, j.label(podFailureReport(j.status, s.jobOn(about)), about.Merged))
			continue
		}
		if s.err != nil {
			unread = append(unread, report.Gap{Path: cmp.Or(j.run.PageURL(), j.run.String()), Reason: artifact.Reason(s.err)})
			continue
		}
		switch r := j.label(s.report, about.Merged); {
		case r.Category == report.Aborted && j.shown.State == statePending:
			r.Job.Result = report.ResultPending // Prow may be about to revive it
			reports = append(reports, stillGreen(r.Job).report)
		case r.Category == report.Aborted && j.status.Description == "":
			about.Aborted = append(about.Aborted, j.context)
		case r.Category != report.None:
			reports = append(reports, r)
			red[j.key()] = diagnosis{Report: r, Partial: hasOutage(r.Gaps) || remembered && old.Partial}
		case j.redWithoutCause(r):
			addOtherFailed(&about, j.context, j.shown.TargetURL)
		case r.Job.Result == report.ResultSuccess && j.earlierFailure != "":
			reports = append(reports, r)
			about.Retested = append(about.Retested, j.earlierFailure)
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

// jobOn returns what is known of the job, which is little if its run has no files.
func (s runState) jobOn(about report.Pull) report.Job {
	switch {
	case s.err == nil:
		return s.report.Job
	case about.Merged:
		return report.Job{Type: "postsubmit", Org: about.Org, Repo: about.Repo, Commit: about.Commit}
	}
	return report.Job{Type: "presubmit", Org: about.Org, Repo: about.Repo, Commit: about.Commit, Pull: about.Number}
}

// redWithoutCause is true when the status is red and the run's files show no
// failure: its pod was lost, or an older run failed after this one had passed.
func (j job) redWithoutCause(r *report.Report) bool {
	return isRed(j.status) || isRed(j.shown) && r.Job.Result == report.ResultSuccess
}

// label names a run as its status does, so that every writer names it alike.
func (j job) label(r *report.Report, merged bool) *report.Report {
	labelled := *r
	labelled.Job.Name = cmp.Or(j.name, r.Job.Name, j.context)
	labelled.Job.Context = cmp.Or(j.context, r.Job.Context)
	if j.run.Deck != "" {
		labelled.Job.URL = j.run.PageURL()
	}
	// A job has passed only once its status says so. After a merge no later writer would see that.
	if r.Job.Result == report.ResultSuccess && j.shown.State == statePending && !merged {
		labelled.Job.Result = report.ResultPending
	}
	// A red status ends a run whose last files are late, or were lost with its pod.
	if r.Job.Result == report.ResultPending && isRed(j.status) {
		labelled.Job.Result = report.ResultFailure
	}
	return &labelled
}
