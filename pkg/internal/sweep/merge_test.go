package sweep

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func line(id int, result report.Result) string {
	return fmt.Sprintf(`{"version":1,"job":{"location":"gs://ci/logs/e2e/%d","id":"%[1]d","result":%q,"started":"2026-03-0%[1]dT00:00:00Z"},"category":"none","added_later":1}`+"\n", id, result)
}

func merge(since time.Time, files ...string) (runs []string, err error) {
	merger := NewMerger(since, func(r *report.Report) error {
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
	runs, err := merge(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC),
		line(1, "SUCCESS")+line(2, "SUCCESS")+line(3, "PENDING")+line(4, "PENDING"),
		"",
		"\ufeff"+strings.ReplaceAll(line(2, "SUCCESS")+"\n"+line(3, "FAILURE")+line(4, "PENDING"), "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, []string{"2 SUCCESS", "3 FAILURE", "4 PENDING"}, runs)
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
		_, err := merge(time.Time{}, good, good+"\n"+bad)
		assert.ErrorContains(t, err, "1.ndjson:3: "+want)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(line(1, "PENDING") + line(1, "FAILURE"))
	f.Fuzz(func(t *testing.T, file string) {
		once, err := merge(time.Time{}, file)
		if err != nil {
			assert.Contains(t, err.Error(), "0.ndjson")
			return
		}
		twice, err := merge(time.Time{}, file, file)
		require.NoError(t, err)
		assert.Equal(t, once, twice)
	})
}
