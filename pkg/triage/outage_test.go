package triage_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

// interval is an entry of the monitor's file in today's form and in the old one, with its times in seconds.
type interval struct {
	level, keys, message, oldLocator, oldMessage string
	from, to                                     int
}

func operatorDown(name, condition, status string, from, to int) interval {
	return interval{
		"Error", fmt.Sprintf(`"clusteroperator": %q`, name),
		fmt.Sprintf(`"reason": "Members", "humanMessage": "one is gone", "annotations": {"condition": %q, "status": %q}`, condition, status),
		"clusteroperator/" + name, "condition/" + condition + " reason/Members status/" + status + " one is gone", from, to,
	}
}

func nodeDown(from, to int) interval {
	return interval{
		"Warning", `"node": "worker-b"`, `"reason": "NotReady", "humanMessage": "node is not ready"`,
		"node/worker-b", "roles/worker node is not ready", from, to,
	}
}

func backendDown(name string, from, to int) interval {
	const message = "stopped responding to GET requests over new connections: no answer"
	return interval{
		"Error", fmt.Sprintf(`"backend-disruption-name": "%s-new-connections"`, name),
		fmt.Sprintf(`"reason": "DisruptionBegan", "humanMessage": %q`, message),
		"disruption/" + name + " connection/new", message, from, to,
	}
}

func testRun(number int, outcome string, from, to int) interval {
	name, message := testName(number), "e2e test finished As "+strconv.Quote(outcome)
	return interval{
		"Error", fmt.Sprintf(`"e2e-test": %q`, name), fmt.Sprintf(`"humanMessage": %q, "annotations": {"status": %q}`, message, outcome),
		"e2e-test/" + strconv.Quote(name) + " jUnitSuite/openshift-tests", message, from, to,
	}
}

func testName(number int) string { return fmt.Sprintf("[sig-apps] Shop serves order %c", 'A'+number) }

func intervalList(old bool, intervals ...interval) string {
	at := func(seconds int) string {
		return time.Date(2026, 1, 5, 10, 0, seconds, 0, time.UTC).Format(time.RFC3339)
	}
	var items []string
	for _, in := range intervals {
		locator, message := `{"keys": {`+in.keys+`}}`, `{`+in.message+`}`
		if old {
			locator, message = strconv.Quote(in.oldLocator), strconv.Quote(in.oldMessage)
		}
		items = append(items, fmt.Sprintf(`{"level": %q, "locator": %s, "message": %s, "from": %q, "to": %q}`,
			in.level, locator, message, at(in.from), at(in.to)))
	}
	return "{\n\"items\": [\n" + strings.Join(items, ",\n") + "\n]}\n"
}

const (
	testStep     = "artifacts/e2e/conformance/"
	intervalFile = testStep + "artifacts/junit/e2e-events_20260105-100000.json"
	timedOut     = "timed out waiting for the condition"
)

// failedSuite is a job whose tests all ran from second 600 to 900, and whose cluster ended healthy.
func failedSuite(failures []string, old bool, outages ...interval) map[string][]byte {
	var cases strings.Builder
	for i, failure := range failures {
		fmt.Fprintf(&cases, "<testcase name=%q><failure>%s</failure></testcase>\n", testName(i), failure)
		outages = append(outages, testRun(i, "Failed", 600, 900))
	}
	return map[string][]byte{
		"finished.json":                  []byte(`{"passed": false, "result": "FAILURE"}`),
		testStep + "finished.json":       []byte(`{"passed": false, "result": "FAILURE"}`),
		testStep + "build-log.txt":       []byte("starting the suite\n"),
		testStep + "artifacts/junit.xml": []byte("<testsuite>\n" + cases.String() + "</testsuite>\n"),
		intervalFile:                     []byte(intervalList(old, outages...)),

		"artifacts/e2e/gather-extra/finished.json": []byte(`{"passed": true, "result": "SUCCESS"}`),
		"artifacts/e2e/gather-extra/artifacts/clusteroperators.txt": []byte(operatorHeader +
			"etcd 4.20 True False False 9m\nkube-apiserver 4.20 True False False 9m\n"),
	}
}

func TestAnOutageThatEndedExplainsOnlyTheTestsThatItHit(t *testing.T) {
	waits, ownFault := []string{timedOut, timedOut, timedOut}, "test/"+testName(0)
	etcd := func(from, to int) interval { return operatorDown("etcd", "Degraded", "True", from, to) }
	for name, c := range map[string]struct {
		failures []string
		outages  []interval
		cause    string
	}{
		"several waits": {waits, []interval{etcd(700, 910)}, "operator/etcd"},
		"a lost node":   {waits, []interval{nodeDown(590, 800)}, "node/worker-b"},
		"the API, in short parts": {
			waits, []interval{backendDown("kube-api", 870, 880), backendDown("kube-api", 881, 890)}, "operator/kube-apiserver",
		},
		"the API, because of etcd": {waits, []interval{etcd(800, 910), backendDown("kube-api", 810, 900)}, "operator/etcd"},
		"the second of three":      {waits, []interval{etcd(0, 100), etcd(700, 910), etcd(2000, 2100)}, "operator/etcd"},
		"one test that names it":   {[]string{"etcdserver: request timed out"}, []interval{etcd(700, 910)}, "operator/etcd"},

		"before the tests":      {waits, []interval{etcd(0, 590)}, ownFault},
		"after the tests":       {waits, []interval{etcd(910, 1200)}, ownFault},
		"early in long tests":   {waits, []interval{etcd(600, 660)}, ownFault},
		"a blip":                {waits, []interval{backendDown("kube-api", 890, 893)}, ownFault},
		"the test's own probe":  {waits, []interval{backendDown("ci-cluster-network-liveness", 700, 910)}, ownFault},
		"a rollout":             {waits, []interval{operatorDown("etcd", "Progressing", "True", 700, 910)}, ownFault},
		"an unrelated operator": {waits, []interval{operatorDown("monitoring", "Available", "False", 700, 910)}, ownFault},
		"one wait":              {waits[:1], []interval{etcd(700, 910)}, ownFault},
		"assertions":            {[]string{"got 1", "got 2", "got 3"}, []interval{etcd(700, 910)}, ownFault},
		"a minority":            {[]string{"etcdserver: leader changed", "got 1", "got 2"}, []interval{nodeDown(700, 910)}, ownFault},
	} {
		for _, old := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, old form %t", name, old), func(t *testing.T) {
				r := analyzeFiles(t, t, localAnalyzer(t), failedSuite(c.failures, old, c.outages...))
				require.Equal(t, c.cause, r.Findings[0].Subject, r.Summary)
				assert.Empty(t, r.Gaps)
				if c.cause != ownFault {
					assert.Equal(t, intervalFile, r.Findings[0].Evidence[0].Path)
					assert.Equal(t, report.Consequence, roles(r)[ownFault])
				}
			})
		}
	}
}

func TestAnOutageIsReportedWithItsTime(t *testing.T) {
	files := failedSuite([]string{timedOut, timedOut, timedOut}, false, nodeDown(0, 100), operatorDown("etcd", "Degraded", "True", 720, 900))
	r := analyzeFiles(t, t, localAnalyzer(t), files)
	assert.Equal(t, "Operator `etcd` is degraded (`Members`): `one is gone`; that lasted 3m from 10:12 UTC, as the tests failed.", r.Summary)
	assert.Equal(t, 4, r.Findings[0].Evidence[0].Line)
	assert.Equal(t, report.Recovered, roles(r)["node/worker-b"])
}

func TestALookupThatFailsInADNSOutageIsNotASeparateCause(t *testing.T) {
	failures := []string{
		timedOut, timedOut, timedOut,
		"fatal: unable to access 'https://git.example.com/a.git/': Could not resolve host: git.example.com",
	}
	r := analyzeFiles(t, t, localAnalyzer(t), failedSuite(failures, false, operatorDown("dns", "Available", "False", 720, 900)))
	assert.Equal(t, "operator/dns", r.Findings[0].Subject)
	assert.NotEqual(t, report.Cause, r.Findings[1].Role, r.Findings[1].Subject)
}

func TestTheSmallerIntervalFileIsEnough(t *testing.T) {
	files := failedSuite([]string{timedOut, timedOut, timedOut}, false, nodeDown(700, 910))
	smaller := strings.Replace(intervalFile, "e2e-events", "e2e-timelines_spyglass", 1)
	files[smaller], files[intervalFile] = files[intervalFile], nil
	r := analyzeFiles(t, t, localAnalyzer(t), files)
	assert.Equal(t, smaller, r.Findings[0].Evidence[0].Path)
	assert.Empty(t, r.Gaps, "the empty whole record is not opened")
}

func TestAnIntervalFileAloneGivesItsFailedTests(t *testing.T) {
	flake := []interval{nodeDown(0, 100), testRun(0, "Failed", 600, 900), testRun(0, "Passed", 1000, 1100)}
	assert.Equal(t, report.None, analyzeText(t, intervalList(false, flake...)).Category)

	list := intervalList(false, append(flake, testRun(1, "Failed", 1200, 1300))...)
	for _, text := range []string{list, strings.ReplaceAll(list, "\n", "")} {
		assert.Equal(t, map[string]report.Role{"test/" + testName(1): report.Cause, "node/worker-b": report.Recovered},
			roles(analyzeText(t, text)))
	}
}

func TestAnObjectThatSharesAnIntervalsWordsIsStillRead(t *testing.T) {
	for _, labels := range []string{`"app": "id-allocator", "from": "ci"`, `"locator": "a", "from": "ci"`} {
		r := analyzeText(t, `{"items": [{"metadata": {"name": "ids-0", "labels": {`+labels+`}}, "status": {"phase": "Running",
			"containerStatuses": [{"name": "ids", "restartCount": 5, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}}]}`)
		assert.Equal(t, map[string]report.Role{"pod/ids-0": report.Cause}, roles(r), labels)
	}
}
