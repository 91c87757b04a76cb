package prow

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

type files = map[string]string

func source(t *testing.T, content files) artifact.Source {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	src, err := artifact.OpenLocal(t.Context(), dir)
	require.NoError(t, err)
	return src
}

const (
	started = `{"timestamp":1790000000,"pull":"42","repos":{"acme/widget":"main:aaa1,42:bbb2"}}`
	failed  = `{"timestamp":1790005400,"passed":false,"result":"FAILURE"}`
)

func prowJob(state string) string {
	return `{"metadata":{"labels":{"prow.k8s.io/is-optional":"true"}},
		"spec":{"type":"presubmit","job":"e2e","report":true,"decoration_config":{"timeout":"4h0m0s"},
"context":"ci/prow/e2e","rerun_command":"/test e2e",
			"refs":{"org":"acme","repo":"widget","base_sha":"aaa1","pulls":[{"number":42,"author":"kim","sha":"bbb2"}]}},
		"status":{"state":"` + state + `","description":"Job failed.","url":"` + deck + `/view/gs/ci/` + run + `","build_id":"7001"}}`
}

func TestReadMetadata(t *testing.T) {
	meta, err := ReadMetadata(t.Context(), source(t, files{StartedFile: started, FinishedFile: failed, ProwJobFile: prowJob("failure")}))
	require.NoError(t, err)
	assert.Equal(t, report.Job{
		Name: "e2e", ID: "7001", Type: "presubmit", Result: report.ResultFailure, URL: deck + "/view/gs/ci/" + run, Optional: true,
		Context: "ci/prow/e2e", RerunCommand: "/test e2e", Org: "acme", Repo: "widget", Pull: 42, Author: "kim", Commit: "bbb2",
		Started: time.Unix(1790000000, 0).UTC(), Finished: time.Unix(1790005400, 0).UTC(),
	}, meta.Job)
	assert.Equal(t, []Pull{{"acme", "widget", 42, "kim", "bbb2"}}, meta.Pulls)
	assert.Len(t, meta.Files, 3)
	assert.Empty(t, meta.Gaps)
}

func TestResultOfOddFiles(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		want  report.Result
		gaps  int
	}{
		"nothing":          {files{"build-log.txt": "x"}, "", 0},
		"started":          {files{StartedFile: started}, report.ResultPending, 0},
		"pending":          {files{ProwJobFile: prowJob("pending")}, report.ResultPending, 0},
		"only result":      {files{FinishedFile: `{"result":"failure","passed":null,"metadata":[1]}`}, report.ResultFailure, 0},
		"only passed":      {files{FinishedFile: `{"passed":true,"timestamp":"soon","metadata":"x"}`}, report.ResultSuccess, 0},
		"contradiction":    {files{FinishedFile: `{"passed":false,"result":"SUCCESS"}`}, report.ResultFailure, 0},
		"prowjob alone":    {files{ProwJobFile: prowJob("error")}, report.ResultError, 0},
		"aborted outranks": {files{FinishedFile: failed, ProwJobFile: prowJob("aborted")}, report.ResultAborted, 0},
		"a lost pod outranks": {
			files{FinishedFile: `{"passed":false,"result":"ABORTED"}`, ProwJobFile: prowJob("error")}, report.ResultError, 0,
		},
		"stale prowjob":        {files{FinishedFile: failed, ProwJobFile: prowJob("pending")}, report.ResultFailure, 0},
		"cut finished":         {files{FinishedFile: failed[:20], ProwJobFile: prowJob("failure")}, report.ResultFailure, 1},
		"damaged gzip":         {files{FinishedFile: "\x1f\x8b\x00\x01\x02\x03\x04\x05\x06\x07\x08", StartedFile: started}, "", 1},
		"ended, but how":       {files{FinishedFile: "", StartedFile: started}, "", 1},
		"garbage prowjob":      {files{FinishedFile: failed, ProwJobFile: "<html>"}, report.ResultFailure, 1},
		"fields of wrong type": {files{ProwJobFile: `{"spec":7,"metadata":[],"status":{"state":"success"}}`}, report.ResultSuccess, 0},
	} {
		meta, err := ReadMetadata(t.Context(), source(t, test.files))
		require.NoError(t, err, name)
		assert.Equal(t, test.want, meta.Job.Result, name)
		assert.Len(t, meta.Gaps, test.gaps, name)
	}
}

func TestIdentityWithoutProwJob(t *testing.T) {
	meta := parseMetadata(map[string][]byte{
		StartedFile: []byte(`{"pull":42,"repos":{"acme/widget":"main:aaa1,42:bbb2","acme/tools":"main"}}`),
	}, false)
	assert.Equal(t, report.Job{
		Type: "presubmit", Result: report.ResultPending, Org: "acme", Repo: "widget", Pull: 42, Commit: "bbb2",
	}, meta.Job)

	meta = parseMetadata(map[string][]byte{StartedFile: []byte(`{"pull":"42","repos":{"acme/widget":"main:aaa1,42:bbb2,43:ccc3"}}`)}, false)
	assert.Equal(t, "batch", meta.Job.Type)
	assert.Len(t, meta.Pulls, 2)
}

func TestPayloadJobHasPullsButNoPR(t *testing.T) {
	meta := parseMetadata(map[string][]byte{ProwJobFile: []byte(
		`{"spec":{"type":"periodic","extra_refs":[{"org":"acme","repo":"widget","pulls":[{"number":42}]}]},` +
			`"status":{"url":"javascript:x"}}`)}, false)
	assert.Zero(t, meta.Job.Pull)
	assert.Len(t, meta.Pulls, 1)
	assert.Empty(t, meta.Job.URL)
}

func TestTheJobsLinkCarriesNoCredential(t *testing.T) {
	assert.Equal(t, deck+"/log?job=e2e&id=7", webLink(deck+"/log?job=e2e&id=7"))
	assert.Equal(t, deck+"/log", webLink("https://bot:marlinfin@prow.example.com/log?id=7&access_token=marlin9fin"))
}

// failingSource cannot fetch the files that it names.
type failingSource struct {
	artifact.Source
	names []string
}

var errDown = errors.New("the bucket is down")

func (f failingSource) Read(ctx context.Context, paths []string, visit artifact.Visit) {
	f.Source.Read(ctx, paths, func(name string, content io.Reader, err error) {
		if slices.Contains(f.names, name) {
			content, err = nil, errDown
		}
		visit(name, content, err)
	})
}

func TestSourceFailure(t *testing.T) {
	stale := source(t, files{StartedFile: started, ProwJobFile: prowJob("pending")})
	_, err := ReadMetadata(t.Context(), failingSource{stale, []string{FinishedFile}})
	require.ErrorIs(t, err, errDown, "the run may have ended either way")

	meta, err := ReadMetadata(t.Context(), failingSource{source(t, files{ProwJobFile: prowJob("failure")}), []string{FinishedFile}})
	require.NoError(t, err)
	assert.Equal(t, report.ResultFailure, meta.Job.Result)
	assert.Equal(t, []report.Gap{{Path: FinishedFile, Reason: "the bucket is down"}}, meta.Gaps)
}

func TestReadSteps(t *testing.T) {
	steps, gaps := ReadSteps(t.Context(), source(t, files{
		"artifacts/e2e/gather-extra/finished.json":  `{"timestamp":20,"passed":false}`,
		"artifacts/e2e/test/finished.json":          `{"timestamp":20,"passed":false,"result":"FAILURE"}`,
		"artifacts/e2e/ipi-install/finished.json":   `{"timestamp":10,"passed":true}`,
		"artifacts/e2e/dump/artifacts/x.log":        "uploading",
		"artifacts/e2e/broken/finished.json":        "{",
		"artifacts/unit/finished.json":              `{"timestamp":5,"passed":true}`,
		"artifacts/unit/artifacts/junit.xml":        "",
		"artifacts/release/artifacts/finished.json": `{"passed":true}`,
		"artifacts/logs/node-1/kubelet.log":         "",
	}))
	var dirs []string
	for _, step := range steps {
		dirs = append(dirs, step.Dir[len("artifacts/"):])
	}
	assert.Equal(t, []string{"unit", "e2e/ipi-install", "e2e/test", "e2e/gather-extra", "e2e/broken", "e2e/dump"}, dirs)
	assert.Equal(t, StepStatus{
		Test: "e2e", Name: "test", Dir: "artifacts/e2e/test", Finished: true, Result: report.ResultFailure, Ended: time.Unix(20, 0).UTC(),
	}, steps[2])
	assert.False(t, steps[5].Finished)
	require.Len(t, gaps, 1)
	assert.Equal(t, "artifacts/e2e/broken/finished.json", gaps[0].Path)
}

func FuzzParseMetadata(f *testing.F) {
	f.Add([]byte(started), []byte(failed), []byte(prowJob("aborted")))
	f.Add([]byte(`{"pull":1,"repos":{"a/b":"x,1,2"}}`), []byte(`{"timestamp":1e99}`), []byte(`[]`))
	f.Fuzz(func(t *testing.T, started, finished, prowJob []byte) {
		meta := parseMetadata(map[string][]byte{StartedFile: started, FinishedFile: finished, ProwJobFile: prowJob}, false)
		assert.NotEqual(t, report.ResultPending, meta.Job.Result)
		_, err := meta.Job.Finished.MarshalJSON()
		assert.NoError(t, err)
	})
}

func TestOnlyAPendingRunHasADeadline(t *testing.T) {
	for name, tc := range map[string]struct {
		files files
		want  time.Time
	}{
		"pending":    {files{StartedFile: started, ProwJobFile: prowJob("pending")}, time.Unix(1790000000, 0).Add(4 * time.Hour).UTC()},
		"aborted":    {files: files{StartedFile: started, ProwJobFile: prowJob("aborted")}},
		"finished":   {files: files{StartedFile: started, ProwJobFile: prowJob("pending"), FinishedFile: failed}},
		"no start":   {files: files{ProwJobFile: prowJob("pending")}},
		"no timeout": {files: files{StartedFile: started}},
	} {
		meta, err := ReadMetadata(t.Context(), source(t, tc.files))
		require.NoError(t, err)
		assert.Equal(t, tc.want, meta.Deadline, name)
	}
}

func TestSkipReport(t *testing.T) {
	unreported := strings.Replace(prowJob("pending"), `"report":true,`, "", 1)
	for content, want := range map[string]bool{
		prowJob("pending"): false,
		unreported:         true,
		strings.Replace(unreported, "presubmit", "periodic", 1): false,
		"{cut": false,
	} {
		meta, err := ReadMetadata(t.Context(), source(t, files{StartedFile: started, ProwJobFile: content}))
		require.NoError(t, err)
		assert.Equal(t, want, meta.Job.SkipReport, content)
	}
}
