package pipeline

import (
	"context"
	"io"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

// watched notes which files of a source are opened.
type watched struct {
	artifact.Source
	mutex sync.Mutex
	read  []string
}

func (w *watched) Read(ctx context.Context, paths []string, visit artifact.Visit) {
	w.Source.Read(ctx, paths, func(name string, content io.Reader, err error) {
		if err == nil {
			w.mutex.Lock()
			w.read = append(w.read, name)
			w.mutex.Unlock()
		}
		visit(name, content, err)
	})
}

func inspectJob(t *testing.T, job string, opts Options) (*report.Report, []string) {
	fixture, err := citest.LoadFixture(path.Join("../../../fixtures/cases", job+".txtar"))
	require.NoError(t, err)
	src, err := artifact.OpenLocal(t.Context(), fixture.Files.Write(t))
	require.NoError(t, err)
	defer artifact.Close(src)
	return inspectSource(t, src, opts)
}

func TestAGreenRunCostsOnlyItsMetadata(t *testing.T) {
	r, read := inspectJob(t, "healthy/passed-job-with-retried-install", Options{Brief: true})
	assert.Equal(t, report.None, r.Category)
	assert.Subset(t, []string{"started.json", "finished.json", "prowjob.json"}, read)
	assert.LessOrEqual(t, len(read), 3)
}

func TestOnlyTheSuspectedPodsLogIsRead(t *testing.T) {
	_, read := inspectJob(t, "workloads/hosted-apiserver-crash-loop", Options{})
	assert.Contains(t, strings.Join(read, " "), "kube-apiserver-previous.log")
	assert.NotContains(t, strings.Join(read, " "), "etcd-0-etcd.log")
}

func TestAnAggregatedJobTakesItsRunsCommonestCause(t *testing.T) {
	for category, want := range map[report.Category]report.Category{
		report.CloudProvider: report.CloudProvider, report.TestFailure: report.TestFailure, report.Unknown: report.TestFailure,
	} {
		r, _ := inspectJob(t, "tests/aggregated-test-below-its-pass-rate", Options{Child: func(context.Context, string) (*report.Report, error) {
			cause := report.Finding{Role: report.Cause, Category: category, Subject: "aws/quota", Summary: "No room.", Signature: "same"}
			return &report.Report{Category: category, Signature: cause.Signature, Findings: []report.Finding{cause}}, nil
		}})
		assert.Equal(t, want, r.Category)
		assert.Equal(t, want == report.CloudProvider, strings.HasSuffix(r.Summary, "failed runs read: No room."), r.Summary)
	}
}
