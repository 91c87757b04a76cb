package rendertest

import (
	"fmt"

	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

// Sweep is five days of two jobs: an outage that is over, a known flake, a
// failure with no stated reason, and a regression in the newest runs.
func Sweep() *report.Digest {
	builder := digest.ForSweep()
	failing := func(r *report.Report, category report.Category, subject, summary, line string) {
		r.Category, r.Signature, r.Summary = category, string(category)+":5f0c2a9e", summary
		r.Findings = []report.Finding{{
			Role: report.Cause, Category: category, Subject: subject, Summary: summary, Generic: category == report.Unknown,
			Evidence: []report.Evidence{{Path: "build-log.txt", Line: 88, Text: line}},
		}}
	}
	for i := range 40 {
		r := Red()
		r.Confidence = report.ConfidenceHigh
		switch {
		case i >= 8 && i < 16:
			failing(r, report.CloudProvider, "cloud/aws", "The AWS account is out of quota: `NatGatewayLimitExceeded`.",
				"NatGatewayLimitExceeded: The maximum number of NAT Gateways has been reached.")
		case i > 34 && i%2 == 1:
			r.Job.FailedStep = "deploy"
			failing(r, report.AdmissionRejection, "webhook/limits",
				"Webhook `limits.example.com` denied `pod/gears-76c5cbbd7c-xkqzp`: `container \"proxy\" has no memory limit`.",
				`admission webhook "limits.example.com" denied the request`)
		case i%11 == 0:
			r.FailedTests = []report.FailedTest{{Name: "TestElection", Package: "example.com/gears/lease"}}
		case i%23 == 3:
			r.Job.FailedStep, r.Confidence = "seed-data", report.ConfidenceLow
			failing(r, report.Unknown, "step/seed-data", "Step `seed-data` failed, and no rule knows why.",
				"loader: checksum of gears.csv | does not match")
		default:
			r = Green()
		}
		job := &r.Job
		job.Name, job.ID, job.Pull = []string{"branch-gears-e2e-aws", "branch-gears-e2e-gcp"}[i%2], fmt.Sprint(7001+i), 0
		job.Org, job.Repo, job.Commit = "acme", "gears", fmt.Sprintf("%02dc0ffee11", i)
		job.URL, job.Started, job.Finished = "https://prow.example.com/view/gs/ci/logs/"+job.Name+"/"+job.ID, at(180*i), at(180*i+102)
		builder.Add(r)
	}
	builder.AddUnreadable("gs://ci/logs/branch-gears-e2e-aws/6999", "the bucket answered 503 Service Unavailable")
	return builder.Digest()
}

// HostileSweep is a sweep of [Hostile] runs, in which each cause is new.
func HostileSweep(text string) *report.Digest {
	builder := digest.ForSweep()
	for i := range 102 {
		r := Hostile(text)
		r.Job.Org, r.Job.Repo, r.Job.Commit, r.Job.Pull, r.Job.Started = text, text, fmt.Sprint(text, i), 0, at(i)
		r.Findings[0].KnownIssueNote = text
		r.FailedTests = []report.FailedTest{{Name: text, Package: text}}
		if i < 100 {
			r.Category, r.Findings = report.None, nil
		} else if i == 101 {
			r.Category, r.Signature, r.Findings[0].KnownIssue, r.Findings[0].Generic = report.Unknown, "another", "", true
			r.Job.Pull, r.Findings[0].Signature = 7, r.Signature
		}
		builder.Add(r)
	}
	builder.AddUnreadable(text, text)
	return builder.Digest()
}
