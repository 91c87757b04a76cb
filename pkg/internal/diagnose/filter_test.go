package diagnose

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
	installAgain = "Install attempt 2 of 3"
)

func terminated(reason string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job"}, "status": {"phase": "Failed", "containerStatuses": [{"name": "test", "state": {"terminated": {"exitCode": 137, "reason": "` + reason + `"}}}]}}`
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
	},
	"non-blocking-test": {
		hit("its package passed when run again", "test/TestA", log(failedTest("TestA", wrongTotal), "FAIL example.com/cart 1s", "ok example.com/cart 1s")),
		miss("another package passed", "test/TestA", log(failedTest("TestA", wrongTotal), "FAIL example.com/cart 1s", "ok example.com/shop 1s")),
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
	},
	"passed-step": {
		hit("an earlier step", gate, goodStep("deploy"), failedStep("test"), stepLog("deploy", denied)),
		miss("the failed step", gate, goodStep("deploy"), failedStep("test"), stepLog("test", denied)),
	},
	"best-effort-step": {
		hit("ci-operator says so", gate, failedStep("scan"), stepLog("scan", denied), log("Pod e2e-scan is running in best-effort mode, ignoring the failure...")),
		miss("it says so of another step", gate, failedStep("scan"), stepLog("scan", denied), log("Pod e2e-lint is running in best-effort mode, ignoring the failure...")),
	},
	"later-step": {
		hit("the second to fail", gate, failedStep("deploy"), failedStep("test"), stepLog("test", denied)),
		miss("the first to fail", gate, failedStep("deploy"), failedStep("test"), stepLog("deploy", denied)),
		hit("clean-up that left no result", gate, failedStep("test"), stepLog("gather-extra", denied)),
		miss("another step that left no result", gate, failedStep("test"), stepLog("deploy", denied)),
		miss("clean-up that alone failed", gate, jobIs(report.ResultFailure), failedStep("gather-extra"), stepLog("gather-extra", denied)),
	},
	"after-interrupt": {
		hit("a test fails after it", "test/TestA", log(interrupt, failedTest("TestA", wrongTotal))),
		miss("a test failed before it", "test/TestA", log(failedTest("TestA", wrongTotal), interrupt)),
		miss("a reason is printed late", gate, log(interrupt, denied)),
	},
	"late-interrupt": {
		hit("in clean-up", "job/timeout", failedStep("test"), failedStep("gather-extra"), stepLog("gather-extra", timeLimit)),
		miss("in the failed step", "job/timeout", failedStep("test"), stepLog("test", timeLimit)),
		miss("an abort that is the job's result", "job/aborted", jobIs(report.ResultAborted), failedStep("test"), log(interrupt)),
	},
	"seen-healthy": {
		hit("in a later listing", "pod/web-0", log(pods(crashing("shop", "web-0")), "", pods(running("shop", "web-0")))),
		miss("in an earlier listing", "pod/web-0", log(pods(running("shop", "web-0")), "", pods(crashing("shop", "web-0")))),
		hit("in the gathered state", "pod/web-0", log(pods(crashing("shop", "web-0"))), state(pods(running("shop", "web-0")))),
		miss("only before the state was gathered", "pod/web-0", log(pods(running("shop", "web-0"))), state(pods(crashing("shop", "web-0")))),
		miss("its namesake in another namespace", "pod/web-0", log(pods(crashing("shop", "web-0"))), state(pods(running("blog", "web-0")))),
		hit("its status, against a table", "operator/dns", state("clusteroperator.config.openshift.io/dns 4.20.0 True False True 9m"), state(healthy("dns"))),
		hit("an event's pod runs", image, state(pods(running("shop", "web-0")), event("shop/Pod/web-0", "09:00", "Failed", cannotPull))),
		hit("a later event of success", gate, state(event(webReplicas, "09:00", "FailedCreate", denied), event(webReplicas, "09:05", "SuccessfulCreate", "Created pod"))),
		miss("an earlier event of success", gate, state(event(webReplicas, "09:05", "FailedCreate", denied), event(webReplicas, "09:00", "SuccessfulCreate", "Created pod"))),
	},
	"workload-recovered": {
		hit("a job's next pod completed", "pod/migrate-x2x9q", state(pods("shop migrate-x2x9q 0/1 Error 0 9m", "shop migrate-b7k4z 0/1 Completed 0 8m"))),
		miss("a sibling runs beside it", "pod/"+webPod, state(pods(crashing("shop", webPod), running("shop", "web-6649bbf6c6-b7k4z")))),
		hit("a successor runs later", "pod/"+webPod, log(pods(crashing("shop", webPod)), "", pods(running("shop", "web-7f66856499-b7k4z")))),
		hit("the rollout finished", "pod/"+webPod, log(pods(crashing("shop", webPod)), rolledOut)),
		miss("it had finished before", "pod/"+webPod, log(rolledOut, pods(crashing("shop", webPod)))),
		hit("the refused ReplicaSet has a pod", gate, state(event(webReplicas, "09:00", "FailedCreate", denied), pods(running("shop", webPod)))),
		miss("only the old ReplicaSet has one", gate, state(event(webReplicas, "09:00", "FailedCreate", denied), pods(running("shop", "web-7f66856499-b7k4z")))),
	},
	"cleared": {
		hit("the install completed", "aws/quota", log(quota, "level=info msg=Install complete!")),
		miss("it had completed before", "aws/quota", log("level=info msg=Install complete!", quota)),
		hit("progress after what runs pass through", gate, log(unreachable, applied)),
		miss("progress after a firm refusal", gate, log(denied, applied)),
		miss("progress in the clean-up after a stop", gate, log(unreachable, noBootstrap, applied)),
		miss("another package's tests pass", gate, log(failedTest("TestA", denied), "ok example.com/shop 1s")),
	},
	"moved-on": {
		hit("a later command succeeds", gate, log(denied, applied)),
		miss("and then the script fails", gate, log(denied, applied, makeFailed)),
		miss("and the job is red", gate, jobIs(report.ResultFailure), log(denied, applied)),
		miss("silence", gate, log(denied, routine(9))),
	},
	"retried": {
		hit("the next attempt fails otherwise", "aws/quota", log(quota, installAgain, noBootstrap)),
		miss("the next attempt has no result", "aws/quota", log(quota, installAgain)),
		miss("in the last attempt", "aws/quota", log(installAgain, quota, noBootstrap)),
	},
	"outage-ended": {
		hit("before the tests ran", "node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:10"), testsRan(3, "09:20", "09:25"))),
		miss("as they failed", "node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
	},
	"outside-window": {
		hit("it began after the step", "operator/dns", failedStep("test"), state(operator("dns", "Degraded=True", "10:30", ""))),
		miss("it began during the step", "operator/dns", failedStep("test"), state(operator("dns", "Degraded=True", "09:30", ""))),
		hit("an event long before the step", gate, goodStep("install"), failedStep("test"), state(event(webReplicas, "09:00", "FailedCreate", denied))),
		miss("an event just before the step", gate, goodStep("install"), failedStep("test"), state(event(webReplicas, "09:58", "FailedCreate", denied))),
		miss("a state that began before the step", "operator/dns", goodStep("install"), failedStep("test"), state(operator("dns", "Degraded=True", "09:00", ""))),
	},
	"pod-gone": {
		hit("its namespace lists other pods", image, state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods(running("shop", "db-0")))),
		miss("its namespace was not listed", image, state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods(running("blog", "db-0")))),
		miss("it is listed", image, state(event("shop/Pod/web-0", "09:00", "Failed", cannotPull), pods("shop web-0 0/1 ErrImagePull 0 9m"))),
	},
	"old-event": {
		hit("an hour before the newest", gate, log(event(webReplicas, "09:00", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"))),
		miss("as new as any", gate, log(event(webReplicas, "09:59", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"))),
		miss("something failed", gate, log(event(webReplicas, "09:00", "FailedCreate", denied), event("shop/Pod/db-0", "10:00", "Pulled", "Pulled"), timedOut)),
		hit("in a platform whose operators are well", gate, log(event("openshift-dns/DaemonSet/dns", "09:00", "FailedCreate", denied), healthy("dns"))),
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
