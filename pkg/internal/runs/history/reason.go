package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// reason puts the counts into words. It uses no clock, so that an unchanged
// history leaves a comment unchanged.
func (t tally) reason(h report.History, grounds, otherFailures string) string {
	switch {
	case t.Failure != "", h.Verdict == report.VerdictThisChange && t.cause.Category == report.MergeConflict:
		return grounds
	case h.Runs == 0 && h.Unread > 0 && h.Verdict == report.VerdictUnknown:
		return fmt.Sprintf("0 of %s could be read.", english.Count(h.Unread, "other run"))
	}
	sentences := []string{t.counts(h)}
	if h.Unread > 0 {
		sentences = append(sentences, fmt.Sprintf("%d more could not be read.", h.Unread))
	}
	if len(t.further) > 0 {
		sentences = append(sentences, fmt.Sprintf("Further away in time, it failed %s.", english.Count(len(t.further), "more run")))
	}
	sentences = append(sentences, t.inOtherJobs(h), grounds)
	if h.Verdict == report.VerdictUnknown && h.CommitSame > 1 && !strings.Contains(grounds, "on this commit") {
		sentences = append(sentences, fmt.Sprintf("It occurred in %d of %d runs on this commit.", h.CommitSame, h.CommitRuns))
	}
	sentences = append(sentences, otherFailures)
	if h.SameSignature > 0 {
		sentences = append(sentences, newestRuns(h))
	}
	if t.endedBeforeTesting() && grounds != untested {
		sentences = append(sentences, untested)
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (t tally) counts(h report.History) string {
	runs := func(n int) string { return english.Count(n, "earlier run") }
	switch {
	case t.isRehearsal():
		runs = func(n int) string { return english.Count(n, "run") + " of the rehearsed job" }
	case len(t.Subject.Pulls) > 0:
		runs = func(n int) string { return english.Count(n, "run") + " on other PRs" }
	}
	switch {
	case h.Runs == 0:
		return "Found 0 finished " + strings.TrimPrefix(runs(0), "0 ") + "."
	case h.Comparable == 0:
		return fmt.Sprintf("0 of %s got this far.", runs(h.Runs))
	}
	sentence := fmt.Sprintf("The same failure in %d of %s", h.SameSignature, runs(h.Comparable))
	byName := len(t.failedTheTest())
	if byName > h.SameSignature {
		sentence = fmt.Sprintf("The test failed in %d of %s", byName, runs(h.Comparable))
	}
	if h.Comparable < h.Runs {
		sentence += " that got this far"
	}
	if byName > h.SameSignature && !t.cause.Generic {
		sentence += fmt.Sprintf(", in %d with this message", h.SameSignature)
	}
	if len(h.OtherJobs)+len(t.further) == 0 {
		sentence += witnessDetails(h)
	}
	return sentence + "."
}

func (t tally) inOtherJobs(h report.History) string {
	if len(h.OtherJobs) == 0 {
		return ""
	}
	jobs := english.Count(len(h.OtherJobs), "other job") + " of this repository"
	if len(h.OtherJobs) == 1 {
		jobs = code(h.OtherJobs[0])
	}
	return fmt.Sprintf("It also occurred in %s of %s%s.", english.Count(len(t.siblingWitnesses()), "run"), jobs, witnessDetails(h))
}

func witnessDetails(h report.History) string {
	var details []string
	if h.SamePulls > 0 {
		details = append(details, english.Count(h.SamePulls, "PR"))
	}
	if span := seen(h); span != "" {
		details = append(details, span)
	}
	if len(details) == 0 {
		return ""
	}
	return " (" + strings.Join(details, ", ") + ")"
}

func seen(h report.History) string {
	const layout = "2 Jan 15:04"
	first, last := h.FirstSeen.UTC().Format(layout), h.LastSeen.UTC().Format(layout)
	switch {
	case h.FirstSeen.IsZero() || h.LastSeen.IsZero():
		return ""
	case first == last:
		return "seen " + first + " UTC"
	}
	return "first seen " + first + ", last " + last + " UTC"
}

func newestRuns(h report.History) string {
	newest := fmt.Sprintf("The newest %d other runs", h.Newest)
	if h.Newest == 1 {
		newest = "The newest other run"
	}
	switch {
	case h.Newest == 0:
		return ""
	case h.NewestPassed == h.Newest:
		return newest + " passed."
	case h.NewestSame == h.Newest:
		return newest + " failed this way."
	case h.NewestPassed+h.NewestSame == 0:
		return newest + " failed in another way."
	}
	return fmt.Sprintf("Of the newest %d other runs, %d passed and %d failed this way.", h.Newest, h.NewestPassed, h.NewestSame)
}

// code marks text that whyred did not write, by the convention of package report.
func code(text string) string {
	return english.Quote(strings.Join(strings.Fields(text), " "))
}
