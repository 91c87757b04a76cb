package rendertest

import (
	"fmt"

	"github.com/whyred/whyred/pkg/internal/digest" //nolint:depguard // only tests import this package
	"github.com/whyred/whyred/pkg/report"
)

// Sweep is two weeks of a job: a steady failure, an outage, and one that no rule knows.
func Sweep() *report.Digest {
	builder := digest.ForSweep()
	failing := func(r *report.Report, category report.Category, subject, summary, line string) {
		r.Category, r.Signature, r.Summary = category, subject, summary
		r.Findings = []report.Finding{{
			Role: report.Cause, Category: category, Subject: subject, Summary: summary,
			Evidence: []report.Evidence{{Path: "build-log.txt", Line: 88, Text: line}},
		}}
	}
	for i := range 112 {
		r := Red()
		switch {
		case i >= 60 && i < 78:
			failing(r, report.CloudProvider, "cloud/aws", "The AWS account is out of quota: `NatGatewayLimitExceeded`.", "NatGatewayLimitExceeded: The maximum number of NAT Gateways has been reached.")
		case i%11 == 0:
		case i%29 == 3:
			r.Job.FailedStep = "seed-data"
			failing(r, report.Unknown, "step/seed-data", "Step `seed-data` failed, and no rule knows why.", "loader: checksum of gears.csv | does not match")
		default:
			r = Green()
		}
		r.Job.ID = fmt.Sprint(7001 + i)
		r.Job.URL, r.Job.Started = page+r.Job.ID, at(180*i)
		builder.Add(r)
	}
	builder.AddUnreadable("gs://ci/logs/periodic-gears/6999", "the bucket answered 503 Service Unavailable")
	return builder.Digest()
}

// HostileSweep is a sweep of [Hostile] runs.
func HostileSweep(text string) *report.Digest {
	builder := digest.ForSweep()
	unknown := Hostile(text)
	unknown.Category, unknown.Signature = report.Unknown, "another"
	builder.Add(Hostile(text))
	builder.Add(unknown)
	builder.AddUnreadable(text, text)
	return builder.Digest()
}
