package publish

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// The states of a commit status. The descriptions in this file are those of Prow's plank, Deck and plugins.
const (
	statePending = "pending"
	stateSuccess = "success"
	stateFailure = "failure"
	stateError   = "error"
)

func isRed(status github.Status) bool {
	return status.State == stateFailure || status.State == stateError
}

// says is true for a status in that state whose description has one of the prefixes.
func says(status github.Status, state string, prefixes ...string) bool {
	return status.State == state && slices.ContainsFunc(prefixes, func(s string) bool { return strings.HasPrefix(status.Description, s) })
}

func isOverride(status github.Status) bool { return says(status, stateSuccess, "Overridden by") }

func isCancelledOverride(status github.Status) bool {
	return says(status, stateFailure, "Override cancelled by")
}

// isAbort tells an aborted run from a failed one, since GitHub has one state for both. Deck writes
// "USER successfully aborted NAME.", and a tool that only sets the job's state leaves "Job triggered.".
func isAbort(status github.Status) bool {
	return says(status, stateFailure, "Aborted", "Successfully aborted", "Jenkins job aborted", "Job triggered.") ||
		status.State == stateFailure && strings.Contains(status.Description, " successfully aborted ")
}

func isPodRefusal(status github.Status) bool {
	return says(status, stateError, "Pod can not be created", "Terminal error:")
}

// isPodFailure is true when Prow could not make the job's pod, or lost it. The run may then have no files.
func isPodFailure(status github.Status) bool {
	return isPodRefusal(status) || says(status, stateError,
		"Pod scheduling timeout", "Pod pending timeout", "Pod got deleted unexpectedly", "Pod was in succeeded phase", "Job pod ")
}

// descriptionOf leaves out the padding and the base commit that Prow appends.
func descriptionOf(status github.Status) string {
	text, _, _ := strings.Cut(status.Description, " BaseSHA:")
	return redact.Text(strings.Join(strings.Fields(text), " "))
}

// podFailureReport diagnoses a run from its status alone.
func podFailureReport(status github.Status, job report.Job) *report.Report {
	text := descriptionOf(status)
	cause := report.Finding{
		Role: report.Cause, Category: report.CIInfrastructure, Subject: "job/pod", Count: 1, Evidence: []report.Evidence{},
		Summary:   "Prow could not run the job's pod: " + english.Quote(text) + ".",
		Signature: "job-pod: " + withoutPodName(text),
		Advice:    "If it repeats, show this to the team that runs Prow.", Retest: report.RetestYes,
	}
	if isPodRefusal(status) {
		cause.Advice = "No test ran. If the cluster was out of quota, retest later. Otherwise the job's configuration needs a fix."
		cause.Retest = report.RetestUnknown
	}
	job.Result, job.Stage, job.Finished = report.ResultError, report.StageSchedule, status.Created
	return &report.Report{
		Version: report.Version, Job: job, Findings: []report.Finding{cause}, Gaps: []report.Gap{},
		Category: cause.Category, Summary: cause.Summary, Signature: cause.Signature, Advice: cause.Advice, Retest: cause.Retest,
	}
}

// withoutPodName lets jobs that were refused for one reason share a row. The API server quotes the name.
func withoutPodName(text string) string {
	before, rest, _ := strings.Cut(text, `"`)
	_, after, _ := strings.Cut(rest, `"`)
	return before + after
}

// latestOf returns the status that GitHub shows for each context. The statuses come newest first.
func latestOf(statuses []github.Status) []github.Status {
	var latest []github.Status
	for _, history := range byContext(statuses) {
		latest = append(latest, history[0])
	}
	return latest
}

// byContext ignores case, as GitHub does.
func byContext(statuses []github.Status) map[string][]github.Status {
	histories := map[string][]github.Status{}
	for _, status := range statuses {
		context := strings.ToLower(status.Context)
		histories[context] = append(histories[context], status)
	}
	return histories
}
