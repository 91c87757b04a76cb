package history

import (
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

const maxExamples = 3

// tally is the evidence sorted with respect to one failure. Its lists have the newest run first.
type tally struct {
	Evidence
	cause failure
	link  fileLink
	// comparable are the other runs that got as far, alike those with any sign of
	// the failure, and matches those that confirm it.
	comparable, alike, matches []RunRecord
	// further are the job's more distant runs with any sign of it, and inSiblings other jobs' runs.
	further, inSiblings []RunRecord
	// witnesses are the runs of any job that confirm it.
	witnesses []RunRecord
	// onPull holds the subject and its PR's other runs that got as far, and onCommit
	// those of the same commit. repeats are the runs on that commit that show the failure.
	onPull, onCommit, repeats []RunRecord
}

// talliesOf counts each of the subject's failures, its causes first.
func talliesOf(evidence Evidence) []tally {
	for _, runs := range []*[]RunRecord{&evidence.Others, &evidence.Further, &evidence.Own, &evidence.Newest, &evidence.Siblings} {
		*runs = withTestIndex(newestFirst(*runs))
	}
	evidence.Subject = withTestIndex([]RunRecord{evidence.Subject})[0]
	var tallies []tally
	for _, f := range failuresOf(evidence.Subject.Report) {
		tallies = append(tallies, count(evidence.withoutUnread(f), f))
	}
	return tallies
}

func count(evidence Evidence, f failure) tally {
	subject := evidence.Subject
	gotAsFar := func(run RunRecord) bool { return run.gotAsFarAs(subject, f) }
	shows := func(run RunRecord) bool { return run.shows(f) }
	confirms := func(run RunRecord) bool { return run.confirms(f) }

	t := tally{Evidence: evidence, cause: f, link: f.linkTo(evidence.Changed)}
	t.comparable = filter(evidence.Others, gotAsFar)
	t.alike = filter(t.comparable, shows)
	t.matches = filter(t.alike, confirms)
	t.further = filter(evidence.Further, shows)
	t.inSiblings = t.outageInSiblings()
	t.onPull = newestFirst(append(filter(evidence.Own, gotAsFar), subject))
	t.onCommit = filter(t.onPull, func(run RunRecord) bool {
		return run.is(subject) || (subject.head() != "" && run.head() == subject.head())
	})
	t.repeats = filter(t.onCommit, func(run RunRecord) bool { return run.is(subject) || shows(run) })

	occurrences := newestFirst(slices.Concat(t.alike, t.further, t.inSiblings))
	t.witnesses = filter(occurrences, confirms)
	if !t.witnessed() && t.flakesInManyWays() {
		t.witnesses = filter(occurrences, func(run RunRecord) bool { return !run.unsure() })
	}
	return t
}

// witnessed is true when two other authors' PRs, or one run with no PR, failed alike.
func (t tally) witnessed() bool {
	if slices.ContainsFunc(t.witnesses, RunRecord.testsBranch) {
		return true
	}
	return t.Subject.hasKnownAuthors() && len(distinctPulls(filter(t.witnesses, RunRecord.hasKnownAuthors))) >= minWitnesses
}

// flakesInManyWays reports whether a test may be matched by name alone: its message varies from
// run to run, the PR is known not to touch it, and the PR's runs do not repeat one message.
func (t tally) flakesInManyWays() bool {
	if t.cause.test == nil || t.cause.Generic || len(t.Changed) == 0 || t.link.file != "" {
		return false
	}
	messages := map[string]bool{}
	for _, run := range slices.Concat(t.alike, t.further) {
		if test, found := run.sameTest(t.cause); found {
			messages[test.Signature] = true
		}
	}
	return len(messages) > 1 && !slices.ContainsFunc(t.Own, func(run RunRecord) bool { return run.failedWith(t.cause) })
}

// outageInSiblings returns the other jobs' runs that show the failure. A job is left out if this job
// passed between such a run and the subject: that job may always fail, without affecting this one.
func (t tally) outageInSiblings() []RunRecord {
	alike := filter(t.Siblings, func(run RunRecord) bool { return !t.cause.Generic && run.shows(t.cause) })
	passes := filter(slices.Concat(t.Others, t.Own), RunRecord.passed)
	apart := filter(alike, func(run RunRecord) bool {
		return slices.ContainsFunc(passes, func(pass RunRecord) bool { return run.before(pass) == pass.before(t.Subject) })
	})
	return filter(alike, func(run RunRecord) bool {
		return !slices.ContainsFunc(apart, func(other RunRecord) bool { return other.Job.Name == run.Job.Name })
	})
}

// seenOnBranch is true when a periodic or a postsubmit shows the failure, even if it is not a witness.
func (t tally) seenOnBranch() bool {
	return slices.ContainsFunc(t.Siblings, func(run RunRecord) bool { return run.testsBranch() && !t.cause.Generic && run.shows(t.cause) })
}

// isNew is true when no run without the change shows the failure.
func (t tally) isNew() bool {
	return len(t.alike)+len(t.further)+len(t.inSiblings) == 0 && !t.seenOnBranch()
}

// streak returns the subject and its PR's runs next to it in time, as far as they all show the failure.
func (t tally) streak() []RunRecord {
	at := slices.IndexFunc(t.onPull, t.Subject.is)
	from, to := at, at+1
	for from > 0 && t.onPull[from-1].shows(t.cause) {
		from--
	}
	for to < len(t.onPull) && t.onPull[to].shows(t.cause) {
		to++
	}
	return t.onPull[from:to]
}

// ongoing is true when the two newest runs both have the failure.
func (t tally) ongoing() bool {
	return !t.cause.Generic && len(t.Newest) >= 2 && t.Newest[0].failedWith(t.cause) && t.Newest[1].failedWith(t.cause)
}

// passedAmongMatches is true when a run passed between the subject and its
// nearest two matches, so that no single breakage explains them all.
func (t tally) passedAmongMatches() bool {
	unbroken := 0
	earlier := filter(t.comparable, func(run RunRecord) bool { return run.before(t.Subject) })
	later := slices.Clone(t.comparable[:len(t.comparable)-len(earlier)])
	slices.Reverse(later)
	for _, side := range [][]RunRecord{earlier, later} {
		if green := slices.IndexFunc(side, RunRecord.passed); green >= 0 {
			side = side[:green]
		}
		unbroken += len(filter(side, func(run RunRecord) bool { return run.failedWith(t.cause) }))
	}
	return unbroken < min(len(t.matches), minWitnesses)
}

// siblingWitnesses are the witnesses among other jobs' runs.
func (t tally) siblingWitnesses() []RunRecord {
	return filter(t.witnesses, func(run RunRecord) bool { return slices.ContainsFunc(t.inSiblings, run.is) })
}

// history returns the counts, without a verdict.
func (t tally) history() report.History {
	h := report.History{
		Runs:          len(t.Others),
		Failed:        len(t.Others) - len(filter(t.Others, RunRecord.passed)),
		Comparable:    len(t.comparable),
		SameSignature: len(t.matches),
		Pulls:         len(distinctPulls(slices.Concat(t.comparable, t.witnesses))),
		SamePulls:     len(distinctPulls(t.witnesses)),
		Unread:        t.Unread,
		CommitRuns:    len(t.onCommit),
		CommitSame:    len(t.repeats),
		Newest:        len(t.Newest),
		NewestPassed:  len(filter(t.Newest, RunRecord.passed)),
	}
	if !t.cause.Generic {
		h.NewestSame = len(filter(t.Newest, func(run RunRecord) bool { return run.failedWith(t.cause) }))
	}
	for _, run := range t.siblingWitnesses() {
		h.OtherJobs = append(h.OtherJobs, run.Job.Name)
	}
	h.OtherJobs = slices.Compact(slices.Sorted(slices.Values(h.OtherJobs)))
	if len(t.witnesses) > 0 {
		h.FirstSeen, h.LastSeen = t.witnesses[len(t.witnesses)-1].Job.Started, t.witnesses[0].Job.Started
		for _, run := range t.Newest {
			if run.failedWith(t.cause) && run.Job.Started.After(h.LastSeen) {
				h.LastSeen = run.Job.Started
			}
		}
	}
	h.Examples = t.examples()
	if t.Subject.testsBranch() {
		h.LastGreen, h.FirstRed = t.turnedRed()
	}
	return h
}

// examples links the runs that the verdict is based on, so that a reader can check it.
func (t tally) examples() (pages []string) {
	runs := t.witnesses
	if len(runs) == 0 {
		runs = t.failedTheTest()
	}
	if onBranch := filter(runs, RunRecord.testsBranch); len(onBranch) < len(runs) {
		runs = slices.Concat(onBranch[:min(len(onBranch), 1)], distinctPulls(runs))
	}
	for _, run := range runs[:min(len(runs), maxExamples)] {
		pages = append(pages, run.Job.URL)
	}
	return pages
}

func (t tally) failedTheTest() []RunRecord {
	return filter(t.alike, func(run RunRecord) bool { return run.failedTest(t.cause) })
}

func (t tally) turnedRed() (lastGreen, firstRed *report.Run) {
	red := t.Subject
	for _, run := range newestFirst(slices.Concat(t.Others, t.Own)) {
		switch {
		case !run.before(t.Subject):
		case run.passed():
			return run.link(), red.link()
		default:
			red = run
		}
	}
	return nil, nil
}
