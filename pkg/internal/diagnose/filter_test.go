package diagnose

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

const (
	cannotPull   = `Failed to pull image "registry.example.com/web:v2": manifest unknown`
	image        = "image/registry.example.com/web:v2"
	unscheduled  = "0/6 nodes are available: 6 Insufficient cpu"
	applied      = "configmap/settings created"
	rolledOut    = `deployment "web" successfully rolled out`
	webPod       = "web-6649bbf6c6-x2x9q"
	webReplicas  = "shop/ReplicaSet/web-6649bbf6c6"
	reconciled   = "Successfully reconciled widget shop/small"
	eventHeader  = "LAST SEEN   TYPE   REASON   OBJECT   MESSAGE"
	installAgain = "Install attempt 2 of 3"
	stepFailed   = "Step e2e-test failed after 2s."
	specFailed   = "✖ cart.cy.ts 01:16 2 1 1 - -"
	// described is the end of "oc describe", which does not name its object.
	described = "Events:\n" +
		"  Type     Reason        Age   From                   Message\n" +
		"  ----     ------        ----  ----                   -------\n" +
		"  Warning  FailedCreate  2m    replicaset-controller  " + unreachable
)

func terminated(reason string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job"}, "status": {"phase": "Failed", ` +
		`"containerStatuses": [{"name": "test", "state": {"terminated": {"exitCode": 137, "reason": "` + reason + `"}}}]}}`
}

// filterExamples names, for each example, the subject that the filter excludes or leaves.
var filterExamples = map[string][]example{
	"known-noise": {
		hit("a write conflict", "noise/update-conflict", log(conflict)),
		miss("a denial", gate, log(denied)),
	},
	"passing-test": {
		hit("the test passed", gate, log(passedTest("TestA", denied))),
		miss("the test failed", gate, log(failedTest("TestA", denied))),
		miss("the time limit fell in its output", "job/timeout", log(passedTest("TestA", timeLimit))),
		hit("a reason for a timeout is no interrupt", "rule/own", ownRule("category: job-timeout"), log(passedTest("TestA", stuck("web")))),
	},
	"non-blocking-test": {
		hit("its package passed when run again", "test/TestA",
			log(failedTest("TestA", wrongTotal), "FAIL example.com/cart 1s", "ok example.com/cart 1s")),
		miss("another package passed", "test/TestA", log(failedTest("TestA", wrongTotal), "FAIL example.com/cart 1s", "ok example.com/shop 1s")),
		hit("another file spells its tags otherwise", "test/[sig-a] adds",
			log("Failing tests:", "[sig-a] adds"), log("Flaky tests:", "[sig-a] adds [Serial]")),
		miss("in one file, other tags are another test", "test/[sig-a] adds",
			log("Failing tests:", "[sig-a] adds", "Flaky tests:", "[sig-a] adds [Serial]")),
		miss("a flaky test has no name", gate, log(denied), log(applied), func(_ *testing.T, in *Input) {
			in.Files[1].NonBlockingTests = []observation.NonBlockingTest{{}}
		}),
	},
	"spec-file": {
		hit("its failed test is named", "test/cart.cy.ts", log("1 failing", "  1) cart sums:", "     Error: "+wrongTotal), log(specFailed)),
		miss("only the file is", "test/cart.cy.ts", log(specFailed)),
	},
	"outside-output": {
		hit("in gathered state", "wait/expired", state(timedOut)),
		hit("a catch-all in a controller's log", "wait/expired", otherLog(timedOut)),
		miss("a firm rule in such a log", "install/bootstrap", otherLog(noBootstrap)),
		miss("in the step's log", "wait/expired", log(timedOut)),
	},
	"job-pod-ran": {
		hit("the container failed", "pod/job", jobPod(terminated("Error"))),
		miss("it was killed", "pod/job", jobPod(terminated("OOMKilled"))),
		miss("another pod", "pod/job", state(terminated("Error"))),
		hit("an event, and the pod ran", image, jobIs(report.ResultFailure), jobPod(event("ci/Pod/job", "09:00", "Failed", cannotPull))),
		miss("an event, and it never ran", image, jobIs(report.ResultError), jobPod(event("ci/Pod/job", "09:00", "Failed", cannotPull))),
		miss("it was never placed", "pod/job", jobIs(report.ResultFailure), jobPod(unschedulable("ci", "job", unscheduled))),
	},
	"passed-step": {
		hit("an earlier step", gate, goodStep("deploy"), failedStep("test"), stepLog("deploy", denied)),
		miss("the failed step", gate, goodStep("deploy"), failedStep("test"), stepLog("test", denied)),
		miss("a later step that failed", gate, failedStep("deploy"), failedStep("test"), stepLog("test", denied)),
	},
	"best-effort-step": {
		hit("ci-operator says so", gate,
			failedStep("scan"), stepLog("scan", denied), log("Pod e2e-scan is running in best-effort mode, ignoring the failure...")),
		miss("it says so of another step", gate,
			failedStep("scan"), stepLog("scan", denied), log("Pod e2e-lint is running in best-effort mode, ignoring the failure...")),
		miss("a later step that is not", gate, failedStep("deploy"), failedStep("test"), stepLog("test", denied)),
		miss("it passed", gate,
			goodStep("scan"), stepLog("scan", denied), log("Pod e2e-scan is running in best-effort mode, ignoring the failure...")),
	},
	"later-step": {
		hit("the second to fail", gate, failedStep("deploy"), failedStep("test"), stepLog("test", denied)),
		miss("the first to fail", gate, failedStep("deploy"), failedStep("test"), stepLog("deploy", denied)),
		hit("clean-up that left no result", gate, failedStep("test"), stepLog("gather-extra", denied)),
		miss("another step that left no result", gate, failedStep("test"), stepLog("deploy", denied)),
		miss("clean-up that alone failed", gate, jobIs(report.ResultFailure), failedStep("gather-extra"), stepLog("gather-extra", denied)),
		hit("clean-up, while the job runs", gate,
			jobIs(report.ResultPending), goodStep("test"), failedStep("gather-extra"), stepLog("gather-extra", denied)),
		miss("clean-up, and no step is known to have failed", gate, stepLog("gather-extra", denied)),
		miss("the state that clean-up gathered", gate,
			failedStep("test"), file(InputFile{Role: ClusterState, Step: "gather-extra"}, "state", []string{denied})),
	},
	"after-interrupt": {
		hit("a test fails after it", "test/TestA", log(interrupt, failedTest("TestA", wrongTotal))),
		miss("a test failed before it", "test/TestA", log(failedTest("TestA", wrongTotal), interrupt)),
		miss("a reason is printed late", gate, log(interrupt, denied)),
		miss("in another step's output", "test/TestA",
			log(interrupt, "Logs for container test in pod e2e-test:", failedTest("TestA", wrongTotal))),
		miss("a state is listed after it", "pod/web-0", log(interrupt, pods(crashing("shop", "web-0")))),
		miss("the step had failed by then", "test/TestA", log(stepFailed, timeLimit, failedTest("TestA", wrongTotal))),
	},
	"late-interrupt": {
		hit("in clean-up", "job/timeout", failedStep("test"), failedStep("gather-extra"), stepLog("gather-extra", timeLimit)),
		miss("in the failed step", "job/timeout", failedStep("test"), stepLog("test", timeLimit)),
		miss("an abort that is the job's result", "job/aborted", jobIs(report.ResultAborted), failedStep("test"), log(interrupt)),
		hit("the job's log tells of it after the failure", "job/timeout", log(stepFailed, timeLimit)),
		miss("it tells of it before the failure", "job/timeout", log(timeLimit, stepFailed)),
		miss("another stop", "install/bootstrap", failedStep("test"), log(noBootstrap)),
		hit("an abort of a job that failed", "job/aborted", jobIs(report.ResultFailure), failedStep("test"), log(interrupt)),
		hit("the failed step has trouble of its own", "job/timeout", failedStep("test"), stepLog("test", denied), log(timeLimit)),
		hit("early in another log", "job/timeout", log(routine(5), stepFailed), otherLog(timeLimit)),
		hit("its time is after the step's end", "job/timeout",
			failedStep("test"), log(strings.Replace(timeLimit, "{", `{"time":"`+stamp("11:00")+`",`, 1), stepFailed)),
		hit("the time limit, in a job that was then aborted", "job/timeout", jobIs(report.ResultAborted), failedStep("test"), log(timeLimit)),
		hit("before the failure, in another step's output", "job/timeout",
			log("Logs for container test in pod e2e-scan:", timeLimit, stepFailed)),
	},
	"seen-healthy": {
		hit("in a later listing", "pod/web-0", log(pods(crashing("shop", "web-0")), "", pods(running("shop", "web-0")))),
		miss("in an earlier listing", "pod/web-0", log(pods(running("shop", "web-0")), "", pods(crashing("shop", "web-0")))),
		hit("in the gathered state", "pod/web-0", log(pods(crashing("shop", "web-0"))), state(pods(running("shop", "web-0")))),
		miss("only before the state was gathered", "pod/web-0", log(pods(running("shop", "web-0"))), state(pods(crashing("shop", "web-0")))),
		miss("its namesake in another namespace", "pod/web-0", log(pods(crashing("shop", "web-0"))), state(pods(running("blog", "web-0")))),
		hit("its status, against a table", "operator/dns",
			state("clusteroperator.config.openshift.io/dns 4.20.0 True False True 9m"), state(healthy("dns"))),
		hit("an event's pod runs", image, state(pods(running("shop", "web-0")), event("shop/Pod/web-0", "09:00", "Failed", cannotPull))),
		hit("a later event of success", gate,
			state(event(webReplicas, "09:00", "FailedCreate", denied), event(webReplicas, "09:05", "SuccessfulCreate", "Created pod"))),
		miss("an earlier event of success", gate,
			state(event(webReplicas, "09:05", "FailedCreate", denied), event(webReplicas, "09:00", "SuccessfulCreate", "Created pod"))),
		miss("its namesake in the other cluster", "operator/dns", stateOf("hosted", degraded("dns"), ""), stateOf("management", healthy("dns"))),
		miss("an event's namesake in the other cluster", image,
			stateOf("hosted", event("shop/Pod/web-0", "09:00", "Failed", cannotPull)), stateOf("management", pods(running("shop", "web-0")))),
		hit("the pod got past scheduling", "pod/web-0",
			state(event("shop/Pod/web-0", "09:00", "FailedScheduling", unscheduled), event("shop/Pod/web-0", "09:05", "Pulled", "Pulled"))),
		miss("a crashing pod pulls its image again", "pod/web-0",
			state(event("shop/Pod/web-0", "09:00", "BackOff", "Back-off restarting failed container"),
				event("shop/Pod/web-0", "09:05", "Pulled", "Pulled"))),
		hit("a younger event in a table", gate,
			state(eventHeader, "2m Normal SuccessfulCreate replicaset/web Created pod", "9m Warning FailedCreate replicaset/web "+denied)),
		miss("an older event in a table", gate,
			state(eventHeader, "2m Warning FailedCreate replicaset/web "+denied, "9m Normal SuccessfulCreate replicaset/web Created pod")),
		miss("an outage has ended anyway", "operator/dns", intervals(operatorDown("dns", "09:00", "09:30")), state(healthy("dns"))),
		hit("ready in a later listing", "pod/web-0", log(pods("shop web-0 0/1 Running 0 9m"), "", pods(running("shop", "web-0")))),
		hit("in the same cluster", "pod/web-0", stateOf("hosted", pods(crashing("shop", "web-0")), "", pods(running("shop", "web-0")))),
		hit("a log does not say which cluster", "operator/dns", log(degraded("dns")), stateOf("hosted", healthy("dns"))),
		miss("two tables disagree", "pod/web-0", state(pods(crashing("shop", "web-0"))), state(pods(running("shop", "web-0")))),
		hit("a success in the same second, listed later", gate,
			state(event(webReplicas, "09:00", "FailedCreate", denied), event(webReplicas, "09:00", "SuccessfulCreate", "Created pod"))),
		miss("an age in another table", gate,
			state(eventHeader, "9m Warning FailedCreate replicaset/web "+denied),
			state(eventHeader, "2m Normal SuccessfulCreate replicaset/web Created pod")),
		hit("it was logged as progressing", "operator/dns",
			log("Cluster operator dns Progressing is True with Rolling: one more node"), state(healthy("dns"))),
		hit("a log's listing, against one cluster's event", image,
			stateOf("hosted", event("shop/Pod/web-0", "09:00", "Failed", cannotPull)), log(pods(running("shop", "web-0")))),
		miss("an event undoes no state", "pod/web-0",
			state(pods("shop web-0 0/1 Error 0 9m"), event("shop/Pod/web-0", "09:05", "Pulled", "Pulled"))),
		miss("a wait had succeeded before the event", image,
			log("pod/web-0 condition met", event("shop/Pod/web-0", "09:00", "Failed", cannotPull))),
		miss("a gathered log says that it once was ready", "pod/web-0", log(pods(crashing("shop", "web-0"))), state("pod/web-0 condition met")),
		hit("a success of the same age, listed later", gate,
			state(eventHeader, "2m Warning FailedCreate replicaset/web "+denied, "2m Normal SuccessfulCreate replicaset/web Created pod")),
	},
	"workload-recovered": {
		hit("a job's next pod completed", "pod/migrate-x2x9q",
			state(pods("shop migrate-x2x9q 0/1 Error 0 9m", "shop migrate-b7k4z 0/1 Completed 0 8m"))),
		miss("a sibling runs beside it", "pod/"+webPod, state(pods(crashing("shop", webPod), running("shop", "web-6649bbf6c6-b7k4z")))),
		hit("a successor runs later", "pod/"+webPod, log(pods(crashing("shop", webPod)), "", pods(running("shop", "web-7f66856499-b7k4z")))),
		hit("the rollout finished", "pod/"+webPod, log(pods(crashing("shop", webPod)), rolledOut)),
		miss("it had finished before", "pod/"+webPod, log(rolledOut, pods(crashing("shop", webPod)))),
		hit("the refused ReplicaSet has a pod", gate, state(event(webReplicas, "09:00", "FailedCreate", denied), pods(running("shop", webPod)))),
		miss("only the old ReplicaSet has one", gate,
			state(event(webReplicas, "09:00", "FailedCreate", denied), pods(running("shop", "web-7f66856499-b7k4z")))),
		miss("a job's pod completed in another namespace", "pod/migrate-x2x9q",
			state(pods("shop migrate-x2x9q 0/1 Error 0 9m", "blog migrate-b7k4z 0/1 Completed 0 8m"))),
		miss("the job is red, and the refusal is new", gate,
			jobIs(report.ResultFailure), state(event(webReplicas, "09:00", "FailedCreate", denied), pods(running("shop", webPod)))),
		hit("the job is red, and the webhook was only down", gate,
			jobIs(report.ResultFailure), state(event(webReplicas, "09:00", "FailedCreate", unreachable), pods(running("shop", webPod)))),
		miss("a namesake of another kind rolled out", "widget/web", log(unreadyWidget("web"), rolledOut)),
		hit("the job is red, and the refusal is old", gate,
			jobIs(report.ResultFailure),
			state(event(webReplicas, "09:00", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"),
				pods(running("shop", webPod)))),
		miss("the job is red, and only another ReplicaSet of the platform has a pod", gate,
			jobIs(report.ResultFailure),
			state(event("kube-system/ReplicaSet/web-6649bbf6c6", "09:00", "FailedCreate", unreachable),
				pods(running("kube-system", "web-7f66856499-b7k4z")))),
		miss("a sibling in another file's later listing", "pod/"+webPod,
			state(pods(crashing("shop", webPod))), log(pods(running("shop", "db-0")), "", pods(running("shop", "web-7f66856499-b7k4z")))),
		miss("the job's pod itself ran before it failed", "pod/migrate-x2x9q",
			log(pods(running("shop", "migrate-x2x9q")), "", pods("shop migrate-x2x9q 0/1 Error 0 9m"))),
		miss("a job's pod completed in the other cluster", "pod/migrate-x2x9q",
			stateOf("hosted", pods("shop migrate-x2x9q 0/1 Error 0 9m")), stateOf("management", pods("shop migrate-b7k4z 0/1 Completed 0 8m"))),
		miss("its Deployment is available all the same", "pod/"+webPod,
			log(pods(crashing("shop", webPod)), object("Deployment", "shop", "web", "Available=True", "09:00", ""))),
		miss("a sibling runs while it waits for a node", "pod/"+webPod,
			state(event("shop/Pod/"+webPod, "09:00", "FailedScheduling", unscheduled), pods(running("shop", "web-6649bbf6c6-b7k4z")))),
	},
	"cleared": {
		hit("the install completed", "aws/quota", log(quota, "level=info msg=Install complete!")),
		miss("it had completed before", "aws/quota", log("level=info msg=Install complete!", quota)),
		hit("progress after what runs pass through", gate, log(unreachable, applied)),
		miss("progress after a firm refusal", gate, log(denied, applied)),
		miss("progress in the clean-up after a stop", gate, log(unreachable, noBootstrap, applied)),
		miss("another package's tests pass", gate, log(failedTest("TestA", denied), "ok example.com/shop 1s")),
		hit("a controller calms down", gate, log(unreachable, reconciled)),
		miss("while the error keeps coming", gate, log(times(repeats, unreachable), reconciled)),
		hit("progress after a wait that gave up", gate, log(unreachable, timedOut, applied)),
		hit("progress before the stop", gate, log(unreachable, applied, noBootstrap)),
		miss("progress in another step", gate,
			log("Logs for container test in pod e2e-a:", unreachable, "Logs for container test in pod e2e-b:", applied)),
		miss("progress after an event", gate, log(event(webReplicas, "09:00", "FailedCreate", unreachable), applied)),
		hit("progress in the same step", gate, log("Logs for container test in pod e2e-a:", unreachable, applied)),
		hit("a controller calms down after a burst", gate, log(times(repeats, unreachable), routine(50), reconciled)),
		miss("a new attempt is no progress", gate, log(unreachable, installAgain)),
		hit("progress after a stop, for a wait before it", "wait/expired", log(timedOut, noBootstrap, applied)),
		hit("progress after a command that failed", gate, log(unreachable, makeFailed, applied)),
		hit("progress after a test that failed", gate, log(unreachable, failedTest("TestA", wrongTotal), applied)),
		hit("the stop came before both", gate, log(noBootstrap, unreachable, applied)),
		hit("progress in no step", gate, log("Logs for container test in pod e2e-a:", unreachable, "Step e2e-a failed after 2s.", applied)),
	},
	"moved-on": {
		hit("a later command succeeds", gate, log(denied, applied)),
		miss("and then the script fails", gate, log(denied, applied, makeFailed)),
		miss("and the job is red", gate, jobIs(report.ResultFailure), log(denied, applied)),
		miss("silence", gate, log(denied, routine(9))),
		hit("past a wait that gave up", gate, log(denied, timedOut, applied)),
		miss("into a wait that gives up", gate, log(denied, applied, timedOut)),
		miss("a state", "pod/web-0", log(pods(crashing("shop", "web-0")), applied)),
		miss("an operator", "operator/dns", log(dnsIsStuck, applied)),
		miss("and its step failed", gate, failedStep("test"), stepLog("test", denied, applied)),
		hit("only a passing test prints a failure", gate, log(denied, applied, passedTest("TestA", noBootstrap))),
	},
	"retried": {
		hit("the next attempt fails otherwise", "aws/quota", log(quota, installAgain, noBootstrap)),
		miss("the next attempt has no result", "aws/quota", log(quota, installAgain)),
		miss("in the last attempt", "aws/quota", log(installAgain, quota, noBootstrap)),
		miss("the next attempt only exits", "aws/quota", log(quota, installAgain, makeFailed)),
		miss("the next attempt has not ended", "aws/quota", log(quota, installAgain, denied)),
		hit("it exits for another reason", "aws/quota", log(quota, installAgain, denied, makeFailed)),
		miss("a success is no new attempt", "aws/quota", log(quota, applied, noBootstrap)),
	},
	"outage-ended": {
		hit("before the tests ran", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:10"), testsRan(3, "09:20", "09:25"))),
		miss("as they failed", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("for half of their run", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:10", "09:40"))),
		miss("just as long tests failed", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:38", "09:45"), testsRan(3, "09:00", "09:40"))),
		hit("briefly, early in their run", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:10", "09:12"), testsRan(3, "09:00", "09:40"))),
		hit("just after they failed", "node/worker-1",
			log(failedTests(3, waitedInVain)), intervals(nodeDown("09:41", "09:50"), testsRan(3, "09:00", "09:40"))),
		hit("as too few failed", "node/worker-1",
			log(failedTests(2, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(2, "09:20", "09:25"))),
		hit("as they failed by comparing", "node/worker-1",
			log(failedTests(3, wrongTotal)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("as a mass of them did", "node/worker-1",
			log(failedTests(massFailure, wrongTotal)), intervals(nodeDown("09:00", "09:30"), testsRan(massFailure, "09:20", "09:25"))),
		hit("of an operator that few tests need", "operator/console",
			log(failedTests(3, waitedInVain)), intervals(operatorDown("console", "09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("of one that logins need", "operator/ingress",
			log(failedTests(3, waitedInVain)), intervals(operatorDown("ingress", "09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("of one whose namespace a test names", "operator/console",
			log(failedTests(1, "no route in openshift-console")),
			intervals(operatorDown("console", "09:00", "09:30"), testsRan(1, "09:20", "09:25"))),
		hit("as only half of them failed", "node/worker-1",
			log(failedTests(6, waitedInVain)),
			intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"), testsRan(6, "09:40", "09:45"))),
		hit("as they failed, but they also passed", "node/worker-1",
			log(failedTests(3, waitedInVain), "FAIL example.com/cart 1s", "ok example.com/cart 1s"),
			intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("of one whose own words a test has", "operator/network",
			log(failedTests(1, "NetworkPluginNotReady")), intervals(operatorDown("network", "09:00", "09:30"), testsRan(1, "09:20", "09:25"))),
		hit("of one that logins need, only degraded", "operator/ingress",
			log(failedTests(3, waitedInVain)), intervals(operatorDegraded("ingress"), testsRan(3, "09:20", "09:25"))),
		miss("of a vital one, only degraded", "operator/network",
			log(failedTests(3, waitedInVain)), intervals(operatorDegraded("network"), testsRan(3, "09:20", "09:25"))),
		miss("of one that the API needs, only degraded", "operator/etcd",
			log(failedTests(3, waitedInVain)), intervals(operatorDegraded("etcd"), testsRan(3, "09:20", "09:25"))),
		hit("broken pods make no mass of tests", "node/worker-1",
			log(failedTests(massFailure-1, wrongTotal)), state(pods(crashing("shop", "web-0"))),
			intervals(nodeDown("09:00", "09:30"), testsRan(massFailure-1, "09:20", "09:25"))),
	},
	"not-in-last-word": {
		hit("it was named earlier", "operator/etcd", log(stillWaitingFor("etcd"), gaveUpOn("dns, console"))),
		hit("the last word is of a manifest", "operator/etcd",
			log(stillWaitingFor("etcd"), `failed to initialize the cluster: Could not update role "a/b" (3 of 900)`)),
		miss("it is named at the end too", "operator/etcd", log(stillWaitingFor("etcd"), gaveUpOn("dns, etcd"))),
		miss("the last word names none", "operator/etcd",
			log(stillWaitingFor("etcd"), "failed to initialize the cluster: Working towards 4.20.1")),
		miss("it is named below the last word", "operator/etcd", log(gaveUpOn("dns, console"), "* Cluster operator etcd is degraded")),
		miss("its own condition says so", "operator/dns", log(dnsIsStuck, gaveUpOn("console, etcd"))),
	},
	"outside-window": {
		hit("it began after the step", "operator/dns", failedStep("test"), state(operator("dns", "Degraded=True", "10:30", ""))),
		miss("it began during the step", "operator/dns", failedStep("test"), state(operator("dns", "Degraded=True", "09:30", ""))),
		hit("an event long before the step", gate,
			goodStep("install"), failedStep("test"), state(event(webReplicas, "09:00", "FailedCreate", denied))),
		miss("an event just before the step", gate,
			goodStep("install"), failedStep("test"), state(event(webReplicas, "09:58", "FailedCreate", denied))),
		miss("a state that began before the step", "operator/dns",
			goodStep("install"), failedStep("test"), state(operator("dns", "Degraded=True", "09:00", ""))),
		miss("the step's own log has it", "operator/dns", failedStep("test"), stepLog("test", operator("dns", "Degraded=True", "10:30", ""))),
		miss("the step's end is not known", "operator/dns", log(stepFailed), state(degraded("dns"))),
		miss("an event without a time", gate,
			goodStep("install"), failedStep("test"), state(eventHeader, "2m Warning FailedCreate replicaset/web "+denied)),
		miss("a message long before the step", gate, goodStep("install"), failedStep("test"), state(stamp("09:00")+" "+denied)),
	},
	"pod-gone": {
		hit("its namespace lists other pods", image,
			state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods(running("shop", "db-0")))),
		miss("its namespace was not listed", image, state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods(running("blog", "db-0")))),
		miss("it is listed", image, state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods("shop web-0 0/1 ErrImagePull 0 9m"))),
		miss("the step printed the event", image,
			log(event("shop/Pod/web-0", "09:00", "Failed", cannotPull)), state(pods(running("shop", "db-0")))),
		miss("the step printed the list", image,
			state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull)), log(pods(running("shop", "db-0")))),
		miss("a failed test printed the event", image,
			state(failedTest("TestA", event("shop/Pod/web-0", "09:00", "Failed", cannotPull), wrongTotal), pods(running("shop", "db-0")))),
	},
	"old-event": {
		hit("an hour before the newest", gate,
			log(event(webReplicas, "09:00", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"))),
		miss("as new as any", gate,
			log(event(webReplicas, "09:59", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"))),
		miss("something failed", gate,
			log(event(webReplicas, "09:00", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"), timedOut)),
		miss("outside that platform", gate, log(event(webReplicas, "09:30", "FailedCreate", denied), healthy("dns"))),
		miss("an operator is broken", gate,
			log(event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), healthy("etcd"), degraded("dns"))),
		hit("what runs pass through, beside well pods", gate,
			log(event(webReplicas, "09:00", "FailedCreate", unreachable), pods(running("shop", "db-0")))),
		miss("with no state beside it", gate, log(event(webReplicas, "09:00", "FailedCreate", unreachable))),
		miss("the job is red", gate,
			jobIs(report.ResultFailure), log(event(webReplicas, "09:00", "FailedCreate", unreachable), pods(running("shop", "db-0")))),
		hit("of an unnamed object, beside well pods", gate, log(described), log(pods(running("shop", "db-0")))),
		miss("of an unnamed object, beside a broken pod", gate, log(described), log(pods(crashing("shop", "db-0")))),
		hit("another pod is broken", gate,
			log(event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), healthy("dns"), pods(crashing("shop", "db-0")))),
		hit("an operator was only logged as broken", gate,
			log(dnsIsStuck, event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), healthy("dns"))),
		hit("the pods are in an earlier file", gate,
			log(pods(running("shop", "db-0"))), log(event(webReplicas, "09:00", "FailedCreate", unreachable))),
		hit("the operators are in an earlier file", gate,
			log(healthy("dns")), log(event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), pods(running("shop", "db-0")))),
		miss("in a platform whose operators are not listed", gate,
			log(event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), pods(running("shop", "db-0")))),
		miss("its time is not known", gate,
			log(eventHeader, "2m Warning FailedCreate replicaset/web "+denied), log(event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"))),
		hit("in a platform whose operators are well", gate,
			log(event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), healthy("dns"))),
		hit("what runs pass through, beside well operators", gate, log(event(webReplicas, "09:30", "FailedCreate", unreachable), healthy("dns"))),
	},
}

func TestFilters(t *testing.T) {
	describe := func(f *Filter) (id, doc string) { return f.ID, f.Doc }
	testExamples(t, Filters, filterExamples, describe, func(t *testing.T, filter *Filter, e example) bool {
		r := newRun(e.run.input(t))
		var subjects []string
		for _, it := range r.items {
			subjects = append(subjects, it.Subject.String())
		}
		require.Contains(t, subjects, e.on)
		excluded := r.exclude([]*Filter{filter})
		return slices.ContainsFunc(r.items, func(it *Item) bool { return it.Subject.String() == e.on && excluded[it] != nil })
	})
}

func TestWhereFiltersAgreeRecoveredComesFirst(t *testing.T) {
	result := run{failedStep("test"), goodStep("report"), stepLog("report", denied, conflict)}.diagnose(t)
	roles := map[string]report.Role{}
	for _, f := range result.Findings {
		if f.Excluded != nil {
			roles[f.Subject.String()] = f.Excluded.Role
		}
	}
	assert.Equal(t, report.Recovered, roles[gate], "its step passed, and also ran after the failure")
	assert.Equal(t, report.Noise, roles["noise/update-conflict"], "what never was trouble has not recovered")
}
