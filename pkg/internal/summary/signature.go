package summary

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// signature is equal for the same bug in another run. It is made from the parts of
// the message and from its subject, and is generic when unrelated failures would share it.
func (e explainer) signature(f *diagnose.Finding) (signature string, generic bool) {
	who, why, generic := e.identify(f)
	if f.InCIPod {
		who = ""
	}
	parts := []string{who, why}
	if part := e.mainPart(f); part != nil && !e.messageOf(f).IsSpecific() {
		parts = append(parts, part.Rule.ID)
	}
	if line := e.lastLogError(f); line != nil {
		parts = append(parts, message.Parse(line.Message).Key())
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(e.Category(f)) + ":" + hex.EncodeToString(sum[:8]), generic
}

// identify returns what failed and why. Who is empty when the reason alone identifies the bug.
func (e explainer) identify(f *diagnose.Finding) (who, why string, generic bool) {
	values, m := e.values(f), e.messageOf(f)
	who, generic = stableSubject(f.Subject), f.Rule.Generic || f.Category == report.Unknown
	line := e.outputError(f)
	switch {
	case f.Subject.Kind == observation.Operator && f.Rule.Signature == "" && m.IsUnique():
		// Which of its controllers complain, and so its reason, depends on when and where its state was read.
		return who, m.Key(), generic && quotedItem(f) == f.Item
	case f.Rule.Kind == rules.Broken && quotedItem(f) != f.Item:
		// The finding's own rule captured no reason, so another observation supplied the message.
		return who, message.Normalize(values["reason"]) + " " + m.FullKey(), false
	case line != nil && (f.Rule.BuiltIn() || f.Rule.Signature == ""):
		said := message.Parse(line.Message)
		// What an installer prints around its timeout, such as that it gathered no logs, fits any cause.
		return e.placeOf(said), said.Key(), f.Category == report.InstallTimeout && generic
	case f.Rule.Signature != "":
		values["detail"] = m.FullKey()
		return who, message.Normalize(f.Rule.Signature.Plain(values)), generic
	case f.Subject.Kind == observation.Test:
		return e.identifyTest(f)
	case f.IsUnmatched && m.IsSpecific():
		return e.placeOf(m), m.Key(), generic
	case f.IsUnmatched:
		return e.FailedStep.ShortName(), m.FullKey(), true
	}
	return who, message.Normalize(values["reason"]) + " " + cmp.Or(m.FullKey(), values["value"]), generic
}

// placeOf is the step and file of an error that much code could produce. It is
// empty for an error that identifies the bug, since any step may run the faulty tool.
func (e explainer) placeOf(m *message.Message) string {
	switch {
	case m.IsUnique():
		return ""
	case len(m.Positions) > 0:
		return e.FailedStep.ShortName() + " " + path.Base(m.Positions[0].File)
	}
	return e.FailedStep.ShortName()
}

// identifyTest includes the test's name only when the message alone does not identify the bug.
func (e explainer) identifyTest(f *diagnose.Finding) (who, why string, generic bool) {
	m, name := f.Message(), stableSubject(f.Subject)
	switch {
	case e.copies(f) > 0 && f.SharedReason() != "":
		return "", f.SharedReason(), f.Rule.Generic
	case m.IsSpecific() && m.IsUnique():
		// Any test may be the first to meet the bug.
		return "", m.Key(), f.Rule.Generic
	}
	return name, m.Key(), f.Rule.Generic || m.IsEmpty() || vocabulary.Name.UmbrellaTest.In(f.Subject.Name)
}

// stableSubject is a subject without what differs from run to run.
func stableSubject(subject observation.Subject) string {
	switch subject.Kind {
	case observation.Test:
		return plainName(subject.Name)
	case observation.Webhook, observation.Operator, "policy":
		return subject.String()
	case observation.Pod, observation.ReplicaSet, "job":
		subject.Name = observation.WorkloadName(subject.Name)
	}
	if vocabulary.Kind.Generated.Has(subject) {
		return string(subject.Kind)
	}
	return message.Normalize(subject.String())
}
