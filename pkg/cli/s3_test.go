package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

const s3Bucket = "s3://acme-ci"

func newS3Case(t *testing.T) *prowCase {
	c := newProwCase(t)
	t.Setenv("AWS_ENDPOINT_URL_S3", c.S3URL)
	return c
}

// What differs by design: S3 has no public link to a file, and the comment's hidden state holds the addresses.
var (
	evidenceLink = regexp.MustCompile(`https://(storage\.googleapis\.com|prow\.example\.com/view/\w+)/(acme-ci/[\w/-]+/\d{10})[\w/.-]*`)
	hiddenState  = regexp.MustCompile(`(?s)<!--.*?-->`)
)

func withoutStore(output string) string {
	output = evidenceLink.ReplaceAllString(hiddenState.ReplaceAllString(output, ""), "$2")
	return strings.NewReplacer("s3://", "gs://", "/s3/", "/gs/").Replace(output)
}

func TestEveryCommandGivesTheSameAnswerFromS3AsFromGCS(t *testing.T) {
	answers := func(bucket, address string) map[string]string {
		c := newS3Case(t)
		for pull := 1; pull <= 5; pull++ {
			other := citest.Job{Test: "e2e", Bucket: bucket, Pull: pull, Commit: strings.Repeat(string(rune('0'+pull)), 16)}
			if pull == 1 {
				c.Start(other).Step("install", true, "done\n").Step("deploy", true, "done\n").Finish(true)
			} else {
				c.denied(other).Finish(false)
			}
		}
		c.denied(citest.Job{Test: "e2e", Bucket: bucket}).Finish(false)
		run := c.denied(citest.Job{Test: "e2e", Bucket: bucket})
		c.step(run, 0, "--strict")
		assert.Equal(t, report.AdmissionRejection, c.stepReport("whyred.json").Category)
		got := map[string]string{"step": c.artifact("whyred.json"), "step's comment": c.comment()}
		run.Finish(false)

		aliases := address + "/pr-logs/directory/" + run.JobName()
		for name, args := range map[string][]string{
			"analyze":       {"analyze", run.PageURL(), "-o=json"},
			"analyze alias": {"analyze", aliases + "/" + run.ID(), "-o=json"},
			"pr":            {"pr", "https://prow.example.com/pr-history/?org=acme&repo=gears&pr=7", "--dry-run"},
			"pass":          {"pr", "acme/gears", "--dry-run", "--since=2000-01-01"},
			"sweep":         {"sweep", address + "/pr-logs/directory/presubmit-*", "-o=json"},
		} {
			got[name], _ = c.whyred(0, args...)
		}
		assert.Contains(t, got["analyze"], `"verdict": "elsewhere"`)
		return got
	}
	fromGCS, fromS3 := answers("acme-ci", "gs://acme-ci"), answers(s3Bucket, s3Bucket)
	for name, want := range fromGCS {
		assert.Contains(t, fromS3[name], deniedBy, name)
		assert.NotContains(t, fromS3[name], "googleapis", name)
		assert.Equal(t, withoutStore(want), withoutStore(fromS3[name]), name)
	}
}

func TestAPrivateS3BucketIsNotQuoted(t *testing.T) {
	c := newS3Case(t)
	run := c.denied(citest.Job{Test: "e2e", Bucket: s3Bucket}).Finish(false)
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.Header.Get("Authorization"), "Credential=reader/") {
			next.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	credentials := func(key string) string {
		file := filepath.Join(t.TempDir(), "service-account.json")
		require.NoError(t, os.WriteFile(file, []byte(`{"region": "minio", "access_key": "`+key+`", "secret_key": "made-up"}`), 0o600))
		return "--s3-credentials=" + file
	}

	_, stderr := c.whyred(1, "analyze", "s3://elsewhere/logs/job/1", credentials("reader"))
	assert.Contains(t, stderr, "must give its endpoint")
	_, stderr = c.whyred(1, "analyze", run.String())
	assert.Contains(t, stderr, "the bucket is private; pass --s3-credentials")
	_, stderr = c.whyred(1, "sweep", run.Siblings().String())
	assert.Contains(t, stderr, "pass --s3-credentials")
	_, stderr = c.whyred(1, "analyze", run.String(), credentials("stranger"))
	assert.Contains(t, stderr, "s3:ListBucket")

	c.whyred(0, "pr", pullLink, "--comment", credentials("reader"))
	assert.Contains(t, c.comment(), run.PageURL())
	assert.NotContains(t, c.comment(), deniedBy)
	c.whyred(0, "pr", pullLink, "--comment", credentials("reader"), "--quote-private")
	assert.Contains(t, c.comment(), deniedBy)
}
