package diagnose

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/reason"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// What input with no result of its own says of how it went.

// isRunning is true for a job whose steps have begun and whose end has not come.
func (r *Run) isRunning() bool { return r.Job.Result == report.ResultPending && len(r.StepResults) > 0 }

// isLastWord is true when input with no outcome closes on this error.
func (r *Run) isLastWord(line reason.Candidate) bool {
	unknownError := line.Level >= logline.Error && line.Rule == nil && !line.Parsed && !platform.Says.Retry.In(line.Text)
	faintAndAlone := line.IsError && !r.showsHealth()
	alarming := line.IsClear || unknownError || faintAndAlone
	goesOn := line.File.End.Routine-line.Last.Routine > closingLines && line.Level != logline.Fatal
	return alarming && !goesOn && line.Facts.LoggingPod == "" && !slices.ContainsFunc(line.File.Markers, func(marker *observe.Sighting) bool {
		// Clean-up after a script's success has errors of its own.
		return marker.Rule.Kind == rules.Healthy && (marker.At.Seq > line.Last.Seq || slices.Contains(marker.Rule.Clears, rules.Following))
	})
}

// showsHealth is true for passing tests, healthy state, a line of success, or trouble that recovered.
func (r *Run) showsHealth() bool {
	recovered := slices.ContainsFunc(r.Findings, func(f *Finding) bool {
		// A controller that loses a write conflict tries again, and goes on with its routine.
		return f.Excluded != nil && (f.Excluded.Role == report.Recovered || f.Rule.Kind == rules.Noise && f.File.End.Routine > f.First.Routine+closingLines)
	})
	return recovered || slices.ContainsFunc(r.files, func(file *File) bool {
		succeeds := slices.ContainsFunc(file.Markers, func(marker *observe.Sighting) bool { return marker.Rule.Kind == rules.Healthy })
		return succeeds || file.HasPassedTests || len(file.Healthy) > 0
	})
}
