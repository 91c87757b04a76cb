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
		// Several files may report the same occurrence, so only one of them is counted.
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

// values are a finding's captures, completed from the other observations of the same problem.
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
	delete(values, "about")
	if about.IsNamed() && f.Subject.Kind != observation.Message {
		values["about"] = about.String()
	}
	if it := quotedItem(f); it != f.Item {
		values["detail"] = it.Values["detail"]
		values["reason"] = cmp.Or(values["reason"], it.Values["reason"])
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
	finding.Role = report.Cause
	finding.Summary = e.headline(cause)
	finding.Why = whyOf(cause)
	finding.DecidedBy = idsOf(cause.Chain...)
	finding.Advice = cause.Rule.Advice.Prose(values)
	finding.Retest = cause.Rule.Retest
	finding.Signature, finding.Generic = e.signature(cause.Finding)
	finding.Led = count(e.Tests, func(test *diagnose.Finding) bool { return test != cause.Finding && e.Root(test) == cause.Finding })
	finding.Evidence = e.causeEvidence(cause.Finding, finding.Evidence)
	if cause.InCIPod {
		finding.Owner = "the CI platform team"
		finding.Retest = report.RetestYes
		finding.Advice = "The change was never tested. If it happens again, tell the CI platform team."
	}
	if cause.Outage() != nil {
		finding.Advice = "The outage has ended, so look at those minutes. " + finding.Advice
	}
	return finding
}

// whyOf says what ties a cause to the failure, and what speaks against that.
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

// asChildCause reuses the finding of an aggregated job's child run. That evidence's links and paths point into the child run.
func (e explainer) asChildCause(cause diagnose.Cause) report.Finding {
	finding := cause.Child.Finding
	finding.Summary = e.headline(cause)
	finding.Count = cause.Child.Runs
	finding.Why = whyOf(cause)
	finding.DecidedBy = idsOf(cause.Chain...)
	fromChild := finding.Evidence[:min(len(finding.Evidence), maxEvidence-1)]
	finding.Evidence = slices.Concat([]report.Evidence{cause.Chain[0].Cause.Excerpt()}, fromChild)
	return finding
}
