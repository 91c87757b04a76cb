package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// findStops returns what ended the job: the failed tests, or the one thing that gave up.
func (d *diagnosis) findStops() []*finding {
	var timeout, aborted, strong, weak, tests []*finding
	for _, f := range d.standing(func(f *finding) bool {
		return f.kind() == stopKind && f.parent == nil && f.lead.file.Role <= AuxiliaryLog
	}) {
		switch {
		case f.category == report.JobTimeout:
			timeout = append(timeout, f)
		case f.category == report.Aborted:
			aborted = append(aborted, f)
		case f.isTest():
			tests = append(tests, f)
		case f.lead.Test != "": // it is for that test to be explained by
		case !f.lead.Rule.Weak:
			strong = append(strong, f)
		case f.lead.lasts(d):
			weak = append(weak, f)
		}
	}
	slices.SortStableFunc(strong, earlier)
	slices.SortStableFunc(weak, func(a, b *finding) int {
		return cmp.Or(falseFirst(a.category == report.Unknown, b.category == report.Unknown), a.lead.Rule.Order-b.lead.Rule.Order)
	})
	// A failed set-up explains the tests after it.
	slices.SortStableFunc(tests, func(a, b *finding) int { return falseFirst(!a.isSetup(), !b.isSetup()) })

	cutOff := d.failed == nil || slices.ContainsFunc(slices.Concat(timeout, aborted), d.inFailedStep)
	switch {
	case d.Job.Result == report.ResultAborted && timeout == nil && aborted != nil:
		return aborted[:1]
	case strong != nil && tests != nil && strong[0].category == report.BuildFailure:
		return slices.Concat(strong[:1], tests)
	case strong != nil && (tests == nil || outranksTests(strong[0], tests[0])):
		return []*finding{innermost(strong)}
	case timeout != nil && cutOff:
		return slices.Concat(timeout[:1], tests)
	case tests != nil:
		return tests
	case aborted != nil && cutOff:
		return aborted[:1]
	case weak != nil:
		return weak[:1]
	}
	return nil
}

// innermost is the first stop, or the program's own words where that is a wrapper's
// and prints them below. The catalogue lists a program before those that wrap it.
func innermost(stops []*finding) *finding {
	const wrappedLines = 100
	outer := stops[0].lead
	for _, f := range stops[1:] {
		if inner := f.lead; outer.Rule.Generic && inner.file == outer.file && f.category == stops[0].category &&
			inner.Rule.Order < outer.Rule.Order && inner.Last.Seq-outer.Last.Seq <= wrappedLines {
			return f
		}
	}
	return stops[0]
}

func (d *diagnosis) inFailedStep(f *finding) bool {
	return slices.ContainsFunc(f.items, func(it *item) bool {
		// ci-operator's own log tells of the interrupt first, and then of the step that it ended.
		return d.failed.is(cmp.Or(it.file.Step, it.Step)) ||
			it.Step == "" && it.file.Path == d.failed.Evidence.Path && it.First.Seq < d.failed.FailedSeq && !d.failed.End.Before(it.First.Time)
	})
}

func (f *finding) isSetup() bool {
	return strings.HasSuffix(f.subject, "BeforeSuite") || f.subject == "test/TestMain"
}

// earlier orders stops: trouble with CI's own machinery leaves the rest no say,
// and otherwise the first to fail made the others fail.
func earlier(a, b *finding) int {
	order := cmp.Or(
		falseFirst(a.category != report.CIInfrastructure, b.category != report.CIInfrastructure),
		int(a.lead.file.Role-b.lead.file.Role),
		// What the installer's gather writes down afterwards comes after what a log says.
		falseFirst(a.lead.Rule.State != nil, b.lead.Rule.State != nil),
	)
	if a.lead.file == b.lead.file {
		return cmp.Or(order, a.lead.Last.Seq-b.lead.Last.Seq)
	}
	return order
}

func outranksTests(stop, test *finding) bool {
	if stop.lead.file.Role == AuxiliaryLog && test.lead.file.Role == PrimaryLog {
		return false
	}
	if stop.lead.file == test.lead.file {
		return stop.lead.Last.Seq < test.lead.First.Seq && !stop.lead.Rule.Transient || stop.category == report.CIInfrastructure
	}
	return stop.category != report.WorkloadFailure && stop.category != report.TestFailure
}

// nearLines is how far above a failure a message still counts as its last words.
const nearLines = 200

// lasts is true when trouble was still there as its file failed or ended.
func (it *item) lasts(d *diagnosis) bool {
	if it.Source != observe.Log || it.file.End.Seq-it.Last.Seq <= nearLines || it.recurs() ||
		it.Count >= 3 && it.file.End.Seq-it.Last.Seq <= it.Last.Seq-it.First.Seq {
		return true
	}
	return slices.ContainsFunc(d.items, func(end *item) bool {
		if end == it || end.file != it.file || end.aside != "" || !end.ends() {
			return false
		}
		// What is printed after a failure is a dump of the state that it left.
		return end.First.Seq-it.Last.Seq <= nearLines && (!end.Rule.Weak || end.Rule.Kind != stopKind)
	})
}
