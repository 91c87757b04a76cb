package history

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

const (
	maxTests      = 10
	summaryLength = 240
)

// Judgement is a verdict, and the advice that follows from it.
type Judgement struct {
	History       report.History
	Advice, Owner string
	Retest        report.Retest
	// lead is the failure that the verdict is about.
	lead failure
}

// judged is one failure with its own verdict.
type judged struct {
	tally
	verdict report.Verdict
	// grounds explains the verdict where the counts alone do not.
	grounds string
}

// Judge gives each of the subject's failures a verdict. The change is blamed if it caused any
// one of them, and cleared only if all are cleared. The subject must have a cause.
func Judge(evidence Evidence) Judgement {
	var all []judged
	for _, t := range talliesOf(evidence) {
		verdict, grounds := t.verdict()
		all = append(all, judged{t, verdict, grounds})
	}
	// Without evidence that separates the failures, keep the diagnosis's order.
	canCompare := len(evidence.Others) > 0 && !evidence.Subject.unsure()
	if canCompare || slices.ContainsFunc(all, judged.isBlamed) {
		slices.SortStableFunc(all, func(a, b judged) int { return a.urgency() - b.urgency() })
	}
	lead := all[0]
	if lead.verdict == report.VerdictElsewhere {
		if doubt := doubtAboutRun(all); doubt != "" {
			lead.verdict, lead.grounds = report.VerdictUnknown, doubt
		}
	}

	history := lead.history()
	history.Verdict = lead.verdict
	history.Tests = testHistories(all)
	history.Reason = lead.reason(history, lead.grounds, otherFailures(all))
	retest := lead.retest(lead.verdict)
	if lead.verdict == report.VerdictElsewhere && !lead.cause.isKnownFlake() && slices.ContainsFunc(all, judged.ongoing) {
		retest = report.RetestLater
	}
	advice, owner := lead.remedy(lead.verdict, retest)
	return Judgement{History: history, Advice: advice, Owner: owner, Retest: retest, lead: lead.cause}
}

func (j judged) isBlamed() bool { return j.verdict == report.VerdictThisChange }

func (j judged) isCleared() bool { return j.verdict == report.VerdictElsewhere }

// urgency orders failures by how much the author needs to see them. A generic one is too vague to go first.
func (j judged) urgency() int {
	mayLead := !j.cause.Generic || j.cause.at == 0
	switch {
	case j.isBlamed() && mayLead:
		return 0
	case j.isCleared() || j.cause.isKnownFlake():
		return 3
	case !mayLead:
		return 4
	case j.isNew():
		return 1
	}
	return 2
}

// doubtAboutRun says what else in the run could hide a bug behind its known failure, or is empty.
func doubtAboutRun(all []judged) string {
	if at := slices.IndexFunc(all, func(j judged) bool { return !j.isCleared() }); at >= 0 {
		return fmt.Sprintf("But this run also failed for %s, which other runs do not explain.", all[at].cause.name())
	}
	if tests := all[0].Subject.FailedTests; len(tests) >= report.MaxFailedTests && tests[len(tests)-1].CausedBy == "" {
		return "But more tests failed than could be compared."
	}
	if line, found := all[0].unexplainedError(); found {
		return fmt.Sprintf("But this run also printed %s, which other runs do not.", code(line.Text))
	}
	return ""
}

// otherFailures summarises the failures other than the first.
func otherFailures(all []judged) string {
	others := all[1:]
	known := len(slices.DeleteFunc(slices.Clone(others), func(j judged) bool { return !j.isCleared() }))
	switch {
	case known == 0:
		return ""
	case len(others) == 1:
		return "This run's other failure is known from other runs."
	case known == len(others):
		return fmt.Sprintf("This run's %d other failures are known from other runs.", known)
	}
	return fmt.Sprintf("Other runs explain %d of this run's %d other failures.", known, len(others))
}

func testHistories(all []judged) []report.TestHistory {
	var tests []report.TestHistory
	for _, j := range all {
		if j.cause.test != nil && len(j.comparable) > 0 && len(tests) < maxTests {
			tests = append(tests, report.TestHistory{Name: j.cause.test.Name, Failed: len(j.failedTheTest()), Runs: len(j.comparable)})
		}
	}
	return tests
}

// lackingWitnesses returns the failures that more runs could show to be unrelated to the change.
func lackingWitnesses(evidence Evidence) []tally {
	return slices.DeleteFunc(talliesOf(evidence), func(t tally) bool { return t.cause.Generic || t.witnessed() })
}

// ApplyTo returns a copy of the subject's report with the verdict and its advice.
// The failure that the verdict is about becomes its first cause.
func (j Judgement) ApplyTo(subject *report.Report) *report.Report {
	r := *subject
	r.History, r.Advice, r.Retest = &j.History, j.Advice, j.Retest
	r.Findings = slices.Clone(subject.Findings)
	cause := j.lead.Finding
	cause.Advice, cause.Owner, cause.Retest = j.Advice, j.Owner, j.Retest
	if j.lead.at >= 0 {
		r.Findings = slices.Delete(r.Findings, j.lead.at, j.lead.at+1)
	}
	r.Findings = slices.Insert(r.Findings, 0, cause)
	if j.lead.at != 0 {
		r.Category, r.Signature = cause.Category, cause.Signature
		r.Summary = withOtherTests(j.lead, len(r.FailedTests))
	}
	return &r
}

func withOtherTests(lead failure, failedTests int) string {
	if lead.test == nil || failedTests < 2 || failedTests >= report.MaxFailedTests {
		return lead.Summary
	}
	summary := lead.Summary + " " + english.Count(failedTests-1, "more test") + " failed."
	if utf8.RuneCountInString(summary) > summaryLength {
		return lead.Summary
	}
	return summary
}
