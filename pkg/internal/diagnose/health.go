package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// This file judges input that has no result of its own, such as a pasted log.

// isRunning is true for a job that has started its steps and has not finished.
func (r *IndexedRun) isRunning() bool {
	return r.Job.Result == report.ResultPending && len(r.StepResults) > 0
}

// endsInError is true when input that has no result ends with this error.
func (r *IndexedRun) endsInError(line errorline.Candidate) bool {
	loggedError := line.Level >= logline.Error && line.Rule == nil && !line.Parsed && !vocabulary.Says.Retry.In(line.Text)
	// One alarming word is weak evidence, so it counts only when nothing shows health.
	faintButLast := line.IsError && line.EndsOutput() && !r.showsHealth()
	if !line.IsClear && !loggedError && !faintButLast || showsChange(line.Rule) {
		return false
	}
	goesOn := line.File.End.Routine-line.Last.Routine > closingLines && line.Level != logline.Fatal
	return !goesOn && line.Facts.LoggingPod == "" && !isCoveredBySuccess(line.File, line.Last.Seq)
}

// isCoveredBySuccess is true when a success line comes after seq, or a script had
// already declared success. Errors from the clean-up after that do not count.
func isCoveredBySuccess(file *observation.File, seq int) bool {
	return slices.ContainsFunc(file.Markers, func(marker *observation.Sighting) bool {
		return isSuccess(marker) && (marker.At.Seq > seq || slices.Contains(marker.Rule.Clears, rules.Following))
	})
}

func isSuccess(marker *observation.Sighting) bool { return marker.Rule.Kind == rules.Healthy }

// showsHealth is true for passing tests, healthy state, a line of success, or trouble that recovered.
func (r *IndexedRun) showsHealth() bool {
	recovered := slices.ContainsFunc(r.Findings, func(f *Finding) bool {
		// A controller that loses a write conflict retries and carries on.
		goesOn := f.Rule.Kind == rules.Noise && f.File.End.Routine > f.First.Routine+closingLines
		return f.Excluded != nil && (f.Excluded.Role == report.Recovered || goesOn)
	})
	return recovered || slices.ContainsFunc(r.files, func(file *InputFile) bool {
		return slices.ContainsFunc(file.Markers, isSuccess) || file.HasPassedTests || len(file.Healthy) > 0
	})
}

// unexplainedEnding returns a line after a log's last success that whyred does not understand, or nil.
// A success covers only the lines before it, and a program can fail in any words.
func (r *IndexedRun) unexplainedEnding() *errorline.Candidate {
	for _, file := range r.files {
		step := r.step(file.Step)
		if file.Role != PrimaryLog || step != nil && step.Passed {
			continue
		}
		unexplained := r.unexplainedLines(file.File)
		if len(unexplained) == 0 {
			continue
		}
		for i, line := range r.Output {
			if line.IsError && line.File == file.File && slices.Contains(unexplained, line.Line) {
				return &r.Output[i]
			}
		}
		return errorline.At(file.File, unexplained[0])
	}
	return nil
}

// unexplainedLines walks back from the end of a file to its last success.
func (r *IndexedRun) unexplainedLines(file *observation.File) (unexplained []*observation.Line) {
	lastHealthy := file.LastPass
	for _, sightings := range file.Healthy {
		for _, seen := range sightings {
			lastHealthy = max(lastHealthy, seen.At.Seq)
		}
	}
	hasSuccess := lastHealthy > 0 || slices.ContainsFunc(file.Markers, isSuccess)
	// fences holds, for each Markdown code fence, how many unexplained lines are below it.
	var fences []int
	for i := range slices.Backward(file.Output) {
		line := &file.Output[i]
		if line.At.Seq <= lastHealthy || isCoveredBySuccess(file, line.At.Seq-1) || r.saysSuccess(line.Text) {
			break
		}
		// A controller's log states no success. Its health shows in that it goes on with its work.
		if !hasSuccess && file.End.Routine-line.At.Routine > closingLines {
			break
		}
		switch {
		case vocabulary.Says.Epilogue.In(line.Text):
			unexplained, fences = nil, nil
		case strings.HasPrefix(line.Text, "```"):
			fences = append(fences, len(unexplained))
		case !isHarmless(line) && !r.isQuietData(errorline.At(file, line)):
			unexplained = append(unexplained, line)
		}
	}
	// A single fence closes a pasted log, and what follows is the sender's own text. A pair is the program's output.
	if len(fences) == 1 {
		return unexplained[fences[0]:]
	}
	return unexplained
}

// saysSuccess runs the rules again, since a file's markers leave out a success that follows no trouble.
func (r *IndexedRun) saysSuccess(text string) bool {
	hits := r.Rules.Match(text, r.Rules.Candidates([]byte(text), nil))
	return vocabulary.Says.Passed.In(text) || slices.ContainsFunc(hits, func(hit rules.Hit) bool { return hit.Rule.Kind == rules.Healthy })
}

// isHarmless is true for a line that cannot be a failure in unknown words. A logger gives each
// line's severity, and the filters have already judged the lines that a rule or a reader recognised.
func isHarmless(line *observation.Line) bool {
	says := vocabulary.Says
	switch {
	case says.TestStart.In(line.Text), showsChange(line.Rule): // a test that never ended, or a check's diff
		return false
	case line.Level != logline.Plain, line.Parsed, line.Rule != nil, line.Facts.LoggingPod != "":
		return true
	}
	return says.Wrapper.In(line.Text) || says.Trace.In(line.Text) || says.Stack.In(line.Text) || says.Closing.In(line.Text)
}

// isQuietData is true for a table's row or a document's field that is not ranked as an error.
func (r *IndexedRun) isQuietData(line *errorline.Candidate) bool {
	isError := func(ranked errorline.Candidate) bool { return ranked.IsError && ranked.Line == line.Line }
	return line.IsData() && !slices.ContainsFunc(r.Output, isError)
}
