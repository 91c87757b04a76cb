package prow

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	deck = "https://prow.example.com"
	run  = "pr-logs/pull/acme_widget/42/e2e/7001"
)

func TestParseRun(t *testing.T) {
	onDeck, plain := Location{"ci", run, deck}, Location{Bucket: "ci", Path: run}
	for link, want := range map[string]Location{
		deck + "/view/gs/ci/" + run:                                               onDeck,
		deck + "/view/gcs/ci/" + run + "/":                                        onDeck,
		deck + "/view/gs/ci/" + run + "#1:build-log.txt%3A42":                     onDeck,
		" <" + deck + "/view/gs/ci/" + run + "?focus=1>\n":                        onDeck,
		deck + "/view/gs/ci/pr-logs/directory/e2e/7001":                           {"ci", "pr-logs/directory/e2e/7001", deck},
		"https://gcsweb.example.com/gcs/ci/" + run + "/artifacts/logs/a/1/":       plain,
		"gs://ci/" + run + "/":                                                    plain,
		"gs://ci/" + run + "#1:build-log.txt":                                     plain,
		"https://storage.googleapis.com/ci/" + run + "/build-log.txt":             plain,
		"https://ci.storage.googleapis.com/" + run + "/build-log.txt":             plain,
		"https://storage.cloud.google.com/ci/" + run + "/finished.json":           plain,
		"https://console.cloud.google.com/storage/browser/ci/" + run + ";tab=obj": plain,
		"https://console.cloud.google.com/storage/browser/_details/ci/" + run:     plain,
		"gs://ci/pr-logs/directory/e2e/7001.txt":                                  {Bucket: "ci", Path: "pr-logs/directory/e2e/7001"},
		"gs://ci/pr-logs/pull/42/e2e/7001/artifacts/5":                            {Bucket: "ci", Path: "pr-logs/pull/42/e2e/7001"},
		"gs://ci/pr-logs/pull/2048/42/e2e/7001/artifacts":                         {Bucket: "ci", Path: "pr-logs/pull/2048/42/e2e/7001"},
		"gs://ci/pr-logs/pull/batch/e2e/7001/build-log.txt":                       {Bucket: "ci", Path: "pr-logs/pull/batch/e2e/7001"},
		"gs://ci/logs/logs/nightly/9/artifacts":                                   {Bucket: "ci", Path: "logs/logs/nightly/9"},
		"gs://ci/saved/monday":                                                    {Bucket: "ci", Path: "saved/monday"},
	} {
		got, err := ParseRun(link)
		require.NoError(t, err, link)
		assert.Equal(t, want, got, link)
		assert.True(t, IsLink(link), link)
	}
	assert.False(t, IsLink("logs/nightly/9"))
}

func TestLinksToS3(t *testing.T) {
	onDeck, plain := Location{"s3://ci.logs", run, deck}, Location{Bucket: "s3://ci.logs", Path: run}
	for link, want := range map[string]Location{
		deck + "/view/s3/ci.logs/" + run + "#1:build-log.txt%3A42":                       onDeck,
		"s3://ci.logs/" + run + "/":                                                      plain,
		"https://gcsweb.example.com/s3/ci.logs/" + run + "/artifacts/":                   plain,
		"https://ci.logs.s3.amazonaws.com/" + run + "/build-log.txt":                     plain,
		"https://ci.logs.s3.eu-west-1.amazonaws.com/" + run + "/a.xml?X-Amz-Expires=600": plain,
		"https://s3.eu-west-1.amazonaws.com/ci.logs/" + run + "/build-log.txt":           plain,
		"https://s3.console.aws.amazon.com/s3/buckets/ci.logs?prefix=" + run + "/":       plain,
	} {
		got, err := ParseRun(link)
		require.NoError(t, err, link)
		assert.Equal(t, want, got, link)
	}
	assert.Equal(t, "s3://ci.logs/"+run, onDeck.String())
	assert.Equal(t, deck+"/view/s3/ci.logs/"+run, onDeck.FileURL("artifacts/junit.xml", 3))
	assert.Empty(t, plain.FileURL("build-log.txt", 3))

	job, _ := onDeck.Job()
	assert.Equal(t, deck+"/job-history/s3/ci.logs/pr-logs/directory/e2e", job.PageURL())
	again, err := ParseJob(job.PageURL())
	require.NoError(t, err)
	assert.Equal(t, job, again)
}

func TestParsePullHistory(t *testing.T) {
	for link, want := range map[string]string{
		deck + "/pr-history/?org=acme&repo=.github&pr=42":               "acme/.github#42",
		"<" + deck + "/pr-history?pr=42&amp;org=acme&amp;repo=gears>\n": "acme/gears#42",
		deck + "/pr-history?org=acme&repo=gears":                        "",
		deck + "/pr-history?org=acme&repo=a%0Ab&pr=1":                   "",
		"https://github.com/acme/pr-history?org=a&repo=b&pr=1":          "",
	} {
		got, ok := ParsePullHistory(link)
		assert.Equal(t, want, got, link)
		assert.Equal(t, want != "", ok, link)
	}
}

func TestParseRunSaysWhatToPaste(t *testing.T) {
	for link, want := range map[string]string{
		"s3://":                                     "names no bucket",
		deck + "/job-history/s3/ci/logs/nightly":    "whyred sweep",
		deck + "/view/prowjob/e2e/7001":             "names no bucket: paste the link to a run's page",
		deck + "/log?job=e2e&id=7001":               "names no bucket: paste",
		deck + "/prowjob?prowjob=abc":               "names no bucket: paste",
		deck + "/job-history/gs/ci/logs/nightly":    "whyred sweep",
		"gs://ci/logs/nightly/latest-build.txt":     "names a job, not a run",
		deck + "/pr-history/?org=a&repo=b&pr=1":     "whyred pr a/b#1",
		"https://github.com/acme/widget/pull/42":    "whyred pr",
		"gs://ci":                                   "names no run",
		"gs://ci/pr-logs/pull/acme_widget/42":       "names no run",
		"gs://":                                     "names no bucket",
		"https://me:secret@example.com/x?t=secret2": `"https://example.com/x" names no bucket`,
	} {
		_, err := ParseRun(link)
		assert.ErrorContains(t, err, want, link)
	}
}

func TestParseJob(t *testing.T) {
	for link, want := range map[string]JobLocation{
		"gs://ci/logs/nightly/":                                   {Bucket: "ci", Path: "logs/nightly"},
		"gs://ci/pr-logs/pull/acme_widget/42/e2e":                 {Bucket: "ci", Path: "pr-logs/pull/acme_widget/42/e2e"},
		deck + "/job-history/gs/ci/pr-logs/directory/e2e":         {"ci", "pr-logs/directory/e2e", deck},
		deck + "/job-history/ci/logs/nightly?buildId=12345678901": {"ci", "logs/nightly", deck},
	} {
		got, err := ParseJob(link)
		require.NoError(t, err, link)
		assert.Equal(t, want, got, link)
	}
	_, err := ParseJob("gs://ci/" + run)
	require.ErrorContains(t, err, `give "gs://ci/pr-logs/directory/e2e"`)
	_, err = ParseJob("nightly")
	require.ErrorContains(t, err, "gs://BUCKET/logs/JOB")
}

func TestLocation(t *testing.T) {
	location := Location{Bucket: "ci", Path: "team/" + run}
	job, ok := location.Job()
	require.True(t, ok)
	assert.Equal(t, "gs://ci/team/pr-logs/directory/e2e", job.String())
	assert.Equal(t, "gs://ci/team/pr-logs/pull/acme_widget/42/e2e", location.Siblings().String())
	assert.Equal(t, []any{"e2e", "7001", 42}, []any{location.JobName(), location.ID(), location.Pull()})
	assert.Equal(t, "https://storage.googleapis.com/ci/team/"+run+"/build-log.txt", location.FileURL("build-log.txt", 5))

	location = location.WithDeckOf(deck + "/view/gs/old-name/" + run)
	assert.Equal(t, deck+"/view/gs/ci/team/"+run+"#1:build-log.txt%3A5", location.FileURL("build-log.txt", 5))
	assert.Equal(t, "https://storage.googleapis.com/ci/team/"+run+"/artifacts/a%20%28b%29%23%3E.log",
		location.FileURL("artifacts/a (b)#>.log", 5))
}

func TestCompareIDs(t *testing.T) {
	assert.Negative(t, CompareIDs("999", "1000"))
	assert.Positive(t, CompareIDs("99999999999999999999999", "2100000000000000001"))
	assert.Zero(t, CompareIDs("007", "7"))
}

func FuzzParseRun(f *testing.F) {
	f.Add(deck + "/view/gs/ci/" + run + "#1")
	f.Add("gs://ci/pr-logs/directory/e2e/7001.txt")
	f.Add("https://console.cloud.google.com/storage/browser/ci/logs/a;b")
	f.Fuzz(func(t *testing.T, link string) {
		if _, err := ParseJob(link); err != nil {
			assert.NotContains(t, err.Error(), "\n")
		}
		location, err := ParseRun(link)
		if err != nil {
			assert.NotContains(t, err.Error(), "\n")
			return
		}
		assert.NotEmpty(t, location.Path)
		assert.False(t, strings.ContainsAny(location.FileURL("build-log.txt", 1), " \n()<>\"`"))
	})
}

func FuzzAPageLinksBackToItsRun(f *testing.F) {
	f.Add(deck + "/view/gs/ci/" + run + "/artifacts/a%20b")
	f.Add("gs://ci/pr-logs/directory/e2e")
	f.Add(deck + "/job-history/ci/prefix/logs/e2e?buildId=7")
	f.Fuzz(func(t *testing.T, link string) {
		if location, err := ParseRun(link); err == nil && location.JobName() != "" {
			location.Deck = deck
			again, err := ParseRun(location.PageURL())
			require.NoError(t, err)
			assert.Equal(t, location, again)
		}
		if job, err := ParseJob(link); err == nil {
			job.Deck = deck
			again, err := ParseJob(job.PageURL())
			require.NoError(t, err)
			assert.Equal(t, job, again)
		}
	})
}
