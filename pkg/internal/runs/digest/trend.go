package digest

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

const (
	// significance is the accepted chance that a cause with a steady rate looks new, or
	// stopped. It is small because a sweep finds dozens of steady flakes.
	significance = 0.01
	// minFreeRuns is the fewest runs without a cause that can show a trend, however common the cause is.
	minFreeRuns = 3
)

// series is the relevant runs of the jobs in which a cause occurs.
type series struct {
	signature string
	// runs got as far as the cause, with or without it. The oldest is first.
	runs []*run
	// incomparable failed at the same point, but their signatures come from another release.
	incomparable []*run
}

func newSeries(all []*run, signature string) series {
	// One cause may fail different steps in different jobs.
	failures := map[string]outcome{}
	for _, r := range all {
		if r.has(signature) {
			failures[r.job()] = r.outcome.Value()
		}
	}
	s := series{signature: signature}
	for _, r := range all {
		failure, affected := failures[r.job()]
		switch own := r.outcome.Value(); {
		case !affected:
		case r.has(signature):
			s.runs = append(s.runs, r)
		case own.oldSignatures != failure.oldSignatures && own.failedAlike(failure):
			s.incomparable = append(s.incomparable, r)
		case own.gotPast(failure):
			s.runs = append(s.runs, r)
		}
	}
	return s
}

// describe gives g its trend, and the counts behind it.
func (s series) describe(g *report.Group) {
	affected := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return !r.has(s.signature) })
	g.Trend = report.TrendOngoing
	g.Affected, g.Comparable = len(affected), len(s.runs)
	first, latest := affected[0], last(affected)
	pull := first.origin.Value().pull
	if !slices.ContainsFunc(affected, func(r *run) bool { return r.origin.Value().pull != pull }) {
		g.OnlyPull = pull
	}
	if first.started.IsZero() {
		return
	}
	dated := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return r.started.IsZero() })
	before, after := dated[:slices.Index(dated, first)], dated[slices.Index(dated, latest)+1:]
	counts := tally{before: len(before), affected: len(affected), after: len(after), all: len(dated)}
	g.FreeBefore, g.FreeSince = len(before), len(after)

	// Jobs run at different rates, so only the same job shows that a cause came or went.
	lastWithout, nextWithout := newestOf(before, first.job()), newestOf(after, latest.job())
	unknownBefore := len(s.incomparable) > 0 && oldestFirst(s.incomparable[0], first) < 0
	unknownAfter := len(s.incomparable) > 0 && oldestFirst(last(s.incomparable), latest) > 0
	switch {
	case counts.stopped() && nextWithout != nil && !unknownAfter:
		g.Trend = report.TrendStopped
	case counts.isNew() && lastWithout != nil && !unknownBefore:
		g.Trend = report.TrendNew
		g.Onset = &report.Onset{
			Job: first.job(), LastWithout: lastWithout.link(), FirstWith: first.link(), CompareURL: compareURL(lastWithout, first),
		}
	}
}

func newestOf(runs []*run, job string) *run {
	for _, r := range slices.Backward(runs) {
		if r.job() == job {
			return r
		}
	}
	return nil
}

// tally counts the runs of a series: all, the affected ones, and those before
// the first and after the last of these.
type tally struct{ all, affected, before, after int }

func (t tally) stopped() bool {
	// Runs before an outage say nothing about its rate once it began, so leave them
	// out. For a cause that occurred only once, they are the only evidence of its rate.
	if t.affected > 1 {
		t.all -= t.before + 1
		t.affected--
	}
	return t.after >= minFreeRuns && chanceToMiss(t.after, t.affected, t.all) <= significance
}

func (t tally) isNew() bool {
	return t.before >= minFreeRuns && chanceToMiss(t.before, t.affected, t.all) <= significance
}

// chanceToMiss is the chance that failures, spread at random among all runs, miss
// some given ones. This is Fisher's exact test, for a count of zero.
func chanceToMiss(given, failures, all int) float64 {
	chance := 1.0
	for i := range failures {
		chance *= float64(all-given-i) / float64(all-i)
	}
	return chance - 1e-9 // or rounding would decide whether 1 in 100 is within 1%
}

func compareURL(from, to *run) string {
	repo := to.origin.Value().repo
	if repo == "" || repo != from.origin.Value().repo {
		return ""
	}
	if from.commit == "" || to.commit == "" || from.commit == to.commit {
		return ""
	}
	return (&url.URL{Scheme: "https", Host: "github.com", Path: fmt.Sprintf("/%s/compare/%s...%s", repo, from.commit, to.commit)}).String()
}
