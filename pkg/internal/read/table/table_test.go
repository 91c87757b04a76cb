package table_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/read/readtest"
	"github.com/whyred/whyred/pkg/internal/read/table"
)

const denial = `admission webhook "a.example.com" denied the request: no`

func TestPodRows(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{Name: "all namespaces", Text: `NAMESPACE   NAME    READY   STATUS             RESTARTS     AGE
shop        db-0    1/1     Running            0            9m
shop        web-0   1/2     CrashLoopBackOff   7 (2m ago)   9m
`, Want: []string{"3 pod/web-0 in shop Status=CrashLoopBackOff", "well pod/db-0"}},
		{Name: "oc get all", Text: "pod/web-0 0/1 ErrImagePull 0 9m\n", Want: []string{"1 pod/web-0 Status=ErrImagePull"}},
		{Name: "young", Text: "web-0 0/1 ContainerCreating 0 4m59s\n", Want: []string{"1 pod/web-0 Status=Pending"}},
		{Name: "old", Text: "web-0 0/1 ContainerCreating 0 2d3h\n", Want: []string{"1 pod/web-0 Status=Stuck"}},
		{Name: "restarted long ago", Text: "web-0 0/1 Running 7 (3h ago) 9h\n", Want: []string{"1 pod/web-0 Status=NotReady"}},
		{Name: "ready for a moment", Text: "web-0 1/1 Running 7 (9s ago) 9m\n"},
		{Name: "a job's pod may complete after restarts", Text: "migrate-x2x9q 0/1 Completed 4 9m\n", Want: []string{"well pod/migrate-x2x9q"}},
		{Name: "names like other cells", Text: "5m 10 0/1 Error 0 9m\n", Want: []string{"1 pod/10 in 5m Status=Error"}},
		{Name: "progress is no pod", Text: "step 3/10 done 4 files\nlayer 1/2 Pulling fs\n"},
	})
}

func TestAWideRowNamesItsNode(t *testing.T) {
	for rest, want := range map[string]string{
		"0 9m 10.128.0.7 worker-0 <none> <none>":           "worker-0",
		"2 (1m ago) 9m fd01::7 ip-10-0-1-2.ec2.internal":   "ip-10-0-1-2.ec2.internal",
		"2 (<invalid> ago) 9m <none> worker-0 <none>":      "worker-0",
		"0 9m <none> <none> worker-1 <none>":               "",
		"0 9m app=web,pod-template-hash=6649bbf6c6 Output": "",
		"0 9m": "",
	} {
		assert.Equal(t, want, readtest.Only(t, "web-0 0/1 Error "+rest+"\n").Values["node"], rest)
	}
}

func TestClusterRows(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{Name: "operators", Text: `NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE
etcd      4.20.0    True        False         False      9m
ingress   4.20.0    True        False         True       9m      The router is unwell
dns                 False                     False      9m      No pods
`, Want: []string{
			"3 operator/ingress Degraded=True: The router is unwell", "4 operator/dns Available=False: No pods", "well operator/etcd",
		}},
		{Name: "an operator that has reported nothing", Text: `NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE
console
dns       4.20.0    False       False         False      9m
`, Want: []string{"3 operator/dns Available=False"}},
		{Name: "operator without a header", Text: "clusteroperator.config.openshift.io/dns 4.20.0 True False True 9m\n",
			Want: []string{"1 operator/dns Degraded=True"}},
		{Name: "three truths are no operator", Text: "flags True False True\n"},
		{Name: "cluster version", Text: "version   False   True   40m   Unable to apply 4.20.0: an unknown error has occurred\n",
			Want: []string{"1 clusterversion/version Failing=True: Unable to apply 4.20.0: an unknown error has occurred"}},
		{Name: "nodes", Text: "w1 Ready,SchedulingDisabled worker 9m v1.33.0\nw2 NotReady,SchedulingDisabled <none> 9m v1.33.0\n",
			Want: []string{"2 node/w2 Ready=False", "well node/w1"}},
		{Name: "prose is no node", Text: "service NotReady after three tries so far\n"},
	})
}

const deployments = `NAME   READY   UP-TO-DATE   AVAILABLE   AGE
idle   0/0     0            0           9m
web    0/1     1            0           9m
`

func TestRowsKnownByTheirHeader(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{Name: "deployments", Text: deployments, Want: []string{"3 deployment/web AvailableReplicas=0"}},
		{Name: "spaces in a cell", Text: `NAMESPACE   NAME        DISPLAY           VERSION   REPLACES   PHASE
shop        shop.v1.2   Shop Operator X   1.2.0                Failed
`, Want: []string{"2 clusterserviceversion/shop.v1.2 in shop Phase=Failed"}},
		{Name: "a machine with no phase yet", Text: `NAME   PHASE    TYPE   REGION   ZONE   AGE
w-1                                    9m
w-2    Failed                          9m
`, Want: []string{"3 machine/w-2 Phase=Failed"}},
		{Name: "pools, unaligned", Text: "NAME CONFIG UPDATED UPDATING DEGRADED MACHINECOUNT\nworker rendered-worker-1 False True True 3\n",
			Want: []string{"2 machineconfigpool/worker Degraded=True"}},
		{Name: "an unknown kind", Text: "NAME   TYPE        CLUSTER-IP\nweb    ClusterIP   10.0.0.1\n"},
	})
}

func TestALogLineBelowATableIsNoRow(t *testing.T) {
	want := []string{"3 deployment/web AvailableReplicas=0", "4 webhook/a.example.com: no"}
	readtest.Run(t, []readtest.Case{
		{Name: "aligned", Text: deployments + denial + "\n", Want: want},
		{Name: "unaligned", Text: "NAME READY UP-TO-DATE AVAILABLE AGE\nidle 0/0 0 0 9m\nweb 0/1 1 0 9m\n" + denial + "\n", Want: want},
		{Name: "a word as wide as the first column", Text: deployments + "failed " + denial + "\n", Want: want},
	})
}

func TestEventsInEachLayout(t *testing.T) {
	const message = `Error: secret "tls" not found`
	for name, test := range map[string]struct {
		text, namespace string
		count           int
	}{
		"oc get events": {"LAST SEEN   TYPE      REASON   OBJECT      MESSAGE\n2m          Warning   Failed   pod/web-0   " + message, "", 1},
		"-A":            {"shop 2m Warning Failed pod/web-0 " + message, "shop", 1},
		"-o wide": {"LAST SEEN   TYPE      REASON   OBJECT      SUBOBJECT              SOURCE        " +
			"MESSAGE                         FIRST SEEN   COUNT   NAME\n" +
			"2m          Warning   Failed   pod/web-0   spec.containers{web}   kubelet, w1   " +
			message + "   9m           4       web-0.17c", "", 4},
		"oc events":    {"2m (x4 over 9m) Warning Failed Pod/web-0 " + message, "", 4},
		"oc events -A": {"shop 2m (x4 over 9m) Warning Failed Pod/web-0 " + message, "shop", 4},
		"describe":     {"$ oc describe pod web-0\n  Warning  Failed  2m (x4 over 9m)  kubelet, w1  " + message, "", 4},
	} {
		t.Run(name, func(t *testing.T) {
			o := readtest.Only(t, "Events\nso\nfar\n"+test.text+"\n")
			assert.Equal(t, "pod/web-0", o.Values["about"])
			assert.Equal(t, `secret "tls" not found`, o.Values["detail"])
			assert.Equal(t, test.namespace, o.Namespace)
			assert.Equal(t, test.count, o.Count)
			assert.Equal(t, 2*time.Minute, o.Last.Age)
		})
	}
}

func TestEventsThatAreNoTrouble(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{Name: "normal", Text: "2m Normal Note pod/web-0 " + denial + "\n", Want: []string{"well pod/web-0"}},
		{Name: "the e2e framework's, which have no type", Text: "" +
			"At 2026-01-05 10:00:00 +0000 UTC - event for web-0: {kubelet w1} Started: Started container web\n" +
			"At 2026-01-05 10:00:00 +0000 UTC - event for web-1: {kubelet w1} FailedCreate: " + denial + "\n",
			Want: []string{"2 webhook/a.example.com: no", "well pod/web-0"}},
	})
}

func TestALaterTableIsALaterListing(t *testing.T) {
	file := readtest.Read(t, "a-0 0/1 Error 0 1m\nb-0 0/1 Error 0 1m\n+ sleep 60\nc-0 0/1 Error 0 2m\n")
	require.Len(t, file.Observations, 3)
	assert.Equal(t, file.Observations[0].Last.Listing, file.Observations[1].Last.Listing)
	assert.Greater(t, file.Observations[2].Last.Listing, file.Observations[1].Last.Listing)
}

func TestTheFirstColumnOfARepeatedTableIsNoPrefix(t *testing.T) {
	const rows = "shop   db-0    1/1   Running            0   9m\nshop   web-0   0/1   CrashLoopBackOff   7   9m\n"
	readtest.Run(t, []readtest.Case{
		{Name: "namespaces", Text: strings.Repeat("poll again\n"+rows, 5),
			Want: []string{"15 pod/web-0 in shop Status=CrashLoopBackOff", "well pod/db-0"}},
		{Name: "names", Text: strings.Repeat("poll again\n"+strings.ReplaceAll(rows, "shop   ", ""), 5),
			Want: []string{"15 pod/web-0 Status=CrashLoopBackOff", "well pod/db-0"}},
	})
}

func TestHeaderLength(t *testing.T) {
	for text, header := range map[string]string{
		"NAME READY STATUS web-0 1/1":  "NAME READY STATUS",
		"LAST SEEN TYPE REASON":        "LAST SEEN TYPE REASON",
		"NAME AGE":                     "",
		"NAME is required, as is KIND": "",
	} {
		assert.Equal(t, header, text[:table.HeaderLength([]byte(text))])
	}
}
