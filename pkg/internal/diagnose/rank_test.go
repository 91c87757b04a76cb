package diagnose

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

const noJQ = "run.sh: line 4: jq: command not found"

func causesOf(result *Result) (names []string) {
	for _, cause := range result.Causes {
		names = append(names, nameOf(cause.Finding))
	}
	return names
}

func TestPersistence(t *testing.T) {
	retrying := times(10, denied+"\n"+routine(10))
	for name, test := range map[string]struct {
		lines []string
		want  Persistence
	}{
		"the last words":                     {[]string{routine(50), denied}, UntilFailure},
		"before the lines of a shutdown":     {[]string{denied, routine(closingLines)}, UntilFailure},
		"once, and the routine goes on":      {[]string{denied, routine(closingLines + 1)}, Once},
		"plain output is no routine":         {[]string{denied, times(500, "copied a.txt")}, UntilFailure},
		"routine after the failure is none":  {[]string{denied, makeFailed, routine(50)}, UntilFailure},
		"routine after a wait that gave up":  {[]string{denied, timedOut, routine(50)}, Once},
		"a burst that stopped":               {[]string{times(repeats, denied), routine(50)}, Repeated},
		"it keeps coming between other work": {[]string{retrying}, UntilFailure},
		"it came for a while, long ago":      {[]string{retrying, routine(500)}, Repeated},
		"an event is no part of the log":     {[]string{event(webReplicas, "09:00", "FailedCreate", denied), routine(50)}, UntilFailure},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, finding(t, run{log(test.lines...)}.diagnose(t).IndexedRun, gate).Persistence)
		})
	}
}

// Where a case pins a tie-break, its winner is the later one by name, which is the last resort.
func TestTheFirstCause(t *testing.T) {
	otherDenial := strings.ReplaceAll(denied, "gate.", "aaa.")
	for name, test := range map[string]struct {
		run  run
		want string
	}{
		"what the failure names, over a coincidence": {
			run{log(timedOut + " for web-0"), state(pods(crashing("shop", "web-0")), lostNode)}, "pod/web-0",
		},
		"what no doubt weakens": {
			run{log(timedOut), state(pods(crashing("pods-4711", "a-0"), crashing("shop", "b-0")))}, "pod/b-0",
		},
		"a doubted cause, over none": {run{log(timedOut), state(pods(crashing("shop-01", "a-0")))}, "pod/a-0"},
		"a test's own reason, over a coincidence": {
			run{log(failedTest("TestA", wrongTotal)), state(pods(crashing("shop", "web-0")))}, "test/TestA",
		},
		"the root of a chain": {
			run{log(timedOut), state(degraded("console"), degraded("ingress"), failedMachine)}, "machine/worker-a",
		},
		"what explains more tests": {
			run{log(failedTest("TestA", otherDenial), failedTest("TestB", denied), failedTest("TestC", denied))}, gate,
		},
		"a reason, over a state": {
			run{log(timedOut), state(pods(crashing("blog", "cms-0")), event(webReplicas, "09:00", "FailedCreate", denied))}, gate,
		},
		"what persisted": {
			run{log(failedTest("TestA", otherDenial, routine(20), denied, waitedInVain))}, gate,
		},
		"not what is printed most": {run{log(timedOut), otherLog(denied, times(50, otherDenial))}, gate},
		"a lost machine, over a pod": {
			run{log(timedOut), state(pods(crashing("shop", "a-0")), lostNode)}, "node/worker-1",
		},
		"a pod, over an operator that green runs have degraded": {run{log(degraded("insights"), pods(crashing("shop", "web-0")))}, "pod/web-0"},
		"an operator, over what healthy runs pass through":      {run{log(degraded("dns"), "Throttling: Rate exceeded")}, "operator/dns"},
		"the kind of trouble that more tests have": {
			run{log(failedTest("TestA", quota), failedTest("TestB", denied), failedTest("TestC", strings.ReplaceAll(denied, "gate.", "zzz.")))},
			gate,
		},
		"a test that says why": {
			run{log(failedTest("TestA", "got 3, want 4"), failedTest("TestB", wrongTotal))}, "test/TestB",
		},
		"unavailable, over degraded": {
			run{log(timedOut), state(degraded("dns"), unavailable("storage"))}, "operator/storage",
		},
		"the earlier onset": {
			run{log(timedOut), state(degraded("dns"), operator("storage", "Degraded=True", "09:00", ""))}, "operator/storage",
		},
		"a failed test, over the wait after it": {run{log(failedTest("TestA", wrongTotal), webIsLate)}, "test/TestA"},
		"the failed step's last error": {
			run{failedStep("test"), stepLog("test", noJQ, makeFailed), failedStep("gather"), stepLog("gather", denied)}, "exit",
		},
		"CI's own pod": {run{jobIs(report.ResultFailure), jobPod(terminated("OOMKilled"))}, "pod/job"},
		"the cause that most child runs share": {
			run{log(failedTest("TestA", wrongTotal)), children(report.ImagePull, report.CloudProvider, report.CloudProvider)},
			"child/cloud-provider",
		},
		"not one that only half of them have": {
			run{log(failedTest("TestA", wrongTotal)), children(report.CloudProvider, report.Unknown)}, "test/TestA",
		},
		"an outage that failed the tests": {
			run{log(failedTests(3, waitedInVain)), intervals(operatorDown("etcd", "09:00", "09:30"), testsRan(3, "09:20", "09:25"))},
			"operator/etcd",
		},
		"not that the child runs' tests failed": {
			run{log(failedTest("TestA", wrongTotal)), children(report.TestFailure, report.TestFailure)}, "test/TestA",
		},
		"not a child run that could not be read": {
			run{log(failedTest("TestA", wrongTotal)), func(_ *testing.T, in *Input) { in.Children = []*report.Report{nil} }}, "test/TestA",
		},
		"a pod named like such an operator is a pod": {
			run{log(pods(crashing("shop", "insights"), crashing("shop", "web-0")))}, "pod/insights",
		},
		"a failed machine, over a pod": {
			run{log(timedOut), state(failedMachine, event("shop/Pod/a-0", "09:00", "FailedScheduling", unscheduled))}, "machine/worker-a",
		},
		"a lost node, over what healthy runs pass through": {run{log(lostNode, "", "Throttling: Rate exceeded")}, "node/worker-1"},
		"the first that was logged":                        {run{log(timedOut), otherLog(denied, otherDenial)}, gate},
		"what was logged, over an event": {
			run{log(timedOut), otherLog(event(webReplicas, "09:00", "FailedCreate", otherDenial), denied)}, gate,
		},
		"a test's own reason, over an error that it compared": {
			run{log(failedTest("TestA", "got "+denied+", want too few replicas"))}, "test/TestA",
		},
	} {
		t.Run(name, func(t *testing.T) {
			causes := causesOf(test.run.diagnose(t))
			require.NotEmpty(t, causes)
			assert.Equal(t, test.want, causes[0])
		})
	}
}

func TestWhichCameFirst(t *testing.T) {
	for name, test := range map[string]struct {
		run           run
		first, second string
	}{
		"two matches of one catch-all": {
			run{state(unreadyWidget("blue"), object("Widget", "shop", "red", "Ready=False", "08:00", ""))}, "widget/red", "widget/blue",
		},
		"a catch-all, and then a firm rule": {run{log(noDownload, denied)}, "download/tool", gate},
		"a firm rule, and then a catch-all": {run{log(denied, noDownload)}, gate, "download/tool"},
		"a wrapper, and then a reason":      {run{log(webIsLate, panicked)}, "rollout/web", "process/panic"},
		"a reason, and then a wrapper":      {run{log(panicked, webIsLate)}, "process/panic", "rollout/web"},
		"wrappers of two categories":        {run{log(noBootstrap, webIsLate)}, "install/bootstrap", "rollout/web"},
		"and the other way round":           {run{log(webIsLate, noBootstrap)}, "rollout/web", "install/bootstrap"},
		"a test's place says nothing":       {run{log(failedTest("TestA", wrongTotal)), state(lostNode)}, "node/worker-1", "test/TestA"},
	} {
		t.Run(name, func(t *testing.T) {
			r := test.run.diagnose(t).IndexedRun
			first, second := finding(t, r, test.first), finding(t, r, test.second)
			assert.Negative(t, compareOnsets(first, second))
			assert.Positive(t, compareOnsets(second, first))
		})
	}
}

func TestEachReasonForWhichTestsFailIsOneCause(t *testing.T) {
	assert.Equal(t, []string{"test/TestA"}, causesOf(run{log(failedTests(2, wrongTotal))}.diagnose(t)))
	var lines []string
	for i := range 50 {
		lines = append(lines, failedTest(fmt.Sprint("Test", i), "the "+strings.Repeat("z", i+2)+" widget lacks a spring"))
	}
	assert.Len(t, run{log(lines...)}.diagnose(t).Causes, len(lines))
}

func TestTwoUnrelatedProblemsAreTwoCauses(t *testing.T) {
	result := run{log(timedOut), state(pods(crashing("shop", "web-0"), crashing("blog", "cms-0")))}.diagnose(t)
	require.ElementsMatch(t, []string{"pod/web-0", "pod/cms-0"}, causesOf(result))
	assert.True(t, result.Causes[0].HasRivals)
}

func TestALessSpecificProblemIsNotACause(t *testing.T) {
	for _, weaker := range []string{pods(crashing("pods-4711", "a-0")), degraded("insights")} {
		assert.Equal(t, []string{"pod/web-0"}, causesOf(run{log(timedOut), state(pods(crashing("shop", "web-0")), "", weaker)}.diagnose(t)))
		assert.NotContains(t, causesOf(run{log(timedOut), state(lostNode, "", weaker, "", pods(crashing("shop", "web-0")))}.diagnose(t)),
			"pod/web-0")
	}
}

func TestAnAbortHidesTheFailedTests(t *testing.T) {
	assert.Equal(t, []string{"job/aborted"},
		causesOf(run{jobIs(report.ResultAborted), log(failedTest("TestA", wrongTotal), interrupt)}.diagnose(t)))
}

func TestTwoCatchAllsAreNotRivals(t *testing.T) {
	assert.Len(t, run{log(timedOut + " of blue and red"), state(unreadyWidget("blue"), unreadyWidget("red"))}.diagnose(t).Causes, 1)
}

func TestFindingsThatExplainEachOtherHaveOneRoot(t *testing.T) {
	etcd := operator("etcd", "Degraded=True", "09:30", "NetworkPluginNotReady")
	network := operator("network", "Degraded=True", "09:30", "etcdserver: no leader")
	result := run{log(timedOut), state(etcd, network)}.diagnose(t)
	assert.Len(t, result.Causes, 1)
	assert.Same(t, result.Root(finding(t, result.IndexedRun, "operator/etcd")), result.Root(finding(t, result.IndexedRun, "operator/network")))
}

func TestALostNodeThatDegradesOperatorsTakesTheirCategory(t *testing.T) {
	listings := map[report.Category]string{report.WorkloadFailure: healthy("etcd"), report.DegradedOperators: degraded("etcd")}
	for want, listing := range listings {
		result := run{log(timedOut), state(lostNode, listing)}.diagnose(t)
		require.Equal(t, []string{"node/worker-1"}, causesOf(result))
		assert.Equal(t, want, result.Category(result.Causes[0].Finding))
	}
}

func TestConfidence(t *testing.T) {
	const low, medium, high = report.ConfidenceLow, report.ConfidenceMedium, report.ConfidenceHigh
	for name, test := range map[string]struct {
		run  run
		want report.Confidence
	}{
		"the failure quotes it":        {run{log(failedTest("TestA", denied))}, high},
		"the failure names it":         {run{log(webIsLate), state(pods(crashing("shop", webPod)))}, high},
		"it was only broken meanwhile": {run{log(timedOut), state(pods(crashing("shop", webPod)))}, medium},
		"another is as good": {
			run{log(timedOut + " for web-0 and cms-0"), state(pods(crashing("shop", "web-0"), crashing("blog", "cms-0")))}, medium,
		},
		"two survivors, and no failure": {run{log(pods(crashing("shop", "web-0"), crashing("blog", "cms-0")))}, medium},
		"it won in spite of a doubt":    {run{log(failedTest("TestRejectsEvenReplicas", denied))}, low},
		"no rule, and one clear error":  {run{log(noJQ, makeFailed)}, high},
		"no rule, and two errors as good": {
			run{log("run.sh: line 2: yq: command not found", times(5, "copied a.txt"), noJQ, makeFailed)}, medium,
		},
		"no rule, and another error long before": {
			run{log("error: yq: command not found", times(300, "copied a.txt"), noJQ, makeFailed)}, medium,
		},
		"no error at all": {run{log("copied a.txt", makeFailed)}, low},
		"it names what depends on it": {
			run{log(timedOut + " of operator console"), state(degraded("console"), degraded("ingress"))}, high,
		},
		"a test that says why": {run{log(failedTest("TestA", wrongTotal))}, high},
		"a test that does not": {run{log(failedTest("TestA", "exit status 1"))}, medium},
		"a test that waited for something": {
			run{log(failedTest("TestA", "timed out waiting for the blue widget's spring"))}, medium,
		},
		"a monitor of effects":              {run{log(suite(alertMonitor, "etcdMembersDown was firing for 2m"))}, medium},
		"an aggregator's verdict":           {run{log(suite("A", "Passed 2 times, failed 0 times"+tooFewRuns))}, medium},
		"an abort that Prow records":        {run{jobIs(report.ResultAborted), log(interrupt)}, high},
		"an abort that only a log tells of": {run{jobIs(report.ResultFailure), log(interrupt)}, medium},
		"the job's time limit":              {run{log(timeLimit)}, high},
		"no rule, and a faint last error":   {run{log("the blue widget is missing", makeFailed)}, medium},
		"no rule, and a faint one after the clear one": {
			run{log(noJQ, times(9, "copied a.txt"), "the blue widget is missing", makeFailed)}, medium,
		},
		"no rule, and one error twice": {run{log(noJQ, times(5, "copied a.txt"), "error: "+noJQ, makeFailed)}, high},
		"no rule, and an error in another file": {
			run{log("run.sh: line 2: yq: command not found", makeFailed), log(noJQ, makeFailed)}, high,
		},
		"no rule, and a clear error long before a faint one": {
			run{log("level=fatal msg="+noJQ, times(9, "copied a.txt"), "the blue widget is missing", "copied b.txt", makeFailed)}, medium,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := test.run.diagnose(t)
			require.NotEmpty(t, result.Causes)
			assert.Equal(t, test.want, result.Confidence(result.Causes[0]))
		})
	}
}

// decisions is all that a result says.
func decisions(result *Result) []string {
	lines := []string{fmt.Sprintf("failed step %q, wants %+v", result.FailedStep.ShortName(), result.Wants())}
	for _, cause := range result.Causes {
		lines = append(lines,
			fmt.Sprintln("cause", nameOf(cause.Finding), result.Category(cause.Finding), result.Confidence(cause), cause.Chain[0].Relation.ID))
	}
	for _, f := range result.Findings {
		line := fmt.Sprintln(nameOf(f), f.Rule.ID, f.Evidence.Path, f.Evidence.Line, excludedBy(f))
		if link := result.Links[f]; link != nil {
			line += fmt.Sprintln(link.Relation.ID, nameOf(link.Cause), link.rank())
		}
		lines = append(lines, line)
	}
	return lines
}

func shuffled[T any](random *rand.Rand, all []T) []T {
	all = slices.Clone(all)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func TestTheOrderOfFiltersRelationsDoubtsAndFilesChangesNothing(t *testing.T) {
	doubts := Doubts
	t.Cleanup(func() { Doubts = doubts })
	var examples []example
	for _, table := range []map[string][]example{filterExamples, relationExamples, doubtExamples} {
		for _, id := range slices.Sorted(maps.Keys(table)) {
			examples = append(examples, table[id]...)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, e := range examples {
		// Mixed with others, an example has rivals for its links.
		one, another := examples[random.IntN(len(examples))], examples[random.IntN(len(examples))]
		for _, mixed := range []run{e.run, slices.Concat(e.run, one.run, another.run)} {
			input := mixed.input(t)
			want := decisions(Diagnose(input))
			for range 3 {
				input.Files, Doubts = shuffled(random, input.Files), shuffled(random, Doubts)
				got := decisions(diagnose(input, shuffled(random, Filters), shuffled(random, Relations)))
				require.Equal(t, want, got, "%q, alone or with %q and %q", e.name, one.name, another.name)
			}
		}
	}
}
