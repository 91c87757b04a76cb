package describe_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

const crashingPod = `Name:         web-0
Namespace:    shop
Node:         w1/10.0.0.7
Status:       Running
Init Containers:
  setup:
    Image:          setup:1
    State:          Terminated
      Reason:       Completed
      Exit Code:    0
    Ready:          True
    Restart Count:  0
Containers:
  proxy:
    Image:          proxy:1
    State:          Running
    Ready:          True
    Restart Count:  0
    Environment:
      no_proxy:
  3scale:
    Image:          web:1
    State:          Waiting
      Reason:       CrashLoopBackOff
      Message:      back-off 5m0s
    Last State:     Terminated
      Reason:       Error
      Message:      cannot start
config: line 3 is odd
      Exit Code:    2
    Ready:          False
    Restart Count:  6
Conditions:
  Type           Status
  PodScheduled   True
QoS Class:       BestEffort
`

func TestTheFailingContainerIsNamed(t *testing.T) {
	for name, text := range map[string]string{
		"as printed":      crashingPod,
		"without indents": regexp.MustCompile(`(?m)^ +`).ReplaceAllString(crashingPod, ""),
	} {
		t.Run(name, func(t *testing.T) {
			o := readtest.Only(t, text)
			assert.Subset(t, o.Values, map[string]string{
				"name": "web-0", "value": "CrashLoopBackOff", "container": "3scale", "image": "web:1", "code": "2", "restarts": "6", "node": "w1",
			})
			assert.Equal(t, "cannot start config: line 3 is odd", strings.Join(strings.Fields(o.Values["detail"]), " "))
			assert.Equal(t, "shop", o.Namespace)
		})
	}
}

func TestAnUnscheduledPodHasNoNode(t *testing.T) {
	o := readtest.Only(t, "Name: web-0\nNode: <none>\nStatus: Pending\nConditions:\n  Type Status\n  PodScheduled False\n")
	assert.Equal(t, "Unschedulable", o.Values["value"])
	assert.Empty(t, o.Values["node"])
}

func TestEventsBelongToTheObjectAboveThem(t *testing.T) {
	o := readtest.Only(t, `Name:         a-0
Node:         w1
Events:       <none>


Name:         b-0
Namespace:    shop
Node:         w1
Events:
  Type     Reason  Age  From     Message
  ----     ------  ---  ----     -------
  Warning  Failed  2m   kubelet  Error: secret "tls" not found
`)
	assert.Equal(t, "pod/b-0", o.Values["about"])
	assert.Equal(t, "shop", o.Namespace)
}

func TestKinds(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{Name: "node", Text: `Name:               w1
Roles:              worker
Conditions:
  Type             Status    LastHeartbeatTime                 LastTransitionTime                Reason              Message
  ----             ------    -----------------                 ------------------                ------              -------
  MemoryPressure   False     Mon, 05 Jan 2026 10:00:00 +0000   Mon, 05 Jan 2026 10:01:00 +0000   Plenty              Fine
  Ready            Unknown   Mon, 05 Jan 2026 10:00:00 +0000   Mon, 05 Jan 2026 10:01:00 +0000   ` +
			`NodeStatusUnknown   Kubelet stopped posting node status.
`, Want: []string{"7 node/w1 Ready=Unknown: Kubelet stopped posting node status."}},
		{Name: "operator, with a message whose lines look like keys", Text: `Name:         dns
Kind:         ClusterOperator
Status:
  Conditions:
    Last Transition Time:  2026-01-05T10:00:00Z
    Message:               SyncDegraded: the call was refused
Status: 418
Reason: a teapot
    Reason:                Sync
    Status:                True
    Type:                  Degraded
  Related Objects:
    Name:      openshift-dns
`, Want: []string{"6 operator/dns Degraded=True: SyncDegraded: the call was refused Status: 418 Reason: a teapot"}},
		{Name: "namespace", Text: `Name:         shop
Status:       Terminating
Conditions:
  Type                          Status  LastTransitionTime               Reason                Message
  ----                          ------  ------------------               ------                -------
  NamespaceFinalizersRemaining  True    Mon, 05 Jan 2026 10:00:00 +0000  ` +
			`SomeFinalizersRemain  Some content has finalizers remaining: a.example.com/b

No resource quota.
`, Want: []string{"6 namespace/shop NamespaceFinalizersRemaining=True: Some content has finalizers remaining: a.example.com/b"}},
		{Name: "a deployment's template is no pod", Text: `Name:          web
StrategyType:  RollingUpdate
Pod Template:
  Containers:
   web:
    Image:  web:1
Conditions:
  Type           Status  Reason
  Progressing    False   ProgressDeadlineExceeded
`, Want: []string{"9 deployment/web Progressing=False"}},
		{Name: "evicted pod", Text: "Name: web-0\nNode: w1\nStatus: Failed\nReason: Evicted\nMessage: No room\n",
			Want: []string{"5 pod/web-0 Status=Evicted: No room"}},
		{Name: "a fragment takes the command's name", Text: "$ oc describe pod web-0\n    State:  Waiting\n      Reason:  ErrImagePull\n",
			Want: []string{"3 pod/web-0 Status=ErrImagePull"}},
		{Name: "a package's description", Text: "Name: pytest\nVersion: 8.0\nStatus: Failed\n"},
	})
}

func TestTheLogGoesOnAfterADescription(t *testing.T) {
	const denial = `admission webhook "a.example.com" denied the request: no` + "\n"
	readtest.Run(t, []readtest.Case{
		{Name: "whole", Text: "Name: web-0\nNode: w1\nStatus: Running\n" + denial,
			Want: []string{"4 webhook/a.example.com: no", "well pod/web-0"}},
	})
}
