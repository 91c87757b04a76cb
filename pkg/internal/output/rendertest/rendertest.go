// Package rendertest holds the reports and helpers that the renderers' tests share.
package rendertest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

// Golden compares got with testdata/name, or rewrites that file when update is true.
func Golden(t *testing.T, name, got string, update bool) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if update {
		require.NoError(t, os.MkdirAll("testdata", 0o777))
		require.NoError(t, os.WriteFile(path, []byte(got), 0o666))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
}

func at(minute int) time.Time { return time.Date(2026, 3, 3, 13, minute, 0, 0, time.UTC) }

const page = "https://prow.example.com/view/gs/ci/pr-logs/pull/acme_gears/58/pull-gears-e2e/"

// Red is a failed run with every part that a report can have.
func Red() *report.Report {
	cause := report.Finding{
		Role: report.Cause, Category: report.DegradedOperators, Subject: "operator/ingress", Count: 12,
		Summary: "Operator `ingress` ended degraded: `0/2 of replicas are available`, and 2 operators depend on it.",
		Rule:    "operator-degraded", Owner: "Network Edge", Signature: "5f0c2a9e", Retest: report.RetestLater,
		Advice: "Read the log of the router pods in `openshift-ingress`.", KnownIssue: "https://issues.example.com/show?product=ci&bug_id=7",
		Why:       "It was still degraded at the end, and depends on no other degraded operator.",
		FirstSeen: at(41), LastSeen: at(79), Led: 140,
		Evidence: []report.Evidence{{
			Path: "artifacts/e2e/ipi-install-install/build-log.txt", Line: 212, URL: "https://files.example.com/7001/build-log.txt",
			Text: `level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: ` +
				`The "default" ingress controller reports Degraded=True: ` +
				`DegradedConditions: One or more other status conditions indicate a degraded state: ` +
				`DeploymentAvailable=False (DeploymentUnavailable: Deployment does not have minimum availability), ` +
				`DeploymentReplicasAllAvailable=False (0/2 of replicas are available)`,
			Before: []string{"level=info msg=Cluster operator etcd RecentBackup is Unknown with ControllerStarted"},
			After:  []string{"level=error msg=failed to initialize the cluster", "Installer exit with code 6"},
		}, {
			Path: "artifacts/e2e/gather-must-gather/artifacts/must-gather.tar", Member: "clusteroperators/ingress.yaml", Line: 31,
			Text: "reason: IngressDegraded",
		}},
	}
	follower := func(role report.Role, name, summary, causedBy, why string) report.Finding {
		return report.Finding{
			Role: role, Category: report.DegradedOperators, Subject: name, Summary: summary, Count: 1, CausedBy: causedBy, Why: why,
			Evidence: []report.Evidence{{Path: "build-log.txt", Line: 40, Text: name + " is not ready"}},
		}
	}
	test := follower(report.Consequence, "test/TestRoutes", "Test `TestRoutes` failed.", "operator/ingress", "It needs a route.")
	test.KnownIssue = "https://issues.example.com/CI-8"
	return &report.Report{
		Version: report.Version, Category: cause.Category, Summary: cause.Summary, Signature: cause.Signature,
		Advice: cause.Advice, Retest: cause.Retest,
		Job: report.Job{
			Name: "pull-gears-e2e", ID: "7001", Type: "presubmit", Result: report.ResultFailure, URL: page + "7001",
			FailedStep: "ipi-install-install", Pull: 58, RerunCommand: "/test e2e", Started: at(0), Finished: at(102),
		},
		Findings: []report.Finding{
			cause,
			follower(report.Consequence, "operator/authentication", "Operator `authentication` cannot reach its route.",
				"operator/ingress", "It needs `ingress`."),
			follower(report.Consequence, "operator/console", "Operator `console` is unavailable.",
				"operator/authentication", "It needs `authentication`."),
			follower(report.Consequence, "installer/init", "The installer gave up after `40m0s`.",
				"operator/ingress", "Its last wait names the operator."),
			test,
			follower(report.Recovered, "operator/dns", "Operator `dns` was degraded and recovered.", "", "Its last state is healthy."),
			follower(report.Noise, "event/BadConfig", "Warning event `BadConfig`.", "", "Healthy runs have it too."),
		},
		History: &report.History{
			Verdict: report.VerdictElsewhere, Reason: "The same failure in 6 of 18 comparable runs, on 5 other PRs. The newest 3 all failed.",
			Runs: 20, Failed: 7, Comparable: 18, SameSignature: 6, FirstSeen: at(-200), LastSeen: at(30),
			Examples: []string{page + "6990", page + "6984"},
		},
		Gaps: []report.Gap{{Path: "artifacts/e2e/gather-extra/artifacts/pods.json", Reason: "cut short"}},
		Timeline: []report.Span{
			{Kind: "step", Name: "ipi-conf", State: "passed", End: at(8)},
			{Kind: "step", Name: "ipi-install-install", State: "failed", Start: at(8), End: at(80)},
			{Kind: "step", Name: "gather-must-gather", State: "passed", Start: at(80), End: at(91)},
			{Kind: "step", Name: "ipi-deprovision-deprovision", State: "passed", Start: at(91), End: at(101)},
			{Kind: "operator", Name: "ingress", State: "progressing", Start: at(33), End: at(41)},
			{Kind: "operator", Name: "ingress", State: "degraded", Start: at(41)},
			{Kind: "operator", Name: "console", State: "unavailable", Start: at(47)},
			{Kind: "operator", Name: "dns", State: "degraded", Start: at(30), End: at(36)},
		},
	}
}

// FailedTest is a run whose cause has a message, a place in the repository and a command.
func FailedTest() *report.Report {
	const blob = "https://github.com/acme/gears/blob/7c1d90e55aa/"
	cause := report.Finding{
		Role: report.Cause, Category: report.TestFailure, Subject: "test/TestTeeth", Count: 1, Signature: "77aa01c2", Retest: report.RetestNo,
		Summary: "Test `TestTeeth` failed: `expected: 37, actual: 25`.",
		Message: []string{
			"    gear_test.go:13: ", "        \tError:      \tNot equal: ",
			"        \t            \texpected: 37", "        \t            \tactual  : 25",
		},
		Location:       &report.Location{Path: "pkg/gear/gear_test.go", Line: 13, URL: blob + "pkg/gear/gear_test.go#L13"},
		OtherLocations: []report.Location{{Path: "pkg/gear/gear_test.go", Line: 20, URL: blob + "pkg/gear/gear_test.go#L20"}},
		Reproduce:      "go test ./pkg/gear -run '^TestTeeth$'",
		Evidence:       []report.Evidence{{Path: "build-log.txt", Line: 6, Text: "Error: Not equal:", URL: "https://files.example.com/7003/log"}},
	}
	return &report.Report{
		Version: report.Version, Category: cause.Category, Summary: cause.Summary, Signature: cause.Signature, Retest: cause.Retest,
		Job: report.Job{
			Name: "pull-gears-unit", Context: "ci/prow/unit", ID: "7003", Type: "presubmit", Result: report.ResultFailure,
			URL: page + "7003", Pull: 58, RerunCommand: "/test unit",
		},
		Findings: []report.Finding{cause}, Gaps: []report.Gap{},
		History: &report.History{Verdict: report.VerdictThisChange, Reason: "The PR changes that package, and the test passed in 15 other runs."},
	}
}

// Green is a run that passed.
func Green() *report.Report {
	return &report.Report{
		Version: report.Version, Category: report.None, Summary: "The job passed.", Retest: report.RetestNo,
		Job:      report.Job{Name: "periodic-gears", ID: "7002", Type: "periodic", Result: report.ResultSuccess},
		Findings: []report.Finding{}, Gaps: []report.Gap{},
	}
}

// Hostile is Red with text wherever a job can put its own.
func Hostile(text string) *report.Report {
	r := Red()
	r.Summary, r.Advice, r.Signature, r.History.Reason = text, text, text, text
	r.Job.Name, r.Job.ID, r.Job.FailedStep, r.Job.RerunCommand, r.Job.URL = text, text, text, text, text
	r.History.Examples = []string{text, page + text, page + "?" + text}
	r.History.LastGreen = &report.Run{ID: text, URL: text, Commit: text}
	r.History.FirstRed = r.History.LastGreen
	r.Gaps = []report.Gap{{Path: text, Reason: text}}
	r.Timeline[0].Name, r.Timeline[0].State = text, text
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Subject, f.Summary, f.Why, f.Owner, f.Rule, f.CausedBy, f.KnownIssue, f.Cluster = text, text, text, text, text, text, text, text
		f.Message, f.Reproduce = []string{text, " " + text}, text
		f.Location, f.OtherLocations = &report.Location{Path: text, URL: text}, []report.Location{{Path: text, Line: 1, URL: page + text}}
		f.Evidence = []report.Evidence{{
			Path: text, Member: text, Line: 1, Text: text, URL: page + text, Before: []string{text}, After: []string{text},
		}}
	}
	return r
}
