package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSweep shows that memory does not grow with the number of runs. It
// reports the largest live heap among 20 looks, each after a collection.
func BenchmarkSweep(b *testing.B) {
	for _, runs := range []int{100, 1000, 10000} {
		b.Run(strconv.Itoa(runs), func(b *testing.B) {
			server := httptest.NewServer(endlessJob(runs))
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
			b.ReportMetric(float64(meter.peak)/1e6, "live-MB")
			b.ReportMetric(float64(runs*b.N)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}

// heapMeter is given one report in each write.
type heapMeter struct {
	every, lines int
	peak         uint64
}

func (m *heapMeter) Write(line []byte) (int, error) {
	if m.lines++; m.lines%m.every == 0 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		m.peak = max(m.peak, stats.HeapAlloc)
	}
	return len(line), nil
}

// endlessJob is a bucket that makes up its runs when asked, so that it takes no
// memory itself. Every third run is red, with one of 20 signatures.
type endlessJob int

const firstBuild = 2_100_000_000_000_000_000

func (runs endlessJob) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/storage/") {
		runs.list(w, r)
		return
	}
	id, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/ci/logs/e2e/"), "/")
	content, found := madeUpRun(id)[name]
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	if !found {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = io.WriteString(w, content)
}

func madeUpRun(id string) map[string]string {
	number, _ := strconv.Atoi(id)
	n := number - firstBuild
	return map[string]string{
		"started.json":  fmt.Sprintf(`{"timestamp":%d}`, 1_780_000_000+600*n),
		"finished.json": fmt.Sprintf(`{"passed":%t}`, n%3 != 0),
		"build-log.txt": strings.Repeat("level=info msg=\"waiting for the rollout\"\n", 500) +
			fmt.Sprintf("error: admission webhook \"%c.example.com\" denied the request: no limits\n", 'a'+n%20),
	}
}

func (runs endlessJob) list(w http.ResponseWriter, r *http.Request) {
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
		for n := start; n < min(start+1000, int(runs)); n++ {
			page.Prefixes = append(page.Prefixes, fmt.Sprint(prefix, firstBuild+n, "/"))
		}
		if start+1000 < int(runs) {
			page.Next = strconv.Itoa(start + 1000)
		}
	case dir == "":
		for name, content := range madeUpRun(id) {
			page.Items = append(page.Items, item{prefix + name, len(content)})
		}
	}
	_ = json.NewEncoder(w).Encode(page)
}
