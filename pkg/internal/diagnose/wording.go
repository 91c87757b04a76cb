package diagnose

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const maxEvidence = 5

// values are the lead's captures, completed from the other sightings of the same trouble.
func (d *diagnosis) values(f *finding) rules.Values {
	values := maps.Clone(f.lead.Values)
	values["step"] = cmp.Or(d.failedName(), values["step"])
	for _, member := range d.family(f) {
		for _, it := range member.items {
			for _, name := range []string{"restarts", "container", "code", "image", "about", "limit", "wait", "object"} {
				if member == f || member.folded {
					values[name] = cmp.Or(values[name], it.Values[name])
				}
			}
		}
		if member.folded && member.is("pod") && !f.is("pod") {
			values["about"] = cmp.Or(values["about"], member.subject)
		}
	}
	if strings.HasSuffix(values["about"], "/unnamed") || f.is("message") {
		delete(values, "about")
	}
	return values
}

func (d *diagnosis) asFinding(f *finding) report.Finding {
	rule, values := f.lead.Rule, d.values(f)
	finding := report.Finding{
		Category: cmp.Or(f.category, report.None), Subject: f.subject, Rule: rule.ID, KnownIssue: rule.KnownIssue, Cluster: f.lead.file.Cluster, Namespace: f.namespace(),
		Summary: sentence(cmp.Or(rule.Summary.Prose(values), rules.Quote(f.lead.Evidence.Text))),
		Owner:   cmp.Or(testOwner(f), rule.Owner.Plain(values)),
	}
	// One occurrence may be told by several files, so the fullest telling counts.
	counts := map[*File]int{}
	for _, it := range f.items {
		if it.Rule == rule {
			counts[it.file] += it.Count
		}
		if first := it.First.Time; !first.IsZero() && (finding.FirstSeen.IsZero() || first.Before(finding.FirstSeen)) {
			finding.FirstSeen = first
		}
		if it.Last.Time.After(finding.LastSeen) {
			finding.LastSeen = it.Last.Time
		}
	}
	finding.Count = counts[f.lead.file]
	if f.kind() == brokenKind || f.kind() == stopKind {
		finding.Count = 1
	}
	// The finding's own line comes first, then one for each part of it, then its other tellings.
	for _, member := range d.family(f) {
		finding.Evidence = addEvidence(finding.Evidence, member.lead.Evidence)
		if line, found := d.lastWords(member); found {
			finding.Evidence = addEvidence(finding.Evidence, line)
		}
	}
	for _, it := range f.items {
		if len(finding.Evidence) < 3 {
			finding.Evidence = addEvidence(finding.Evidence, it.Evidence)
		}
	}
	return finding
}

func addEvidence(evidence []report.Evidence, more ...report.Evidence) []report.Evidence {
	opening := func(e report.Evidence) string { return observe.Cut(observe.Normalize(e.Text), 120) }
	for _, next := range more {
		repeats := slices.ContainsFunc(evidence, func(e report.Evidence) bool {
			return e.Path == next.Path && e.Line == next.Line && e.Text == next.Text || strings.Contains(observe.Normalize(e.Text), opening(next)) ||
				strings.Contains(observe.Normalize(next.Text), opening(e))
		})
		if !repeats && len(evidence) < maxEvidence {
			evidence = append(evidence, next)
		}
	}
	return evidence
}

func sentence(text string) string {
	if strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

var ownerTag = regexp.MustCompile(`\[(?:Jira: ?"?([^\]"]+)"?|(sig-[\w-]+)|bz-([^\]]+))\]`)

func testOwner(f *finding) string {
	if tag := ownerTag.FindStringSubmatch(f.subject); tag != nil && f.isTest() {
		return tag[1] + tag[2] + tag[3]
	}
	return ""
}

func (d *diagnosis) asCause(f *finding) report.Finding {
	finding := d.asFinding(f)
	rule, values := f.lead.Rule, d.values(f)
	finding.Role, finding.Why, finding.Retest = report.Cause, f.why, rule.Retest
	finding.Advice = cmp.Or(rule.Advice.Prose(values), "Read the evidence.")
	// A wait that names only its subject is as common as any timeout.
	finding.Generic = rule.Generic || f.category == report.Unknown
	reason := rule.Signature.Plain(values)
	if rule.Signature == "" {
		reason = cmp.Or(values["reason"]+values["detail"], values["value"])
	}
	parts := []string{rule.ID, stableSubject(f.subject), observe.Normalize(reason)}
	if f.category == report.CIInfrastructure && rule.Category != f.category {
		finding.Summary, finding.Owner, finding.Retest = "CI could not run the job's own pod. "+finding.Summary, "the CI platform team", report.RetestYes
		finding.Advice, parts[1] = "The change was never tested. Retest; if it repeats, tell the CI platform team.", ""
	}
	additions, more := d.additions(f)
	if outage := f.outage(); outage != nil {
		additions += "; that lasted " + outage.lasted() + " from " + outage.First.Time.Format("15:04 UTC") + ", as the tests failed"
		finding.Advice = "The outage has ended, so look at those minutes. " + finding.Advice
	}
	finding.Summary = strings.TrimSuffix(finding.Summary, ".") + additions + "."
	finding.Signature = signature(f.category, append(parts, more...)...)
	return finding
}

// additions continues a cause's summary with what its parts and victims add, and
// returns what of that tells two such failures apart.
func (d *diagnosis) additions(f *finding) (text string, distinctive []string) {
	const lastError = "; the last error in its log is "
	replicas, detailed := 0, false
	for _, member := range d.family(f) {
		switch {
		case member.folded && member.is(strings.Split(f.subject, "/")[0]):
			replicas++
		case member != f && !member.folded && !detailed && !member.lead.Rule.Supporting && member.lead.About != f.subject && member.lead.file.Role != PodLog:
			detailed = true
			inner := d.asFinding(member).Summary
			text += "; " + strings.ToLower(inner[:1]) + strings.TrimSuffix(inner[1:], ".")
			distinctive = append(distinctive, member.lead.Rule.ID)
		}
		if line, found := d.lastWords(member); found && !strings.Contains(text, lastError) {
			text += lastError + rules.Quote(observe.Shorten(line.Text, 200))
			distinctive = append(distinctive, observe.Normalize(line.Text))
		}
	}
	if replicas > 0 {
		text = " (and " + itoa(replicas) + " more like it)" + text
	}
	if f.is("node") {
		var names []string
		for _, victim := range d.standing(func(v *finding) bool { return v.is("operator") && v.root() == f && !v.lead.Rule.Supporting }) {
			names = append(names, victim.name())
		}
		if names != nil {
			text += "; that degrades " + rules.Quote(observe.Cut(strings.Join(names, ", "), 200))
		}
	}
	return text, distinctive
}

// lastWords is the last error in the log of a pod that crashed, or of a subject's controller.
func (d *diagnosis) lastWords(f *finding) (report.Evidence, bool) {
	var best report.Evidence
	bestRank, bestSeq := 0, 0
	consider := func(line report.Evidence, level logline.Level, seq int) {
		rank := 0
		switch {
		case level == logline.Fatal:
			rank = 3
		case level == logline.Error:
			rank = 2
		case level != logline.Debug && errorWords.MatchString(line.Text):
			rank = 1
		}
		if rank > bestRank || rank == bestRank && rank > 0 && seq > bestSeq {
			best, bestRank, bestSeq = line, rank, seq
		}
	}
	for _, file := range d.Files {
		if file.Pod != f.subject || bestRank > 0 {
			continue
		}
		for _, line := range file.Telling {
			consider(line.Evidence, line.Level, line.At.Seq)
		}
		for _, o := range file.Observations {
			if o.Rule.Kind.IsTrouble() {
				consider(o.Evidence, o.Level, o.Last.Seq)
			}
		}
	}
	return best, bestRank > 0
}

// stableSubject is a subject without what differs from run to run.
func stableSubject(subject string) string {
	switch kind, name := observe.Split(subject); kind {
	case "node", "machine", "hostedcluster", "nodepool", "clusterdeployment":
		return kind
	case "pod", "replicaset", "job":
		return kind + "/" + observe.Normalize(observe.Stem(name))
	case "test", "webhook", "operator", "policy":
		return subject
	}
	return observe.Normalize(subject)
}

func signature(category report.Category, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(category) + ":" + hex.EncodeToString(sum[:8])
}
