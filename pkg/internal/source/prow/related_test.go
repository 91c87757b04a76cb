package prow

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func TestPeers(t *testing.T) {
	for run, want := range map[string]string{
		"pr-logs/pull/acme_gears/7/pull-e2e/1":                         "pr-logs/directory/pull-e2e",
		"pr-logs/pull/openshift_release/7/rehearse-7-pull-e2e/1":       "pr-logs/directory/pull-e2e",
		"a/pr-logs/pull/openshift_release/7/rehearse-7-periodic-e2e/1": "a/logs/periodic-e2e",
		"logs/rehearse-cleanup/1":                                      "logs/rehearse-cleanup",
	} {
		job, ok := Location{Path: run}.Peers()
		assert.Equal(t, []any{want, true}, []any{job.Path, ok}, run)
	}
}

func TestSiblingPrefix(t *testing.T) {
	for want, job := range map[string]report.Job{
		"pull-ci-acme-gears-main-": {Name: "pull-ci-acme-gears-main-e2e-aws", Context: "ci/prow/e2e-aws", Repo: "gears"},
		"pull-cluster-api-":        {Name: "pull-cluster-api-e2e-main", Context: "pull-cluster-api-e2e-main", Repo: "cluster-api"},
		"pull-capa-":               {Name: "pull-capa-e2e", Repo: "cluster-api-provider-aws"},
	} {
		assert.Equal(t, want, SiblingPrefix(job))
	}
}

func TestJobsBeside(t *testing.T) {
	gcs := bucket(t,
		object("pr-logs/directory/pull-a-e2e/1.txt", ""),
		object("pr-logs/directory/pull-a-unit/2.txt", ""),
		object("pr-logs/directory/pull-b-e2e/3.txt", ""))
	jobs, err := JobsBeside(t.Context(), gcs, JobLocation{Bucket: "ci", Path: "pr-logs/directory/pull-a-e2e"}, "pull-a-")
	require.NoError(t, err)
	assert.Equal(t, []JobLocation{{Bucket: "ci", Path: "pr-logs/directory/pull-a-unit"}}, jobs)
}
