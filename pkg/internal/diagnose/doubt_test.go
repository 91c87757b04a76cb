package diagnose

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const noDownload = "curl: (6) Could not resolve host: downloads.example.com"

// doubtExamples names, for each example, the link "EFFECT <- CAUSE" that the doubt weakens or leaves.
var doubtExamples = map[string][]example{
	"negative-test": {
		hit("named for a refusal", "test/TestRejectsEvenReplicas <- "+gate, log(failedTest("TestRejectsEvenReplicas", denied))),
		miss("named for something else", "test/TestScales <- "+gate, log(failedTest("TestScales", denied))),
		miss("it says that it wanted no error", "test/TestRejectsEvenReplicas <- "+gate,
			log(failedTest("TestRejectsEvenReplicas", "unexpected error: "+denied))),
		miss("no test asks for a cloud's refusal", "test/TestRejectsEvenReplicas <- aws/quota",
			log(failedTest("TestRejectsEvenReplicas", quota))),
	},
	"compared-error": {
		hit("got one, wanted another", "test/TestA <- "+gate, log(failedTest("TestA", "got "+denied+", want too few replicas"))),
		miss("the error alone", "test/TestA <- "+gate, log(failedTest("TestA", denied))),
		miss("it says that it wanted no error", "test/TestA <- "+gate, log(failedTest("TestA", "unexpected error, want none: "+denied))),
		miss("the error is not in the message", "test/TestA <- "+gate, log(failedTest("TestA", denied, "timed out: want 3 pods"))),
		miss("a stop is no value", "test/TestA <- install/bootstrap", log(failedTest("TestA", "got "+noBootstrap+", want a cluster"))),
		miss("a wait says what it wanted", "wait/expired <- "+gate, log(timedOut+": want 3 pods", failedTest("TestA", denied))),
	},
	"shown-change": {
		hit("another error ends the step", "build/target <- file/go.mod", log(" M go.mod", noJQ, "make: *** [Makefile:2: build] Error 1")),
		miss("the step ends on it", "build/target <- file/go.mod", log(" M go.mod", "make: *** [Makefile:2: build] Error 1")),
	},
	"survived": {
		hit("another error ends the log", "job <- process/panic", log("panic: no widget", times(200, "copied a.txt"), noJQ)),
		miss("that error follows closely", "job <- process/panic", log("panic: no widget", "copied a.txt", noJQ)),
		miss("no error follows", "job <- process/panic", log("panic: no widget", times(200, "copied a.txt"))),
	},
	"cluster-dump": {
		hit("two namespaces", "test/TestA <- pod/db-0",
			log(failedTest("TestA", pods(crashing("shop", "db-0"), crashing("blog", "cms-0")), waitedInVain))),
		miss("one namespace", "test/TestA <- pod/db-0",
			log(failedTest("TestA", pods(crashing("shop", "db-0"), crashing("shop", "cms-0")), waitedInVain))),
		miss("the message names it", "test/TestA <- pod/db-0",
			log(failedTest("TestA", pods(crashing("shop", "db-0"), crashing("blog", "cms-0")), "timed out waiting for db-0"))),
		miss("gathered state is no test's output", "test/TestA <- pod/db-0",
			log(failedTest("TestA", waitedInVain)), state(pods(crashing("shop", "db-0"), crashing("blog", "cms-0")))),
		miss("a message beside the dump", "test/TestA <- "+gate,
			log(failedTest("TestA", pods(crashing("shop", "db-0"), crashing("blog", "cms-0")), denied, waitedInVain))),
		miss("no test failed by it", "wait/expired <- pod/db-0",
			log(timedOut, failedTest("TestA", pods(crashing("shop", "db-0"), crashing("blog", "cms-0")), wrongTotal))),
		hit("the dump returns to its first namespace", "test/TestA <- pod/db-0",
			log(failedTest("TestA", pods(crashing("shop", "db-0"), crashing("blog", "cms-0"), crashing("shop", "web-0")), waitedInVain))),
	},
	"test-namespace": {
		hit("made by openshift-tests", "wait/expired <- pod/db-0", log(timedOut), state(pods(crashing("e2e-test-builds-x2x9q", "db-0")))),
		miss("an ordinary namespace", "wait/expired <- pod/db-0", log(timedOut), state(pods(crashing("shop", "db-0")))),
		miss("the failure names it", "wait/expired <- pod/db-0",
			log(timedOut+" in e2e-test-builds-x2x9q"), state(pods(crashing("e2e-test-builds-x2x9q", "db-0")))),
		miss("a listing alone", "job <- pod/db-0", log(pods(crashing("e2e-test-builds-x2x9q", "db-0")))),
	},
	"numbered-namespace": {
		hit("made by Kubernetes' framework", "wait/expired <- pod/db-0", log(timedOut), state(pods(crashing("pods-4711", "db-0")))),
		miss("an ordinary namespace", "wait/expired <- pod/db-0", log(timedOut), state(pods(crashing("shop", "db-0")))),
		miss("the failure names it", "wait/expired <- pod/db-0", log(timedOut+" in pods-4711"), state(pods(crashing("pods-4711", "db-0")))),
		miss("a listing alone", "job <- pod/db-0", log(pods(crashing("pods-4711", "db-0")))),
	},
	"outside-rollout": {
		hit("another team's pod", "rollout/web <- pod/db-0", log(webIsLate, pods(crashing("shop", webPod), crashing("blog", "db-0")))),
		miss("a pod beside it", "rollout/web <- pod/db-0", log(webIsLate, pods(crashing("shop", webPod), crashing("shop", "db-0")))),
		miss("the platform's pod", "rollout/web <- pod/db-0", log(webIsLate, pods(crashing("shop", webPod), crashing("openshift-dns", "db-0")))),
		miss("its own pods are not seen", "rollout/web <- pod/db-0", log(webIsLate, pods(crashing("blog", "db-0")))),
		miss("the wait names it", "wait/expired <- pod/db-0",
			log(webIsLate, timedOut+" of db-0", pods(crashing("shop", webPod), crashing("blog", "db-0")))),
	},
	"passed-through": {
		hit("once, and long before", "wait/expired <- "+gate, log(timedOut), otherLog(unreachable, routine(20))),
		miss("until the end", "wait/expired <- "+gate, log(timedOut), otherLog(routine(20), times(repeats, unreachable))),
		miss("a firm refusal", "wait/expired <- "+gate, log(timedOut), otherLog(denied, routine(20))),
		hit("once, before the job's time limit", "job/timeout <- "+gate, log(timeLimit), otherLog(unreachable)),
		hit("a last remark", "wait/expired <- "+gate, log(timedOut), otherLog("level=info msg="+unreachable)),
		miss("a remark that keeps coming", "wait/expired <- "+gate, log(timedOut), otherLog(times(repeats, "level=info msg="+unreachable))),
		miss("in the output of the test that waited", "test/TestA <- "+gate, log(failedTest("TestA", unreachable, routine(20), waitedInVain))),
		hit("a catch-all's match, long before", "wait/expired <- cloud/quota",
			log(timedOut), otherLog("level=info msg=quota exceeded", routine(20))),
		miss("the same, and then the install only waits", "install/bootstrap <- cloud/quota",
			log(noBootstrap), otherLog("level=info msg=quota exceeded", routine(20))),
		hit("what installs pass through too", "install/bootstrap <- "+gate,
			log(noBootstrap), otherLog("level=info msg="+unreachable, routine(20))),
	},
	"went-on": {
		hit("routine follows", "wait/expired <- "+gate, log(timedOut), otherLog(denied, routine(20))),
		miss("its last words", "wait/expired <- "+gate, log(timedOut), otherLog(routine(20), denied)),
		miss("an event", "wait/expired <- "+gate, log(timedOut), otherLog(event(webReplicas, "09:00", "FailedCreate", denied), routine(20))),
		miss("in the output of the test that waited", "test/TestA <- "+gate, log(failedTest("TestA", denied, routine(20), waitedInVain))),
		hit("and nothing failed", "job <- "+gate, log(denied, routine(20))),
	},
	"tolerated": {
		hit("the client falls back", "wait/expired <- "+gate, log(timedOut), otherLog("falling back to the cache: "+denied)),
		miss("the error alone", "wait/expired <- "+gate, log(timedOut), otherLog(denied)),
	},
	"not-last-error": {
		hit("the script then fails for its own reason", "exit <- download/tool",
			log(noDownload, routine(20), "run.sh: line 4: REGION: unbound variable", makeFailed)),
		miss("it is the last error", "exit <- download/tool", log(routine(20), noDownload, makeFailed)),
		miss("the script has no last error", "exit <- "+gate, log(makeFailed), otherLog("level=error msg="+denied)),
	},
	"after-tests": {
		hit("a wait after a failed test", "job <- rollout/web", log(failedTest("TestA", wrongTotal), webIsLate)),
		miss("a wait alone", "job <- rollout/web", log(webIsLate)),
		miss("the job's time limit", "job <- job/timeout", log(failedTest("TestA", wrongTotal), timeLimit)),
		hit("a rollout that the tests did not wait for", "job <- rollout/web", log(webIsLate, failedTest("TestA", wrongTotal))),
		hit("a wait in another log", "job <- rollout/web", log(failedTest("TestA", wrongTotal)), log(webIsLate)),
	},
	"in-green-runs": {
		hit("a green run prints it", "wait/expired <- "+gate, log(timedOut), otherLog(denied), greenRun(denied)),
		miss("it prints other errors", "wait/expired <- "+gate, log(timedOut), otherLog(denied), greenRun(unreachable)),
		miss("a test's own message has it", "test/TestA <- "+gate,
			log(failedTest("TestA", denied)), greenRun(denied, "    e2e_test.go:9: "+denied)),
		miss("an event", "wait/expired <- "+gate, log(timedOut), state(event(webReplicas, "09:00", "FailedCreate", denied)), greenRun(denied)),
	},
}

func TestDoubts(t *testing.T) {
	describe := func(d *Doubt) (id, doc string) { return d.ID, d.Doc }
	testExamples(t, Doubts, doubtExamples, describe, func(t *testing.T, doubt *Doubt, e example) bool {
		assert.Positive(t, doubt.Weight)
		links := e.links(t, Relations...)
		require.NotEmpty(t, links, "no relation links %s", e.on)
		strongest := slices.MaxFunc(links, func(a, b *Link) int { return int(a.Strength - b.Strength) })
		return slices.Contains(strongest.Doubts, doubt)
	})
}
