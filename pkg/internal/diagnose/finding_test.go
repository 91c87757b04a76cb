package diagnose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatMakesOneFinding(t *testing.T) {
	bare := "web-0 0/1 CrashLoopBackOff 7 9m"
	for name, test := range map[string]struct {
		run  run
		want int
	}{
		"a test that two files tag otherwise": {
			run{log("Failing tests:", "[sig-a] adds"), log("Failing tests:", "[sig-a] adds [Serial]")}, 1,
		},
		"a pod, with and without a namespace": {run{state(pods(crashing("shop", "web-0"))), state(bare)}, 1},
		"pods of one name in two namespaces": {
			run{state(pods(crashing("shop", "web-0"), crashing("blog", "web-0"))), state(pods(crashing("shop", "web-0")))}, 2,
		},
		"workloads of one name in two namespaces": {run{state(deployment("shop", "web"), deployment("blog", "web"))}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Len(t, keep(test.run.diagnose(t).Findings, func(f *Finding) bool { return !f.IsUnmatched }), test.want)
		})
	}
}

func TestASubjectThatRecoveredIsNotBrokenForRollingOut(t *testing.T) {
	const progressing = "Cluster operator dns Progressing is True with Rolling: one more node"
	for name, test := range map[string]struct {
		run  run
		want string
	}{
		"it was degraded": {run{log(dnsIsStuck, healthy("dns"), progressing)}, "seen-healthy"},
		"it only rolled out before": {
			run{goodStep("install"), failedStep("test"), stepLog("install", progressing), stepLog("test", progressing)}, "",
		},
		"it was degraded in a test that passed": {run{log(passedTest("TestA", dnsIsStuck)), log(progressing)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			operators := keep(test.run.diagnose(t).Findings, (*Finding).isOperator)
			assert.Equal(t, test.want, excludedBy(operators[0]))
		})
	}
}

func TestTheOnsetIsTheEarliestThatAStatusGives(t *testing.T) {
	result := run{
		state(operator("dns", "Degraded=True", "09:00", "")),
		state(operator("dns", "Available=False", "08:30", "")),
		state("clusteroperator.config.openshift.io/dns 4.20.0 True False True 9m"),
	}.diagnose(t)
	assert.Equal(t, clock("08:30"), finding(t, result.IndexedRun, "operator/dns").Onset)
}

func TestAnOutageIsOverUnlessItsSubjectIsStillBroken(t *testing.T) {
	for afterwards, isOver := range map[string]bool{
		"Cluster operator etcd Progressing is True with Rolling: one more node": true,
		"Cluster operator etcd Degraded is True with Sync: stuck":               false,
	} {
		r := run{log(failedTests(3, waitedInVain), afterwards),
			intervals(operatorDown("etcd", "09:00", "09:30"), testsRan(3, "09:20", "09:25"))}.diagnose(t).IndexedRun
		assert.Equal(t, isOver, finding(t, r, "operator/etcd").Outage() != nil, afterwards)
	}
}
