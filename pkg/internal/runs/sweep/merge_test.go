package sweep

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/runs/digest"
	"github.com/whyred/whyred/pkg/report"
)

func line(id int, result report.Result) string {
	return fmt.Sprintf(`{"version":1,"job":{"location":"gs://ci/logs/e2e/%d","id":"%[1]d","result":%q,`+
		`"started":"2026-03-0%[1]dT00:00:00Z"},"category":"none","added_later":1}`+"\n", id, result)
}

func merge(window Window, files ...string) (runs []string, err error) {
	merger := NewMerger(window, func(r *report.Report) error {
		runs = append(runs, r.Job.ID+" "+string(r.Job.Result))
		return nil
	})
	for i, file := range files {
		if err := merger.Read(fmt.Sprint(i, ".ndjson"), strings.NewReader(file)); err != nil {
			return nil, err
		}
	}
	err = merger.Flush()
	return runs, err
}

func TestMergeCountsARunOnceAndPrefersItsEnd(t *testing.T) {
	runs, err := merge(Window{Since: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC), Until: time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)},
		line(1, "SUCCESS")+line(2, "SUCCESS")+line(3, "PENDING")+line(4, "PENDING"),
		line(5, "SUCCESS"),
		"",
		"\ufeff"+strings.ReplaceAll(line(2, "SUCCESS")+"\n"+line(3, "FAILURE")+line(4, "PENDING"), "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, []string{"2 SUCCESS", "3 FAILURE", "4 PENDING"}, runs)
}

func TestMergedShardsGiveTheDigestOfOneSweepInAnyOrder(t *testing.T) {
	trends := map[report.Trend]bool{}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		whole, shards := digest.ForSweep(), make([][]string, 1+random.IntN(5))
		for id := range random.IntN(200) {
			r := randomRun(random, id)
			whole.Add(r)
			encoded, err := json.Marshal(r)
			require.NoError(t, err)
			for range 1 + random.IntN(2) { // a shard may have been run twice
				shard := &shards[random.IntN(len(shards))]
				*shard = slices.Insert(*shard, random.IntN(len(*shard)+1), string(encoded))
			}
		}
		merged := digest.ForSweep()
		merger := NewMerger(Window{}, func(r *report.Report) error { merged.Add(r); return nil })
		for _, lines := range shards {
			require.NoError(t, merger.Read("shard", strings.NewReader(strings.Join(lines, "\n"))))
		}
		require.NoError(t, merger.Flush())
		require.Equal(t, whole.Digest(), merged.Digest(), "seed %d", seed)
		for _, g := range whole.Digest().Groups {
			trends[g.Trend] = true
		}
	}
	assert.Len(t, trends, 3)
}

// randomRun often starts with another run. Its cause depends on the hour, so that causes come and go.
func randomRun(random *rand.Rand, id int) *report.Report {
	hour := random.IntN(60)
	job := report.Job{
		Name: fmt.Sprint("job", random.IntN(3)), ID: fmt.Sprint(id), Org: "acme", Repo: "gears", Commit: fmt.Sprint("c", id),
		Result: report.ResultSuccess, Started: time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC),
	}
	job.Finished = job.Started.Add(time.Duration(random.IntN(9000)) * time.Second)
	r := &report.Report{Version: report.Version, Job: job, Category: report.None, Gaps: []report.Gap{}}
	if random.IntN(2) == 0 {
		r.Job.Result, r.Job.FailedStep, r.Category = report.ResultFailure, fmt.Sprint("step", random.IntN(2)), report.TestFailure
		r.Signature, r.Summary = fmt.Sprint(hour/20*random.IntN(3)), fmt.Sprint("run ", id)
		r.Findings = []report.Finding{
			{Role: report.Cause, Signature: r.Signature}, {Role: report.Cause, Signature: fmt.Sprint(random.IntN(50))},
		}
	}
	switch random.IntN(30) {
	case 0:
		r.Job.Result, r.Job.Finished = report.ResultPending, time.Time{}
	case 1:
		r.Job.Started = time.Time{}
	}
	return r
}

func TestMergeNamesTheFileAndLine(t *testing.T) {
	good := line(1, "SUCCESS")
	for bad, want := range map[string]string{
		good[:40]:                         "the report is cut short",
		"whyred: cannot read a run":       "not a report on one line",
		"{\n  \"version\": 1\n}":          "not a report on one line",
		"[1]":                             "not a report on one line",
		"null":                            "not a report: it has no version",
		`{"version":1,"runs":3}`:          "not a report: it has no version or no known category",
		`{"version":1,"findings":"many"}`: `not a report: "findings" is a JSON string`,
		`{"version":2,"job":[]}`:          "the report is of version 2",
		strings.Repeat("x", 17<<20):       "over the limit of 16 MiB",
	} {
		_, err := merge(Window{}, good, good+"\n"+bad)
		assert.ErrorContains(t, err, "1.ndjson:3: "+want)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(line(1, "PENDING") + line(1, "FAILURE"))
	f.Fuzz(func(t *testing.T, file string) {
		once, err := merge(Window{}, file)
		if err != nil {
			assert.Contains(t, err.Error(), "0.ndjson")
			return
		}
		twice, err := merge(Window{}, file, file)
		require.NoError(t, err)
		assert.Equal(t, once, twice)
	})
}
