package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/english"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// minWitnesses is how many other PRs must fail alike to clear this one.
	minWitnesses = 2
	// minComparable is how many runs must lack the failure to blame this change.
	minComparable = 10
	// suspiciousRepeats is how often a rare failure may strike one commit in a
	// row before the change is suspected of having made it worse.
	suspiciousRepeats = 3
)

// Judgement is a verdict, and the advice that follows from it.
type Judgement struct {
	History       report.History
	Advice, Owner string
	Retest        report.Retest
}

// Judge gives the verdict on the subject's first cause. The subject must have one.
func Judge(evidence Evidence) Judgement {
	t := count(evidence, evidence.Subject.Causes()[0])
	history := t.history()
	var grounds string
	history.Verdict, grounds = t.verdict()
	history.Reason = t.reason(history, grounds)
	retest := t.retest(history.Verdict)
	advice, owner := t.remedy(history.Verdict, retest)
	return Judgement{History: history, Advice: advice, Owner: owner, Retest: retest}
}

// ApplyTo returns a copy of the subject's report with the verdict and its advice.
func (j Judgement) ApplyTo(subject *report.Report) *report.Report {
	judged := *subject
	judged.History, judged.Advice, judged.Retest = &j.History, j.Advice, j.Retest
	judged.Findings = slices.Clone(subject.Findings)
	first := slices.IndexFunc(judged.Findings, func(f report.Finding) bool { return f.Role == report.Cause })
	cause := &judged.Findings[first]
	cause.Advice, cause.Owner, cause.Retest = j.Advice, j.Owner, j.Retest
	return &judged
}

// verdict returns, beside the verdict, a sentence with what the counts alone do not say.
func (t tally) verdict() (report.Verdict, string) {
	if t.Subject.unsure() {
		return report.VerdictUnknown, "The cause is too uncertain to blame or clear the change."
	}
	if t.cause.Category == report.MergeConflict && len(t.Subject.Pulls) > 0 {
		return report.VerdictThisChange, "The PR does not merge into its base branch."
	}
	file, exact := changedFileIn(t.cause, t.Changed)
	breaksBuild := exact && t.cause.Category == report.BuildFailure && !t.passesByItself()
	switch {
	case Unfetched(t.Subject.Gaps) && !breaksBuild:
		return report.VerdictUnknown, "Some of this run's files could not be read, and they may hold another failure."
	case t.witnessed() && breaksBuild:
		return report.VerdictUnknown, fmt.Sprintf("But the error is in %s, which this PR changes.", code(file))
	case t.witnessed():
		if doubt := t.doubtAboutClearing(); doubt != "" {
			return report.VerdictUnknown, doubt
		}
		return report.VerdictElsewhere, ""
	case breaksBuild:
		return report.VerdictThisChange, fmt.Sprintf("The error is in %s, which this PR changes.", code(file))
	}
	if doubt := t.doubtAboutBlaming(); doubt != "" {
		return report.VerdictUnknown, doubt
	}
	if signs := t.secondSigns(file); len(signs) > 0 {
		return report.VerdictThisChange, strings.Join(signs, " ")
	}
	return report.VerdictUnknown, "One sighting may be a rare flake."
}

// doubtAboutClearing says why witnesses are not enough, or is empty. Clearing a
// guilty PR gets a bug merged, so each way in which one could hide is checked.
func (t tally) doubtAboutClearing() string {
	for _, other := range t.Subject.Causes()[1:] {
		if !count(t.Evidence, other).witnessed() {
			return fmt.Sprintf("But this run also failed for %s, which other runs do not explain.", code(other.Subject))
		}
	}
	rare := 2*len(t.matches) < len(t.comparable) && !t.ongoing() && (len(t.inSiblings) == 0 || t.environmentWorked())
	if rare && len(t.repeats) >= suspiciousRepeats && len(t.repeats) == len(t.onCommit) {
		return fmt.Sprintf("But it struck all %d runs on this commit, so the change may have made a flake worse.", len(t.repeats))
	}
	if !slices.ContainsFunc(t.witnesses, func(run Run) bool { return run.within(windowOf(len(t.Subject.Pulls) > 0), t.Subject) }) {
		return "But that was over a week ago, so it may have been fixed and come back with this change."
	}
	if t.cause.Category == report.BuildFailure && t.passedAmongMatches() {
		return "But runs in between passed, so the base branch was not broken: each change may have made the same mistake."
	}
	return ""
}

// doubtAboutBlaming says why the failure's absence elsewhere proves nothing, or is empty.
func (t tally) doubtAboutBlaming() string {
	switch {
	case t.Failure != "":
		return "Other runs could not be compared: " + t.Failure + "."
	case len(t.witnesses) > 0 && len(distinctPulls(t.witnesses)) < minWitnesses:
		return "One other PR is too few to tell: it may be broken too."
	case len(t.witnesses) > 0:
		return "The runs do not name their authors, so these may be stacked changes that share a bug."
	case len(t.alike) > 0:
		return fmt.Sprintf("%s ended in a like way, but the cause is too vague to call it the same.", english.Count(len(t.alike), "run"))
	case t.Unread > 0:
		return "So its absence proves nothing."
	case t.SiblingsUnlisted:
		return "The repository's other jobs could not be listed, and they may have it too."
	case t.endedBeforeTesting():
		return untested
	case len(t.comparable) == 0:
		return "There is nothing to compare with."
	case len(t.comparable) < minComparable:
		return "That is too few to tell."
	case slices.ContainsFunc(t.onCommit, Run.passed):
		return "The job also passed on this commit, so the failure comes and goes."
	case t.Subject.Job.Type == "periodic" && len(t.Subject.Pulls) == 0:
		return "It is new, but a periodic tests no one change."
	case t.mayBeAnOutage():
		return "But the cause lies in the environment, and this may be the first change that an outage has struck."
	}
	return ""
}

func (t tally) secondSigns(changedFile string) []string {
	var signs []string
	if len(t.repeats) > 1 {
		signs = append(signs, fmt.Sprintf("It struck %d of %d runs on this commit.", len(t.repeats), len(t.onCommit)))
	}
	if t.isEnvironment() && t.environmentWorked() {
		signs = append(signs, "Other runs passed in between.")
	}
	if previous, ok := t.previousPassed(); ok {
		signs = append(signs, fmt.Sprintf("The job passed on the commit before, %s.", code(fmt.Sprintf("%.7s", previous.head()))))
	}
	if changedFile != "" {
		signs = append(signs, fmt.Sprintf("The error names %s, which this PR changes.", code(changedFile)))
	}
	return signs
}
