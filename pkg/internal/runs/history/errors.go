package history

import (
	"slices"

	"github.com/whyred/whyred/pkg/report"
)

// unexplainedError returns an error that the subject printed outside its tests, and that no other run did.
// A script that goes on after a failure can hide a new one that way, behind one that is known.
func (e Evidence) unexplainedError() (report.ErrorLine, bool) {
	others := slices.Concat(e.Others, e.Further, e.Siblings)
	printedBy := map[uint64]int{}
	for _, run := range others {
		for _, line := range run.Errors {
			printedBy[line.Key]++
		}
	}
	// In some jobs, such as most cluster jobs, every red run has errors that no other run has.
	// In those, an error counts only if it repeats on this PR.
	red := filter(e.Others, RunRecord.failed)
	noisy := filter(red, func(run RunRecord) bool {
		return slices.ContainsFunc(run.Errors, func(line report.ErrorLine) bool { return printedBy[line.Key] == 1 })
	})
	for _, line := range e.Subject.Errors {
		repeats := slices.ContainsFunc(e.Own, func(run RunRecord) bool { return run.printed(line) })
		if printedBy[line.Key] == 0 && (repeats || 2*len(noisy) <= len(red)) {
			return line, true
		}
	}
	return report.ErrorLine{}, false
}

func (r RunRecord) printed(line report.ErrorLine) bool {
	return slices.ContainsFunc(r.Errors, func(other report.ErrorLine) bool { return other.Key == line.Key })
}
