package read

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

// samplePod is a pod with one container, and the columns that kubectl prints for it.
type samplePod struct {
	columns, phase, podReason string
	state, reason             string
	exitCode, restarts        int
	ready, isInit, deleted    bool
}

const samplePodName = "web-6649bbf6c6-9bgcl"

func (p samplePod) table() string {
	return "NAMESPACE NAME READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES\n" +
		"shop " + samplePodName + " " + p.columns + " 2m 10.128.0.7 worker-0 <none> <none>\n"
}

func (p samplePod) description() string {
	status, heading := p.phase, "Containers"
	if p.deleted {
		status = "Terminating (lasts 20s)"
	}
	if p.podReason != "" {
		status += "\nReason:       " + p.podReason
	}
	if p.isInit {
		heading = "Init Containers"
	}
	return fmt.Sprintf(`Name:         %s
Namespace:    shop
Node:         worker-0/10.0.0.7
Status:       %s
%s:
  web:
    Image:          web:1
    State:          %s
      Reason:       %s
      Exit Code:    %d
    Ready:          %s
    Restart Count:  %d
Events:       <none>
`, samplePodName, status, heading, p.state, p.reason, p.exitCode, map[bool]string{true: "True", false: "False"}[p.ready], p.restarts)
}

func (p samplePod) json() string {
	key, deletion := "containerStatuses", "null"
	if p.isInit {
		key = "initContainerStatuses"
	}
	if p.deleted {
		deletion = `"2026-01-05T10:00:00Z"`
	}
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %q, "namespace": "shop", "deletionTimestamp": %s},
"spec": {"containers": [{"name": "web"}], "nodeName": "worker-0", "priority": 0},
"status": {"phase": %q, "reason": %q, %q: [{"name": "web", "image": "web:1", "ready": %t, "restartCount": %d,
"state": {%q: {"reason": %q, "exitCode": %d}}}]}}`,
		samplePodName, deletion, p.phase, p.podReason, key, p.ready, p.restarts, strings.ToLower(p.state), p.reason, p.exitCode)
}

func (p samplePod) yaml(t *testing.T) string {
	var object any
	require.NoError(t, json.Unmarshal([]byte(p.json()), &object))
	text, err := yaml.Marshal(object)
	require.NoError(t, err)
	return string(text)
}

func TestAPodHasOneStateInEveryFormat(t *testing.T) {
	for _, test := range []struct {
		want string
		pod  samplePod
	}{
		{"well", samplePod{columns: "1/1 Running 0", phase: "Running", state: "Running", ready: true}},
		{"well", samplePod{columns: "1/1 Running 7 (90s ago)", phase: "Running", state: "Running", ready: true, restarts: 7}},
		{"well", samplePod{columns: "0/1 Completed 0", phase: "Succeeded", state: "Terminated", reason: "Completed"}},
		{"well", samplePod{columns: "0/1 Terminating 0", phase: "Running", state: "Terminated", reason: "Error", exitCode: 143, deleted: true}},
		{"NotReady", samplePod{columns: "0/1 Running 0", phase: "Running", state: "Running"}},
		{"NotReady after 1", samplePod{columns: "0/1 Running 1 (20s ago)", phase: "Running", state: "Running", restarts: 1}},
		{"Restarting after 4",
			samplePod{columns: "0/1 Running 4 (20s ago)", phase: "Running", state: "Running", restarts: 4}},
		{"Restarting after 4",
			samplePod{columns: "0/1 Init:0/1 4 (20s ago)", phase: "Pending", state: "Running", restarts: 4, isInit: true}},
		{"Pending", samplePod{columns: "0/1 ContainerCreating 0", phase: "Pending", state: "Waiting", reason: "ContainerCreating"}},
		{"Pending", samplePod{columns: "0/1 Init:0/1 0", phase: "Pending", state: "Running", isInit: true}},
		{"ImagePullBackOff", samplePod{columns: "0/1 ImagePullBackOff 0", phase: "Pending", state: "Waiting", reason: "ImagePullBackOff"}},
		{"ErrImagePull", samplePod{columns: "0/1 Init:ErrImagePull 0", phase: "Pending", state: "Waiting", reason: "ErrImagePull", isInit: true}},
		{"CrashLoopBackOff after 5",
			samplePod{columns: "0/1 CrashLoopBackOff 5 (9s ago)", phase: "Running", state: "Waiting", reason: "CrashLoopBackOff", restarts: 5}},
		{"Error after 2", samplePod{columns: "0/1 Error 2", phase: "Running", state: "Terminated", reason: "Error", exitCode: 1, restarts: 2}},
		{"Error", samplePod{columns: "0/1 ExitCode:2 0", phase: "Failed", state: "Terminated", exitCode: 2}},
		{"CrashLoopBackOff after 3",
			samplePod{columns: "0/1 Error 3", phase: "Running", state: "Terminated", reason: "Error", exitCode: 1, restarts: 3}},
		{"OOMKilled", samplePod{columns: "0/1 OOMKilled 0", phase: "Failed", state: "Terminated", reason: "OOMKilled", exitCode: 137}},
		{"CrashLoopBackOff OOMKilled after 3",
			samplePod{columns: "0/1 OOMKilled 3", phase: "Running", state: "Terminated", reason: "OOMKilled", exitCode: 137, restarts: 3}},
		{"CrashLoopBackOff Completed after 4",
			samplePod{columns: "0/1 Completed 4", phase: "Running", state: "Terminated", reason: "Completed", restarts: 4}},
		{"Evicted",
			samplePod{columns: "0/1 Evicted 0", phase: "Failed", podReason: "Evicted", state: "Terminated", reason: "Error", exitCode: 137}},
	} {
		pod := test.pod
		formats := map[string]string{"table": pod.table(), "describe": pod.description(), "JSON": pod.json(), "YAML": pod.yaml(t)}
		for format, text := range formats {
			t.Run(pod.columns+"/"+format, func(t *testing.T) {
				file := readText(t, text)
				if test.want == "well" {
					assert.Empty(t, file.Observations)
					assert.Len(t, file.Healthy, 1)
					return
				}
				require.Len(t, file.Observations, 1)
				assert.Empty(t, file.Healthy)
				values := file.Observations[0].Values
				state := strings.TrimSpace(values["value"] + " " + values["reason"])
				if restarts := values["restarts"]; restarts != "" {
					state += " after " + restarts
				}
				assert.Equal(t, test.want, state)
				assert.Equal(t, "worker-0", values["node"])
			})
		}
	}
}
