package kube_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

// forms returns an object, given as YAML, in the forms that kubectl and the gather steps save.
func forms(t *testing.T, text string) map[string]string {
	var object map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	object["apiVersion"] = "v1"
	all := map[string]string{}
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{object}}
	for shape, value := range map[string]any{"object": object, "list": list} {
		indented, err := json.MarshalIndent(value, "", "    ")
		require.NoError(t, err)
		compact, err := json.Marshal(value)
		require.NoError(t, err)
		var block strings.Builder
		encoder := yaml.NewEncoder(&block)
		encoder.SetIndent(2)
		require.NoError(t, encoder.Encode(value))
		all["JSON "+shape], all["compact JSON "+shape], all["YAML "+shape] = string(indented), string(compact), block.String()
	}
	return all
}

var lineNumber = regexp.MustCompile(`^\d+ `)

func TestObjectsInEveryForm(t *testing.T) {
	for _, test := range []readtest.Case{
		{Name: "healthy operator",
			Text: `{kind: ClusterOperator, metadata: {name: dns}, status: {conditions: [{type: Degraded, status: "False"}]}}`,
			Want: []string{"well operator/dns"}},
		{Name: "an operator without a Degraded condition is not known to be healthy",
			Text: `{kind: ClusterOperator, metadata: {name: dns}, status: {conditions: [{type: Available, status: "True"}]}}`},
		{Name: "a message of many lines, with words that are keys", Text: `{kind: ClusterOperator, metadata: {name: dns}, status: {conditions: [
			{type: Degraded, status: "True", message: "A: refused <it>\nspec:\n  reason: \"odd\"\nB: too"}]}}`,
			Want: []string{`operator/dns Degraded=True: A: refused <it> spec: reason: "odd" B: too`}},
		{Name: "kind by its conditions", Text: `{metadata: {name: w1}, status: {conditions: [
			{type: MemoryPressure, status: "False"}, {type: Ready, status: "False"}]}}`,
			Want: []string{"node/w1 Ready=False"}},
		{Name: "machine", Text: `{kind: Machine, metadata: {name: w1, namespace: api}, status: {phase: Failed, errorMessage: no such size}}`,
			Want: []string{"machine/w1 in api Phase=Failed: no such size"}},
		{Name: "deleted machine",
			Text: `{kind: Machine, metadata: {name: w1, deletionTimestamp: "2026-01-05T10:00:00Z"}, status: {phase: Failed}}`},
		{Name: "namespace held by a finalizer",
			Text: `{kind: Namespace, metadata: {name: shop, deletionTimestamp: "2026-01-05T10:00:00Z"},
			status: {phase: Terminating, conditions: [
			{type: NamespaceFinalizersRemaining, status: "True", message: "finalizers remaining: a.example.com/b"}]}}`,
			Want: []string{"namespace/shop NamespaceFinalizersRemaining=True: finalizers remaining: a.example.com/b"}},
		{Name: "namespace that is just being emptied",
			Text: `{kind: Namespace, metadata: {name: shop, deletionTimestamp: "2026-01-05T10:00:00Z"},
			status: {phase: Terminating, conditions: [
			{type: NamespaceContentRemaining, status: "True"}, {type: NamespaceFinalizersRemaining, status: "False"}]}}`},
		{Name: "DNS record", Text: `{kind: DNSRecord, metadata: {name: apps}, status: {zones: [{conditions: [
			{type: Published, status: "False", message: "refused, type: A, name: apps"}]}]}}`,
			Want: []string{"dnsrecord/apps Published=False: refused, type: A, name: apps"}},
		{Name: "a cause deep in a custom status", Text: `{kind: Shop, metadata: {name: a}, status: {parts: {
			web: {message: 'admission webhook a.example.com denied the request: no'}}}}`,
			Want: []string{"webhook/a.example.com: no"}},
		{Name: "fields of other types", Text: `{kind: Shop, metadata: {name: a}, spec: [1],
			status: {phase: {odd: 1}, zones: 3, conditions: [{type: Ready, status: "False"}]}}`,
			Want: []string{"shop/a Ready=False"}},
		{Name: "a pod's two failing containers", Text: `{kind: Pod, metadata: {name: web-0}, status: {phase: Pending, containerStatuses: [
			{name: a, state: {waiting: {reason: ErrImagePull}}}, {name: b, state: {waiting: {reason: CreateContainerError}}}]}}`,
			Want: []string{"pod/web-0 Status=CreateContainerError", "pod/web-0 Status=ErrImagePull"}},
		{Name: "a gated pod is not unschedulable", Text: `{kind: Pod, metadata: {name: web-0}, status: {phase: Pending, conditions: [
			{type: PodScheduled, status: "False", reason: SchedulingGated}]}}`},
	} {
		for form, text := range forms(t, strings.ReplaceAll(test.Text, "\t", " ")) {
			t.Run(test.Name+"/"+form, func(t *testing.T) {
				file := readtest.Read(t, text)
				var got []string
				for _, line := range readtest.Describe(file) {
					got = append(got, lineNumber.ReplaceAllString(line, ""))
				}
				assert.ElementsMatch(t, test.Want, got)
				assert.Equal(t, 1, file.Objects)
				assert.Empty(t, file.Gaps)
			})
		}
	}
}

func TestEvidenceIsTheLineOfTheMessage(t *testing.T) {
	const node = `{kind: Node, metadata: {name: w1, labels: {a: b}}, spec: {a: b},
  status: {conditions: [{type: Ready, status: Unknown, message: Kubelet stopped}]}}`
	for form, text := range forms(t, node) {
		text = "+ oc get nodes\n" + text
		line := readtest.Only(t, text).Evidence.Line
		assert.Contains(t, strings.Split(text, "\n")[line-1], "Kubelet stopped", form)
	}
}

func TestOnlyThePodsOwnNodeNameCounts(t *testing.T) {
	for form, text := range forms(t, `{kind: Pod, metadata: {name: web-0, labels: {nodeName: label}}, status: {phase: Failed},
  spec: {affinity: {nodeName: nested}, containers: [{nodeName: item}], nodeName: w1, volumes: [{nodeName: later}]}}`) {
		assert.Equal(t, "w1", readtest.Only(t, text).Values["node"], form)
	}
}

func TestEventsOfBothAPIs(t *testing.T) {
	const first, last = `"2026-01-05T10:00:00Z"`, `"2026-01-05T10:09:00Z"`
	const about, message = `{kind: Pod, name: web-0, namespace: shop}`, `'Error: secret "tls" not found'`
	for _, fields := range []string{
		fmt.Sprintf("involvedObject: %s, message: %s, count: 4, firstTimestamp: %s, lastTimestamp: %s", about, message, first, last),
		fmt.Sprintf("regarding: %s, note: %s, eventTime: %s, series: {count: 4, lastObservedTime: %s}", about, message, first, last),
	} {
		for form, text := range forms(t, "{kind: Event, type: Warning, reason: Failed, "+fields+"}") {
			o := readtest.Only(t, text)
			assert.Equal(t, "pod/web-0", o.Values["about"], form)
			assert.Equal(t, "shop", o.Namespace, form)
			assert.Equal(t, 4, o.Count, form)
			assert.Equal(t, 9*time.Minute, o.Last.Time.Sub(o.First.Time), form)
		}
	}
}

func TestANormalEventIsKeptOnlyForAnObjectInTrouble(t *testing.T) {
	event := func(name, kind, reason string) string {
		return fmt.Sprintf(`{"involvedObject": {"kind": "Pod", "name": %q}, "type": %q, "reason": %q, `+
			`"message": "Error: secret \"tls\" not found"}`, name, kind, reason)
	}
	file := readtest.Read(t, `{"items": [`+event("a", "Warning", "Failed")+",\n"+event("a", "Normal", "Started")+",\n"+
		event("b", "Normal", "Started")+"]}")
	assert.Equal(t, []string{`1 pod/a: secret "tls" not found`, "well pod/a"}, readtest.Describe(file))
	assert.Equal(t, 3, file.Objects)
}

func TestAListThatIsCutShortKeepsItsWholeItems(t *testing.T) {
	file := readtest.Read(t, `{"apiVersion": "v1", "items": [
{"kind": "Pod", "metadata": {"name": "web-0"}, "status": {"phase": "Failed"}},
{"kind": "Pod",`)
	assert.Equal(t, []string{"2 pod/web-0 Status=Failed"}, readtest.Describe(file))
	assert.Equal(t, []string{"the JSON is cut short"}, file.Gaps)
}

func TestYAMLInALog(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: %s\nstatus:\n  phase: Failed\n"
	readtest.Run(t, []readtest.Case{
		{Name: "documents", Text: fmt.Sprintf(pod+"---\n"+pod+pod, "a", "b", "c"),
			Want: []string{"6 pod/a Status=Failed", "13 pod/b Status=Failed", "19 pod/c Status=Failed"}},
		{Name: "an error below is no key", Text: fmt.Sprintf(pod, "a") + `error: admission webhook "a.example.com" denied the request: no` + "\n",
			Want: []string{"6 pod/a Status=Failed", "7 webhook/a.example.com: no"}},
	})
}

func TestKindOf(t *testing.T) {
	for resource, want := range map[string]string{
		"po": "Pod", "Pods": "Pod", "deployment.apps": "Deployment", "co": "ClusterOperator", "ns": "Namespace", "widgets": "", "": "",
	} {
		assert.Equal(t, want, kube.KindOf(resource), resource)
	}
}
