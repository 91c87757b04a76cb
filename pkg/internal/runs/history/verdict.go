package history

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

const (
	// minWitnesses is how many other PRs must fail alike to clear this one.
	minWitnesses = 2
	// minComparable is how many runs must lack the failure to blame this change.
	// Half as many will do when the failure is in the PR's own files.
	minComparable = 10
	// suspiciousRepeats is how often a rare failure may hit one PR in a row
	// before the change is suspected of having made it worse.
	suspiciousRepeats = 3
	// freshPass is for how long another change's pass counts as proof that the base branch builds.
	freshPass = 24 * time.Hour
)

// verdict judges one failure, and returns a sentence with what the counts alone do not say.
func (t tally) verdict() (report.Verdict, string) {
	if t.Subject.unsure() {
		return report.VerdictUnknown, "The cause is too uncertain to compare."
	}
	if t.cause.Category == report.MergeConflict && !t.Subject.testsBranch() {
		return report.VerdictThisChange, "The PR does not merge into its base branch."
	}
	breaksBuild := t.link.exact && t.cause.Category == report.BuildFailure && !t.cause.isTransient()
	switch {
	case Unfetched(t.Subject.Gaps) && !breaksBuild:
		return report.VerdictUnknown, "Some of this run's files could not be read, and they may hold another failure."
	case t.witnessed() && breaksBuild:
		return report.VerdictUnknown, fmt.Sprintf("But the error is in %s, which this PR changes.", code(t.link.file))
	case t.witnessed():
		if doubt := t.doubtAboutClearing(); doubt != "" {
			return report.VerdictUnknown, doubt
		}
		return report.VerdictElsewhere, ""
	case breaksBuild:
		return report.VerdictThisChange, t.link.sentence
	}
	if doubt := t.doubtAboutBlaming(); doubt != "" {
		return report.VerdictUnknown, doubt
	}
	if signs := t.reasonsToBlame(); len(signs) > 0 {
		return report.VerdictThisChange, strings.Join(signs, " ")
	}
	return report.VerdictUnknown, "One occurrence may be a rare flake."
}

// doubtAboutClearing says why the witnesses are not enough, or is empty. Wrongly clearing
// a PR gets a bug merged, so it checks each way in which a bug could look like a known failure.
func (t tally) doubtAboutClearing() string {
	noOutage := len(t.inSiblings) == 0 || t.environmentWorked()
	rare := 2*len(t.alike) < len(t.comparable) && !t.ongoing() && noOutage
	isRecent := func(run RunRecord) bool { return run.within(windowOf(!t.Subject.testsBranch()), t.Subject) }
	hitEveryRun := len(t.repeats) == len(t.onCommit)
	switch {
	case rare && hitEveryRun && len(t.repeats) > 1 && t.cause.Category == report.ScriptFailure && !t.isEnvironment():
		return fmt.Sprintf("But it occurred in all %d runs on this commit, so each change may have made the same mistake.", len(t.repeats))
	case rare && hitEveryRun && len(t.repeats) >= suspiciousRepeats:
		return fmt.Sprintf("But it occurred in all %d runs on this commit, so the change may have made a flake worse.", len(t.repeats))
	case !slices.ContainsFunc(t.witnesses, isRecent):
		return "But that was over a week ago, so it may have been fixed and come back with this change."
	case t.mayBeACommonMistake() && t.passedAmongMatches():
		return "But runs in between passed, so the base branch was not broken: each change may have made the same mistake."
	}
	return ""
}

// mayBeACommonMistake is true for what many PRs get wrong alike, such as a file that was not regenerated.
func (t tally) mayBeACommonMistake() bool {
	job := t.Subject.Job
	isCheck := slices.ContainsFunc(strings.Split(job.Name+"-"+job.FailedStep, "-"), func(word string) bool {
		return strings.HasSuffix(word, "lint") || strings.HasSuffix(word, "fmt") || word == "verify" || word == "vet"
	})
	failedCheck := isCheck && t.cause.Category == report.ScriptFailure && !t.isEnvironment()
	return t.cause.Category == report.BuildFailure || failedCheck
}

// doubtAboutBlaming says why the failure's absence elsewhere proves nothing, or is empty.
func (t tally) doubtAboutBlaming() string {
	needed := minComparable
	if t.link.file != "" {
		needed /= 2
	}
	switch {
	case t.Failure != "":
		return "Other runs could not be compared: " + t.Failure + "."
	case !t.isNew():
		return t.whyMatchesFallShort()
	case t.cause.isKnownFlake(), t.cause.KnownIssue != "" && t.cause.at >= len(t.Subject.Causes()):
		return "But a known issue covers it."
	case t.Unread > 0:
		return "So its absence proves nothing."
	case t.SiblingsUnlisted:
		return "The repository's other jobs could not be listed, and they may have it too."
	case t.endedBeforeTesting():
		return untested
	case len(t.comparable) == 0:
		return "There is nothing to compare with."
	case len(t.comparable) < needed:
		return "That is too few to tell."
	case slices.ContainsFunc(t.onCommit, RunRecord.passed):
		return "The job also passed on this commit, so the failure comes and goes."
	case len(t.repeats) < len(t.onCommit):
		return "Another run on this commit got as far without it, so the failure comes and goes."
	case t.Subject.Job.Type == "periodic" && t.Subject.testsBranch():
		return "So it is new."
	case t.mayBeAnOutage():
		return "But the cause is in the environment, and this may be the first change that an outage has hit."
	}
	return ""
}

// whyMatchesFallShort explains why the other runs with this failure are too few, or too different, to clear the change.
func (t tally) whyMatchesFallShort() string {
	hasOtherMessage := func(run RunRecord) bool { return !run.failedWith(t.cause) }
	switch {
	case len(t.witnesses) > 0 && len(distinctPulls(t.witnesses)) >= minWitnesses:
		return "The runs do not name their authors, so these may be stacked changes that share a bug."
	case !t.cause.Generic && slices.ContainsFunc(slices.Concat(t.alike, t.further), hasOtherMessage):
		return "So the test is flaky, but this may be a new way for it to fail."
	case len(t.witnesses) > 0:
		return "One other PR is too few to tell: it may be broken too."
	case len(t.alike)+len(t.further) > 0:
		return english.Count(len(t.alike)+len(t.further), "run") + " failed similarly, but the cause is too vague to call it the same."
	case t.seenOnBranch():
		return "A periodic or postsubmit has shown it too, but this job has passed since."
	}
	return "Another job of this repository has shown something like it."
}

// reasonsToBlame lists what links a failure that other runs lack to the change. A pass on
// the previous commit does not count, since that is also true of most flakes.
func (t tally) reasonsToBlame() []string {
	var signs []string
	if t.link.file != "" {
		signs = append(signs, t.link.sentence)
	}
	commits := map[string]bool{}
	for _, run := range t.streak() {
		commits[run.head()] = true
	}
	switch {
	case len(commits) > 1:
		signs = append(signs, fmt.Sprintf("It occurred in %d runs in a row on this PR.", len(t.streak())))
	case len(t.repeats) > 1:
		signs = append(signs, fmt.Sprintf("It occurred in %d of %d runs on this commit.", len(t.repeats), len(t.onCommit)))
	}
	if t.isEnvironment() && t.environmentWorked() {
		signs = append(signs, "Other runs passed in between.")
	}
	if len(signs) == 0 && t.isErrorInSource() && t.baseBuilds() {
		signs = append(signs, "A compile or lint error does not come and go, and other runs got past it within a day of this one.")
	}
	return signs
}

// isErrorInSource is true for a compiler's or linter's error, unless the PR is known to change no file of that language.
func (t tally) isErrorInSource() bool {
	if t.cause.Category != report.BuildFailure || t.cause.Generic || t.isEnvironment() {
		return false
	}
	file := t.cause.sourceFile()
	sameLanguage := func(changed string) bool { return path.Ext(changed) == path.Ext(file) }
	return file != "" && (len(t.Changed) == 0 || slices.ContainsFunc(t.Changed, sameLanguage))
}

// baseBuilds is true when another change got through the build at about the same time.
func (t tally) baseBuilds() bool {
	return slices.ContainsFunc(t.comparable, func(run RunRecord) bool { return run.within(freshPass, t.Subject) })
}
