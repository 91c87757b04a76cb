package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
)

var catalogue = sync.OnceValue(func() *rules.Set {
	set, err := rules.Load(nil, time.Time{})
	if err != nil {
		panic(err)
	}
	return set
})

func readText(t testing.TB, text string) *observation.File {
	return File(t.Context(), catalogue(), "output.txt", "", strings.NewReader(text))
}

// trouble lists what a file says is wrong, as "subject@line".
func trouble(file *observation.File) (found []string) {
	for _, o := range file.Observations {
		if kind := o.Rule.Kind; kind == rules.Cause || kind == rules.Broken || kind == rules.Stop && !o.Rule.Weak {
			found = append(found, fmt.Sprintf("%s@%d", o.Subject, o.Evidence.Line))
		}
	}
	return found
}

const denial = `admission webhook "a.example.com" denied the request: no`

// samples hold one trouble each, and seed the fuzz targets.
var samples = map[string]struct{ text, want string }{
	"pod table": {"NAME READY STATUS RESTARTS AGE\nok-1 1/1 Running 0 5m\nweb-1 0/1 CrashLoopBackOff 7 (2m ago) 9m\n", "pod/web-1@3"},
	"pod table with -A and -o wide, below text": {`Here it is:
NAMESPACE   NAME    READY   STATUS             RESTARTS   AGE   IP         NODE   NOMINATED NODE   READINESS GATES
shop        web-1   0/1     ImagePullBackOff   0          9m    10.0.0.1   w1     <none>           <none>
`, "pod/web-1@3"},
	"operator table with a blank version": {`NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
etcd   4.20.0    True        False         False      9m
dns              False       False         False      9m
`, "operator/dns@3"},
	"machine table with blank cells": {"NAME   PHASE    TYPE   REGION   ZONE   AGE\nw-1    Failed                          9m\n",
		"machine/w-1@2"},
	"node table without its header": {"w1 Ready worker 9m v1.33.0\nw2 NotReady worker 9m v1.33.0\n", "node/w2@2"},
	"event table": {"LAST SEEN TYPE REASON OBJECT MESSAGE\n2m Warning FailedCreate replicaset/web-5d8 " + denial + "\n",
		"webhook/a.example.com@2"},
	"described pod with JSON in an annotation": {`Name:         web-1
Node:         w1
Annotations:  networks:
                [{
                  "name": "ovn"
                }]
Containers:
  web:
    Image:    web:1
    State:    Terminated
      Reason: OOMKilled
`, "pod/web-1@11"},
	"JSON list": {`{"apiVersion": "v1", "items": [
{"kind": "Node", "metadata": {"name": "w1"}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}},
{"kind": "Node", "metadata": {"name": "w2"}, "status": {"conditions": [
  {"type": "Ready", "status": "Unknown", "message": "Kubelet stopped"}]}}]}`, "node/w2@4"},
	"bare JSON array with no kind": {`[{"metadata": {"name": "web-1"}, ` +
		`"status": {"containerStatuses": [{"state": {"waiting": {"reason": "ErrImagePull"}}}]}}]`, "pod/web-1@1"},
	"YAML list in a log": {`+ oc get co -o yaml
apiVersion: v1
items:
- kind: ClusterOperator
  metadata:
    name: dns
  status:
    conditions:
    - message: no pods
      status: "True"
      type: Degraded
+ echo done
`, "operator/dns@9"},
	"YAML without line breaks": {`apiVersion: config.openshift.io/v1 kind: ClusterOperator metadata: name: dns ` +
		`resourceVersion: "1" status: conditions: - message: no pods status: "True" type: Degraded`, "operator/dns@1"},
	"conditions alone": {"$ oc get cd -n a yew -o yaml | yq .status.conditions\n" +
		"- lastProbeTime: null\n  message: bad\n  status: \"True\"\n  type: ProvisionFailed\n", "clusterdeployment/yew@3"},
	"JUnit with a subtest and mixed line breaks": {`<testsuite><testcase name="TestA"><failure/></testcase>
<testcase name="TestA/b"><failure>one&#xA;two&#xA;
a_test.go:1: want 2</failure></testcase></testsuite>`, "test/TestA/b@2"},
	"go test":       {"=== RUN   TestA\n    a_test.go:9: want 1, got 2\n--- FAIL: TestA (0.00s)\nFAIL\n", "test/TestA@2"},
	"go test -json": {`{"Action":"output","Output":"--- FAIL: TestA (0.00s)\n"}`, "test/TestA@1"},
	"Ginkgo v1": {"------------------------------\n" +
		"• Failure [1.0 seconds]\nCart\n/a/cart.go:1\n  adds [It]\n\n  Expected 1 to equal 2\n", "test/Cart adds@7"},
	"Ginkgo v2": {"------------------------------\n" +
		"• [FAILED] [1.0 seconds]\nCart [It] adds\n/a/cart.go:1\n\n  [FAILED] Expected 1 to equal 2\n", "test/Cart adds@6"},
	"openshift-tests": {"started: 0/1/1 \"[sig-a] b\"\nfail [a.go:1]: no\n" +
		"failed: (1s) 2026-01-05T10:00:00 \"[sig-a] b\"\n", "test/[sig-a] b@2"},
	"pytest":   {"_____ test_add _____\nE   assert 1 == 2\n===== 1 failed in 1s =====\n", "test/test_add@2"},
	"compiler": {"# example.com/a\npkg/a.go:3:1: undefined: b\n", "file/pkg/a.go@2"},
	"Terraform's wrapped error": {"│ Error: refused\n│ \n│ admission webhook\n│ \"a.example.com\" denied the\n│ request: no\n╵\n",
		"webhook/a.example.com@3"},
	"ci-operator": {"INFO[2026-01-05T10:00:00Z] Logs for container test in pod e2e-run:\n" + denial +
		"\nINFO[2026-01-05T10:00:01Z] Step e2e-run failed after 1s.\n", "webhook/a.example.com@2"},
	"clone records": {`[{"refs": {"org": "a", "repo": "b"}, "failed": true, "commands": [` +
		`{"command": "git merge", "error": "exit 1", "output": "a\nCONFLICT (content): Merge conflict in a.go"}]}]`,
		"file/a.go@1"},
}

func TestEachFormatIsKnownByItsContent(t *testing.T) {
	for name, sample := range samples {
		file := readText(t, sample.text)
		assert.Equal(t, []string{sample.want}, trouble(file), name)
		assert.Empty(t, file.Gaps, name)
	}
}

func TestColoursAreFoundAtAnyDistanceFromEachOther(t *testing.T) {
	const coloured = "error: admission webhook \"a.example.com\" \x1b[31mdenied\x1b[0m the request: no\n"
	var log strings.Builder
	for plainLines := range 300 {
		log.WriteString(strings.Repeat("copying one more layer of the image to the registry\n", plainLines) + coloured)
	}
	file := readText(t, log.String())
	require.Len(t, file.Observations, 1)
	assert.Equal(t, 300, file.Observations[0].Count)
}

func TestADebugEchoIsNotAnotherOccurrence(t *testing.T) {
	file := readText(t, strings.Repeat("level=debug msg="+denial+"\nlevel=error msg="+denial+"\n", 3))
	require.Len(t, file.Observations, 1)
	assert.Equal(t, 3, file.Observations[0].Count)
	assert.Equal(t, 2, file.Observations[0].Evidence.Line)
}

func TestWhatAPassingTestPrintedIsProvoked(t *testing.T) {
	file := readText(t, "=== RUN   TestA\n"+denial+"\n--- PASS: TestA (0.00s)\n"+strings.Replace(denial, "a.", "b.", 1)+"\n")
	require.Len(t, file.Observations, 2)
	assert.True(t, file.Observations[0].FromPassingTest)
	assert.False(t, file.Observations[1].FromPassingTest)
}

func TestASecretIsRedactedBeforeItsLineIsCut(t *testing.T) {
	const secret = "hunter2hunter2"
	for padding := 0; padding < 12_000; padding += 97 + padding/10 {
		line := strings.Repeat("word ", padding/5) + "password=" + secret + strings.Repeat(" word", 60)
		file := readText(t, line+"\nerror: "+denial+" "+line+"\nerror: "+line+"\n")
		text, err := json.Marshal([]any{file.Observations[0].Values, file.Observations[0].Excerpt(), file.Output})
		require.NoError(t, err)
		require.NotContains(t, string(text), secret[:4], "after %d bytes", padding)
	}
}

func TestInputPastALimitIsAGapThatNamesIt(t *testing.T) {
	aliases := "apiVersion: v1\nstatus:\n  a0: &a0 [x]\n"
	for i := range 9 {
		aliases += fmt.Sprintf("  a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for want, text := range map[string]string{
		"50 YAML aliases":       aliases,
		"16 MiB in a line":      strings.Repeat("x", 17<<20) + "\n",
		"16 MiB in an object":   `{"apiVersion": "v1", "items": [{"a": "` + strings.Repeat("x", 17<<20) + `"}]}`,
		"200 levels of nesting": `{"apiVersion": "v1", "items": [` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "]}",
		"levels of nesting":     strings.Repeat("<testsuite>", 300),
		"of nesting":            "apiVersion: v1\nstatus:\n  a: " + strings.Repeat("[", 20_000) + "\n",
		"cut short":             `<testsuite><testcase name="a"/>`,
	} {
		file := readText(t, text)
		assert.Contains(t, strings.Join(file.Gaps, "\n"), want)
		assert.True(t, file.Incomplete, want)
	}
}

func TestABrokenDownloadKeepsWhatCame(t *testing.T) {
	content := io.MultiReader(strings.NewReader(denial+"\n"), iotest.ErrReader(errors.New("connection reset")))
	file := File(t.Context(), catalogue(), "output.txt", "", content)
	assert.Equal(t, []string{"webhook/a.example.com@1"}, trouble(file))
	assert.Equal(t, []string{"connection reset"}, file.Gaps)
	assert.True(t, file.Incomplete)
}

func TestEndlessSubjectsKeepTheFirstAndTheLast(t *testing.T) {
	var log strings.Builder
	for i := range 2000 {
		log.WriteString(strings.Replace(denial, "a.", fmt.Sprint("a", i, "."), 1) + "\n")
	}
	file := readText(t, log.String())
	found := trouble(file)
	require.Len(t, found, 512)
	assert.Equal(t, "webhook/a0.example.com@1", found[0])
	assert.Equal(t, "webhook/a1999.example.com@2000", found[511])
	assert.Contains(t, file.Gaps[0], "limit of 512")
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("a bug") }

func TestAPanicIsAGap(t *testing.T) {
	file := File(t.Context(), catalogue(), "output.txt", "", panicking{})
	assert.Equal(t, []string{"whyred's reader failed on line 0: a bug"}, file.Gaps)
	assert.True(t, file.Incomplete)
}
