package digest

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

const (
	// byLuck is how often a cause that strikes at a steady rate may look new, or
	// stopped. It is small because a sweep meets dozens of steady flakes.
	byLuck = 0.01
	// minFreeRuns holds however often a cause struck.
	minFreeRuns = 3
)

// series is what the jobs that have a cause say about it.
type series struct {
	signature string
	// runs got as far as the cause, with it or free of it. The oldest is first.
	runs []*run
	// twins failed at the same point, with signatures that cannot be compared.
	twins []*run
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
			s.twins = append(s.twins, r)
		case own.gotPast(failure):
			s.runs = append(s.runs, r)
		}
	}
	return s
}

// describe gives g its trend, and the counts behind it.
func (s series) describe(g *report.Group) {
	affected := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return !r.has(s.signature) })
	g.Trend, g.Affected, g.Comparable = report.TrendOngoing, len(affected), len(s.runs)
	first, latest := affected[0], last(affected)
	if pull := first.origin.Value().pull; !slices.ContainsFunc(affected, func(r *run) bool { return r.origin.Value().pull != pull }) {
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
	twinBefore := len(s.twins) > 0 && oldestFirst(s.twins[0], first) < 0
	twinAfter := len(s.twins) > 0 && oldestFirst(last(s.twins), latest) > 0
	switch {
	case counts.stopped() && nextWithout != nil && !twinAfter:
		g.Trend = report.TrendStopped
	case counts.isNew() && lastWithout != nil && !twinBefore:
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
	// The runs before an outage say nothing of how often it struck once it had
	// begun. Of a cause that struck once, they are all that does.
	if t.affected > 1 {
		t.all, t.affected = t.all-t.before-1, t.affected-1
	}
	return t.after >= minFreeRuns && chanceToMiss(t.after, t.affected, t.all) <= byLuck
}

func (t tally) isNew() bool {
	return t.before >= minFreeRuns && chanceToMiss(t.before, t.affected, t.all) <= byLuck
}

// chanceToMiss is the chance that failures, dealt at random among all runs, miss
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
