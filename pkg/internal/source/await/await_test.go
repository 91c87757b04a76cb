package await

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

// onLook calls then when the bucket is asked for the nth time to list a directory whose name has that ending.
func onLook(w *citest.World, ending string, n int32, then func()) *atomic.Bool {
	var looks atomic.Int32
	var happened atomic.Bool
	w.InterceptBucket(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.FormValue("prefix"), ending) && looks.Add(1) == n {
			then()
			happened.Store(true)
		}
		next.ServeHTTP(rw, r)
	})
	return &happened
}

func TestStepsWaitsForAFailedStepsUpload(t *testing.T) {
	const dir = "artifacts/e2e/install/"
	for name, uploaded := range map[string]map[string]string{
		"nothing yet":       {},
		"only artifacts":    {dir + "artifacts/install.log": "boom"},
		"the log trails it": {dir + "finished.json": `{"passed":false}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := citest.New(t)
			run := w.Start(citest.Job{Test: "e2e"}).Step("conf", true, "")
			for file, content := range uploaded {
				run.Put(file, content)
			}
			patience := Patience{Green: time.Nanosecond, Red: time.Hour}
			if len(uploaded) == 0 {
				patience.Green = 3 * time.Second
			}
			landed := onLook(w, run.ID()+"/artifacts/", 2, func() { run.Step("install", false, "boom") })
			assert.Empty(t, Steps(t.Context(), w.Bucket.Source(run.Bucket, run.Path), patience))
			assert.True(t, landed.Load())
		})
	}
}

func TestStepsDoesNotHoldAGreenJobForItsCleanup(t *testing.T) {
	w := citest.New(t)
	run := w.Start(citest.Job{Test: "e2e"}).Step("test", true, "").Step("gather-extra", false, "")
	run.Put(run.StepDir("gather-must-gather")+"/artifacts/x", "")
	incomplete := Steps(t.Context(), w.Bucket.Source(run.Bucket, run.Path), Patience{Green: time.Millisecond, Red: time.Hour})
	assert.Equal(t, []string{"artifacts/e2e/gather-must-gather"}, incomplete)
}

func TestStepsGivesUp(t *testing.T) {
	w := citest.New(t)
	run := w.Start(citest.Job{Test: "e2e"}).Step("conf", true, "")
	run.Put(run.StepDir("install")+"/artifacts/x", "")
	incomplete := Steps(t.Context(), w.Bucket.Source(run.Bucket, run.Path), Patience{Green: time.Millisecond, Red: 20 * time.Millisecond})
	assert.Equal(t, []string{"artifacts/e2e/install"}, incomplete)
}

func postsubmit(commit string) citest.Job {
	return citest.Job{Test: "e2e", Type: "postsubmit", Commit: commit}
}

func TestJobWaitsForTheRunOnTheCommit(t *testing.T) {
	w := citest.New(t)
	w.Start(postsubmit("aaaa1111")).Finish(true)
	wanted := w.Start(postsubmit("aaaa1111"))
	w.Start(postsubmit("bbbb2222")).Finish(false)
	ended := onLook(w, wanted.JobName()+"/", 3, func() { wanted.Finish(false) })
	run, err := Job(t.Context(), w.Bucket, wanted.Siblings(), "aaaa1111", time.Millisecond)
	require.NoError(t, err)
	assert.Equal(t, wanted.Location, run)
	assert.True(t, ended.Load())
}

func TestJobWhenTheWaitEnds(t *testing.T) {
	w := citest.New(t)
	going := w.Start(postsubmit("aaaa1111"))
	wait := func(commit string) (prow.Location, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		onLook(w, going.JobName()+"/", 2, cancel)
		return Job(ctx, w.Bucket, going.Siblings(), commit, time.Millisecond)
	}
	run, err := wait("aaaa1111")
	require.NoError(t, err)
	assert.Equal(t, going.Location, run)
	_, err = wait("bbbb2222")
	require.ErrorContains(t, err, "no run on commit bbbb222")
}

func TestJobDoesNotWaitForABucketThatRefuses(t *testing.T) {
	w := citest.New(t)
	w.InterceptBucket(func(rw http.ResponseWriter, _ *http.Request, _ http.Handler) { rw.WriteHeader(http.StatusForbidden) })
	_, err := Job(t.Context(), w.Bucket, prow.JobLocation{Bucket: "acme-ci", Path: "logs/e2e"}, "aaaa1111", time.Hour)
	require.ErrorContains(t, err, "cannot read gs://acme-ci/logs/e2e")
}
