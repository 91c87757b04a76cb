package triage

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

const (
	noise     = "error: telemetry upload failed: giving up after 3 tries"
	reason    = "the index lists 41 bundles and the manifest 42"
	deployLog = "artifacts/e2e/deploy/build-log.txt"
)

// greenJob is a presubmit in a bucket that counts its requests.
type greenJob struct {
	*citest.World
	t        *testing.T
	pull     int
	mutex    sync.Mutex
	requests []string
}

func newGreenJob(t *testing.T, greenRuns int) *greenJob {
	t.Helper()
	j := &greenJob{World: citest.New(t), t: t, pull: 100}
	t.Setenv("STORAGE_EMULATOR_HOST", j.BucketURL)
	j.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		j.mutex.Lock()
		j.requests = append(j.requests, r.URL.Path)
		j.mutex.Unlock()
		next.ServeHTTP(w, r)
	})
	for range greenRuns {
		j.run("e2e", true, noise)
	}
	return j
}

func (j *greenJob) run(test string, passed bool, log string) *citest.FakeRun {
	j.pull++
	return j.Start(citest.Job{Test: test, Pull: j.pull}).Step("deploy", passed, log+"\n").Finish(passed)
}

func (j *greenJob) red() prow.Location { return j.run("e2e", false, reason+"\n"+noise).Location }

func (j *greenJob) analyzer(history int) *Analyzer {
	a, err := New(j.t.Context(), Options{History: history})
	require.NoError(j.t, err)
	j.t.Cleanup(func() { assert.NoError(j.t, a.Close()) })
	return a
}

// cost returns how many requests do makes.
func (j *greenJob) cost(do func()) int {
	j.requests = nil
	do()
	return len(j.requests)
}

// ask does what the diagnosis does when a baseline could change its answer.
func ask(t *testing.T, a *Analyzer, red prow.Location, paths ...string) (lines baseline.Lines, lacksBaseline bool) {
	t.Helper()
	var flag atomic.Bool
	lines = a.remoteOptions(red, false, &flag).Baseline(t.Context(), paths)
	return lines, flag.Load()
}

func assertKnowsNoise(t *testing.T, lines baseline.Lines) {
	t.Helper()
	assert.True(t, lines.Has(baseline.Of(noise)), "what green runs print")
	assert.False(t, lines.Has(baseline.Of(reason)), "what only red runs print")
}

func TestBaselineComesFromGreenRunsThatHistoryReadsAnyway(t *testing.T) {
	j := newGreenJob(t, 20)
	j.run("e2e", false, "--- FAIL: TestSpin (0.00s)")                           // its diagnosis needs no baseline
	j.Start(citest.Job{Test: "e2e", Pull: 9}).Step("deploy", true, reason+"\n") // still running
	red := j.run("e2e", false, `admission webhook "teeth.example.com" denied the request: spec.teeth must be even`).Location
	analyze := func(a *Analyzer) {
		r, err := a.analyzeRun(t.Context(), red, false)
		require.NoError(t, err)
		require.Equal(t, 20, a.withHistory(t.Context(), a.checker().Survey(red), red, r).History.Runs)
	}
	without := j.cost(func() { analyze(j.analyzer(20).forTarget(red)) })
	with := j.cost(func() {
		a := j.analyzer(20).forTarget(red)
		lines, lacksBaseline := ask(t, a, red, buildLog, deployLog)
		assertKnowsNoise(t, lines)
		assert.False(t, lacksBaseline)
		analyze(a)
	})
	assert.Equal(t, 2*maxGreenRuns, with-without, "two logs of each green run")
}

func TestBaselineIsRememberedForEveryRedRunOfTheJob(t *testing.T) {
	j := newGreenJob(t, 5)
	a, first := j.analyzer(20), j.red()
	want, _ := ask(t, a.forTarget(first), first, deployLog)
	j.run("e2e", true, "a line that only the newest green run has")
	second := j.red()
	assert.Zero(t, j.cost(func() {
		asWitness, _ := ask(t, a.forTarget(first), second, deployLog)
		inSweep, _ := ask(t, a.WithoutHistory().forTarget(second), second, deployLog)
		assert.Equal(t, []baseline.Lines{want, want}, []baseline.Lines{asWitness, inSweep})
	}))
}

func TestBaselineStaysWithinItsBudget(t *testing.T) {
	j := newGreenJob(t, 0)
	for range 8 {
		green := j.run("e2e", true, noise)
		for step := range 10 {
			green.Step(fmt.Sprint("step-", step), true, noise+"\n")
		}
	}
	red := j.red()
	a := j.analyzer(20).forTarget(red)
	ask(t, a, red, deployLog)
	refused := 0
	cost := j.cost(func() {
		for step := range 10 {
			if _, lacksBaseline := ask(t, a, red, fmt.Sprintf("artifacts/e2e/step-%d/build-log.txt", step)); lacksBaseline {
				refused++
			}
		}
	})
	assert.Equal(t, []int{20, 6}, []int{cost, refused}, "the listing and the first log took 6 of 30")
	_, lacksBaseline := ask(t, a, j.red(), "artifacts/e2e/step-9/build-log.txt")
	assert.False(t, lacksBaseline, "the runs that it is compared with have a budget of their own")
	lines, _ := ask(t, a, red, deployLog)
	assertKnowsNoise(t, lines)
}

func TestNoBaseline(t *testing.T) {
	j := newGreenJob(t, 2)
	red, neverGreen := j.red(), j.run("serial", false, reason).Location
	assert.Nil(t, j.analyzer(0).forTarget(red).baseline, "with history off")

	a := j.analyzer(20).forTarget(red)
	lines, lacksBaseline := ask(t, a, neverGreen, buildLog)
	assert.Empty(t, lines, "a sibling job has green runs of its own, or none")
	assert.False(t, lacksBaseline)
	lines, lacksBaseline = ask(t, a, red, buildLog, "artifacts/e2e/new-step/build-log.txt")
	assert.Empty(t, lines, "no green run has run that step")
	assert.False(t, lacksBaseline)
}

func TestBaselineThatFailedIsTriedAgainOnlyForTheNextTarget(t *testing.T) {
	j := newGreenJob(t, 2)
	a, red := j.analyzer(20), j.red()
	var refusing atomic.Bool
	j.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if refusing.Load() && strings.HasSuffix(r.URL.Path, buildLog) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	scoped := a.forTarget(red)
	for _, refuse := range []bool{true, false} {
		refusing.Store(refuse)
		lines, lacksBaseline := ask(t, scoped, red, deployLog)
		assert.Empty(t, lines)
		assert.True(t, lacksBaseline)
	}
	lines, _ := ask(t, a.forTarget(red), red, deployLog)
	assertKnowsNoise(t, lines)
}

func TestGivenBaseline(t *testing.T) {
	j := newGreenJob(t, 0)
	dir := citest.Files{
		"logs/green.log": []byte(noise + "\n"), "green.log.gz": citest.Gzip([]byte(noise)),
		"green/started.json": []byte("{}"), "green/finished.json": []byte(`{"passed": true}`),
		"green/" + deployLog: []byte(noise), "green/artifacts/e2e/deploy/finished.json": []byte(`{"passed": true}`),
		"red/finished.json": []byte(`{"passed": false}`), "empty.log": nil,
	}.Write(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	a, link := j.analyzer(0), j.run("e2e", true, noise).PageURL()

	for _, green := range []string{in("logs/green.log"), in("green.log.gz"), in("logs"), in("green"), link} {
		for _, redLog := range []string{deployLog, "saved.log", "artifacts/e2e-gcp/deploy/build-log.txt"} {
			given, err := a.openBaseline(t.Context(), []string{green})
			require.NoError(t, err)
			lines, err := given.lines(t.Context(), prow.Location{}, []string{redLog})
			require.NoError(t, err)
			assertKnowsNoise(t, lines)
			given.close()
		}
	}

	for green, want := range map[string]string{
		in("missing.log"): "missing.log: no such file", in("empty.log"): "empty.log: it is empty",
		in("red"): "red has not passed", j.red().String(): " has not passed", link + "0": "no such run", "-": "standard input",
	} {
		_, err := a.AnalyzeWithBaseline(t.Context(), in("logs/green.log"), in("green"), green)
		require.ErrorContains(t, err, want)
		assert.True(t, strings.HasPrefix(err.Error(), "baseline: "), err)
	}
}
