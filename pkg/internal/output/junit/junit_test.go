package junit_test

import (
	"encoding/xml"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type parsed struct {
	Failures int `xml:"failures,attr"`
	Cases    []struct {
		Lifecycle string    `xml:"lifecycle,attr"`
		Skipped   *struct{} `xml:"skipped"`
		Name      string    `xml:"name,attr"`
		Failure   string    `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func render(t *testing.T, r *report.Report) (document string, suites parsed) {
	t.Helper()
	var out strings.Builder
	require.NoError(t, junit.Report(&out, r))
	require.NoError(t, xml.Unmarshal([]byte(out.String()), &suites))
	return out.String(), suites
}

func TestReport(t *testing.T) {
	for name, r := range map[string]*report.Report{"red.xml": rendertest.Red(), "green.xml": rendertest.Green()} {
		document, _ := render(t, r)
		rendertest.Golden(t, name, document, *update)
	}
}

func TestNamesAreTheSameInEveryRun(t *testing.T) {
	for subject, want := range map[string]string{
		"pod/openshift-ingress/router-default-6d9f7c8b54-x7k2p":       "pod/openshift-ingress/router-default-*",
		"pod/openshift-ingress/router-default-755498c67-bcdfg":        "pod/openshift-ingress/router-default-*",
		"pod/e2e-test-router-q4zlm/etcd-ip-10-0-1-7.ec2.internal":     "pod/e2e-test-router-*/etcd-*",
		"pod/ci-op-a1b2c3d4/e2e-aws-ipi-install":                      "pod/*/e2e-aws-ipi-install",
		"job/collect-profiles-29451234":                               "job/collect-profiles-*",
		"volume/pvc-6f1c1b0e-7d5a-4c3b-9e2f-0a1b2c3d4e5f":             "volume/pvc-*",
		"machine/ci-op-a1b2c3d4-4f9c2-x7k2p-worker-us-east-1a-q4zlm":  "machine",
		"test/backup at 2026-03-03T13:00:00Z reaches 10.0.0.1:6443":   "test/backup at * reaches *",
		"webhook/validators.example.com":                              "webhook/validators.example.com",
		"test/[sig-network] Services should serve on port 80 [Suite]": "test/[sig-network] Services should serve on port 80 [Suite]",
	} {
		r := rendertest.Red()
		r.Findings[0].Subject = subject
		_, suites := render(t, r)
		assert.Equal(t, "degraded-operators: "+want, suites.Cases[0].Name)
	}
}

func TestEachCauseIsAFailedCaseOfItsOwn(t *testing.T) {
	r := rendertest.Red()
	r.Findings = append(r.Findings[:1], r.Findings[0])
	_, suites := render(t, r)
	assert.Equal(t, 2, suites.Failures)
	assert.NotEqual(t, suites.Cases[0].Name, suites.Cases[1].Name)

	r.Findings = nil
	_, suites = render(t, r)
	assert.Equal(t, 1, suites.Failures, "a red run never passes")
}

func TestARunWithNoVerdictIsSkipped(t *testing.T) {
	gaps := []report.Gap{{Path: "artifacts/e2e", Reason: "HTTP 503"}}
	pending := report.Job{Result: report.ResultPending}
	errorLine := []report.Finding{{Role: report.Cause, Evidence: []report.Evidence{{Text: "Killed"}}}}
	for name, tc := range map[string]struct {
		report  report.Report
		skipped bool
	}{
		"no step has failed":        {report.Report{Category: report.None, Job: pending}, true},
		"nothing was read":          {report.Report{Category: report.Unknown, Gaps: gaps}, true},
		"a step's result is unread": {report.Report{Category: report.Unknown, Gaps: gaps, Job: pending}, true},
		"a failed step's log is": {report.Report{
			Category: report.Unknown, Gaps: gaps, Job: report.Job{Result: report.ResultPending, FailedStep: "e2e"},
		}, false},
		"a failed job's log is":      {report.Report{Category: report.Unknown, Gaps: gaps, Job: report.Job{Result: report.ResultFailure}}, false},
		"what was read has an error": {report.Report{Category: report.Unknown, Gaps: gaps, Findings: errorLine}, false},
	} {
		document, suites := render(t, &tc.report)
		require.Len(t, suites.Cases, 1, name)
		assert.Equal(t, tc.skipped, suites.Cases[0].Skipped != nil, name)
		assert.Equal(t, tc.skipped, suites.Failures == 0, name)
		assert.Equal(t, tc.skipped, strings.Contains(document, `skipped="1"`), name)
	}
}

func TestAKnownIssueShows(t *testing.T) {
	r := rendertest.Red()
	r.Findings[0].KnownIssue, r.Findings[0].KnownIssueNote = "https://issues.example.com/BUG-1?a&b", "Fixed on main."
	_, suites := render(t, r)
	assert.Regexp(t, `Known issue: https://issues.example.com/BUG-1\?a&b.*Fixed on main`, suites.Cases[0].Failure)
}

func FuzzArtifactTextStaysText(f *testing.F) {
	f.Add("]]></failure><testcase name=\"x\"/>&lt;\x1b[31m\x00\xff\uffff")
	f.Fuzz(func(t *testing.T, hostile string) {
		_, suites := render(t, rendertest.Hostile(hostile))
		require.Len(t, suites.Cases, 1)
		assert.Contains(t, suites.Cases[0].Failure, "History: Also failing elsewhere.")
	})
}
