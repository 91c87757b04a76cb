package triage_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

func TestAnAggregatedJobFollowsItsRunsWithinItsBucket(t *testing.T) {
	h := newJobHistory(t)
	links := ""
	for _, link := range []string{h.denied(1).PageURL(), h.denied(2).PageURL(), "https://prow.example.com/view/gs/elsewhere/logs/e2e/1"} {
		links += "- humanurl: " + link + "\n"
	}
	parent := h.Start(citest.Job{Test: "aggregated", Type: "periodic"})
	parent.Put(parent.StepDir("aggregator")+"/artifacts/junit-aggregated.xml", fmt.Sprintf(`<testsuite><testcase name="a">
<failure message="Passed 0 times: we require at least 6 attempts"/><system-out>name: a
failures:
%s</system-out></testcase></testsuite>`, links))
	parent.Step("aggregator", false, "Some tests failed aggregation.\n").Finish(false)

	r, err := historyAnalyzer(t, triage.Options{}).WithoutHistory().Analyze(t.Context(), parent.String())
	require.NoError(t, err)
	assert.Equal(t, report.AdmissionRejection, r.Category)
	assert.Contains(t, r.Summary, "In 2 of the 3 failed runs read: Webhook `teeth.gears.example.com`")
	assert.Contains(t, r.Findings[0].Evidence[0].URL, parent.Path)
	assert.NotContains(t, r.Findings[0].Evidence[1].URL, parent.Path)
	assert.Zero(t, h.requestsFor("elsewhere"))
	assert.Contains(t, fmt.Sprint(r.Gaps), "another bucket")
}

func TestAnOperatorIsFollowedToItsPodsLogInsideAMustGather(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	const pod = "mg/namespaces/openshift-dns/pods/dns-default-x7k2p/"
	for _, member := range [][2]string{
		{pod + "dns/dns/logs/previous.log", "starting\nlevel=fatal msg=\"Corefile:4: unknown directive\"\n"},
		{pod + "dns-default-x7k2p.yaml", `apiVersion: v1
kind: Pod
metadata: {name: dns-default-x7k2p, namespace: openshift-dns}
status:
  containerStatuses: [{name: dns, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}}]
`},
		{"mg/cluster-scoped-resources/config.openshift.io/clusteroperators/dns.yaml", `apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: dns}
status:
  conditions: [{type: Degraded, status: "True", reason: NoDNSPods, message: no pod is available}]
`},
	} {
		require.NoError(t, w.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1])), Mode: 0o600}))
		_, err := w.Write([]byte(member[1]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	h := newJobHistory(t)
	run := h.run(1).Step("wait", false, "error: timed out waiting for the condition on clusteroperators/dns\n")
	run.Put(run.StepDir("gather-must-gather")+"/artifacts/must-gather.tar", savedForms["gzip"](archive.String()))
	run.Step("gather-must-gather", true, "done\n").Finish(false)

	r, err := historyAnalyzer(t, triage.Options{}).WithoutHistory().Analyze(t.Context(), run.String())
	require.NoError(t, err)
	assert.Equal(t, "operator/dns", r.Findings[0].Subject)
	assert.Contains(t, r.Summary, "after 9 restarts")
	assert.Contains(t, r.Summary, "`Corefile:4: unknown directive`")
	assert.Contains(t, r.Findings[0].Evidence[0].Member, "clusteroperators/dns.yaml")
}

// BenchmarkLargeRun counts what the demo job costs with 5,000 pod logs beside it.
// Each request is delayed, so the time that this adds tells the round trips in a row.
func BenchmarkLargeRun(b *testing.B) {
	const files, fileBytes, delay = 5000, 50_000, 500 * time.Millisecond
	h := newJobHistory(b)
	run := h.demo(b, h.run(1))
	for i := range files {
		run.Put(fmt.Sprintf("artifacts/e2e-operator-aws/gather-extra/artifacts/pods/ns%d_pod-%d_main.log", i%90, i),
			strings.Repeat("x", fileBytes))
	}
	analyze := func() time.Duration {
		start := time.Now()
		r, err := historyAnalyzer(b, triage.Options{}).WithoutHistory().Analyze(b.Context(), run.String())
		require.NoError(b, err)
		require.Equal(b, report.AdmissionRejection, r.Category)
		return time.Since(start)
	}
	direct := analyze()
	requests, received := h.requestsFor(""), h.bytes
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		time.Sleep(delay)
		next.ServeHTTP(w, r)
	})
	var delayed time.Duration
	for b.Loop() {
		delayed = analyze()
	}
	b.ReportMetric(float64(requests), "requests")
	b.ReportMetric(100*float64(received)/(files*fileBytes), "%-of-bytes")
	b.ReportMetric(math.Round(float64(delayed-direct)/float64(delay)), "round-trips")
}
