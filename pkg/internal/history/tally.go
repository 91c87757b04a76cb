package history

import (
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

const maxExamples = 3

// tally is the evidence sorted with respect to one cause. Its lists have the newest run first.
type tally struct {
	Evidence
	cause report.Finding
	// comparable got as far as the cause, and alike failed with its signature.
	// matches are those of alike that confirm it.
	comparable, alike, matches []Run
	// inSiblings confirm it in other jobs, and witnesses are those and matches.
	inSiblings, witnesses []Run
	// onCommit holds the subject and the comparable runs of the same commit;
	// repeats are those that failed alike.
	onCommit, repeats []Run
}

func count(evidence Evidence, cause report.Finding) tally {
	evidence = evidence.withoutUnread(cause)
	evidence.Others, evidence.Own, evidence.Newest = newestFirst(evidence.Others), newestFirst(evidence.Own), newestFirst(evidence.Newest)
	subject := evidence.Subject
	gotAsFar := func(run Run) bool { return run.gotAsFarAs(subject, cause) }
	failedAlike := func(run Run) bool { return run.failedWith(cause) }

	t := tally{Evidence: evidence, cause: cause}
	t.comparable = filter(evidence.Others, gotAsFar)
	t.alike = filter(t.comparable, failedAlike)
	t.matches = filter(t.alike, func(run Run) bool { return run.confirms(cause) })
	t.inSiblings = t.outageInSiblings()
	t.witnesses = newestFirst(slices.Concat(t.matches, t.inSiblings))
	retests := filter(evidence.Own, func(run Run) bool {
		return subject.head() != "" && run.head() == subject.head() && gotAsFar(run)
	})
	t.onCommit = append([]Run{subject}, retests...)
	t.repeats = append([]Run{subject}, filter(retests, failedAlike)...)
	return t
}

// witnessed is true when two other authors' PRs, or one run with no PR, failed alike.
func (t tally) witnessed() bool {
	if slices.ContainsFunc(t.witnesses, func(run Run) bool { return len(run.Pulls) == 0 }) {
		return true
	}
	return t.Subject.hasKnownAuthors() && len(distinctPulls(filter(t.witnesses, Run.hasKnownAuthors))) >= minWitnesses
}

// newestAlike counts how many of the very latest runs failed alike, one after another.
func (t tally) newestAlike() int {
	if i := slices.IndexFunc(t.Newest, func(run Run) bool { return !run.failedWith(t.cause) }); i >= 0 {
		return i
	}
	return len(t.Newest)
}

// ongoing is true while the failure strikes every run.
func (t tally) ongoing() bool { return !t.cause.Generic && t.newestAlike() >= 2 }

// previousPassed returns the run of the commit before, if it passed.
func (t tally) previousPassed() (Run, bool) {
	earlier := t.Own
	if len(t.Subject.Pulls) == 0 {
		earlier = t.Others
	}
	for _, run := range earlier {
		if run.before(t.Subject) && run.head() != t.Subject.head() {
			return run, run.passed() && run.head() != "" && t.Subject.head() != ""
		}
	}
	return Run{}, false
}

// passedAmongMatches is true when a run passed between the subject and its
// nearest two matches, so that no single breakage explains them all.
func (t tally) passedAmongMatches() bool {
	unbroken := 0
	earlier := filter(t.comparable, func(run Run) bool { return run.before(t.Subject) })
	later := slices.Clone(t.comparable[:len(t.comparable)-len(earlier)])
	slices.Reverse(later)
	for _, side := range [][]Run{earlier, later} {
		if green := slices.IndexFunc(side, Run.passed); green >= 0 {
			side = side[:green]
		}
		unbroken += len(filter(side, func(run Run) bool { return run.failedWith(t.cause) }))
	}
	return unbroken < min(len(t.matches), minWitnesses)
}

// history returns the counts, without a verdict.
func (t tally) history() report.History {
	h := report.History{
		Runs:          len(t.Others),
		Failed:        len(t.Others) - len(filter(t.Others, Run.passed)),
		Comparable:    len(t.comparable),
		SameSignature: len(t.matches),
		Pulls:         len(distinctPulls(slices.Concat(t.comparable, t.inSiblings))),
		SamePulls:     len(distinctPulls(t.witnesses)),
		Unread:        t.Unread,
		CommitRuns:    len(t.onCommit),
		CommitSame:    len(t.repeats),
		Newest:        len(t.Newest),
		NewestPassed:  len(filter(t.Newest, Run.passed)),
	}
	if !t.cause.Generic {
		h.NewestSame = len(filter(t.Newest, func(run Run) bool { return run.failedWith(t.cause) }))
	}
	for _, run := range t.inSiblings {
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
	examples := distinctPulls(t.witnesses)
	if len(examples) == 0 {
		examples = t.witnesses
	}
	for _, run := range examples[:min(len(examples), maxExamples)] {
		h.Examples = append(h.Examples, run.Job.URL)
	}
	if len(t.Subject.Pulls) == 0 {
		h.LastGreen, h.FirstRed = t.turnedRed()
	}
	return h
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
