package diagnose

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// failedOutput yields the files that have lines of the failed step, and the name that they give it:
// its own log, ci-operator's, and junit_operator.xml. Lines of no known step may be its too.
func (r *IndexedRun) failedOutput(yield func(*InputFile, string) bool) {
	for _, file := range r.files {
		seen := map[string]bool{}
		for _, line := range file.Output {
			if seen[line.Step] || file.Role != PrimaryLog {
				continue
			}
			seen[line.Step] = true
			name := cmp.Or(file.Step, line.Step)
			if (r.FailedStep == nil || name == "" || r.FailedStep.hasName(name)) && !yield(file, line.Step) {
				return
			}
		}
	}
}

func (r *IndexedRun) rankOutput() (ranked []errorline.Candidate) {
	for file, step := range r.failedOutput {
		for _, line := range errorline.Rank(file.File, step, r.Baseline) {
			line.Score -= r.unattributed(file, step)
			ranked = append(ranked, line)
		}
	}
	slices.SortStableFunc(ranked, errorline.Compare)
	seen := map[baseline.Fingerprint]bool{}
	return slices.DeleteFunc(ranked, func(line errorline.Candidate) bool {
		repeated := seen[line.Fingerprint]
		seen[line.Fingerprint] = true
		return repeated
	})
}

// unattributed is the penalty for a line whose step is unknown. In a log whose start
// is lost, the first lines are those of the step that is announced next.
func (r *IndexedRun) unattributed(file *InputFile, step string) int {
	const likely, unlikely = 20, 50
	switch {
	case r.FailedStep == nil, file.Step != "", step != "":
		return 0
	case len(file.Steps) > 0 && r.FailedStep.hasName(file.Steps[0].Name):
		return likely
	}
	return unlikely
}

// LikeliestError is the likeliest reason in the failed output, or nil where no line is fit to be called one.
func (r *IndexedRun) LikeliestError() *errorline.Candidate { return firstError(r.Output) }

// ExitLine is the line at which the output with the likeliest reason says that it failed, or nil.
func (r *IndexedRun) ExitLine() *errorline.Candidate {
	if len(r.Output) == 0 {
		return nil
	}
	return errorline.Exit(r.Output[0].File, r.Output[0].Step)
}

func firstError(ranked []errorline.Candidate) *errorline.Candidate {
	if at := slices.IndexFunc(ranked, func(line errorline.Candidate) bool { return line.IsError }); at >= 0 {
		return &ranked[at]
	}
	return nil
}

// showsChange is true for the rule that matches a diff or git status. Neither means that anything failed.
func showsChange(rule *rules.Rule) bool { return rule != nil && rule.MatchesState("Changes Form=Diff") }

var shownChange = &Doubt{
	ID: "shown-change", Weight: 4, Doc: "It is a diff or a list of changed files, and the step failed for another reason.",
	Applies: func(_ *IndexedRun, l *Link) bool { return showsChange(l.Cause.Rule) && l.Relation != quotedByFailure },
}

var survived = &Doubt{
	ID: "survived", Weight: 1, Doc: "The script kept running long after this program stopped, and ended with another error.",
	Applies: func(r *IndexedRun, l *Link) bool {
		const farBelow = 100
		stop, line := l.Cause, r.LikeliestError()
		isProgram := stop.Category == report.WorkloadFailure || stop.Category == report.BuildFailure
		if !l.Effect.isJob() || !stop.isStop() || !stop.Rule.Weak || !isProgram || line == nil {
			return false
		}
		return line.IsClear && line.File == stop.File.File && line.At.Seq > stop.Last.Seq+farBelow && line.EndsOutput()
	},
}

// hasOtherErrorBelow is true for a known cause that a different error follows. Green runs may show that it was tolerated.
func (r *IndexedRun) hasOtherErrorBelow(cause *Finding) bool {
	if !cause.hasCauseRule() || cause.Source != observation.Log || cause.Test != "" {
		return false
	}
	return slices.ContainsFunc(r.Output[:min(len(r.Output), likelyLines)], func(line errorline.Candidate) bool {
		return line.IsError && line.File == cause.File.File && line.At.Seq > cause.Last.Seq && line.Rule != cause.Rule
	})
}

func (r *IndexedRun) polled() *errorline.Candidate {
	for file, step := range r.failedOutput {
		if line := errorline.Polled(file.File, step); line != nil {
			return line
		}
	}
	return nil
}
