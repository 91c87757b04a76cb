package triage_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

// publishAs serves the test's bucket under that name, and refuses every other.
func (h *jobHistory) publishAs(bucket string) {
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.Contains(r.URL.Path, "/"+bucket+"/") {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		r.URL.Path, r.URL.RawPath = strings.Replace(r.URL.Path, bucket, "acme-ci", 1), strings.Replace(r.URL.RawPath, bucket, "acme-ci", 1)
		next.ServeHTTP(w, r)
	})
}

func TestALinkWithAnOldBucketNameFindsTheRun(t *testing.T) {
	const public = "test-platform-results-public"
	h := newJobHistory(t)
	h.denied(101)
	h.denied(102)
	run := h.denied(7)
	job, _ := run.Job()
	h.publishAs(public)
	for _, old := range []string{"origin-ci-test", "test-platform-results"} {
		for _, path := range []string{run.Path, job.Run(run.ID()).Path} {
			r, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), "gs://"+old+"/"+path)
			require.NoError(t, err)
			assert.Equal(t, "gs://"+public+"/"+run.Path, r.Job.Location)
			assert.Equal(t, report.VerdictElsewhere, r.History.Verdict)
		}
		runs, err := prow.NewestRuns(t.Context(), h.Bucket, prow.JobLocation{Bucket: old, Path: job.Path}, 5)
		require.NoError(t, err)
		assert.Len(t, runs, 3)
	}

	_, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), "gs://test-platform-results/logs/older/1")
	assert.ErrorContains(t, err, "moved to gs://"+public)
	assert.ErrorIs(t, err, triage.ErrNeedsCredentials)

	h.publishAs("test-platform-results")
	r, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), "gs://test-platform-results/"+run.Path)
	require.NoError(t, err)
	assert.Equal(t, "gs://test-platform-results/"+run.Path, r.Job.Location, "whoever may read the old bucket stays in it")
}
