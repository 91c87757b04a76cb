package history

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// advise amends the cause's own advice, which was written without the history.
func (t tally) advise(h report.History) (string, report.Retest) {
	remedy := withoutRetestAdvice(t.cause.Advice)
	switch h.Verdict {
	case report.VerdictThisChange:
		if t.cause.Category == report.MergeConflict || t.cause.Category == report.BuildFailure && remedy != "" {
			return t.cause.Advice, report.RetestNo
		}
		retest := report.RetestNo
		if len(t.repeats) == 1 && t.cause.Retest != report.RetestNo && t.cause.Category != report.BuildFailure {
			retest = report.RetestUnknown // seen once, it may yet be a rare flake
		}
		return strings.TrimSpace("Look for the fault in this change. " + remedy), retest
	case report.VerdictElsewhere:
		if remedy != "" {
			remedy = " For whoever owns it: " + remedy
		}
		if h.NewestPassed > 0 && !t.ongoing() {
			if h.NewestSame > 0 {
				return "Other runs hit this too, on and off." + remedy, report.RetestYes
			}
			return "Other runs hit this too, and recent ones pass." + remedy, report.RetestYes
		}
		return "Other runs hit this too, and the job is still failing." + remedy, report.RetestLater
	case report.VerdictUnknown:
	}
	switch {
	case t.cause.Retest == report.RetestLater || t.endedBeforeTesting():
	case slices.ContainsFunc(t.onCommit, Run.passed):
		return t.cause.Advice, report.RetestYes
	case len(t.repeats) > 1:
		return strings.TrimSpace("The same failure twice on one commit is not luck: find its cause. " + remedy), report.RetestNo
	}
	return t.cause.Advice, t.cause.Retest
}

// withoutRetestAdvice drops the sentences about retesting, which the verdict may contradict.
func withoutRetestAdvice(advice string) string {
	var kept []string
	keep := func(sentence string) {
		if sentence = strings.TrimSpace(sentence); sentence != "" && !strings.Contains(strings.ToLower(sentence), "retest") {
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
