package summary

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// listing is how a report lists a finding that is not a cause. The zero value leaves the finding out.
type listing struct {
	role      report.Role
	why       string
	causedBy  observation.Subject
	decidedBy []string
}

func (e explainer) listingOf(f *diagnose.Finding) listing {
	link, root := e.Links[f], e.Root(f)
	place := slices.IndexFunc(e.Causes, func(cause diagnose.Cause) bool { return cause.Finding == root })
	switch {
	case e.isUnlisted(f), f == root && 0 <= place && place < maxListed[report.Cause]:
		return listing{}
	case f.Excluded != nil:
		excluded := listing{role: f.Excluded.Role, why: f.Excluded.Doc, decidedBy: []string{f.Excluded.ID}}
		if excluded.role == report.Consequence && len(e.Causes) == 0 {
			excluded.role = report.Noise
		} else if excluded.role == report.Consequence {
			excluded.causedBy = e.Causes[0].Subject
		}
		return excluded
	case len(e.Causes) == 0:
		return listing{role: report.Noise, why: "Nothing failed because of it."}
	case place >= maxListed[report.Cause]:
		const why = "It failed too; only the first causes are listed as such."
		return listing{role: report.Consequence, why: why, causedBy: e.Causes[0].Subject}
	case place >= 0:
		parent := link.Cause
		for parent != root && e.isUnlisted(parent) {
			parent = e.Links[parent].Cause
		}
		return listing{report.Consequence, link.Relation.Doc, parent.Subject, idsOf(link)}
	case e.isFallout(f):
		return listing{role: report.Consequence, why: "It is a usual side effect of such a failure.", causedBy: e.Causes[0].Subject}
	}
	return listing{role: report.Noise, why: "Nothing ties it to the failure."}
}

// isUnlisted is true for a finding that only says that something failed, and for a copy or a detail of another finding.
func (e explainer) isUnlisted(f *diagnose.Finding) bool {
	switch link := e.Links[f]; {
	case f.Subject.Kind == observation.Test:
		return false
	case f.IsUnmatched, f.Rule.Supporting, f.Rule.Kind == rules.Exit, f.Rule.Kind == rules.Wait:
		return true
	case f.Rule.Kind == rules.Stop && f.Rule.Weak:
		return !slices.ContainsFunc(e.Causes, func(cause diagnose.Cause) bool { return cause.Chain[0].Cause == f })
	case link != nil:
		return link.Relation.Kind == diagnose.SameAs || link.Relation.Kind == diagnose.PartOf && link.Cause.Rule.Kind == rules.Stop
	}
	return false
}

// isFallout is true for an object left broken by an unfinished install or an abort, and for a wrapper that reports the same failure.
func (e explainer) isFallout(f *diagnose.Finding) bool {
	failure := e.Causes[0].Chain[0].Cause
	installFailed := failure.Rule.Stage == report.StageInstall && failure.Category != report.DegradedOperators
	unfinished := installFailed || failure.Category == report.Aborted
	isWrapper := f.Rule.Kind == rules.Stop && (f.Test == "" || f.Subject.Kind == observation.Test)
	return e.Causes[0].Category != report.Unknown && (unfinished && e.Root(f).Rule.Kind == rules.Broken || isWrapper)
}

// idsOf names the relations and doubts behind some links, for --explain.
func idsOf(links ...*diagnose.Link) (ids []string) {
	for _, link := range links {
		ids = append(ids, link.Relation.ID)
		for _, doubt := range link.Doubts {
			ids = append(ids, doubt.ID)
		}
	}
	return ids
}
