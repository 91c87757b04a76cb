package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARuleOrAChangeIsOnlyForItsJobs(t *testing.T) {
	set, err := loadText(t, ours+"    jobs: -vsphere$\n  - {id: webhook-denied, disabled: true, jobs: [-aws, -gcp]}\n")
	require.NoError(t, err)
	for job, want := range map[string][]bool{"e2e-vsphere": {true, true}, "e2e-gcp": {false, false}, "": {false, true}} {
		forJob := set.ForJob(job)
		assert.Equal(t, want, []bool{forJob.rule("ours") != nil, forJob.rule("webhook-denied") != nil}, job)
		assert.Same(t, forJob, forJob.ForJob(""), "the choice is made once")
		assert.Empty(t, forJob.Check(forJob.rule("aws-throttling")))
	}
}

func TestARepositorysFileLeavesTheSharedSetAlone(t *testing.T) {
	shared, err := loadText(t, issueHead+"    test: a\n")
	require.NoError(t, err)
	order := shared.rule("webhook-denied").Order

	withRule, err := shared.WithRepository([]byte(ours + "  - {id: webhook-denied, owner: us}\n"))
	require.NoError(t, err)
	assert.Equal(t, Template("us"), withRule.rule("webhook-denied").Owner)
	assert.NotEqual(t, shared.Variant(), withRule.Variant())

	withIssue, err := shared.WithRepository([]byte(issueHead + "    test: b\n"))
	require.NoError(t, err)
	assert.Len(t, withIssue.loaded.knownIssues, 2)
	assert.Equal(t, shared.Variant(), withIssue.Variant(), "known issues need no second diagnosis")

	assert.Nil(t, shared.rule("ours"))
	assert.Len(t, shared.loaded.knownIssues, 1)
	assert.Equal(t, order, shared.rule("webhook-denied").Order)
	assert.True(t, shared.rule("webhook-denied").BuiltIn())
}

func TestTheLimitsOnARepositorysFile(t *testing.T) {
	shared, err := loadText(t, ours+"  - {id: aws-throttling, disabled: true}\n")
	require.NoError(t, err)
	for file, want := range map[string]string{
		"version: 1\nrules: [{id: ours, disabled: true}]":                         ":2: rule ours is set by whoever runs whyred",
		"version: 1\nrules: [{id: aws-throttling, disabled: false}]":              ":2: rule aws-throttling is set by",
		"version: 1\nrules: [{id: a, kind: noise, match: 'a.b'}]":                 ":2: rule a is slow",
		issueHead + "    test: " + strings.Repeat("a", 1001):                      ":4: known issue: a pattern in .whyred.yaml has at most 1000",
		issueHead + "    test: [&a 'a{1000}'" + strings.Repeat(", *a", 200) + "]": ":4: known issue: the patterns up to here are more",
		issueHead + strings.Repeat("# a comment\n", 12_000):                       ": cannot read the rule file: it is larger than 128 KiB",
	} {
		_, err := shared.WithRepository([]byte(file))
		assert.ErrorContains(t, err, RepositoryFile+want)
	}
}

func BenchmarkWithRepository(b *testing.B) {
	shared, err := Load(nil, today)
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := shared.WithRepository([]byte(ours))
		require.NoError(b, err)
	}
}
