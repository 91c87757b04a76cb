package diagnose

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// One shared cause is likely behind severalTests that fail the same way, manyTests that
// fail while something is down, and a massFailure of any kind.
const (
	severalTests = 3
	manyTests    = 5
	massFailure  = 10
)

// likelyLines is how many of the top-ranked output lines are searched for the name of a cause.
const likelyLines = 5

// isFailure is true for something that gave up, and so may have ended the job. A stop printed by a test is instead
// a possible cause of that test's failure. Prow's timeout is the exception: it can appear in any test's output.
func (f *Finding) isFailure() bool {
	timedOut := f.Category == report.JobTimeout && !f.InFailure
	return f.isStop() && f.File.Role <= AuxiliaryLog && (f.isTest() || f.Test == "" || timedOut)
}

// IsVague is true for a failure that says what stopped but not why. The reason is in the output above it.
func (f *Finding) IsVague() bool {
	return f.isStop() && !f.isTest() && (f.IsUnmatched || f.Rule.Weak || f.Rule.Generic)
}

func (f *Finding) isWait() bool {
	switch f.Category {
	case report.TestFailure, report.ScriptFailure:
		return vocabulary.Says.Wait.In(f.text)
	case report.InstallFailure, report.BuildFailure, report.CIInfrastructure, report.MergeConflict, report.Aborted:
		return false
	}
	return f.isStop()
}

// addFailures reads the failed output, and adds the findings that no rule made.
func (r *IndexedRun) addFailures() {
	r.job = &Finding{Item: newItem(&rules.Rule{}, observation.Subject{Kind: "job", Name: cmp.Or(r.Job.Name, "input")})}
	r.HasFailure = r.jobFailed()
	for _, f := range r.Findings {
		if f.Excluded == nil && f.isTest() {
			r.Tests = append(r.Tests, f)
		}
		r.HasFailure = r.HasFailure || f.Excluded == nil && (f.Rule.Kind == rules.Exit || f.isFailure())
	}
	r.testsFailedAlike = failedAlike(r.Tests)
	r.rolloutNamespaces = rolloutNamespaces(r.Findings)
	r.Output = r.rankOutput()
	if unmatched := r.unmatchedFailure(); unmatched != nil {
		r.Findings = append(r.Findings, unmatched)
	}
	if shared := r.childCause(); shared != nil {
		r.Findings = append(r.Findings, shared)
	}
	for _, f := range r.Findings {
		if f.IsUnmatched || f.isFailure() && (f.Rule.Weak || f.isInterrupt()) {
			for _, line := range r.Output[:min(len(r.Output), likelyLines)] {
				// A table row shows a state, and is not part of the failure's message.
				if !line.Parsed {
					f.text += line.Words() + " "
				}
			}
		}
	}
}

// failedAlike counts tests that wait as failing in one way.
func failedAlike(tests []*Finding) bool {
	if len(tests) >= massFailure {
		return true
	}
	counts, most := map[string]int{}, 0
	for _, test := range tests {
		key := test.Message().Key()
		if test.waits {
			key = "wait"
		}
		counts[key]++
		if key != "" {
			most = max(most, counts[key])
		}
	}
	return most >= severalTests && 2*most > len(tests)
}

// rolloutNamespaces finds the awaited workloads' namespaces from their pods, since "oc rollout status" names none.
func rolloutNamespaces(findings []*Finding) map[string]bool {
	awaited, namespaces := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		if f.Excluded == nil && f.is(observation.Rollout) {
			awaited[observation.WorkloadName(f.Subject.Name)] = true
		}
	}
	for _, f := range findings {
		if f.Excluded == nil && f.isPod() && f.Namespace != "" && awaited[observation.WorkloadName(f.Subject.Name)] {
			namespaces[f.Namespace] = true
		}
	}
	return namespaces
}

// unmatchedFailure builds a finding for a failure that no rule matched. It is nil for a healthy run.
func (r *IndexedRun) unmatchedFailure() *Finding {
	line, subject := r.LikeliestError(), r.job.Subject
	if r.FailedStep != nil {
		subject = observation.Subject{Kind: "step", Name: r.FailedStep.Name}
	}
	polled := r.polled()
	var state string
	switch {
	case r.Job.Result == report.ResultSuccess:
		return nil
	case r.HasFailure && line == nil && polled != nil:
		state, line = r.outputKind(polled)+" Reason=BareWait", polled
	case r.HasFailure, !r.isRunning() && slices.ContainsFunc(r.Output, r.endsInError):
		state = r.stateOfError(line)
	case r.Unread:
		state, line = "Input Outcome=Unread", nil
	case r.isRunning():
		return nil
	case r.showsHealth():
		state, line = "Input Outcome=Unclear", r.unexplainedEnding()
		if line == nil {
			return nil
		}
	default:
		state, line = "Input Outcome=None", nil
	}
	// A rule file may have disabled the catalogue's rule.
	fallback := &rules.Rule{Kind: rules.Stop, Category: report.Unknown, Summary: "Something failed", Retest: report.RetestUnknown}
	rule := cmp.Or(r.Rules.ForState(state), fallback)
	it := newItem(rule, cmp.Or(observation.ParseSubject(rule.Subject.Plain(rules.Values{"self": subject.String()})), subject))
	if line != nil {
		it.Values = rules.Values{"detail": line.Message, "awaited": line.Context["awaited"]}
		it.Level, it.Evidence = line.Level, line.Evidence()
		it.First, it.Last, it.Count = line.At, line.Last, line.Count
		it.File = r.files[slices.IndexFunc(r.files, func(file *InputFile) bool { return file.File == line.File })]
	}
	f := &Finding{Items: []*Item{it}, IsUnmatched: true, line: line}
	f.finalize(nil)
	if line != nil {
		f.text = line.Words() + " "
	}
	f.waits = !f.isFailedTransfer() && (vocabulary.Says.Wait.In(f.text) || polled != nil)
	return f
}

func newItem(rule *rules.Rule, subject observation.Subject) *Item {
	o := &observation.Observation{Rule: rule, Subject: subject, Values: rules.Values{}, Count: 1}
	return &Item{Observation: o, File: &InputFile{File: &observation.File{}}, Persistence: UntilFailure}
}

// outputKind separates a cluster installer from other programs: any error from an installer is an install failure.
func (r *IndexedRun) outputKind(line *errorline.Candidate) string {
	if line != nil && (line.Facts.Installing || vocabulary.Step.Install.In(cmp.Or(r.FailedStep.ShortName(), line.File.Path))) {
		return "Install"
	}
	return "Output"
}

func kindOfReason(line *errorline.Candidate) string {
	switch {
	case line == nil:
		return "None"
	case !vocabulary.Says.Expired.In(line.Message):
		return "Error"
	case message.Parse(line.Message).IsSpecific():
		return "Wait"
	}
	return "BareWait"
}
