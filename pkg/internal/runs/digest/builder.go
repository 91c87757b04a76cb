// Package digest folds reports, one at a time, into a [report.Digest].
package digest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/report"
)

// How much a sweep's digest lists. Its counts cover every run.
const (
	maxUnreadable = 50
	maxGroups     = 1000
	maxNewest     = 100
)

// Builder gathers reports. The digest does not depend on the order in which they
// are added. It is not safe for concurrent use.
type Builder struct {
	totals   report.Digest
	runs     []*run
	examples examples
	tests    testCounts
}

// ForSweep returns a builder that keeps a small record of each run, and a bounded sample
// of the reports.
func ForSweep() *Builder {
	return &Builder{
		totals: report.Digest{Version: report.Version}, examples: examples{headlines: map[string]headline{}}, tests: testCounts{},
	}
}

// ForPull returns a builder that keeps every failed run of a pull request whole.
func ForPull(pull report.Pull) *Builder {
	b := ForSweep()
	b.totals.Pull = &pull
	return b
}

func (b *Builder) isSweep() bool { return b.totals.Pull == nil }

// Add counts one run. It never changes r.
func (b *Builder) Add(r *report.Report) {
	added := newRun(r)
	b.runs = append(b.runs, added)
	b.totals.Runs++
	if at := resultTime(r); at.After(b.totals.Newest) {
		b.totals.Newest = at
	}
	switch added.result() {
	case report.ResultFailure:
		b.totals.Failed++
		if b.isSweep() {
			b.examples.sample(r, added)
			b.tests.add(r, added)
		} else {
			b.examples.keep(r)
		}
	case report.ResultPending:
		b.totals.Running++
		if !b.isSweep() {
			b.totals.Unfinished = insert(b.totals.Unfinished, r.Job, byName)
		}
	default:
		b.totals.Passed++
	}
}

// AddUnreadable counts a run that could not be analysed.
func (b *Builder) AddUnreadable(run, reason string) {
	b.totals.Runs++
	b.totals.Unread++
	gaps := insert(b.totals.Unreadable, report.Gap{Path: run, Reason: reason}, func(a, b report.Gap) int {
		return strings.Compare(a.Path, b.Path)
	})
	if b.isSweep() {
		gaps = gaps[:min(len(gaps), maxUnreadable)]
	}
	b.totals.Unreadable = gaps
}

// Digest returns what has been added so far.
func (b *Builder) Digest() *report.Digest {
	d := b.digest(func(string) bool { return true })
	d.Tests = b.tests.commonest()
	return d
}

// DigestOf is like Digest, but has only the group with the given signature, however rare it is.
func (b *Builder) DigestOf(signature string) *report.Digest {
	return b.digest(func(other string) bool { return other == signature })
}

func (b *Builder) digest(wanted func(signature string) bool) *report.Digest {
	slices.SortFunc(b.runs, oldestFirst)
	d := b.totals
	d.Unreadable, d.Unfinished = slices.Clone(d.Unreadable), slices.Clone(d.Unfinished)
	d.Days, d.Jobs = days(b.runs), b.jobs()
	d.Groups, d.Ungrouped = []report.Group{}, d.Failed
	for _, runs := range b.commonest(wanted) {
		d.Groups = append(d.Groups, b.group(runs))
		d.Ungrouped -= len(runs)
	}
	stopped := func(g report.Group) bool { return g.Trend == report.TrendStopped }
	live := func(g report.Group) bool { return !stopped(g) }
	d.Groups = append(slices.DeleteFunc(slices.Clone(d.Groups), stopped), slices.DeleteFunc(d.Groups, live)...)
	return &d
}

// commonest returns the failed runs by their first cause, the commonest first.
// In a sweep, the hours that they took decide between equally common ones.
func (b *Builder) commonest(wanted func(signature string) bool) [][]*run {
	failed := slices.DeleteFunc(slices.Clone(b.runs), func(r *run) bool {
		return r.result() != report.ResultFailure || !wanted(r.signature())
	})
	ranked := slices.SortedFunc(maps.Values(groupBy(failed, (*run).signature)), func(x, y []*run) int {
		order := len(y) - len(x)
		if order == 0 && b.isSweep() {
			order = cmp.Compare(took(y), took(x))
		}
		return cmp.Or(order, last(y).started.Compare(last(x).started), strings.Compare(x[0].signature(), y[0].signature()))
	})
	return ranked[:min(len(ranked), maxGroups)]
}

func (b *Builder) group(runs []*run) report.Group {
	g := report.Group{Signature: runs[0].signature(), Runs: len(runs), LastSeen: last(runs).started, Days: days(runs)}
	g.Examples = b.examples.of(g.Signature)
	g.Category, g.Summary = g.Examples[0].Category, g.Examples[0].Summary
	byJob := map[string]int{}
	for _, r := range runs {
		byJob[r.job()]++
		if g.FirstSeen.IsZero() {
			g.FirstSeen = r.started
		}
		if r.took == 0 {
			g.Untimed++
		}
	}
	g.Hours = math.Round(100*took(runs).Hours()) / 100
	g.Jobs = jobRuns(byJob)
	if b.isSweep() {
		newSeries(b.runs, g.Signature).describe(&g)
	}
	return g
}

// jobRuns lists counts of runs, the job with the most first.
func jobRuns(byJob map[string]int) []report.JobRuns {
	var jobs []report.JobRuns
	for name, runs := range byJob {
		jobs = append(jobs, report.JobRuns{Name: name, Runs: runs})
	}
	slices.SortFunc(jobs, func(a, b report.JobRuns) int { return cmp.Or(b.Runs-a.Runs, strings.Compare(a.Name, b.Name)) })
	return jobs
}

func (b *Builder) jobs() []report.JobResults {
	var jobs []report.JobResults
	for name, runs := range groupBy(b.runs, (*run).job) {
		byResult := groupBy(runs, (*run).result)
		job := report.JobResults{
			Name: name, Runs: len(runs), Passed: len(byResult[report.ResultSuccess]), Failed: len(byResult[report.ResultFailure]),
		}
		if b.isSweep() {
			for _, r := range slices.Backward(runs[max(len(runs)-maxNewest, 0):]) {
				job.Newest = append(job.Newest, report.RunResult{Run: r.link(), Result: r.result(), Signature: r.signature()})
			}
		}
		jobs = append(jobs, job)
	}
	slices.SortFunc(jobs, func(a, b report.JobResults) int { return strings.Compare(a.Name, b.Name) })
	return jobs
}

func took(runs []*run) time.Duration {
	var sum time.Duration
	for _, r := range runs {
		sum += r.took
	}
	return sum
}

// days counts runs, given oldest first, by the date of their start.
func days(runs []*run) []report.Day {
	var days []report.Day
	for _, r := range runs {
		if r.started.IsZero() {
			continue
		}
		if date := r.started.UTC().Format(time.DateOnly); len(days) == 0 || last(days).Date != date {
			days = append(days, report.Day{Date: date})
		}
		days[len(days)-1].Runs++
	}
	return days
}

// resultTime is when the run ended or, if it is red and still going, its failed step.
func resultTime(r *report.Report) time.Time {
	if r.Job.Finished.IsZero() && r.Category != report.None {
		for _, span := range r.Timeline {
			if span.Kind == "step" && span.State == "failed" {
				return span.End
			}
		}
	}
	return r.Job.Finished
}

func groupBy[Key comparable](runs []*run, key func(*run) Key) map[Key][]*run {
	groups := map[Key][]*run{}
	for _, r := range runs {
		groups[key(r)] = append(groups[key(r)], r)
	}
	return groups
}

func last[T any](items []T) T { return items[len(items)-1] }

func insert[T any](sorted []T, item T, order func(a, b T) int) []T {
	at, _ := slices.BinarySearchFunc(sorted, item, order)
	return slices.Insert(sorted, at, item)
}

func byName(a, b report.Job) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID), strings.Compare(a.Location, b.Location))
}
