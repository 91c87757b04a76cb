package triage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func analyzeText(t *testing.T, text string) *report.Report {
	return analyzeFiles(t, t, localAnalyzer(t), map[string][]byte{"output.txt": []byte(text)})
}

func roles(r *report.Report) map[string]report.Role {
	bySubject := map[string]report.Role{}
	for _, finding := range r.Findings {
		bySubject[finding.Subject] = finding.Role
	}
	return bySubject
}

const operatorHeader = "NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE\n"

func TestTheLastStateWinsAndSilenceIsNotRecovery(t *testing.T) {
	r := analyzeText(t, operatorHeader+"dns 4.20 False False True 1m\netcd 4.20 True False True 1m\n\n"+
		operatorHeader+"dns 4.20 True False False 1m\n")
	assert.Equal(t, map[string]report.Role{"operator/dns": report.Recovered, "operator/etcd": report.Cause}, roles(r))
}

func TestVictimsAreFoldedUnderTheRootOperator(t *testing.T) {
	r := analyzeText(t, operatorHeader+"authentication 4.20 False False True 9m\n"+
		"console 4.20 False False True 9m\n"+
		"ingress 4.20 False False True 9m\n")
	assert.Equal(t, map[string]report.Role{
		"operator/ingress": report.Cause, "operator/authentication": report.Consequence, "operator/console": report.Consequence,
	}, roles(r))
}

func TestACountOfTestsPastTheLimitIsALowerBound(t *testing.T) {
	for failed, want := range map[int]string{512: ". 511 more tests failed", 513: ". At least 511 more tests failed"} {
		var log strings.Builder
		for i := range failed {
			fmt.Fprintf(&log, "--- FAIL: Test%d (1.00s)\n", i)
		}
		assert.Contains(t, analyzeText(t, log.String()).Summary, want)
	}
}

func TestTheJobsResultBoundsTheAnswer(t *testing.T) {
	for finished, want := range map[string]report.Category{
		`{"passed": true, "result": "SUCCESS"}`:  report.None,
		`{"passed": false, "result": "FAILURE"}`: report.Unknown,
	} {
		log := "all is well\n"
		if want == report.None {
			log = "--- FAIL: TestA (0.00s)\n"
		}
		r := analyzeFiles(t, t, localAnalyzer(t), map[string][]byte{"finished.json": []byte(finished), "build-log.txt": []byte(log)})
		assert.Equal(t, want, r.Category)
	}
}

func TestAnErrorThatNoRuleKnowsIsQuotedAndItsWrappersAreNot(t *testing.T) {
	r := analyzeText(t, "starting\nfrobnicator: cannot align the flux matrix\n"+
		"make: *** [Makefile:3: e2e] Error 1\n+ cleanup\nrm: cannot remove 'tmp'\n")
	require.Equal(t, report.ScriptFailure, r.Category)
	assert.Equal(t, "frobnicator: cannot align the flux matrix", r.Findings[0].Evidence[0].Text)
	assert.False(t, r.Findings[0].Generic)
}

func TestAnUnknownErrorIsTheInstallsOnlyWhileItsProvisionerRuns(t *testing.T) {
	const failure = "error: the flux matrix is not aligned\n+ exit 1\n"
	assert.Equal(t, report.InstallFailure, analyzeText(t, "+ kind create cluster\n"+failure).Category)
	assert.Equal(t, report.ScriptFailure, analyzeText(t, "+ kind create cluster\n+ kubectl apply -f a.yaml\n"+failure).Category)
}

func TestDifferentFailuresHaveDifferentSignatures(t *testing.T) {
	for _, c := range []struct{ format, one, other string }{
		{`error: admission webhook "%s.example.com" denied the request: no`, "limits", "labels"},
		{`error: admission webhook "a.example.com" denied the request: %s is immutable`, "spec.size", "spec.colour"},
		{
			`error: admission webhook "a.example.com" denied the request: Most of the widget is immutable. Unsupported change: %s`,
			"Size", "Colour",
		},
		{"--- FAIL: %s (0.00s)", "TestCart/case_1", "TestCart/case_2"},
		{"level=error msg=Cluster operator etcd Degraded is True with %s: no", "EtcdMembers_Unhealthy", "StaticPods_Error"},
		{"level=error msg=Cluster operator %s Degraded is True with SyncError: no", "dns", "console"},
		{"error: %s: The maximum number has been reached.", "VpcLimitExceeded", "AddressLimitExceeded"},
		{"%s-84b5d54c97-hjj9h 0/1 CrashLoopBackOff 5 9m", "web", "queue"},
		{"pkg/a.go:3:1: undefined: %s", "parse", "render"},
		{"error: the upload endpoint answered with HTTP %s\nexit status 1", "403", "503"},
	} {
		one, other := analyzeText(t, fmt.Sprintf(c.format, c.one)), analyzeText(t, fmt.Sprintf(c.format, c.other))
		require.NotContains(t, []report.Category{report.None, report.Unknown}, one.Category, c.format)
		assert.NotEqual(t, one.Signature, other.Signature, c.format)
	}
}

func TestAStepThatFailsAfterTheJobIsCutOffIsNotTheCause(t *testing.T) {
	const (
		running = "INFO[2026-01-05T10:00:00Z] Running step e2e-deploy.\n"
		failed  = "INFO[2026-01-05T10:20:01Z] Step e2e-deploy failed after 20m1s.\n"
	)
	for cut, want := range map[string]report.Category{
		"Entrypoint received interrupt: terminated":    report.Aborted,
		"Process did not finish before 4h0m0s timeout": report.JobTimeout,
	} {
		line := `{"component":"entrypoint","level":"error","msg":"` + cut + `","time":"2026-01-05T10:20:00Z"}` + "\n"
		assert.Equal(t, want, analyzeText(t, running+line+failed).Category, cut)
		assert.Equal(t, report.Unknown, analyzeText(t, running+failed+line).Category, "a cut during the clean-up is no cause")
	}
}

func TestADumpsLogCountsOnlyForAnUnhealthyPod(t *testing.T) {
	const log = "==== START logs for container web of pod shop/web-0 ====\n" +
		`level=error msg="admission webhook \"limits.example.com\" denied the request: no"` + "\n" +
		"==== END logs for container web of pod shop/web-0 ====\n"
	assert.Equal(t, report.AdmissionRejection, analyzeText(t, log).Category)
	assert.Equal(t, report.None, analyzeText(t, "web-0 1/1 Running 0 9m\n"+log).Category)
}

func TestATableInAJSONStringIsRead(t *testing.T) {
	r := analyzeText(t, "{\n  \"rc\": 0,\n  \"stdout\": \"NAME READY STATUS RESTARTS AGE\\ndb-0 1/1 Running 0 9m\\n"+
		"web-0 0/1 CrashLoopBackOff 5 9m\\n\"\n}\n")
	assert.Equal(t, map[string]report.Role{"pod/web-0": report.Cause}, roles(r))
	assert.Equal(t, 3, r.Findings[0].Evidence[0].Line)
}

func TestALaterTerraformRunReplacesAnEarlierOne(t *testing.T) {
	const plan = "Plan: 3 to add, 0 to change, 0 to destroy.\n"
	r := analyzeText(t, plan+"Error: Error creating Network: googleapi: Error 403: "+
		"Required 'compute.networks.create' permission for 'projects/p', forbidden\n"+
		plan+"Error: Error creating Disk: googleapi: Error 403: Quota 'SSD_TOTAL_GB' exceeded. Limit: 250.0 in region us-east1.\n")
	assert.Equal(t, "gcp/quota", r.Findings[0].Subject)
	assert.Equal(t, report.Recovered, roles(r)["gcp/permissions"])
}
