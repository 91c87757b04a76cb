package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

// The PR's own failure comes first, and jobs that disagree give both sides and no verdict.
func TestPull(t *testing.T) {
	builder := digest.ForPull(report.Pull{
		Org: "acme", Repo: "gears", Number: 58, Commit: "7c1d90e55aa", NotStarted: []string{"e2e-metal"}, OtherFailed: []string{"lint"},
	})
	for _, job := range []struct {
		name, signature string
		verdict         report.Verdict
	}{
		{"e2e-aws", "a", report.VerdictElsewhere}, {"e2e-gcp", "a", report.VerdictThisChange}, {"e2e-ibm", "a", report.VerdictElsewhere},
		{"upgrade-aws", "b", report.VerdictUnknown}, {"upgrade-gcp", "b", report.VerdictThisChange},
	} {
		r := rendertest.Red()
		r.Job.Name, r.Signature, r.Gaps = job.name, job.signature, nil
		r.History = &report.History{Verdict: job.verdict, Reason: "The counts say " + string(job.verdict) + "."}
		if job.verdict == report.VerdictThisChange {
			r.Retest = report.RetestUnknown
		}
		r.Job.RerunCommand = "/test " + job.name
		builder.Add(r)
	}
	var out strings.Builder
	require.NoError(t, text.Pull(&out, builder.Digest(), text.Options{Width: 100}))
	rendertest.Golden(t, "pull.txt", out.String(), *update)
}
