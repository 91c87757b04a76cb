package explain

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/reason"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// signature is equal for the same bug in another run: it comes from the reason and
// who gave it. It is generic when unrelated failures would share it.
func (e explainer) signature(f *diagnose.Finding) (signature string, generic bool) {
	values := e.values(f)
	// All of the message's first line counts, since a second sentence may name the field that was refused.
	firstLine, _, _ := strings.Cut(values["detail"], "\n")
	if f.Subject.Kind == observe.Test || !reason.IsSpecific(firstLine) {
		firstLine = reason.First(values["detail"])
	}
	who, why := stableSubject(f.Subject), observe.Normalize(values["reason"]+" "+cmp.Or(firstLine, values["value"]))
	generic = f.Rule.Generic || f.Category == report.Unknown
	switch line := e.outputError(f); {
	case line != nil && (f.Rule.BuiltIn() || f.Rule.Signature == ""):
		who, why, generic = "", reason.Key(line.Message), false
	case f.Rule.Signature != "":
		why = observe.Normalize(f.Rule.Signature.Plain(values))
	case f.Subject.Kind == observe.Test && e.copies(f) > 0:
		who, why = "", f.SharedReason()
	case f.IsUnmatched && reason.IsSpecific(values["detail"]), f.Subject.Kind == observe.Test && reason.IsSpecific(values["detail"]) && reason.IsUnique(values["detail"]):
		// Any step may run the tool, and any test may be the first to meet the bug.
		who, why = "", reason.Key(values["detail"])
	case f.Subject.Kind == observe.Test && platform.Name.UmbrellaTest.In(f.Subject.Name):
		generic = true
	case f.IsUnmatched:
		who, generic = e.FailedStep.ShortName(), true
	}
	// The rule that leads knew no reason, and another has given the subject's own message.
	if f.Rule.Kind == rules.Broken && f.Values["detail"] == "" && values["detail"] != "" {
		why, generic = cmp.Or(values["reason"], reason.Key(values["detail"])), false
	}
	if f.InCIPod {
		who = ""
	}
	parts := []string{who, why}
	if part := e.mainPart(f); part != nil && !reason.IsSpecific(values["detail"]) {
		parts = append(parts, part.Rule.ID)
	}
	if line := e.lastLogError(f); line != nil {
		parts = append(parts, reason.Key(line.Message))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(e.Category(f)) + ":" + hex.EncodeToString(sum[:8]), generic
}

// stableSubject is a subject without what differs from run to run.
func stableSubject(subject observe.Subject) string {
	switch subject.Kind {
	case observe.Test:
		return plainName(subject.Name)
	case observe.Webhook, observe.Operator, "policy":
		return subject.String()
	case observe.Pod, observe.ReplicaSet, "job":
		subject.Name = observe.WorkloadName(subject.Name)
	}
	if platform.Kind.Generated.Has(subject) {
		return string(subject.Kind)
	}
	return observe.Normalize(subject.String())
}
