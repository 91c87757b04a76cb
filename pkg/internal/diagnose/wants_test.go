package diagnose

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

func TestWhatStateIsWanted(t *testing.T) {
	for name, test := range map[string]struct {
		run                             run
		operators, workloads, intervals bool
	}{
		"nothing, where the failure gives a firm reason": {run: run{log(failedTest("TestA", denied))}},
		"nothing, where no cluster was involved":         {run: run{log(ciPodPending)}},
		"the operators, for a test that compared":        {run{log(failedTest("TestA", wrongTotal))}, true, false, false},
		"the workloads too, for a test that waited":      {run{log(failedTest("TestA", waitedInVain))}, true, true, false},
		"both, for an install that timed out":            {run{log(quota, noBootstrap)}, true, true, false},
		"both, where no cause is known":                  {run{log(applied)}, true, true, false},
		"the outages, where several tests waited":        {run{log(failedTests(severalTests, waitedInVain))}, true, true, true},
		"the outages, where a test lost the API": {
			run{log(failedTest("TestA", "dial tcp 10.0.0.1:6443: connection refused"))}, true, true, true,
		},
		"no outages, once those tests are explained": {
			run{log(failedTests(severalTests, waitedInVain)), state(lostNode)}, true, true, false,
		},
		"the workloads too, for a script's error":      {run{log(noJQ, makeFailed)}, true, true, false},
		"the workloads too, where many tests compared": {run{log(unlikeTests(manyTests))}, true, true, false},
		"the workloads too, where the first test waited": {
			run{log(failedTest("TestA", "timed out waiting for the blue widget's spring"), failedTest("TestB", wrongTotal))}, true, true, false,
		},
		"the operators, where several tests give one reason": {run{log(failedTests(severalTests, denied))}, true, false, false},
		"both, where the reason is not in the message":       {run{log(failedTest("TestA", denied, waitedInVain))}, true, true, false},
		"the outages, where a mass of tests failed":          {run{log(unlikeTests(massFailure))}, true, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			wants := test.run.diagnose(t).Wants()
			assert.Equal(t, test.operators, wants.Operators, "operators")
			assert.Equal(t, test.workloads, wants.Workloads, "workloads")
			assert.Equal(t, test.intervals, wants.Intervals, "intervals")
		})
	}
}

func ready(namespace, name string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "` + namespace + `", "name": "` + name +
		`"}, "status": {"phase": "Running", "containerStatuses": [{"name": "a", "ready": true, "state": {"running": {}}}]}}`
}

func TestWhereNoPodLogIsWanted(t *testing.T) {
	controller := ready("shop", "shop-controller-manager-0")
	for name, run := range map[string]run{
		"the test did not wait":           {log(failedTest("TestA", wrongTotal)), state(controller)},
		"the controller was not gathered": {log(controller, timedOut)},
		"the pod is CI's own": {
			jobIs(report.ResultFailure), jobPod(strings.Replace(terminated("OOMKilled"), `"name": "job"`, `"namespace": "ci", "name": "job"`, 1)),
		},
		"the job passed": {jobIs(report.ResultSuccess), log(noJQ, makeFailed), state(controller)},
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, run.diagnose(t).Wants().PodLogs) })
	}
}

func TestWhichPodLogsAreWanted(t *testing.T) {
	for name, test := range map[string]struct {
		state string
		want  []string
	}{
		"a crashing pod's": {pods(crashing("shop", "web-0")), []string{"web-0 for pod/web-0"}},
		"one of its replicas": {
			pods(crashing("shop", "web-b7k4z"), crashing("shop", "web-x2x9q")), []string{"web-b7k4z for pod/web-b7k4z"},
		},
		"no more than two": {
			pods(crashing("a", "api-0"), crashing("b", "cms-0"), crashing("c", "db-0")), []string{"api-0 for pod/api-0", "cms-0 for pod/cms-0"},
		},
		"none of a pod that never started": {pods("shop web-0 0/1 ErrImagePull 0 9m"), nil},
		"an operator's crashing pod":       {degraded("dns") + "\n" + pods(crashing("openshift-dns", "dns-0")), []string{"dns-0 for pod/dns-0"}},
		"a machine's controller":           {failedMachine, []string{"machine-api-controllers for machine/worker-a"}},
		"and by its name where listed": {
			failedMachine + "\n" + pods(running("openshift-machine-api", "machine-api-controllers-6649bbf6c6-x2x9q")),
			[]string{"machine-api-controllers-6649bbf6c6-x2x9q for machine/worker-a"},
		},
		"the controller under test, where all is well": {
			ready("shop", "shop-controller-manager-0") + "\n" + ready("shop", "db-0") + "\n" + ready("openshift-dns", "dns-operator-0"),
			[]string{"shop-controller-manager-0 for "},
		},
		"a failed pod's": {pods("shop web-0 0/1 Error 0 9m"), []string{"web-0 for pod/web-0"}},
		"a killed pod's": {
			strings.Replace(terminated("OOMKilled"), `"name": "job"`, `"namespace": "shop", "name": "web-0"`, 1), []string{"web-0 for pod/web-0"},
		},
		"none without a namespace":   {"web-0 0/1 CrashLoopBackOff 7 9m", nil},
		"no controller from a table": {pods(running("shop", "shop-controller-manager-0")), nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, pod := range (run{log(timedOut), state(test.state)}).diagnose(t).Wants().PodLogs {
				got = append(got, pod.Name+" for "+pod.Explains.String())
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestGreenRunsAreWantedOnlyWhereALineWasChosen(t *testing.T) {
	for name, test := range map[string]struct {
		run  run
		want []string
	}{
		"the likeliest error":                 {run{log(noJQ, makeFailed)}, []string{"log-0.txt"}},
		"a message of another log":            {run{log(timedOut), otherLog(denied)}, []string{"other-1.txt", "log-0.txt"}},
		"a test's own message":                {run{log(failedTest("TestA", denied))}, nil},
		"trouble, and no failure":             {run{log(denied)}, nil},
		"the job's time limit":                {run{log(noJQ, timeLimit)}, nil},
		"an error, and no failure":            {run{log(noJQ)}, nil},
		"a firm reason before an exit":        {run{log(denied, makeFailed)}, nil},
		"a tentative one":                     {run{log(unreachable, makeFailed)}, []string{"log-0.txt"}},
		"a tentative one in a test's message": {run{log(failedTest("TestA", unreachable))}, nil},
		"a pod that failed meanwhile":         {run{log(timedOut), state(pods("shop web-0 0/1 Error 0 9m"))}, nil},
	} {
		t.Run(name, func(t *testing.T) { assert.ElementsMatch(t, test.want, test.run.diagnose(t).Wants().Baseline) })
	}
}

func TestAnAggregatedJobWantsItsFailedRuns(t *testing.T) {
	input := run{log(applied), log(failedTest("TestA", wrongTotal))}.input(t)
	input.Files[0].Links, input.Files[1].Links = []string{"https://prow.example.com/1"}, []string{"https://prow.example.com/2"}
	wants := Diagnose(input).Wants()
	assert.Equal(t, input.Files[1].Links, wants.Runs)
	assert.Equal(t, input.Files[1].Path, wants.RunsListedIn)
}
