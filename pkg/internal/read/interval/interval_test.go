package interval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

var start = time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)

// item is an interval between two seconds after start.
func item(level, locator, message string, from, to time.Duration) string {
	return fmt.Sprintf(`{"level": %q, "locator": %s, "message": %s, "from": %q, "to": %q}`,
		level, locator, message, start.Add(from*time.Second).Format(time.RFC3339), start.Add(to*time.Second).Format(time.RFC3339))
}

func nodeDown(from, to time.Duration) string {
	return item("Warning", `{"keys": {"node": "w1"}}`, `{"reason": "NotReady"}`, from, to)
}

func testRun(status string, from, to time.Duration) string {
	return item("Info", `{"keys": {"e2e-test": "[sig-a] b"}}`, `{"annotations": {"status": "`+status+`"}}`, from, to)
}

func TestIntervals(t *testing.T) {
	const api = `{"keys": {"backend-disruption-name": "kube-api-new-connections"}}`
	for name, test := range map[string]struct{ items, want []string }{
		"node":               {[]string{nodeDown(0, 15)}, []string{"node/w1 Ready=False 0s-15s"}},
		"too short":          {[]string{nodeDown(0, 14)}, nil},
		"short parts add up": {[]string{nodeDown(0, 5), nodeDown(20, 25), nodeDown(21, 22)}, []string{"node/w1 Ready=False 0s-25s"}},
		"two outages": {[]string{nodeDown(0, 20), nodeDown(36, 59)},
			[]string{"node/w1 Ready=False 0s-20s", "node/w1 Ready=False 36s-59s"}},
		"backwards":         {[]string{nodeDown(50, 0)}, nil},
		"a pod on the node": {[]string{item("Warning", `{"keys": {"node": "w1", "pod": "a"}}`, `{"reason": "NotReady"}`, 0, 50)}, nil},
		"operator": {
			[]string{item("Error", `{"keys": {"clusteroperator": "dns"}}`,
				`{"humanMessage": "no pods", "annotations": {"condition": "Available", "status": "False"}}`, 0, 50)},
			[]string{"operator/dns Available=False 0s-50s no pods"},
		},
		"operator, in an older release": {
			[]string{item("Error", `"clusteroperator/dns"`, `"condition/Degraded status/True reason/Sync: no pods"`, 0, 50)},
			[]string{"operator/dns Degraded=True 0s-50s Sync: no pods"},
		},
		"API server": {
			[]string{item("Error", api, `{"humanMessage": "kube-api stopped responding to GET requests over new connections: EOF"}`, 0, 50)},
			[]string{"operator/kube-apiserver Available=False 0s-50s EOF"},
		},
		"API server that responds":  {[]string{item("Info", api, `{"humanMessage": "started responding"}`, 0, 50)}, nil},
		"failed test, however fast": {[]string{testRun("Failed", 3, 4)}, []string{"test/[sig-a] b Result=Failed 3s-4s"}},
		"the instant of a failure":  {[]string{testRun("Failed", 4, 4)}, nil},
		"a test's first failure": {[]string{testRun("Failed", 0, 4), testRun("Failed", 30, 34)},
			[]string{"test/[sig-a] b Result=Failed 0s-4s"}},
		"flake": {[]string{testRun("Failed", 0, 4), testRun("Passed", 30, 34)}, nil},
		"test, in an older release": {
			[]string{item("Error", `"e2e-test/\"[sig-a] b\""`, `"e2e test finished As \"Failed\""`, 0, 4)},
			[]string{"test/[sig-a] b Result=Failed 0s-4s"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, intervals(t, test.items))
			reversed := slices.Clone(test.items)
			slices.Reverse(reversed)
			assert.Equal(t, test.want, intervals(t, reversed), "in the other order")
		})
	}
}

func intervals(t *testing.T, items []string) (found []string) {
	file := readtest.Read(t, "{\n\"items\": [\n"+strings.Join(items, ",\n")+"]}")
	assert.Len(t, items, file.Objects)
	assert.Empty(t, file.Observations)
	for _, o := range file.Intervals {
		from, to := o.First.Time.Sub(start), o.Last.Time.Sub(start)
		found = append(found, strings.TrimSpace(fmt.Sprintf("%s %s %v-%v %s", o.Subject, o.Values["state"], from, to, o.Values["detail"])))
	}
	return found
}
