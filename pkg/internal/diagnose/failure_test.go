package diagnose

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

func TestTheFailedStep(t *testing.T) {
	const bestEffort = "Pod e2e-scan is running in best-effort mode, ignoring the failure..."
	for name, test := range map[string]struct {
		run  run
		want string
	}{
		"the earliest":                      {run{goodStep("install"), failedStep("test"), failedStep("gather-extra")}, "test"},
		"not one that is best-effort":       {run{failedStep("scan"), failedStep("test"), log(bestEffort)}, "test"},
		"not an observer, where another is": {run{failedStep("observers-resource-watch"), failedStep("test")}, "test"},
		"an observer, where no other is": {
			run{jobIs(report.ResultFailure), failedStep("observers-resource-watch")}, "observers-resource-watch",
		},
		"clean-up, once the job is red":    {run{jobIs(report.ResultFailure), goodStep("test"), failedStep("gather-extra")}, "gather-extra"},
		"not clean-up, while the job runs": {run{jobIs(report.ResultPending), goodStep("test"), failedStep("gather-extra")}, ""},
		"none in a job that passed":        {run{jobIs(report.ResultSuccess), failedStep("test")}, ""},
		"known only from the job's log": {
			run{log("Running multi-stage test e2e", "Running step e2e-test.", "Step e2e-test failed after 3m2s.")}, "test",
		},
		"its own result, over the job's log":  {run{goodStep("test"), log("Step e2e-test failed after 3m2s.")}, ""},
		"not from a job that a step has run":  {run{goodStep("test"), stepLog("test", "Step inner-lint failed after 3m2s.")}, ""},
		"not a build that passed on a retry":  {run{log("Build src-amd64 failed, printing logs:", "Build src-amd64 succeeded after 2m1s")}, ""},
		"not an observer, while the job runs": {run{jobIs(report.ResultPending), failedStep("observers-resource-watch")}, ""},
		"not from a log among the artifacts":  {run{otherLog("Step inner-lint failed after 3m2s.")}, ""},
		"best-effort in one log of two":       {run{failedStep("scan"), log(bestEffort), log("Step e2e-scan failed after 3m2s.")}, ""},
		"a build named like clean-up":         {run{jobIs(report.ResultPending), log("Build must-gather failed, printing logs:")}, "must-gather"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, test.run.diagnose(t).FailedStep.ShortName()) })
	}
}

func TestAStepIsKnownByItsPodsName(t *testing.T) {
	logged := Step{LoggedStep: observation.LoggedStep{Name: "test"}}
	stored, build := logged, logged
	stored.test, build.Build = "e2e", true
	names := map[*Step][]string{&stored: {"test", "e2e-test"}, &logged: {"test", "e2e-test", "upgrade-test"}, &build: {"test"}}
	for step, want := range names {
		assert.Equal(t, want, keep([]string{"test", "e2e-test", "upgrade-test", "e2etest", "e2e-", ""}, step.hasName))
	}
}

func TestAFailureThatNoRuleKnows(t *testing.T) {
	unread := func(_ *testing.T, in *Input) { in.Unread = true }
	polling := times(3, "+ oc get widget blue\n+ sleep 10")
	for name, test := range map[string]struct {
		run    run
		want   report.Category
		detail string
	}{
		"an error before an exit":        {run{log(noJQ, makeFailed)}, report.ScriptFailure, noJQ},
		"an error that closes the input": {run{log("copied a.txt", noJQ)}, report.ScriptFailure, noJQ},
		"in a step that installs": {
			run{failedStep("ipi-install-install"), stepLog("ipi-install-install", noJQ)}, report.InstallFailure, noJQ,
		},
		"by an installer": {
			run{log("level=info msg=Consuming Install Config from target directory", noJQ, makeFailed)}, report.InstallFailure, noJQ,
		},
		"an error after a success": {run{log(applied, noJQ)}, report.ScriptFailure, noJQ},
		"an error after a loop":    {run{log(polling, noJQ, makeFailed)}, report.ScriptFailure, noJQ},
		"another step's error": {
			run{failedStep("test"), stepLog("test", "copied a.txt"), stepLog("gather", noJQ)}, report.Unknown, "",
		},
		"a loop that gave up":          {run{log(polling, makeFailed)}, report.Unknown, "oc get widget blue"},
		"a red job with no log":        {run{jobIs(report.ResultFailure)}, report.Unknown, ""},
		"no outcome either way":        {run{log("copied a.txt")}, report.Unknown, ""},
		"a faint error, and no health": {run{log("the blue widget is missing")}, report.ScriptFailure, "the blue widget is missing"},
		"a fatal error, whatever follows": {
			run{log(applied, "level=fatal msg=the blue widget lacks a spring", routine(20))}, report.ScriptFailure,
			"the blue widget lacks a spring",
		},
		"an error before a new attempt":            {run{log(noJQ, installAgain)}, report.ScriptFailure, noJQ},
		"an error, in a pending job without steps": {run{jobIs(report.ResultPending), log(noJQ)}, report.ScriptFailure, noJQ},
		"an error, in steps without a job":         {run{goodStep("install"), log(noJQ)}, report.ScriptFailure, noJQ},
		"noise, and no more":                       {run{log(conflict)}, report.Unknown, ""},
		"a stop in gathered state, and routine":    {run{state(noBootstrap, routine(20))}, report.Unknown, ""},
		"health, but not all was read":             {run{log(applied), unread}, report.Unknown, ""},
	} {
		t.Run(name, func(t *testing.T) {
			result := test.run.diagnose(t)
			require.Equal(t, []string{"exit"}, causesOf(result))
			assert.Equal(t, test.want, result.Causes[0].Category)
			assert.Equal(t, test.detail, result.Causes[0].Values["detail"])
		})
	}
}

func TestAHealthyRunHasNoCause(t *testing.T) {
	for name, healthy := range map[string]run{
		"the job passed":                       {jobIs(report.ResultSuccess), log(denied, makeFailed)},
		"the job is running":                   {jobIs(report.ResultPending), goodStep("install"), log(installerWait)},
		"tests passed":                         {log(passedTest("TestA", denied), "PASS")},
		"pods run":                             {log(pods(running("shop", "web-0")))},
		"a success follows the error":          {log(noJQ, applied)},
		"clean-up errs after the success":      {log("+ EXIT_VALUE=0", noJQ)},
		"trouble recovered":                    {log(dnsIsStuck, "All clusteroperators are stable")},
		"a controller errs, and goes on":       {log(applied, "level=error msg=the blue widget lacks a spring", routine(20))},
		"it will try again":                    {log(applied, "level=error msg=the blue widget lacks a spring, retrying")},
		"a controller goes on":                 {log(conflict, routine(20))},
		"a running job's log ends in an error": {jobIs(report.ResultPending), goodStep("install"), log(noJQ)},
		"a loop ends, and nothing fails":       {log(applied, times(3, "+ oc get widget blue\n+ sleep 10"))},
		"only tests passed":                    {log(passedTest("TestA", "copied a.txt"))},
		"a faint error before a success":       {log("the blue widget is missing", applied)},
		"an error in a pod's dumped log": {
			log(pods(running("shop", "web-0")), "==== START logs for container web of pod shop/web-0 ====", noJQ),
		},
		"noise at error level":           {log(applied, "level=error msg="+conflict)},
		"a step that passed had trouble": {goodStep("install"), stepLog("install", denied, routine(20))},
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, causesOf(healthy.diagnose(t))) })
	}
}

func TestAnInterruptAtTheDeadlineIsTheTimeLimit(t *testing.T) {
	line := `{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated","time":"` + stamp("10:00") + `"}`
	for deadline, want := range map[string]report.Category{"10:00": report.JobTimeout, "10:01": report.Aborted, "": report.Aborted} {
		input := run{failedStep("test"), stepLog("test", line)}.input(t)
		input.Job.Started, input.Deadline = clock("06:00"), clock(deadline)
		assert.Equal(t, want, Diagnose(input).Causes[0].Category, cmp.Or(deadline, "no deadline"))
	}
	input := run{log(`{"level":"error","msg":"Bootstrap failed to complete","time":"` + stamp("10:00") + `"}`)}.input(t)
	input.Deadline = clock("09:00")
	assert.Equal(t, []string{"install/bootstrap"}, causesOf(Diagnose(input)), "another failure keeps its own reason")
}

func TestABuildFarmPodThatNeverRanIsCIInfrastructure(t *testing.T) {
	const farm = "ci-op-1a2b3c4d"
	for text, want := range map[string]report.Category{
		pods(farm + " test 0/1 ErrImagePull 0 9m"):                     report.CIInfrastructure,
		pods("shop test 0/1 ErrImagePull 0 9m"):                        report.ImagePull,
		unschedulable(farm, "test", "no room"):                         report.CIInfrastructure,
		pods(crashing(farm, "test")):                                   report.WorkloadFailure,
		event(farm+"/ReplicaSet/web", "09:00", "FailedCreate", denied): report.AdmissionRejection,
	} {
		assert.Equal(t, want, run{log(text)}.diagnose(t).Causes[0].Category, text)
	}
}

func TestTheLikeliestErrorOfAPodsLog(t *testing.T) {
	result := run{state(pods(crashing("shop", "web-0"), crashing("shop", "db-0"))), podLog("pod/web-0", routine(5), noJQ)}.diagnose(t)
	line := result.LastLogError(finding(t, result.IndexedRun, "pod/web-0"))
	require.NotNil(t, line)
	assert.Equal(t, noJQ, line.Text)
	assert.Nil(t, result.LastLogError(finding(t, result.IndexedRun, "pod/db-0")))
}
