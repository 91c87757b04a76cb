package summary

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

func (e explainer) asFinding(f *diagnose.Finding) report.Finding {
	values := e.values(f)
	finding := report.Finding{
		Category: cmp.Or(e.Category(f), report.None), Subject: f.Subject.String(), Namespace: f.Namespace, Cluster: f.File.Cluster,
		Rule: f.Rule.ID, KnownIssue: f.Rule.KnownIssue, Owner: cmp.Or(testOwner(f), f.Rule.Owner.Plain(values)),
		Summary: sentence(e.opening(f)), Evidence: e.evidence(f),
	}
	for _, it := range f.Items {
		// Several files may tell of one occurrence, so only one of them is counted.
		if it.Rule == f.Rule && it.File == f.File {
			finding.Count += it.Count
		}
		if first := it.First.Time; !first.IsZero() && (finding.FirstSeen.IsZero() || first.Before(finding.FirstSeen)) {
			finding.FirstSeen = first
		}
		if it.Last.Time.After(finding.LastSeen) {
			finding.LastSeen = it.Last.Time
		}
	}
	if f.Rule.Kind == rules.Broken || f.Rule.Kind == rules.Stop {
		finding.Count = 1
	}
	return finding
}

// values are a finding's captures, completed from the other sightings of the same trouble.
func (e explainer) values(f *diagnose.Finding) rules.Values {
	values := maps.Clone(f.Values)
	values["step"] = cmp.Or(e.FailedStep.ShortName(), values["step"])
	about := f.About
	for _, part := range e.Parts(f) {
		if part != f && e.Links[part].Relation.Kind != diagnose.SameAs {
			continue
		}
		for _, it := range part.Items {
			for _, name := range []string{"restarts", "container", "code", "image", "limit", "wait", "object"} {
				values[name] = cmp.Or(values[name], it.Values[name])
			}
			about = cmp.Or(about, it.About)
		}
		if part.Subject.Kind == observation.Pod && f.Subject.Kind != observation.Pod {
			about = cmp.Or(about, part.Subject)
		}
	}
	if delete(values, "about"); about.IsNamed() && f.Subject.Kind != observation.Message {
		values["about"] = about.String()
	}
	if it := speaker(f); it != f.Item {
		values["detail"], values["reason"] = it.Values["detail"], cmp.Or(values["reason"], it.Values["reason"])
	}
	return values
}

var ownerTag = regexp.MustCompile(`\[(?:Jira: ?"?([^\]"]+)"?|(sig-[\w-]+)|bz-([^\]]+))\]`)

func testOwner(f *diagnose.Finding) string {
	if tag := ownerTag.FindStringSubmatch(f.Subject.Name); tag != nil && f.Subject.Kind == observation.Test {
		return tag[1] + tag[2] + tag[3]
	}
	return ""
}

func (e explainer) asCause(cause diagnose.Cause) report.Finding {
	if cause.Child != nil {
		return e.asChildCause(cause)
	}
	finding, values := e.asFinding(cause.Finding), e.values(cause.Finding)
	for name, value := range values {
		values[name] = message.ShortenDigests(value)
	}
	values["detail"] = e.messageOf(cause.Finding).Quote(longName)
	finding.Message = e.original(cause.Finding)
	finding.Role, finding.Summary, finding.Why, finding.DecidedBy = report.Cause, e.headline(cause), whyOf(cause), idsOf(cause.Chain...)
	finding.Advice, finding.Retest = cause.Rule.Advice.Prose(values), cause.Rule.Retest
	finding.Signature, finding.Generic = e.signature(cause.Finding)
	finding.Led = count(e.Tests, func(test *diagnose.Finding) bool { return test != cause.Finding && e.Root(test) == cause.Finding })
	finding.Evidence = e.causeEvidence(cause.Finding, finding.Evidence)
	if cause.InCIPod {
		finding.Owner, finding.Retest = "the CI platform team", report.RetestYes
		finding.Advice = "The change was never tested. If it happens again, tell the CI platform team."
	}
	if cause.Outage() != nil {
		finding.Advice = "The outage has ended, so look at those minutes. " + finding.Advice
	}
	return finding
}

// whyOf gives the link that ties a cause to the failure, and its doubts.
func whyOf(cause diagnose.Cause) string {
	link := cause.Chain[min(1, len(cause.Chain)-1)]
	if link.Relation.Kind == diagnose.SameAs {
		link = cause.Chain[0]
	}
	why := link.Relation.Doc
	for _, link := range cause.Chain {
		for _, doubt := range link.Doubts {
			why += " But: " + doubt.Doc
		}
	}
	return why
}

// asChildCause keeps the child run's own words. Its evidence has links of its own, and paths below its own run.
func (e explainer) asChildCause(cause diagnose.Cause) report.Finding {
	finding := cause.Child.Finding
	finding.Summary, finding.Count, finding.Why, finding.DecidedBy = e.headline(cause), cause.Child.Runs, whyOf(cause), idsOf(cause.Chain...)
	finding.Evidence = slices.Concat([]report.Evidence{cause.Chain[0].Cause.Excerpt()}, finding.Evidence[:min(len(finding.Evidence), maxEvidence-1)])
	return finding
}
