// Package digest folds reports, one at a time, into a [report.Digest].
package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/report"
)

// What a sweep keeps, so that its memory does not grow with the number of runs.
const (
	maxExamples   = 3
	maxEvidence   = 3
	maxUnreadable = 50
	maxGroups     = 1000
)

// Builder gathers reports. The digest does not depend on the order in which they
// are added, unless a sweep meets more than maxGroups signatures. It is not safe
// for concurrent use.
type Builder struct {
	totals report.Digest
	groups map[string]*group
	days   calendar
}

type group struct {
	report.Group
	days calendar
}

// ForSweep returns a builder that keeps a bounded sample of what it is given.
func ForSweep() *Builder {
	return &Builder{totals: report.Digest{Version: report.Version}, groups: map[string]*group{}, days: calendar{}}
}

// ForPull returns a builder that keeps every failed run of a pull request whole.
func ForPull(pull report.Pull) *Builder {
	b := ForSweep()
	b.totals.Pull = &pull
	return b
}

func (b *Builder) bounded() bool { return b.totals.Pull == nil }

// Add counts one run. It never changes r.
func (b *Builder) Add(r *report.Report) {
	b.totals.Runs++
	b.days.count(r.Job.Started)
	if at := resultTime(r); at.After(b.totals.Newest) {
		b.totals.Newest = at
	}
	switch {
	case r.Category != report.None:
		b.totals.Failed++
		b.addFailure(r)
	case r.Job.Result == report.ResultPending:
		b.totals.Running++
		if !b.bounded() {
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
	if b.bounded() {
		gaps = gaps[:min(len(gaps), maxUnreadable)]
	}
	b.totals.Unreadable = gaps
}

func (b *Builder) addFailure(r *report.Report) {
	g := b.groups[r.Signature]
	if g == nil {
		if b.bounded() && len(b.groups) == maxGroups {
			b.dropRarest()
		}
		g = &group{Group: report.Group{Signature: r.Signature}, days: calendar{}}
		b.groups[r.Signature] = g
	}
	g.Runs++
	g.days.count(r.Job.Started)
	if started := r.Job.Started; !started.IsZero() {
		if g.FirstSeen.IsZero() || started.Before(g.FirstSeen) {
			g.FirstSeen = started
		}
		if started.After(g.LastSeen) {
			g.LastSeen = started
		}
	}
	if b.bounded() {
		g.Examples = insert(g.Examples, firstCauseOnly(r), newestFirst)
		g.Examples = slices.Delete(g.Examples, min(len(g.Examples), maxExamples), len(g.Examples))
	} else {
		g.Examples = insert(g.Examples, r, newestFirst)
	}
	g.Category, g.Summary = g.Examples[0].Category, g.Examples[0].Summary
}

// dropRarest makes room for new signatures, any of which may yet turn out common.
func (b *Builder) dropRarest() {
	for _, g := range b.ranked()[maxGroups/2:] {
		b.totals.Ungrouped += g.Runs
		delete(b.groups, g.Signature)
	}
}

func (b *Builder) ranked() []*group {
	return slices.SortedFunc(maps.Values(b.groups), func(a, b *group) int {
		return cmp.Or(b.Runs-a.Runs, b.LastSeen.Compare(a.LastSeen), strings.Compare(a.Signature, b.Signature))
	})
}

// Digest returns what has been added so far.
func (b *Builder) Digest() *report.Digest {
	d := b.totals
	d.Unreadable, d.Unfinished = slices.Clone(d.Unreadable), slices.Clone(d.Unfinished)
	d.Days = b.days.list()
	d.Groups = make([]report.Group, 0, len(b.groups))
	for _, g := range b.ranked() {
		done := g.Group
		done.Examples, done.Days = slices.Clone(g.Examples), g.days.list()
		d.Groups = append(d.Groups, done)
	}
	return &d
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

// firstCauseOnly is a copy of r that is small enough to keep thousands of.
func firstCauseOnly(r *report.Report) *report.Report {
	brief := *r
	brief.Findings, brief.Gaps, brief.Timeline = []report.Finding{}, []report.Gap{}, nil
	if len(r.Findings) > 0 {
		cause := r.Findings[0]
		cause.Evidence = slices.Clone(cause.Evidence[:min(len(cause.Evidence), maxEvidence)])
		for i := range cause.Evidence {
			cause.Evidence[i].Before, cause.Evidence[i].After = nil, nil
		}
		brief.Findings = append(brief.Findings, cause)
	}
	return &brief
}

func insert[T any](sorted []T, item T, order func(a, b T) int) []T {
	at, _ := slices.BinarySearchFunc(sorted, item, order)
	return slices.Insert(sorted, at, item)
}

func newestFirst(a, b *report.Report) int {
	return cmp.Or(b.Job.Started.Compare(a.Job.Started), byName(a.Job, b.Job))
}

func byName(a, b report.Job) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID), strings.Compare(a.Location, b.Location))
}

// calendar counts runs by the date of their start.
type calendar map[string]int

func (c calendar) count(started time.Time) {
	if !started.IsZero() {
		c[started.UTC().Format(time.DateOnly)]++
	}
}

func (c calendar) list() []report.Day {
	var days []report.Day
	for _, date := range slices.Sorted(maps.Keys(c)) {
		days = append(days, report.Day{Date: date, Runs: c[date]})
	}
	return days
}
