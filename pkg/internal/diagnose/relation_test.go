package diagnose

import (
	"strings"
	"testing"

	"github.com/whyred/whyred/pkg/report"
)

const (
	webIsLate     = `error: deployment "web" exceeded its progress deadline`
	installerWait = "level=info msg=Waiting up to 45m0s (until 4:09PM UTC) for bootstrapping to complete..."
	ciPodPending  = "pod pending for more than 1h0m0s: containers have not started in 1h0m0s: test"
	failedMachine = `{"apiVersion": "v1", "kind": "Machine", "metadata": {"name": "worker-a"}, "status": {"phase": "Failed", "errorMessage": "the subnet is gone"}}`
	noEndpoints   = `failed calling webhook "gate.example.com": no endpoints available for service "gate-webhook"`
	noOperators   = "error: timed out waiting for the condition on clusteroperators/dns"
	panicked      = "panic: assignment to entry in nil map"
	lostTaint     = "1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }"
	noClaim       = "pod has unbound immediate PersistentVolumeClaims"
)

var noVolume = event("shop/PersistentVolumeClaim/data", "09:00", "ProvisioningFailed", `storageclass.storage.k8s.io "fast" not found`)

func unschedulable(namespace, name, message string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "` + namespace + `", "name": "` + name +
		`"}, "status": {"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "` + message + `"}]}}`
}

// unlikeTests each fail for a reason of their own.
func unlikeTests(n int) (output string) {
	for i := range n {
		letter := string(rune('A' + i))
		output += failedTest("Test"+letter, "the widget "+letter+"x lacks a spring") + "\n"
	}
	return output
}

func deployment(namespace, name string) string {
	return object("Deployment", namespace, name, "ReplicaFailure=True", "09:30", "no pods")
}

func hosted(kind, name, condition string) string {
	return object(kind, "clusters", name, condition, "09:30", "")
}

// relationExamples names, for each example, the "EFFECT <- CAUSE" that the relation links or does not.
var relationExamples = map[string][]example{
	"ended-job": {
		hit("a failed test", "job <- test/TestA", log(failedTest("TestA", wrongTotal))),
		miss("the job passed all the same", "job <- test/TestA", jobIs(report.ResultSuccess), log(failedTest("TestA", wrongTotal))),
		miss("a wait inside a test", "job <- rollout/web", log(failedTest("TestA", webIsLate, wrongTotal))),
		hit("the log ends in a wait", "job <- install/wait", log(installerWait)),
		miss("a wait that something ended", "job <- install/wait", log(installerWait, noBootstrap)),
		hit("an abort", "job <- job/aborted", jobIs(report.ResultAborted), log(interrupt)),
		miss("an abort by the time limit", "job <- job/aborted", jobIs(report.ResultAborted), log(timeLimit, interrupt)),
		miss("a stop in a pod's log", "job <- install/bootstrap", podLog("pod/web-0", noBootstrap)),
		hit("an abort, and a passed step had a time limit", "job <- job/aborted", jobIs(report.ResultAborted), goodStep("scan"), stepLog("scan", timeLimit), log(interrupt)),
	},
	"still-broken": {
		hit("a listing alone", "job <- pod/web-0", log(pods(crashing("shop", "web-0")))),
		miss("something failed", "job <- pod/web-0", log(pods(crashing("shop", "web-0")), makeFailed)),
		miss("the job passed", "job <- pod/web-0", jobIs(report.ResultSuccess), log(pods(crashing("shop", "web-0")))),
		miss("a pod is merely not ready", "job <- pod/web-0", log(pods("shop web-0 0/1 Running 0 9m"))),
		hit("and keeps failing its probe", "job <- pod/web-0", log(pods("shop web-0 0/1 Running 0 9m"), times(20, event("shop/Pod/web-0", "09:00", "Unhealthy", "Readiness probe failed: 500")))),
		hit("a lone custom resource", "job <- widget/a", log(unreadyWidget("a"))),
		miss("one among many objects", "job <- widget/a", log(unreadyWidget("a"), times(20, healthy("dns")))),
		hit("no router can be placed", "job <- pod/router-x2x9q", log(unschedulable("openshift-ingress", "router-x2x9q", "no room"))),
		miss("another router serves", "job <- pod/router-x2x9q", log(unschedulable("openshift-ingress", "router-x2x9q", "no room"), pods(running("openshift-ingress", "router-b7k4z")))),
		miss("and failed its probe once", "job <- pod/web-0", log(pods("shop web-0 0/1 Running 0 9m"), event("shop/Pod/web-0", "09:00", "Unhealthy", "Readiness probe failed: 500"))),
		hit("another replica of the user's serves", "job <- pod/web-x2x9q", log(unschedulable("shop", "web-x2x9q", "no room"), pods(running("shop", "web-b7k4z")))),
		hit("a router crashes while another serves", "job <- pod/router-x2x9q", log(pods(crashing("openshift-ingress", "router-x2x9q"), running("openshift-ingress", "router-b7k4z")))),
		miss("in the dumped log of a pod that runs", "job <- "+gate, log(pods(running("shop", "web-0")), "==== START logs for container web of pod shop/web-0 ====", denied)),
		hit("in that of another pod", "job <- "+gate, log(pods(running("shop", "web-0")), "==== START logs for container web of pod shop/web-1 ====", denied)),
		miss("a platform pod keeps failing its probe", "job <- pod/dns-0", log(pods("kube-system dns-0 0/1 Running 0 9m"), times(20, event("kube-system/Pod/dns-0", "09:00", "Unhealthy", "Readiness probe failed: 500")))),
		miss("failed probes, and no state", "job <- pod/web-0", log(times(20, event("shop/Pod/web-0", "09:00", "Unhealthy", "Readiness probe failed: 500")))),
		miss("listed as not ready again and again", "job <- pod/web-0", log(times(20, pods("shop web-0 0/1 Running 0 9m")))),
		hit("in that of a pod that was only once ready", "job <- "+gate, log("pod/web-0 condition met", "==== START logs for container web of pod shop/web-0 ====", denied)),
		hit("a router is refused while another serves", "job <- pod/router-x2x9q", ownRule(`category: workload-failure, subject: "pod/{name}"`), log(event("openshift-ingress/Pod/router-x2x9q", "09:00", "Failed", stuck("router-x2x9q")), pods("openshift-ingress router-x2x9q 0/1 Pending 0 9m", running("openshift-ingress", "router-b7k4z")))),
	},
	"stop-before-tests": {
		hit("the install stopped first", "test/TestA <- install/bootstrap", log(noBootstrap, failedTest("TestA", wrongTotal))),
		miss("it stopped afterwards", "test/TestA <- install/bootstrap", log(failedTest("TestA", wrongTotal), noBootstrap)),
		hit("the test ran the install", "test/TestA <- install/bootstrap", log(failedTest("TestA", noBootstrap, wrongTotal))),
		miss("the stop is no cluster's", "test/TestA <- rollout/web", log(webIsLate, failedTest("TestA", wrongTotal))),
		miss("another test ran the install", "test/TestB <- install/bootstrap", log(failedTest("TestA", noBootstrap, wrongTotal), failedTest("TestB", wrongTotal))),
		hit("CI lost its pod afterwards", "test/TestA <- ci-pod/pending", log(failedTest("TestA", wrongTotal), ciPodPending)),
		miss("the stop is in a farther log", "test/TestA <- install/bootstrap", log(failedTest("TestA", wrongTotal)), otherLog(noBootstrap)),
		miss("nor is a merge", "test/TestA <- merge/base", log("Automatic merge failed; fix conflicts", failedTest("TestA", wrongTotal))),
		miss("no rule knows the install's error", "test/TestA <- exit", log("level=info msg=Consuming Install Config from target directory", noJQ, failedTest("TestA", wrongTotal))),
		miss("the test went on after waiting for operators", "test/TestA <- cluster/operators", log(failedTest("TestA", noOperators, wrongTotal))),
		miss("a catch-all in the test's message", "test/TestA <- ci-operator/error", log(failedTest("TestA", "could not run steps: step lint failed: no spring"))),
	},
	"suite-setup": {
		hit("TestMain", "test/TestA <- test/TestMain", log(failedTest("TestMain", "no kubeconfig"), failedTest("TestA", wrongTotal))),
		miss("a test named like it", "test/TestA <- test/TestMainMenu", log(failedTest("TestMainMenu", "no kubeconfig"), failedTest("TestA", wrongTotal))),
		miss("trouble of that name is no test", "test/TestA <- job/TestMain", log(failedTest("TestA", wrongTotal)), state(object("Job", "shop", "TestMain", "Failed=True", "09:00", ""))),
	},
	"child-runs": {
		hit("most runs share it", "test/TestA <- child/cloud-provider", log(failedTest("TestA", wrongTotal)), children(report.CloudProvider, report.CloudProvider, report.ImagePull)),
		miss("it explains failures only", gate+" <- child/cloud-provider", log(denied, makeFailed), children(report.CloudProvider)),
	},
	"quoted-by-failure": {
		hit("in a test's message", "test/TestA <- "+gate, log(failedTest("TestA", denied))),
		miss("earlier in its output", "test/TestA <- "+gate, log(failedTest("TestA", denied, wrongTotal))),
		miss("in another test's message", "test/TestA <- "+gate, log(failedTest("TestA", wrongTotal), failedTest("TestB", denied))),
		hit("the last error before an exit", "exit <- "+gate, log(denied, makeFailed)),
		hit("on the line of a stop", "install/bootstrap <- aws/quota", log(noBootstrap+": "+quota)),
		hit("an event of what gave up", "replicaset/web <- "+gate, ownRule(`kind: stop, category: workload-failure, subject: "replicaset/{name}", explained_by: [all]`), log(stuck("web")), state(event("shop/ReplicaSet/web", "09:00", "FailedCreate", denied))),
		hit("on a stop's line, and before it", "rule/own <- aws/quota", ownRule("kind: stop, category: install-failure, explained_by: [all]"), log(quota, stuck("web")+": "+quota)),
		hit("on a stop's line, and after it", "rule/own <- aws/quota", ownRule("kind: stop, category: install-failure, explained_by: [all]"), log(stuck("web")+": "+quota, quota)),
	},
	"named-by-failure": {
		hit("the workload's pod", "rollout/web <- pod/"+webPod, log(webIsLate), state(pods(crashing("shop", webPod)))),
		miss("a pod whose name only begins so", "rollout/web <- pod/webapp-0", log(webIsLate), state(pods(crashing("shop", "webapp-0")))),
		hit("its namespace", "test/TestA <- pod/db-0", log(failedTest("TestA", "timed out waiting for pods in shop")), state(pods(crashing("shop", "db-0")))),
		miss("by a test that did not wait", "test/TestA <- pod/db-0", log(failedTest("TestA", "wrong total in shop: got 3")), state(pods(crashing("shop", "db-0")))),
		hit("an operator", "test/TestA <- operator/console", log(failedTest("TestA", "operator console: got Degraded")), state(degraded("console"))),
		miss("an operator's name as an everyday word", "test/TestA <- operator/console", log(failedTest("TestA", "timed out waiting for the serial console")), state(degraded("console"))),
		hit("a distinctive word of its name", "wait/expired <- pod/blue-billing-0", log(timedOut+" of billing"), state(pods(crashing("shop", "blue-billing-0")))),
		miss("an everyday word of its name", "wait/expired <- pod/blue-server-0", log(timedOut+" of the server"), state(pods(crashing("shop", "blue-server-0")))),
		miss("a short word of its name", "wait/expired <- pod/blue-the-0", log(timedOut), state(pods(crashing("shop", "blue-the-0")))),
		miss("the end of a word", "wait/expired <- pod/web-0", log(timedOut+" of cobweb"), state(pods(crashing("shop", "web-0")))),
		miss("a row of a table below it", "wait/expired <- pod/db-0", log(timedOut, pods(crashing("shop", "db-0")))),
		miss("the namespace default", "wait/expired <- pod/db-0", log(timedOut+" of the default route"), state(pods(crashing("default", "db-0")))),
		hit("a platform pod's workload", "wait/expired <- pod/dns-default-x2x9q", log(timedOut+" of dns-default"), state(pods(crashing("openshift-dns", "dns-default-x2x9q")))),
		miss("the workload of another test's pod", "wait/expired <- pod/blue-billing-0", log(timedOut+" of blue-billing"), state(pods(crashing("e2e-test-a-x2x9q", "blue-billing-0")))),
		hit("an operator whose name is no word", "wait/expired <- operator/image-registry", log(timedOut+" of image-registry"), state(degraded("image-registry"))),
		hit("an operator, by a hint", "wait/expired <- operator/etcd", log(timedOut+": etcdserver: no leader"), state(degraded("etcd"))),
		miss("another operator", "wait/expired <- operator/dns", log(timedOut+" of operator console"), state(degraded("dns"))),
		hit("a custom resource, by a wait for anything", "wait/expired <- widget/blue", log(timedOut+" of blue"), state(unreadyWidget("blue"))),
		miss("a custom resource says less than a script's error", "exit <- widget/blue", log("run.sh: line 4: blue: command not found", makeFailed), state(unreadyWidget("blue"))),
		hit("a pod, by a script's error", "exit <- pod/web-0", log("run.sh: line 4: web-0: command not found", makeFailed), state(pods(crashing("shop", "web-0")))),
		miss("a line of the named pod's log", "wait/expired <- "+gate, log(timedOut+" of web-0"), podLog("pod/web-0", denied)),
		miss("an operator that only the log tells of", "test/TestA <- operator/dns", log(dnsIsStuck, failedTest("TestA", "operator dns: got Degraded"))),
		miss("a word of a platform pod's name", "wait/expired <- pod/blue-billing-0", log(timedOut+" of billing"), state(pods(crashing("openshift-dns", "blue-billing-0")))),
		hit("a platform pod's whole name", "wait/expired <- pod/etcd-0", log(timedOut+" of etcd-0"), state(pods(crashing("openshift-etcd", "etcd-0")))),
		miss("a platform pod's workload, of one word", "wait/expired <- pod/router-x2x9q", log(timedOut+" of the router"), state(pods(crashing("openshift-ingress", "router-x2x9q")))),
		hit("a name before a brace", "wait/expired <- pod/web-0", log(timedOut+" of {web}"), state(pods(crashing("shop", "web-0")))),
		hit("a stop that does not wait, in its own log", "rule/own <- pod/web-0", ownRule("kind: stop, category: build-failure, explained_by: [all]"), log(pods(crashing("shop", "web-0")), stuck("web-0"))),
		miss("a word of a name that is only logged", "wait/expired <- pod/blue-billing-0", ownRule(`category: workload-failure, subject: "pod/{name}"`), otherLog(stuck("blue-billing-0")), log(timedOut+" of billing")),
	},
	"same-output": {
		hit("above a stop", "install/bootstrap <- aws/quota", log(quota, noBootstrap)),
		miss("in another log", "install/bootstrap <- aws/quota", log(noBootstrap), otherLog(quota)),
		miss("the stop's rule does not allow it", "install/bootstrap <- pod/web-0", log(pods(crashing("shop", "web-0")), noBootstrap)),
		hit("printed by a test that waited", "test/TestA <- "+gate, log(failedTest("TestA", denied, waitedInVain))),
		miss("printed by a test that compared", "test/TestA <- "+gate, log(failedTest("TestA", denied, wrongTotal))),
		miss("a platform pod in a test's dump", "test/TestA <- pod/dns-0", log(failedTest("TestA", pods(crashing("openshift-dns", "dns-0")), waitedInVain))),
		hit("printed by a subtest's parent", "test/TestA/b <- "+gate, log("=== RUN   TestA", denied, failedTest("TestA/b", waitedInVain), "--- FAIL: TestA (1.00s)")),
		miss("printed by no test", "test/TestA <- "+gate, log(denied, failedTest("TestA", waitedInVain))),
		miss("a catch-all's match in a test's output", "test/TestA <- message/pod-trouble-mentioned", log(failedTest("TestA", "pod db-0 is waiting: CrashLoopBackOff", waitedInVain))),
		miss("the stop is in a pod's log", "install/bootstrap <- aws/quota", log(quota), podLog("pod/web-0", noBootstrap)),
		hit("a refusal of the platform's in a test's dump", "test/TestA <- "+gate, log(failedTest("TestA", event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied), waitedInVain))),
	},
	"broken-meanwhile": {
		hit("a pod, and a wait for anything", "wait/expired <- pod/db-0", log(timedOut), state(pods(crashing("shop", "db-0")))),
		miss("a platform pod", "wait/expired <- pod/dns-0", log(timedOut), state(pods(crashing("openshift-dns", "dns-0")))),
		miss("a test that did not wait", "test/TestA <- pod/db-0", log(failedTest("TestA", wrongTotal)), state(pods(crashing("shop", "db-0")))),
		hit("an operator", "wait/expired <- operator/dns", log(timedOut), state(degraded("dns"))),
		miss("an operator that green runs have degraded", "wait/expired <- operator/insights", log(timedOut), state(degraded("insights"))),
		hit("a machine", "wait/expired <- machine/worker-a", log(timedOut), state(failedMachine)),
		hit("a node, and the job's time limit", "job/timeout <- node/worker-1", log(timeLimit), state(lostNode)),
		miss("a pod, and the job's time limit", "job/timeout <- pod/db-0", log(timeLimit), state(pods(crashing("shop", "db-0")))),
		hit("in a controller's log", "test/TestA <- "+gate, log(failedTest("TestA", waitedInVain)), otherLog(denied)),
		miss("logged before the test began", "test/TestA <- "+gate, log(denied, failedTest("TestA", waitedInVain))),
		miss("an operator, and one test", "test/TestA <- operator/dns", log(failedTest("TestA", waitedInVain)), state(degraded("dns"))),
		miss("a degraded operator, and the job's time limit", "job/timeout <- operator/dns", log(timeLimit), state(degraded("dns"))),
		hit("an unavailable one", "job/timeout <- operator/dns", log(timeLimit), state(unavailable("dns"))),
		miss("an unready custom resource", "wait/expired <- widget/a", log(timedOut), state(unreadyWidget("a"))),
		hit("logged after the test", "test/TestA <- "+gate, log(failedTest("TestA", waitedInVain), denied)),
		miss("a controller's log, and a test that compared", "test/TestA <- "+gate, log(failedTest("TestA", wrongTotal)), otherLog(denied)),
		hit("a controller's error, and a script that failed", "exit <- "+gate, log(noJQ, makeFailed), otherLog("level=error msg="+unreachable)),
		miss("a controller's remark", "exit <- "+gate, log(noJQ, makeFailed), otherLog("level=info msg="+unreachable)),
		miss("an outage that has ended", "test/TestA <- node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("a state is replayed after the test", "test/TestA <- operator/dns", log(failedTest("TestA", waitedInVain), dnsIsStuck)),
		miss("in the test's own output", "test/TestA <- "+gate, log(failedTest("TestA", pods(running("shop", "db-0")), event(webReplicas, "09:00", "FailedCreate", denied), waitedInVain))),
		miss("a catch-all's match in a controller's log", "test/TestA <- download/tool", log(failedTest("TestA", waitedInVain)), otherLog(noDownload)),
		miss("in the wait's own log", "wait/expired <- "+gate, log(denied, timedOut)),
		miss("a user's workload, and a wait for operators", "cluster/operators <- "+gate, log(noOperators), state(event(webReplicas, "09:00", "FailedCreate", denied))),
		miss("a pod, and a wait for one workload", "deployment/web <- pod/db-0", ownRule(`kind: stop, category: workload-failure, subject: "deployment/{name}", explained_by: [all]`), log(stuck("web")), state(pods(crashing("shop", "db-0")))),
		miss("a pod, and a wait for another", "pod/web <- pod/db-0", ownRule(`kind: stop, category: workload-failure, subject: "pod/{name}", explained_by: [all]`), log(stuck("web")), state(pods(crashing("shop", "db-0")))),
	},
	"detail-of-failure": {
		hit("why CI's pod is pending", image+" <- ci-pod/pending", log(cannotPull, ciPodPending)),
		miss("trouble of another kind", "aws/quota <- ci-pod/pending", log(quota, ciPodPending)),
		miss("in the cluster under test", image+" <- ci-pod/pending", state(cannotPull), log(ciPodPending)),
		hit("in the state of the job's pod", "pod/job <- ci-pod/pending", log(ciPodPending), jobPod(terminated("OOMKilled"))),
		miss("a panic in a pod's log", "pod/web-0 <- process/panic", log(pods(crashing("shop", "web-0"))), podLog("pod/db-0", panicked)),
		hit("any trouble of the job's pod", gate+" <- job/pod", jobIs(report.ResultError), log("Pod scheduling timeout."), jobPod(event("ci/Pod/job", "09:00", "Failed", denied))),
	},
	"awaited-object": {
		hit("the test names it", "widget/blue <- test/TestA", log(failedTest("TestA", "timed out waiting for widget blue")), state(unreadyWidget("blue"))),
		miss("it names another", "widget/blue <- test/TestA", log(failedTest("TestA", "timed out waiting for widget red")), state(unreadyWidget("blue"))),
		miss("the test did not wait", "widget/blue <- test/TestA", log(failedTest("TestA", "widget blue: got 3")), state(unreadyWidget("blue"))),
		miss("its trouble is known", "pod/web-0 <- test/TestA", log(failedTest("TestA", "timed out waiting for web-0")), state(pods(crashing("shop", "web-0")))),
		miss("the wait says no more than the object", "widget/blue <- wait/expired", log(timedOut+" of blue"), state(unreadyWidget("blue"))),
		miss("the wait is inside a test", "widget/dns <- cluster/operators", log(failedTest("TestA", noOperators, wrongTotal)), state(unreadyWidget("dns"))),
	},
	"mass-failure": {
		hit("several tests wait", "test/TestA <- operator/dns", log(failedTests(severalTests, waitedInVain)), state(degraded("dns"))),
		miss("too few", "test/TestA <- operator/dns", log(failedTests(severalTests-1, waitedInVain)), state(degraded("dns"))),
		miss("an operator that green runs have degraded", "test/TestA <- operator/insights", log(failedTests(severalTests, waitedInVain)), state(degraded("insights"))),
		hit("a node", "test/TestA <- node/worker-1", log(failedTests(severalTests, waitedInVain)), state(lostNode)),
		hit("many fail in their own ways, and it is down", "test/TestA <- operator/dns", log(unlikeTests(manyTests)), state(unavailable("dns"))),
		miss("it is only degraded", "test/TestA <- operator/dns", log(unlikeTests(manyTests)), state(degraded("dns"))),
		miss("it is down, and few fail", "test/TestA <- operator/dns", log(unlikeTests(manyTests-1)), state(unavailable("dns"))),
		hit("a mass of them fail", "test/TestA <- operator/dns", log(unlikeTests(massFailure)), state(degraded("dns"))),
		miss("only a log tells of it", "test/TestA <- operator/dns", log(dnsIsStuck, failedTests(severalTests, waitedInVain))),
		miss("a pod", "test/TestA <- pod/web-0", log(failedTests(severalTests, waitedInVain)), state(pods(crashing("shop", "web-0")))),
		hit("many fail in their own ways, and a node is lost", "test/TestA <- node/worker-1", log(unlikeTests(manyTests)), state(lostNode)),
		miss("its outage has ended", "test/TestA <- node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("it is only progressing", "test/TestA <- operator/dns", log(failedTests(severalTests, waitedInVain)), state(operator("dns", "Progressing=True", "09:30", ""))),
		miss("several wait, and as many do not", "test/TestA <- operator/dns", log(failedTests(severalTests, waitedInVain), strings.ReplaceAll(unlikeTests(severalTests), "Test", "TestOther")), state(degraded("dns"))),
	},
	"during-outage": {
		hit("several tests wait", "test/TestA <- node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		miss("a test that ran at another time", "test/TestD <- node/worker-1", log(failedTests(4, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
		hit("one test shows that operator's loss", "test/TestA <- operator/dns", log(failedTests(1, "lookup web: no such host")), intervals(operatorDown("dns", "09:00", "09:30"), testsRan(1, "09:20", "09:25"))),
		hit("the monitor's file alone", "test/TestA <- node/worker-1", log(monitorFile(nodeDown("09:00", "09:30"), testsRan(massFailure, "09:20", "09:25")))),
		hit("and with gathered state", "test/TestA <- node/worker-1", log(monitorFile(nodeDown("09:00", "09:30"), testsRan(massFailure, "09:20", "09:25"))), state(healthy("dns"))),
	},
	"same-trouble": {
		hit("a pod and its event", "pod/web-0 <- "+image, state(pods("shop web-0 0/1 ErrImagePull 0 9m"), event("shop/Pod/web-0", "09:00", "Failed", cannotPull))),
		miss("another pod's event", "pod/web-0 <- "+image, state(pods("shop web-0 0/1 ErrImagePull 0 9m"), event("blog/Pod/db-0", "09:00", "Failed", cannotPull)), log(timedOut)),
		miss("its event tells of another kind", "pod/web-0 <- "+image, state(pods(crashing("shop", "web-0")), event("shop/Pod/web-0", "09:00", "Failed", cannotPull))),
		miss("its own log tells of it", "pod/web-0 <- "+image, state(pods("shop web-0 0/1 ErrImagePull 0 9m")), podLog("pod/web-0", cannotPull)),
		miss("its namesake's event", "pod/web-0 <- "+image, state(pods("shop web-0 0/1 ErrImagePull 0 9m"), event("blog/Pod/web-0", "09:00", "Failed", cannotPull))),
	},
	"reason-in-own-message": {
		hit("in an operator's message", "operator/dns <- "+gate, state(operator("dns", "Degraded=True", "09:00", denied))),
		miss("what healthy runs pass through", "operator/dns <- "+gate, state(operator("dns", "Degraded=True", "09:00", unreachable))),
		hit("in a pod's last words", "pod/web-0 <- "+gate, state(pods(crashing("shop", "web-0"))), podLog("pod/web-0", denied)),
		miss("once, early in its log", "pod/web-0 <- "+gate, state(pods(crashing("shop", "web-0"))), podLog("pod/web-0", denied, routine(20))),
		hit("even that, in a Deployment's", "deployment/web <- "+gate, state(object("Deployment", "shop", "web", "ReplicaFailure=True", "09:30", unreachable))),
		miss("a stop that it outlived", "pod/web-0 <- install/bootstrap", state(pods(crashing("shop", "web-0"))), podLog("pod/web-0", noBootstrap, routine(20))),
	},
	"detail-in-own-message": {
		hit("what healthy runs pass through", gate+" <- operator/dns", state(operator("dns", "Degraded=True", "09:00", unreachable))),
		miss("a firm reason", gate+" <- operator/dns", state(operator("dns", "Degraded=True", "09:00", denied))),
		miss("an operator is no part of a pod", "operator/dns <- pod/web-0", state(pods(crashing("shop", "web-0"))), podLog("pod/web-0", dnsIsStuck)),
	},
	"alike": {
		hit("two replicas", "pod/web-x2x9q <- pod/web-b7k4z", state(pods(crashing("shop", "web-x2x9q"), crashing("shop", "web-b7k4z")))),
		miss("two namespaces", "pod/web-x2x9q <- pod/web-b7k4z", state(pods(crashing("shop", "web-x2x9q"), crashing("blog", "web-b7k4z")))),
		hit("tests with one reason", "test/TestB <- test/TestA", log(failedTests(2, wrongTotal))),
		miss("tests with words that any failure has", "test/TestB <- test/TestA", log(failedTests(2, waitedInVain))),
	},
	"webhook-backend": {
		hit("in the service's namespace", gate+" <- pod/gate-0", log(unreachable), state(pods(crashing("policy", "gate-0")))),
		miss("in another namespace", gate+" <- pod/gate-0", log(unreachable), state(pods(crashing("shop", "gate-0")))),
		miss("the webhook answered", gate+" <- pod/gate-0", log(denied), state(pods(crashing("policy", "gate-0")))),
		miss("the pod is merely not ready", gate+" <- pod/gate-0", log(unreachable), state(pods("policy gate-0 0/1 Running 0 9m"))),
		hit("no namespace is given, and the names agree", gate+" <- pod/gate-0", log(noEndpoints), state(pods(crashing("policy", "gate-0")))),
		miss("neither is known", gate+" <- pod/db-0", log(noEndpoints), state(pods(crashing("policy", "db-0")))),
		miss("it is outside the cluster", gate+" <- pod/gate-0", log(strings.Replace(unreachable, "policy.svc", "example.com", 1)), state(pods(crashing("policy", "gate-0")))),
		miss("its denial names a service", gate+" <- pod/gate-0", log(denied+` for service "gate"`), state(pods(crashing("policy", "gate-0")))),
		miss("a Deployment is no pod", gate+" <- deployment/gate", log(unreachable), state(deployment("policy", "gate"))),
		miss("another pod, of no known namespace", gate+" <- pod/db-0", log(unreachable), state("db-0 0/1 CrashLoopBackOff 7 9m")),
		miss("another client of the service", "rule/own <- pod/gate-0", ownRule("category: workload-failure, transient: true"), log(stuck("web")+" on https://gate.policy.svc"), state(pods(crashing("policy", "gate-0")))),
	},
	"workload-pods": {
		hit("its pod", "deployment/web <- pod/"+webPod, state(deployment("shop", "web"), pods(crashing("shop", webPod)))),
		hit("its ReplicaSet is refused", "deployment/web <- "+gate, state(deployment("shop", "web"), event(webReplicas, "09:30", "FailedCreate", denied))),
		miss("another workload's pod", "deployment/web <- pod/webapp-0", state(deployment("shop", "web"), pods(crashing("shop", "webapp-0")))),
		miss("its namesake's pod", "deployment/web <- pod/"+webPod, state(deployment("blog", "web"), pods(crashing("shop", webPod)))),
		miss("its pod is merely not ready", "deployment/web <- pod/"+webPod, state(deployment("shop", "web"), pods("shop "+webPod+" 0/1 Running 0 9m"))),
		miss("a pod is no workload", "pod/web <- pod/"+webPod, state(pods(crashing("shop", "web"), crashing("shop", webPod)))),
		miss("Prow's job is no workload", "job/timeout <- pod/timeout-0", log(timeLimit), state(pods(crashing("shop", "timeout-0")))),
		hit("its pod, in a message", "deployment/web <- pod/web-0", ownRule(`category: workload-failure, subject: "pod/{name}"`), log(stuck("web-0")), state(deployment("shop", "web"))),
		hit("its ReplicaSet, in a message", "deployment/web <- replicaset/web-0", ownRule(`category: workload-failure, subject: "replicaset/{name}"`), log(stuck("web-0")), state(deployment("shop", "web"))),
		miss("a wait for its pod", "deployment/web <- pod/web-0", ownRule(`kind: stop, category: workload-failure, subject: "pod/{name}"`), log(stuck("web-0")), state(deployment("shop", "web"))),
	},
	"pod-volume": {
		hit("a claim in its namespace", "pod/db-0 <- persistentvolumeclaim/data", state(unschedulable("shop", "db-0", noClaim), noVolume), log(timedOut)),
		miss("a claim elsewhere", "pod/db-0 <- persistentvolumeclaim/data", state(unschedulable("blog", "db-0", noClaim), noVolume), log(timedOut)),
		miss("the pod waits for something else", "pod/db-0 <- persistentvolumeclaim/data", state(unschedulable("shop", "db-0", unscheduled), noVolume), log(timedOut)),
		miss("a Deployment is no pod", "deployment/db <- persistentvolumeclaim/data", state(object("Deployment", "shop", "db", "ReplicaFailure=True", "09:30", noClaim), noVolume), log(timedOut)),
		miss("the claim is only pending", "pod/db-0 <- persistentvolumeclaim/data", state(unschedulable("shop", "db-0", noClaim), `{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"namespace": "shop", "name": "data"}, "status": {"phase": "Pending"}}`)),
	},
	"unready-pod": {
		hit("its neighbour crashes", "pod/web-0 <- pod/db-0", state(pods("shop web-0 0/1 Running 0 9m", crashing("shop", "db-0")))),
		miss("a pod elsewhere crashes", "pod/web-0 <- pod/db-0", state(pods("shop web-0 0/1 Running 0 9m", crashing("blog", "db-0")))),
		miss("it crashes itself", "pod/web-0 <- pod/db-0", state(pods(crashing("shop", "web-0"), crashing("shop", "db-0")))),
		miss("in the platform", "pod/web-0 <- pod/db-0", state(pods("kube-system web-0 0/1 Running 0 9m", crashing("kube-system", "db-0")))),
		miss("neither namespace is known", "pod/web-0 <- pod/db-0", state("web-0 0/1 Running 0 9m", "db-0 0/1 CrashLoopBackOff 7 9m")),
		miss("both are merely not ready", "pod/web-0 <- pod/db-0", state(pods("shop web-0 0/1 Running 0 9m", "shop db-0 0/1 Running 0 9m"))),
		miss("a Deployment is no pod", "deployment/web <- pod/db-0", state(object("Deployment", "shop", "web", "Available=False", "09:30", ""), pods(crashing("shop", "db-0")))),
		miss("a wait in its namespace", "pod/web-0 <- rule/own", ownRule("kind: stop, category: workload-failure"), state(pods("shop web-0 0/1 Running 0 9m")), log(event("shop/Pod/db-0", "09:00", "Failed", stuck("db")))),
	},
	"pod-node": {
		hit("unready on the lost node", "pod/web-0 <- node/worker-1", state(lostNode, pods("shop web-0 0/1 Running 0 9m 10.128.0.7 worker-1"))),
		miss("on another node", "pod/web-0 <- node/worker-1", state(lostNode, pods("shop web-0 0/1 Running 0 9m 10.128.0.7 worker-2"))),
		miss("it crashes there", "pod/web-0 <- node/worker-1", state(lostNode, pods(crashing("shop", "web-0")+" 10.128.0.7 worker-1"))),
		hit("the scheduler names the taint", "pod/web-0 <- node/worker-1", state(lostNode, unschedulable("shop", "web-0", lostTaint))),
		miss("the taint is not an operator's", "pod/web-0 <- operator/dns", state(degraded("dns"), unschedulable("shop", "web-0", lostTaint))),
		miss("the node is back", "pod/web-0 <- node/worker-1", log(failedTests(3, waitedInVain)), intervals(nodeDown("09:00", "09:30"), testsRan(3, "09:20", "09:25")), state(unschedulable("shop", "web-0", lostTaint))),
	},
	"hosted-control-plane": {
		hit("a pod of its control plane", "hostedcluster/blue <- pod/etcd-0", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), pods(crashing("clusters-blue", "etcd-0")))),
		miss("a pod of another's", "hostedcluster/blue <- pod/etcd-0", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), pods(crashing("clusters-red", "etcd-0")))),
		hit("a pool without a control plane", "nodepool/blue-a <- hostedcluster/blue", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), hosted("NodePool", "blue-a", "AllMachinesReady=False"))),
		hit("a cluster without nodes", "hostedcluster/blue <- nodepool/blue-a", state(hosted("HostedCluster", "blue", "Available=False"), hosted("NodePool", "blue-a", "AllMachinesReady=False"))),
		miss("a control plane needs no nodes", "hostedcluster/blue <- nodepool/blue-a", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), hosted("NodePool", "blue-a", "AllMachinesReady=False"))),
		miss("another cluster's pool", "hostedcluster/blue <- nodepool/red-a", state(hosted("HostedCluster", "blue", "Available=False"), hosted("NodePool", "red-a", "AllMachinesReady=False"))),
		miss("another pool's cluster", "nodepool/red-a <- hostedcluster/blue", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), hosted("NodePool", "red-a", "AllMachinesReady=False"))),
		hit("a pool without machines", "nodepool/blue-a <- machine/worker-a", state(hosted("NodePool", "blue-a", "AllMachinesReady=False"), failedMachine)),
		miss("a control plane needs no machines", "hostedcluster/blue <- machine/worker-a", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), failedMachine)),
		miss("that pod is merely not ready", "hostedcluster/blue <- pod/etcd-0", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), pods("clusters-blue etcd-0 0/1 Running 0 9m"))),
		miss("a cluster with a shorter name", "hostedcluster/blue-2 <- hostedcluster/blue", state(hosted("HostedCluster", "blue", "EtcdAvailable=False"), hosted("HostedCluster", "blue-2", "EtcdAvailable=False"))),
		miss("a cloud's error that is only logged", "nodepool/blue-a <- aws/quota", state(hosted("NodePool", "blue-a", "AllMachinesReady=False")), log(quota)),
		miss("a pool with a longer name", "nodepool/blue <- nodepool/blue-a", state(hosted("NodePool", "blue", "Available=False"), hosted("NodePool", "blue-a", "AllMachinesReady=False"))),
		miss("a wait in that namespace", "hostedcluster/blue <- rule/own", ownRule("kind: stop, category: workload-failure"), state(hosted("HostedCluster", "blue", "EtcdAvailable=False")), log(event("clusters-blue/Pod/db-0", "09:00", "Failed", stuck("db")))),
	},
	"failed-transfer": {
		hit("a build step's last error", "build/image <- exit", log(noChart, buildStepFailed)),
		miss("another kind of error", "build/image <- exit", log(noJQ, buildStepFailed)),
	},
	"job-pod-lost": {
		hit("the kubelet evicted it", "job/aborted <- pod/job", jobIs(report.ResultAborted), log(interrupt), jobPod(evicted)),
		hit("a drain deleted it", "job/aborted <- pod/job", jobIs(report.ResultAborted), log(interrupt), jobPod(drained)),
		miss("a pod under test was evicted", "job/aborted <- pod/job", jobIs(report.ResultAborted), log(interrupt), state(evicted)),
	},
	"listed-operator": {
		hit("unrelated operators, known only by name", "operator/dns <- install/operators", log(gaveUpOn("dns, storage, node-tuning"))),
		miss("all depend on one", "operator/console <- install/operators", log(gaveUpOn("authentication, console, ingress"))),
		miss("one says why", "operator/dns <- install/operators", log(gaveUpOn("dns, storage, node-tuning")), state(degraded("storage"))),
	},
	"upgrade-blocker": {
		hit("its message is lost", "test/"+upgradeTest+" <- operator/insights", log(suite(upgradeTest, "", "a monitor", insightsIsDown))),
		miss("it has a message", "test/"+upgradeTest+" <- operator/insights", log(suite(upgradeTest, wrongTotal, "a monitor", insightsIsDown))),
		miss("no test failed over it", "test/"+upgradeTest+" <- operator/insights", log(insightsIsDown), log(suite(upgradeTest, ""))),
	},
	"monitored-operator": {
		hit("its own monitor", "test/"+insightsMonitor+" <- operator/insights", log(insightsIsDown), log(suite(insightsMonitor, insightsWentDown))),
		miss("another test prints it", "test/A <- operator/insights", log(insightsIsDown), log(suite("A", insightsWentDown))),
	},
	"bootstrap-operator": {
		hit("etcd", "operator/etcd <- install/bootstrap", log(noBootstrap), state(unavailable("etcd"))),
		miss("ingress comes up only later", "operator/ingress <- install/bootstrap", log(noBootstrap), state(unavailable("ingress"))),
	},
	"operator-hint": {
		hit("etcd's own words", "operator/dns <- operator/etcd", state(operator("dns", "Degraded=True", "09:30", "etcdserver: request timed out"), degraded("etcd"))),
		miss("other words", "operator/dns <- operator/etcd", state(degraded("dns"), degraded("etcd"))),
		miss("etcd broke hours later", "operator/dns <- operator/etcd", state(operator("dns", "Degraded=True", "06:00", "etcdserver: request timed out"), degraded("etcd"))),
		miss("the words are only in the step's output", "widget/blue <- operator/etcd", log("error: etcdserver: request timed out", makeFailed), state(unreadyWidget("blue"), degraded("etcd"))),
	},
	"operator-machines": {
		hit("it needs workers", "operator/ingress <- machine/worker-a", state(degraded("ingress"), failedMachine)),
		miss("it runs on the control plane", "operator/etcd <- machine/worker-a", state(degraded("etcd"), failedMachine)),
		hit("a node is lost", "operator/etcd <- node/worker-1", state(degraded("etcd"), lostNode)),
		hit("a hosted cluster has no nodes", "operator/dns <- nodepool/blue-a", state(degraded("dns"), hosted("NodePool", "blue-a", "AllMachinesReady=False"))),
		miss("green runs have it degraded", "operator/marketplace <- node/worker-1", state(degraded("marketplace"), lostNode)),
		miss("the node was lost hours later", "operator/etcd <- node/worker-1", state(operator("etcd", "Degraded=True", "06:00", ""), object("Node", "", "worker-1", "Ready=False", "09:30", ""))),
		miss("a rule calls the node's trouble a hint", "operator/etcd <- node/worker-1", ownRule(`category: workload-failure, subject: "node/{name}", supporting: true`), log(stuck("worker-1")), state(degraded("etcd"))),
	},
	"operator-needs": {
		hit("directly", "operator/console <- operator/ingress", state(degraded("console"), degraded("ingress"))),
		hit("through others", "operator/console <- operator/etcd", state(degraded("console"), degraded("etcd"))),
		miss("the other way round", "operator/ingress <- operator/console", state(degraded("console"), degraded("ingress"))),
		miss("the other broke hours later", "operator/console <- operator/ingress", state(operator("console", "Degraded=True", "06:00", ""), degraded("ingress"))),
		hit("its own onset is not known", "operator/console <- operator/ingress", log("Cluster operator console Degraded is True with Sync: stuck"), state(degraded("ingress"))),
		miss("the other's outage has ended", "operator/console <- operator/etcd", log(failedTests(3, waitedInVain)), intervals(operatorDown("etcd", "09:00", "09:30"), testsRan(3, "09:20", "09:25")), state(degraded("console"))),
		miss("the other broke after its outage", "operator/kube-apiserver <- operator/etcd", log(failedTests(3, waitedInVain)), intervals(operatorDown("kube-apiserver", "09:00", "09:25"), testsRan(3, "09:20", "09:25")), state(degraded("etcd"))),
		hit("both outages have ended", "operator/kube-apiserver <- operator/etcd", log(failedTests(3, waitedInVain)), intervals(operatorDown("kube-apiserver", "09:00", "09:30"), operatorDown("etcd", "09:00", "09:30"), testsRan(3, "09:20", "09:25"))),
	},
	"vital-operator": {
		hit("it is unavailable", "operator/insights <- operator/network", state(degraded("insights"), unavailable("network"))),
		miss("it is only degraded", "operator/insights <- operator/network", state(degraded("insights"), degraded("network"))),
		miss("it is not vital", "operator/insights <- operator/console", state(degraded("insights"), unavailable("console"))),
		miss("a monitor only saw it change", "operator/insights <- operator/network", state(degraded("insights")), log("clusteroperator/network condition/Available reason/Rolling status/False one more node")),
	},
	"operator-refused": {
		hit("in its namespace", "operator/dns <- "+gate, state(degraded("dns"), event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied))),
		miss("in another", "operator/dns <- "+gate, state(degraded("dns"), event(webReplicas, "09:30", "FailedCreate", denied))),
		miss("what healthy runs pass through", "operator/dns <- "+gate, state(degraded("dns"), event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", unreachable))),
		miss("a reason that its rule does not allow", "operator/dns <- pod/dns-0", state(degraded("dns"), event("openshift-dns/Pod/dns-0", "09:30", "Failed", "Error: container create failed: no such file"))),
	},
	"operator-pods": {
		hit("in its namespace", "pod/dns-0 <- operator/dns", state(degraded("dns"), pods(crashing("openshift-dns", "dns-0")))),
		miss("in another", "pod/dns-0 <- operator/dns", state(degraded("dns"), pods(crashing("shop", "dns-0")))),
		hit("a pool that it reports on", "machineconfigpool/worker <- operator/machine-config", state(degraded("machine-config"), object("MachineConfigPool", "", "worker", "NodeDegraded=True", "09:30", ""))),
		miss("a refusal is its cause instead", gate+" <- operator/dns", state(degraded("dns"), event("openshift-dns/DaemonSet/dns", "09:30", "FailedCreate", denied))),
	},
	"cluster-version": {
		hit("a degraded operator", "clusterversion/version <- operator/dns", state(object("ClusterVersion", "", "version", "Failing=True", "09:30", ""), degraded("dns"))),
		miss("one that is only progressing", "clusterversion/version <- operator/dns", state(object("ClusterVersion", "", "version", "Failing=True", "09:30", "")), log("Cluster operator dns Progressing is True with Rolling: one more node")),
	},
}

func TestRelations(t *testing.T) {
	describe := func(r *Relation) (id, doc string) { return r.ID, r.Doc }
	testExamples(t, Relations, relationExamples, describe, func(t *testing.T, relation *Relation, e example) bool {
		return len(e.links(t, relation)) > 0
	})
}
