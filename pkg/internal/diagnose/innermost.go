package diagnose

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Any tool can wrap a network error in its own words, so rules cannot list them all. The innermost error sets the category.

// stateOfError describes the likeliest error line as a state string that a rule can match.
func (r *IndexedRun) stateOfError(line *errorline.Candidate) string {
	kind := r.outputKind(line)
	switch {
	case line == nil:
	case isFailedTransfer(line.Message):
		return "Transfer Reason=Network"
	case kind == "Output" && vocabulary.Error.BuildTool.In(line.Message):
		return "BuildTool Reason=Error"
	case kind == "Output" && vocabulary.Error.Network.In(line.Message) && !vocabulary.Error.Inside.In(line.Message):
		return "Output Reason=Error" // a connection that timed out is a reason, unlike a wait that did
	case kind == "Output" && namesItsWait(line.Message):
		return "Output Reason=Wait"
	}
	return kind + " Reason=" + kindOfReason(line)
}

// namesItsWait is false for "timed out waiting for the condition", unless kubectl adds the object.
func namesItsWait(text string) bool {
	return strings.Contains(text, "the condition on ") || vocabulary.Error.NamedWait.In(strings.ReplaceAll(text, "for the condition", ""))
}

// isFailedTransfer is true for a network's or server's error in reaching something outside the job.
func isFailedTransfer(text string) bool {
	return vocabulary.Error.Network.In(text) && vocabulary.Error.Outside.In(text) && !vocabulary.Error.Inside.In(text)
}

func (f *Finding) isFailedTransfer() bool {
	return f.IsUnmatched && f.Category == report.CIInfrastructure
}

var failedTransfer = &Relation{
	ID: "failed-transfer", Doc: "The last error in the output of what failed is a download's or an upload's.",
	Effect: func(f *Finding) bool { return f.isFailure() && f.IsVague() && !f.IsUnmatched },
	Cause:  (*Finding).isFailedTransfer,
	Strength: func(_ *IndexedRun, failure, transfer *Finding) Strength {
		return Named.If(failure.Rule.ExplainedBy.Covers(transfer.Category) && transfer.line.IsLast)
	},
}
