package triage_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

const denial = `Error from server (Forbidden): admission webhook "teeth.gears.example.com" denied the request: spec.teeth must be even`

// jobHistory is one presubmit in a bucket that counts what it serves.
type jobHistory struct {
	*citest.World
	mu       sync.Mutex
	requests []string
	bytes    int
}

func newJobHistory(t testing.TB) *jobHistory {
	t.Helper()
	h := &jobHistory{World: citest.New(t)}
	t.Setenv("STORAGE_EMULATOR_HOST", h.BucketURL)
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		h.mu.Lock()
		h.requests, h.bytes = append(h.requests, r.URL.Path+r.URL.Query().Get("prefix")), h.bytes+answer.Body.Len()
		h.mu.Unlock()
		next.ServeHTTP(w, r)
	})
	return h
}

func (h *jobHistory) requestsFor(part string) (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, request := range h.requests {
		if strings.Contains(request, part) {
			count++
		}
	}
	return count
}

func (h *jobHistory) run(pull int) *citest.FakeRun {
	return h.Start(citest.Job{Test: "e2e", Pull: pull})
}

func (h *jobHistory) passed(pull int) *citest.FakeRun {
	return h.run(pull).Step("deploy", true, "done\n").Finish(true)
}

func (h *jobHistory) denied(pull int) *citest.FakeRun {
	return h.run(pull).Step("deploy", false, denial+"\n").Finish(false)
}

func historyAnalyzer(t testing.TB, opts triage.Options) *triage.Analyzer {
	t.Helper()
	opts.History = 20
	analyzer, err := triage.New(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, analyzer.Close()) })
	return analyzer
}

func TestHistoryReadsNoRunTwiceAndNoGreenRunsArtifacts(t *testing.T) {
	h := newJobHistory(t)
	witness, _, green := h.denied(101), h.denied(102), h.passed(103)
	subject := h.denied(7)
	analyzer := historyAnalyzer(t, triage.Options{})

	r, err := analyzer.Analyze(t.Context(), subject.PageURL())
	require.NoError(t, err)
	assert.Equal(t, report.VerdictElsewhere, r.History.Verdict, r.History.Reason)
	assert.Contains(t, r.History.Examples, witness.PageURL())
	assert.Equal(t, []report.Retest{report.RetestYes, report.RetestYes}, []report.Retest{r.Retest, r.Findings[0].Retest})
	assert.Equal(t, 3, h.requestsFor(green.Path))

	r.Findings[0].Evidence[0].Text = "a caller may change its report"
	before := h.requestsFor("/artifacts/")
	for _, run := range []*citest.FakeRun{witness, subject} {
		again, err := analyzer.Analyze(t.Context(), run.PageURL())
		require.NoError(t, err)
		assert.Contains(t, again.Findings[0].Evidence[0].Text, "denied the request")
	}
	assert.Equal(t, before, h.requestsFor("/artifacts/"))
}

func TestHistoryIsReadBesideTheRunAndFetchesNothingTwice(t *testing.T) {
	h := newJobHistory(t)
	witness, _, _ := h.denied(101), h.denied(102), h.passed(103)
	subject := h.denied(7)
	var mu sync.Mutex
	asked := map[string]int{}
	witnessRead := make(chan struct{})
	markRead := sync.OnceFunc(func() { close(witnessRead) })
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		mu.Lock()
		asked[r.URL.Path+r.URL.Query().Get("prefix")]++
		mu.Unlock()
		switch {
		case !strings.HasSuffix(r.URL.Path, "build-log.txt"):
		case strings.Contains(r.URL.Path, witness.Path):
			markRead()
		case strings.Contains(r.URL.Path, subject.Path): // its diagnosis cannot end first
			select {
			case <-witnessRead:
			case <-r.Context().Done():
			}
		}
		next.ServeHTTP(w, r)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	r, err := historyAnalyzer(t, triage.Options{}).Analyze(ctx, subject.String())
	require.NoError(t, err)
	assert.Equal(t, report.VerdictElsewhere, r.History.Verdict, r.History.Reason)
	for request, times := range asked {
		assert.Equal(t, 1, times, request)
	}
}

func TestAnOutageInASiblingJobClearsThePR(t *testing.T) {
	h := newJobHistory(t)
	for _, pull := range []int{101, 102} {
		h.Start(citest.Job{Test: "serial", Pull: pull}).Step("deploy", false, denial+"\n").Finish(false)
	}
	r, err := historyAnalyzer(t, triage.Options{}).Analyze(t.Context(), h.denied(7).String())
	require.NoError(t, err)
	assert.Equal(t, report.VerdictElsewhere, r.History.Verdict, r.History.Reason)
	assert.Equal(t, []string{"presubmit-gears-serial"}, r.History.OtherJobs)
}

func TestAnUnfinishedRunIsReadAgain(t *testing.T) {
	h := newJobHistory(t)
	run := h.run(7).Step("install", true, "done\n")
	analyzer := historyAnalyzer(t, triage.Options{})
	for _, want := range []report.Result{report.ResultPending, report.ResultSuccess} {
		r, err := analyzer.Analyze(t.Context(), run.String())
		require.NoError(t, err)
		assert.Equal(t, want, r.Job.Result)
		assert.Nil(t, r.History)
		run.Finish(true)
	}
}

func TestHistoryThatStallsLeavesTheDiagnosisAndTime(t *testing.T) {
	h := newJobHistory(t)
	stuck, subject := h.denied(101), h.denied(7)
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, stuck.Path+"/artifacts/") {
			<-r.Context().Done()
			return
		}
		next.ServeHTTP(w, r)
	})
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	r, err := historyAnalyzer(t, triage.Options{}).Analyze(ctx, subject.String())
	require.NoError(t, err)
	require.NoError(t, ctx.Err())
	assert.Equal(t, report.AdmissionRejection, r.Category)
	assert.Equal(t, []any{report.VerdictUnknown, 1}, []any{r.History.Verdict, r.History.Unread})
}

func TestAWitnessThatTheBucketRefusedIsUnreadAndIsReadAgain(t *testing.T) {
	h := newJobHistory(t)
	for pull := range 10 {
		h.passed(100 + pull)
	}
	first, second := h.denied(201), h.denied(202)
	h.denied(7)
	subject := h.denied(7)
	var refusing atomic.Bool
	h.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		ofWitness := strings.Contains(r.URL.Path, first.Path) || strings.Contains(r.URL.Path, second.Path)
		if refusing.Load() && ofWitness && strings.HasSuffix(r.URL.Path, "build-log.txt") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	analyzer := historyAnalyzer(t, triage.Options{})

	refusing.Store(true)
	r, err := analyzer.Analyze(t.Context(), subject.String())
	require.NoError(t, err)
	assert.Equal(t, []any{report.VerdictUnknown, 2}, []any{r.History.Verdict, r.History.Unread}, r.History.Reason)

	refusing.Store(false)
	r, err = analyzer.Analyze(t.Context(), subject.String())
	require.NoError(t, err)
	assert.Equal(t, report.VerdictElsewhere, r.History.Verdict, r.History.Reason)
}

func TestACompileErrorInAChangedFileIsThisChange(t *testing.T) {
	h := newJobHistory(t)
	run := h.run(7).Step("unit", false, "# example.com/gears/pkg/teeth\npkg/teeth/count.go:12:2: undefined: pitch\n"+
		"make: *** [Makefile:4: build] Error 1\n").Finish(false)
	r, err := historyAnalyzer(t, triage.Options{ChangedFiles: func(_ context.Context, job report.Job) ([]string, error) {
		assert.Equal(t, 7, job.Pull)
		return []string{"pkg/teeth/count.go"}, nil
	}}).Analyze(t.Context(), run.String())
	require.NoError(t, err)
	assert.Equal(t, report.VerdictThisChange, r.History.Verdict, r.History.Reason)
}

func TestATestBeyondTheListedCausesLeadsWithItsReasonLineAndCommand(t *testing.T) {
	const secret = "tr0ub4dor-horse-staple"
	manyFailures := func(pkg string) string {
		var log strings.Builder
		for i := range 60 {
			// They fail in threes, since a reason that several tests share ranks first.
			fmt.Fprintf(&log, "--- FAIL: Test_%s%d (0.00s)\n    a_test.go:%d: cannot turn the %[1]s: bearing %[4]c is seized\n",
				pkg, i, 10+i/3, 'a'+rune(i/3))
		}
		return log.String() + "FAIL\nFAIL\tgithub.com/acme/gears/pkg/" + pkg + "\t0.01s\n"
	}
	log := "+ export DB_PASSWORD=" + secret + "\n" + manyFailures("axle") +
		"--- FAIL: TestPitch (0.00s)\n    teeth_test.go:31: the pitch is 3 for " + secret + "\n" +
		"FAIL\nFAIL\tgithub.com/acme/gears/pkg/teeth\t0.01s\n" + manyFailures("wheel") + "FAIL\n"
	h := newJobHistory(t)
	for pull := 101; pull < 113; pull++ {
		h.passed(pull)
	}
	run := h.run(7).Finish(false)
	run.Put("build-log.txt", log)
	analyzer := historyAnalyzer(t, triage.Options{ChangedFiles: func(context.Context, report.Job) ([]string, error) {
		return []string{"pkg/teeth/count.go"}, nil
	}})

	alone, err := analyzer.WithoutHistory().Analyze(t.Context(), run.String())
	require.NoError(t, err)
	for _, finding := range alone.Causes() {
		require.NotEqual(t, "test/TestPitch", finding.Subject, alone.Summary)
	}

	r, err := analyzer.Analyze(t.Context(), run.String())
	require.NoError(t, err)
	lead := r.Findings[0]
	assert.Contains(t, r.Summary, "Test `TestPitch` failed: `the pitch is 3")
	assert.Equal(t, "go test ./pkg/teeth -run '^TestPitch$'", lead.Reproduce)
	require.NotNil(t, lead.Location)
	assert.Equal(t, []any{"pkg/teeth/teeth_test.go", 31}, []any{lead.Location.Path, lead.Location.Line})
	assert.NotContains(t, fmt.Sprint(r.Summary, lead), secret)
}

// BenchmarkHistory reports what comparing 20 runs adds to a diagnosis. Each red run is the demo job.
func BenchmarkHistory(b *testing.B) {
	for _, mix := range []struct {
		name          string
		red, siblings int
	}{{"green", 0, 0}, {"5red", 5, 0}, {"20red", 20, 0}, {"siblings", 0, 40}} {
		b.Run(mix.name, func(b *testing.B) {
			h := newJobHistory(b)
			for i := range 20 {
				if i < mix.red {
					h.demo(b, h.run(100+i))
				} else {
					h.passed(100 + i)
				}
			}
			for i := range mix.siblings {
				h.demo(b, h.Start(citest.Job{Test: fmt.Sprint("e2e-", i%10), Pull: 200 + i}))
			}
			subject := h.demo(b, h.run(7))
			var requests, bytes int
			for b.Loop() {
				analyzer := historyAnalyzer(b, triage.Options{})
				_, err := analyzer.WithoutHistory().Analyze(b.Context(), subject.String())
				require.NoError(b, err)
				requests, bytes = len(h.requests), h.bytes
				r, err := analyzer.Analyze(b.Context(), subject.String())
				require.NoError(b, err)
				require.Equal(b, mix.red, r.History.SameSignature)
			}
			b.ReportMetric(float64(len(h.requests)-requests), "requests")
			b.ReportMetric(float64(h.bytes-bytes)/1000, "kB")
		})
	}
}

func (h *jobHistory) demo(b *testing.B, run *citest.FakeRun) *citest.FakeRun {
	b.Helper()
	run.Finish(false)
	demo := os.DirFS("../../fixtures/demo")
	require.NoError(b, fs.WalkDir(demo, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(name, "/") && strings.HasSuffix(name, ".json") {
			return err
		}
		content, err := fs.ReadFile(demo, name)
		run.Put(name, string(content))
		return err
	}))
	return run
}
