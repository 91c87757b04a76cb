package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// A check gives the role and reason for setting an item aside, or "" to let it stand.
type check func(*item) (report.Role, string)

// vet sets aside each observation that cannot be a cause. The later passes ask
// what still stands after the earlier ones.
func (d *diagnosis) vet() {
	for i := range d.Files {
		for _, o := range d.Files[i].Observations {
			d.items = append(d.items, &item{Observation: d.timeoutIfDue(o), file: &d.Files[i]})
		}
	}
	for _, pass := range [][]check{
		{knownNoise, d.inAnotherStep, d.inExcusedTest(), d.inJobPod, d.seenHealthy, cleared},
		{d.superseded(), d.afterInterrupt(), d.movedOn(), d.outsideWindow, d.oldEvent()},
		{d.saidOfRecovered()},
	} {
		for _, c := range pass {
			for _, it := range d.items {
				if it.aside == "" {
					it.aside, it.why = c(it)
				}
			}
		}
	}
}

func knownNoise(it *item) (report.Role, string) {
	switch {
	case it.Rule.Kind == rules.Noise:
		return report.Noise, "Healthy runs have this too."
	case it.FromPassingTest && !isCut(it.Rule.Category):
		return report.Noise, "A test that passed printed it."
	case it.ends() && it.file.Role == ClusterState, it.ends() && it.Rule.Weak && it.file.Role == AuxiliaryLog:
		return report.Noise, "It is not in the output of the step that failed."
	}
	return "", ""
}

func (d *diagnosis) inAnotherStep(it *item) (report.Role, string) {
	name := it.file.Step
	if name == "" {
		name = it.Step
	}
	switch s := d.step(name); {
	case it.file.Role > AuxiliaryLog || s == d.failed || s == nil && (d.failed == nil || !d.IsCleanup(name)):
		return "", ""
	case s != nil && s.Passed:
		return report.Recovered, "Its step, " + rules.Quote(name) + ", passed."
	case s != nil && s.BestEffort:
		return report.Noise, "Its step, " + rules.Quote(name) + ", is best-effort."
	case d.failed == nil && !s.cleanup:
		return "", ""
	}
	return report.Consequence, "Its step, " + rules.Quote(name) + ", ran after the failure."
}

func (d *diagnosis) inExcusedTest() check {
	exact, alike := map[string]bool{}, map[string]*observe.File{}
	for _, file := range d.Files {
		for _, name := range file.NonBlockingTests {
			exact[name], alike[observe.TestKey(name)] = true, file.File
		}
	}
	return func(it *item) (report.Role, string) {
		if it.Test == "" {
			return "", ""
		}
		if file := alike[observe.TestKey(it.Test)]; exact[it.Test] || file != nil && file != it.file.File {
			return report.Noise, "The test also passed, or does not block the job."
		}
		return "", ""
	}
}

// inJobPod keeps, of Prow's own pod, only what stopped the job from running at
// all: the pod of every red job has a container that failed.
func (d *diagnosis) inJobPod(it *item) (report.Role, string) {
	killed := it.Values["value"] == "OOMKilled" || it.Values["value"] == "Evicted"
	ran := it.Values["code"] != "" || it.Source == observe.Event && d.Job.Result != report.ResultError
	if it.file.Role == JobPod && !killed && ran {
		return report.Noise, hidden
	}
	return "", ""
}

// hidden is the reason of an item that is not worth listing.
const hidden = "-"

// cleared finds a later line that says that this kind of trouble is over.
func cleared(it *item) (report.Role, string) {
	for _, mark := range it.file.Markers {
		clears := mark.Rule.Clears
		// What a failed test printed is not undone by the next one passing.
		if mark.At.Seq <= it.Last.Seq || mark.Step != it.Step && mark.Step != "" || it.Test != "" && !slices.Contains(clears, rules.All) {
			continue
		}
		passing := it.Rule.Transient && it.Source == observe.Log
		passed := passing && (slices.Contains(clears, rules.Progress) || slices.Contains(clears, rules.Calm) && !it.recurs())
		if clears.Covers(it.Rule.Category) || passed && !failsBetween(it, mark.At.Seq) {
			return report.Recovered, "The log goes on to succeed, on line " + itoa(mark.At.Line) + "."
		}
	}
	return "", ""
}

// failsBetween is true when something gave up after an item and before a later
// success, which is then only the clean-up's.
func failsBetween(of *item, success int) bool {
	return !of.ends() && slices.ContainsFunc(of.file.Observations, func(o *observe.Observation) bool {
		final := o.Rule.Kind == stopKind && !o.Rule.Transient && o.Test == "" && !o.FromPassingTest
		return final && of.Last.Seq <= o.Last.Seq && o.Last.Seq < success
	})
}

// recurs is true when a message kept coming until the file ended.
func (it *item) recurs() bool {
	if it.Count < 2 {
		return false
	}
	span, silence := it.Last.Seq-it.First.Seq, it.file.End.Seq-it.Last.Seq
	return silence < span/(it.Count-1) || it.Count >= 5 && silence < span/2
}

// lastEnding returns a lookup of the last standing stop or exit of each file and step.
func (d *diagnosis) lastEnding() func(*item) int {
	type place struct {
		file *File
		step string
	}
	var last map[place]int
	return func(of *item) int {
		if last == nil {
			last = map[place]int{}
			for _, it := range d.items {
				if at := (place{it.file, it.Step}); it.aside == "" && it.ends() {
					last[at] = max(last[at], it.Last.Seq)
				}
			}
		}
		return last[place{of.file, of.Step}]
	}
}

// superseded sets aside an attempt that was followed by another with a failure of its own.
func (d *diagnosis) superseded() check {
	ending := d.lastEnding()
	return func(it *item) (report.Role, string) {
		for _, mark := range it.file.Markers {
			if mark.Rule.Kind == rules.Retry && it.Last.Seq < mark.At.Seq && d.failsAgain(it, mark, ending(it)) {
				return report.Recovered, "A later attempt, from line " + itoa(mark.At.Line) + ", got its own result."
			}
		}
		return "", ""
	}
}

func (d *diagnosis) failsAgain(of *item, retry observe.Sighting, ending int) bool {
	return ending > retry.At.Seq && slices.ContainsFunc(d.items, func(it *item) bool {
		return it.file == of.file && it.aside == "" && it.Last.Seq > retry.At.Seq && (it.Rule.Kind == stopKind || it.Rule.Kind == causeKind)
	})
}

// afterInterrupt sets aside what failed because it was told to stop.
func (d *diagnosis) afterInterrupt() check {
	var cuts []*item
	for _, it := range d.items {
		if it.Rule.Kind == stopKind && isCut(it.Rule.Category) {
			cuts = append(cuts, it)
		}
	}
	return func(it *item) (report.Role, string) {
		for _, cut := range cuts {
			// ci-operator prints a step's whole output only when the step has ended.
			if cut.aside == "" && cut.file == it.file && cut.Step == it.Step && cut.First.Seq < it.First.Seq && !isCut(it.Rule.Category) &&
				(it.ends() || it.Source == observe.Log && it.Rule.Kind == brokenKind) {
				return report.Consequence, "It came after the process was told to stop."
			}
		}
		return "", ""
	}
}

func isCut(category report.Category) bool {
	return category == report.JobTimeout || category == report.Aborted
}

// movedOn sets aside a message after which the log succeeds and never fails.
func (d *diagnosis) movedOn() check {
	ending := d.lastEnding()
	return func(it *item) (report.Role, string) {
		if it.Source != observe.Log || it.ends() || it.Test != "" || d.jobFailed() || ending(it) > 0 {
			return "", ""
		}
		for _, mark := range it.file.Markers {
			if mark.At.Seq > it.Last.Seq && slices.Contains(mark.Rule.Clears, rules.Progress) && !strings.HasPrefix(it.Subject, "operator/") {
				return report.Recovered, "The log goes on to succeed, on line " + itoa(mark.At.Line) + ", and nothing fails."
			}
		}
		return "", ""
	}
}

// saidOfRecovered sets aside what was found in the message of something set aside.
func (d *diagnosis) saidOfRecovered() check {
	type place struct {
		file    *File
		subject string
	}
	var aside map[place]*item
	return func(it *item) (report.Role, string) {
		if aside == nil {
			aside = map[place]*item{}
			for _, outer := range d.items {
				if at := (place{outer.file, outer.Subject}); outer.Source > observe.Event && (aside[at] == nil || outer.aside == "") {
					aside[at] = outer
				}
			}
		}
		if outer := aside[place{it.file, it.About}]; outer != nil && it.Source > observe.Event {
			return outer.aside, outer.why
		}
		return "", ""
	}
}
