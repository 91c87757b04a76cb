package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSweep shows how little memory grows with the number of runs. It takes
// 20 looks at the live heap, each after a collection. The largest depends on what
// the workers were reading just then, so the median says more.
func BenchmarkSweep(b *testing.B) {
	for _, job := range []endlessJob{{1000, 20}, {10000, 20}, {1000, 1000}, {10000, 10000}} {
		runs := job.runs
		b.Run(fmt.Sprintf("runs=%d/causes=%d", runs, min(job.causes, (runs+2)/3)), func(b *testing.B) {
			server := httptest.NewServer(job)
			defer server.Close()
			b.Setenv("STORAGE_EMULATOR_HOST", server.URL)
			meter := &heapMeter{every: runs / 20}
			for b.Loop() {
				meter.lines = 0
				var log strings.Builder
				p := &process{stdout: meter, stderr: &log, getenv: func(string) string { return "" }}
				status := run(b.Context(), p, []string{"sweep", "gs://ci/logs/e2e", "--limit=10000", "--output=ndjson"})
				require.Zero(b, status, log.String())
				require.Equal(b, runs, meter.lines, log.String())
			}
			slices.Sort(meter.megabytes)
			b.ReportMetric(meter.megabytes[len(meter.megabytes)/2], "median-MB")
			b.ReportMetric(slices.Max(meter.megabytes), "largest-MB")
			b.ReportMetric(float64(runs*b.N)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}

// heapMeter is given one report in each write.
type heapMeter struct {
	every, lines int
	megabytes    []float64
}

func (m *heapMeter) Write(line []byte) (int, error) {
	m.lines++
	if m.lines%m.every == 0 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		m.megabytes = append(m.megabytes, float64(stats.HeapAlloc)/1e6)
	}
	return len(line), nil
}

// endlessJob is a bucket that makes up its runs when asked, so that it takes no
// memory itself. Every third run is red, with one of so many causes.
type endlessJob struct{ runs, causes int }

const firstBuild = 2_100_000_000_000_000_000

func (job endlessJob) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/storage/") {
		job.list(w, r)
		return
	}
	id, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/ci/logs/e2e/"), "/")
	content, found := job.run(id)[name]
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	if !found {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = io.WriteString(w, content)
}

func (job endlessJob) run(id string) map[string]string {
	number, _ := strconv.Atoi(id)
	n := number - firstBuild
	// A signature leaves out digits.
	name := strings.Map(func(digit rune) rune { return 'g' + digit - '0' }, strconv.Itoa(n%job.causes))
	return map[string]string{
		"started.json":  fmt.Sprintf(`{"timestamp":%d}`, 1_780_000_000+600*n),
		"finished.json": fmt.Sprintf(`{"passed":%t}`, n%3 != 0),
		"build-log.txt": strings.Repeat("level=info msg=\"waiting for the rollout\"\n", 500) +
			fmt.Sprintf("error: admission webhook \"%s.example.com\" denied the request: no limits\n", name),
	}
}

func (job endlessJob) list(w http.ResponseWriter, r *http.Request) {
	type item struct {
		Name string `json:"name"`
		Size int    `json:"size,string"`
	}
	var page struct {
		Items    []item   `json:"items,omitempty"`
		Prefixes []string `json:"prefixes,omitempty"`
		Next     string   `json:"nextPageToken,omitempty"`
	}
	prefix := r.URL.Query().Get("prefix")
	switch id, dir, _ := strings.Cut(strings.TrimPrefix(prefix, "logs/e2e/"), "/"); {
	case id == "":
		start, _ := strconv.Atoi(r.URL.Query().Get("pageToken"))
		for n := start; n < min(start+1000, job.runs); n++ {
			page.Prefixes = append(page.Prefixes, fmt.Sprint(prefix, firstBuild+n, "/"))
		}
		if start+1000 < job.runs {
			page.Next = strconv.Itoa(start + 1000)
		}
	case dir == "":
		for name, content := range job.run(id) {
			page.Items = append(page.Items, item{prefix + name, len(content)})
		}
	}
	_ = json.NewEncoder(w).Encode(page)
}
