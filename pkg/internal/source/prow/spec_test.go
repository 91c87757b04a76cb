package prow

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func specText(kind, org, repo, storage string) string {
	return fmt.Sprintf(`{"type":%q,"job":"e2e","buildid":"7001",
		"refs":{"org":%q,"repo":%q,"base_sha":"aaa1","pulls":[{"number":42,"author":"kim","sha":"bbb2"}]},
		"decoration_config":{"gcs_configuration":{"bucket":"gs://ci","default_org":"acme","default_repo":"core",%s}}}`, kind, org, repo, storage)
}

func TestJobSpecLocation(t *testing.T) {
	for _, test := range []struct{ kind, org, repo, strategy, want string }{
		{"presubmit", "acme", "core", "explicit", "pr-logs/pull/acme_core/42"},
		{"presubmit", "acme", "core", "single", "pr-logs/pull/42"},
		{"presubmit", "acme", "widget", "single", "pr-logs/pull/acme_widget/42"},
		{"presubmit", "acme", "core", "legacy", "pr-logs/pull/42"},
		{"presubmit", "acme", "widget", "legacy", "pr-logs/pull/widget/42"},
		{"presubmit", "other", "a/b", "legacy", "pr-logs/pull/other_a_b/42"},
		{"batch", "acme", "widget", "single", "pr-logs/pull/batch"},
		{"postsubmit", "acme", "widget", "single", "logs"},
		{"periodic", "", "", "single", "logs"},
	} {
		spec, err := ParseJobSpec(specText(test.kind, test.org, test.repo, `"path_prefix":"team/","path_strategy":"`+test.strategy+`"`))
		require.NoError(t, err)
		assert.Equal(t, "gs://ci/team/"+test.want+"/e2e/7001", spec.Location.String(), test)
		assert.Equal(t, "gs://ci/team/"+test.want+"/unit", spec.OtherJob("unit").String(), test)
	}
}

func TestJobSpecBucket(t *testing.T) {
	for bucket, want := range map[string]string{"ci": "gs://ci", "s3://ci": "s3://ci", "s3://ci/team/": "s3://ci/team"} {
		spec, err := ParseJobSpec(specText("periodic", "", "", `"bucket":"`+bucket+`"`))
		require.NoError(t, err)
		assert.Equal(t, want+"/logs/e2e/7001", spec.Location.String())
	}
}

func TestJobSpecIdentity(t *testing.T) {
	spec, err := ParseJobSpec(specText("presubmit", "acme", "widget", `"path_strategy":"single"`))
	require.NoError(t, err)
	assert.Equal(t, report.Job{
		Name: "e2e", ID: "7001", Type: "presubmit", Org: "acme", Repo: "widget", Pull: 42, Author: "kim", Commit: "bbb2",
	}, spec.Job)
}

func TestJobSpecMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":         "JOB_SPEC is not set",
		`{"type":`: "not valid JSON",
		`{}`:       "no job",
		`{"type":"periodic","job":"a","buildid":1}`:             "decorate: true",
		specText("periodic", "", "", `"bucket":"file://other"`): "neither GCS nor S3",
		specText("nightly", "", "", `"path_prefix":""`):         "not a type of job",
	} {
		_, err := ParseJobSpec(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseJobSpec(f *testing.F) {
	f.Add(specText("presubmit", "acme", "widget", `"path_strategy":"single"`))
	f.Fuzz(func(t *testing.T, text string) {
		if spec, err := ParseJobSpec(text); err == nil {
			assert.NotEmpty(t, spec.Location.Bucket)
			assert.NotEmpty(t, spec.Job.ID)
		}
	})
}
