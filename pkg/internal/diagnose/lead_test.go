package diagnose

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/report"
)

const (
	upgradeTest      = "[sig-arch] Cluster should remain functional during upgrade"
	nodeMonitor      = "[sig-node] node-lifecycle detects unexpected not ready node"
	alertMonitor     = "[bz-etcd] alert/etcdMembersDown should not be at or above info"
	insightsIsDown   = "Cluster operator insights is not available"
	tooFewRuns       = ", skipped 0 times: we require at least 6 attempts to have a chance at success"
	resolverIsDown   = "dial tcp: lookup api.ci.example.com on 172.30.0.10:53: read udp 10.1.2.3:4711->172.30.0.10:53: i/o timeout"
	noChart          = `Error: failed to download "https://charts.example.com/web.tgz": 503 Service Unavailable`
	buildStepFailed  = `error: building at STEP "RUN make charts": while running runtime: exit status 2`
	noGoogle         = "HTTPSConnectionPool(host='oauth2.googleapis.com', port=443): [Errno -2] Name or service not known"
	insightsMonitor  = "clusteroperator/insights should not change condition/Available"
	insightsWentDown = "Jan 05 09:00:00.000 E clusteroperator/insights condition/Available " +
		"reason/UploadFailed status/False Unable to report"
	evicted = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job"},
		"status": {"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: memory."}}`
	drained = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job", "deletionTimestamp": "2026-01-05T09:00:00Z"},
		"status": {"phase": "Running",
		"conditions": [{"type": "DisruptionTarget", "status": "True", "reason": "EvictionByEvictionAPI"}]}}`
	deleted = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job", "deletionTimestamp": "2026-01-05T09:00:00Z"},
		"status": {"phase": "Running"}}`
)

func gaveUpOn(operators string) string {
	return "level=error msg=failed to initialize the cluster: Cluster operators " + operators + " are not available"
}

func stillWaitingFor(operator string) string {
	return "level=debug msg=Still waiting for the cluster to initialize: Cluster operator " + operator + " is not available"
}

// suite is a JUnit file of failed tests, from their names and messages in turn.
func suite(namesAndMessages ...string) string {
	var cases strings.Builder
	for i := 0; i < len(namesAndMessages); i += 2 {
		name, message := html.EscapeString(namesAndMessages[i]), html.EscapeString(namesAndMessages[i+1])
		fmt.Fprintf(&cases, "<testcase name=\"%s\"><failure>%s</failure></testcase>\n", name, message)
	}
	return "<testsuite>\n" + cases.String() + "</testsuite>"
}

func regressed(failures int) string {
	return fmt.Sprintf("Passed %d times, failed %d times.  The historical pass rate is 99%%.", 10-failures, failures)
}

// Each winner comes later by name than its rivals, so that the name cannot have chosen it.
func TestWhichFailedTestLeads(t *testing.T) {
	const noSpring, noLid = "the blue widget lacks a spring", "the green box lacks a lid"
	for name, test := range map[string]struct {
		tests []string
		want  string
	}{
		"a lost node, over the tests that it failed": {
			[]string{"A", noSpring, "B", noSpring, nodeMonitor, "The node went NotReady in an unpredicted way."}, "test/" + nodeMonitor,
		},
		"any test, over a monitor of effects": {[]string{alertMonitor, "etcdMembersDown was firing for 2m", "z", noSpring}, "test/z"},
		"any test, over a teardown":           {[]string{"TestA/Teardown", noLid, "TestB/Main", noSpring}, "test/TestB/Main"},
		"a reason that several share":         {[]string{"A", noLid, "B", noSpring, "C", noSpring}, "test/B"},
		"a known cause that several quote, over more unrelated tests": {
			[]string{"A", noLid, "B", noSpring, "C", wrongTotal, "D", resolverIsDown, "E", "oc failed: " + resolverIsDown}, "dns/lookup",
		},
		"not a known cause of one test among others": {[]string{"A", noLid, "B", noSpring, "C", resolverIsDown}, "test/A"},
		"one that failed in some of too few runs": {
			[]string{"A", "Passed 2 times, failed 0 times" + tooFewRuns, "B", "Passed 0 times, failed 2 times" + tooFewRuns}, "test/B",
		},
		"a regression, over too few runs": {
			[]string{"A", "Passed 1 times, failed 1 times" + tooFewRuns, "B", "Passed 1 times, failed 1 times" + tooFewRuns, "C", regressed(4)},
			"test/C",
		},
		"the regression that failed most runs": {[]string{"A", regressed(4), "B", regressed(4), "C", regressed(9)}, "test/C"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, causesOf(run{log(suite(test.tests...))}.diagnose(t))[0])
		})
	}
}

func TestAnUpgradeIsStuckOnWhatItLastWaitedFor(t *testing.T) {
	const (
		gaveUp = "Cluster did not complete upgrade: timed out waiting for the condition: " +
			"Working towards 4.20.1: 890 of 1027 done (86% complete), waiting on machine-config over 90 minutes"
		history = "Jan 05 09:00:00.000 E clusteroperator/machine-config condition/Degraded " +
			"reason/PoolsFailed status/True pool is not ready"
	)
	result := run{
		log("cluster upgrade is Failing: Cluster operator etcd is not available", history, "pod/a condition met"),
		log(suite(upgradeTest, gaveUp)),
		state(operator("machine-config", "Progressing=True", "08:00", "Working towards 4.20.1")),
	}.diagnose(t)
	require.Equal(t, []string{"operator/machine-config"}, causesOf(result))
	messages := keep(result.Causes[0].Items, (*Item).hasDetail)
	assert.Equal(t, "pool is not ready", messages[0].Values["detail"])
}

func TestProwsTimeoutOutranksWhatTheKilledProcessPrints(t *testing.T) {
	const (
		stepEnded = "INFO[2026-01-05T10:00:00Z] Step e2e-test failed after 4h1m33s."
		lastLine  = `{"component":"entrypoint","error":"process timed out","level":"error","msg":"Error executing test process"}`
		stepCase  = `<testsuite name="step graph"><testcase name="Run multi-stage test e2e - e2e-test container test">` +
			`<failure>cleaning up</failure></testcase></testsuite>`
	)
	for name, input := range map[string]run{
		"amid a test's output":            {log(failedTest("TestA", wrongTotal), failedTest("TestB", timeLimit, "Interrupted by User"))},
		"in a log whose start is lost":    {log(stepCase), log(timeLimit, noJQ, stepEnded)},
		"with only the entrypoint's last": {log(noJQ, lastLine, stepEnded)},
		"by plank's description": {
			jobIs(report.ResultAborted), log(interrupt),
			log(`{"apiVersion": "prow.k8s.io/v1", "kind": "ProwJob", "metadata": {"name": "a"},
				"status": {"state": "aborted", "description": "Pod running timeout."}}`),
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, "job/timeout", causesOf(input.diagnose(t))[0]) })
	}
}

func TestAnEvictionIsNotAnAbort(t *testing.T) {
	for pod, want := range map[string]report.Category{
		evicted: report.CIInfrastructure, drained: report.CIInfrastructure, deleted: report.Aborted,
	} {
		result := run{jobIs(report.ResultAborted), log(interrupt), jobPod(pod)}.diagnose(t)
		assert.Equal(t, want, result.Causes[0].Category, pod)
	}
	assert.True(t, run{jobIs(report.ResultAborted), log(interrupt)}.diagnose(t).Wants().JobPod)
}

func TestKubetestsFailedStageIsNamedWhereNothingSaysMore(t *testing.T) {
	for _, stage := range []string{"PreTestCmd", "Test", "PostTestCmd", "Down"} {
		results := log(`<testsuite name="kubetest2"><testcase name="` + stage + `" classname="kubetest2">` +
			`<failure>exit status 1</failure></testcase></testsuite>`)
		assert.Equal(t, "stage/"+stage, causesOf(run{results}.diagnose(t))[0])
		assert.Equal(t, "exit", causesOf(run{results, log(noJQ, makeFailed)}.diagnose(t))[0])
	}
}

func TestATestsMessageMayBeInALaterStepsJUnit(t *testing.T) {
	const name = "[sig-cli] oc works"
	result := run{
		failedStep("test"), stepLog("test", "Failing tests:", "", name),
		goodStep("gather"), stepLog("gather", suite(name, wrongTotal, "another test", wrongTotal)),
	}.diagnose(t)
	require.Equal(t, []string{"test/" + name}, causesOf(result))
	assert.Equal(t, wrongTotal, result.Causes[0].Values["detail"])
	assert.Len(t, result.Tests, 1)
}

func TestAUsersRuleForATestsMessageLeads(t *testing.T) {
	own := ownRule("category: test-failure")
	assert.Equal(t, "rule/own", causesOf(run{own, log(failedTest("TestA", stuck("cart")))}.diagnose(t))[0])
	assert.Equal(t, "test/TestA", causesOf(run{own, log(failedTest("TestA", stuck("cart"), wrongTotal))}.diagnose(t))[0])
}

func TestTheOneDifferentFailureSurvivesTheLimitOnTests(t *testing.T) {
	var tests []string
	for i := range 1200 {
		message := "Passed 2 times, failed 0 times" + tooFewRuns
		if i == 600 {
			message = regressed(7)
		}
		tests = append(tests, fmt.Sprint("Test", i), message)
	}
	input := run{}.input(t)
	results := read.File(t.Context(), input.Rules, "junit.xml", "", strings.NewReader(suite(tests...)))
	require.True(t, results.OmitsTests)
	input.Files = []InputFile{{File: results}}
	assert.Equal(t, "test/Test600", causesOf(Diagnose(input))[0])
}

func TestTheInnermostErrorSetsTheCategory(t *testing.T) {
	const outside, own = report.CIInfrastructure, report.ScriptFailure
	for line, want := range map[string]report.Category{
		"ssh: connect to host 192.0.2.4 port 22: Connection timed out":            own,
		"error: timed out waiting for the condition on nodes/worker-0":            own,
		"error: timeout waiting for the bastion":                                  own,
		timedOut:                                                                  report.Unknown,
		"error: timed out waiting for the condition on machineconfigpools/worker": report.DegradedOperators,
		noChart: outside,
		"error: unable to parse image quay.io/a/b: received unexpected HTTP status: 502 Bad Gateway":      outside,
		"ERROR: (gcloud.auth.login) There was a problem refreshing your current auth tokens: " + noGoogle: outside,
		`Error: failed to download "https://charts.example.com/web.tgz": 404 Not Found`:                   own,
		`Error: failed to download "http://charts.shop.svc/web.tgz": 503 Service Unavailable`:             own,
		`Error: GET https://shop.example.com/cart: 503 Service Unavailable`:                               own,
		`Error: github.com/acme/shop/pkg/cart: parsing cart.json: unexpected EOF`:                         own,
		"CMake Error at CMakeLists.txt:10 (find_package): Could not find Springs":                         report.BuildFailure,
	} {
		assert.Equal(t, want, run{log(line, makeFailed)}.diagnose(t).Causes[0].Category, line)
	}
}
