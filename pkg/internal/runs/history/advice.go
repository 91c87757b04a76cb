package history

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// retest adjusts the cause's own retest advice, which was decided without the history.
func (t tally) retest(verdict report.Verdict) report.Retest {
	if t.cause.isKnownFlake() {
		return t.cause.Retest
	}
	switch verdict {
	case report.VerdictThisChange:
		return report.RetestNo
	case report.VerdictElsewhere:
		if t.passesAgain() {
			return report.RetestYes
		}
		return report.RetestLater
	case report.VerdictUnknown:
	}
	switch {
	case t.cause.Retest == report.RetestLater || t.endedBeforeTesting():
	case len(t.repeats) < len(t.onCommit):
		return report.RetestYes
	case len(t.repeats) > 1 && t.cause.Retest == report.RetestYes:
		return report.RetestLater // the problem should be transient, but it has not cleared yet
	case len(t.repeats) > 1:
		return report.RetestNo
	}
	return t.cause.Retest
}

// passesAgain is true when one of the job's newest runs shows that it can pass.
func (t tally) passesAgain() bool {
	return !t.ongoing() && slices.ContainsFunc(t.Newest, func(run RunRecord) bool {
		// An outage that only sibling jobs have seen began after this job's earlier passes.
		return run.passed() && (len(t.inSiblings) == 0 || t.Subject.before(run))
	})
}

// remedy returns the cause's advice and owner, without what the verdict contradicts.
func (t tally) remedy(verdict report.Verdict, retest report.Retest) (advice, owner string) {
	advice = withoutRetestAdvice(t.cause.Advice)
	switch {
	case verdict == report.VerdictThisChange && t.isEnvironment() && t.environmentWorked():
		return "Look for what this change asks of the environment that other changes do not.", ""
	case verdict == report.VerdictElsewhere && advice != "":
		advice = "For whoever owns it: " + advice
	case verdict == report.VerdictUnknown && retest == t.cause.Retest:
		advice = t.cause.Advice
	}
	return advice, t.cause.Owner
}

// withoutRetestAdvice drops a rule's sentences about retesting.
func withoutRetestAdvice(advice string) string {
	var kept []string
	keep := func(sentence string) {
		sentence = strings.TrimSpace(sentence)
		if sentence != "" && !strings.Contains(strings.ToLower(sentence), "retest") {
			kept = append(kept, sentence)
		}
	}
	start, quoted := 0, false
	for i := range len(advice) {
		if advice[i] == '`' {
			quoted = !quoted
		}
		if !quoted && strings.HasPrefix(advice[i:], ". ") {
			keep(advice[start : i+1])
			start = i + 1
		}
	}
	keep(advice[start:])
	return strings.Join(kept, " ")
}
