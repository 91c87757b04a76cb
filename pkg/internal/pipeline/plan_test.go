package pipeline

import (
	"archive/tar"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

const (
	rolloutTimedOut = "Waiting for deployment \"widget\" rollout to finish: 0 of 1 updated replicas are available...\n" +
		"error: deployment \"widget\" exceeded its progress deadline\n"
	podTable = "NAMESPACE   NAME                      READY   STATUS             RESTARTS   AGE\n" +
		"shop        widget-6649bbf6c6-9bgcl   0/1     ImagePullBackOff   0          9m\n"
	podJSON = `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod",
"metadata": {"name": "widget-6649bbf6c6-9bgcl", "namespace": "shop"},
"status": {"phase": "Pending", "containerStatuses": [{"name": "app", "state": {"waiting": {"reason": "ImagePullBackOff"}}}]}}]}`
	withheld = "This file contained potentially sensitive information and has been removed.\n"
)

var builtIn = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(nil, time.Time{}) })

// files maps paths to contents.
type files map[string]string

// redRun is a run whose step "test" failed with a log. The paths of more are below artifacts/e2e/.
func redRun(log string, more files) files {
	run := files{
		"finished.json":                    `{"passed": false, "result": "FAILURE"}`,
		"build-log.txt":                    "Running\n",
		"artifacts/e2e/test/build-log.txt": log,
	}
	for name, content := range more {
		step, _, _ := strings.Cut(name, "/")
		run["artifacts/e2e/"+step+"/finished.json"] = `{"passed": true, "timestamp": 1767600200}`
		run["artifacts/e2e/"+name] = content
	}
	run["artifacts/e2e/test/finished.json"] = `{"passed": false, "timestamp": 1767600100}`
	return run
}

func (f files) tar(t *testing.T) string {
	var archive strings.Builder
	writer := tar.NewWriter(&archive)
	for name, content := range f {
		require.NoError(t, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		_, err := writer.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return archive.String()
}

// onDisk saves the files as an archive, which lists them in byte order as a bucket does.
func (f files) onDisk(t *testing.T) artifact.Source {
	name := filepath.Join(t.TempDir(), "run.tar")
	require.NoError(t, os.WriteFile(name, []byte(f.tar(t)), 0o600))
	src, err := artifact.OpenLocal(t.Context(), name)
	require.NoError(t, err)
	t.Cleanup(func() { artifact.Close(src) })
	return src
}

// inspectSource returns the report, and the base names of the files that were opened.
func inspectSource(t *testing.T, src artifact.Source, opts Options) (r *report.Report, names []string) {
	var err error
	opts.Rules, err = builtIn()
	require.NoError(t, err)
	seen := &watched{Source: src}
	r, err = Run(t.Context(), seen, opts)
	require.NoError(t, err)
	for _, name := range seen.read {
		names = append(names, path.Base(name))
	}
	return r, names
}

func TestClusterStateIsReadOnlyWhenTheStepStatesNoCause(t *testing.T) {
	const denied = `Error from server (Forbidden): error when creating "w.yaml": ` +
		`admission webhook "gate.example.com" denied the request: no owner label` + "\n"
	gathered := files{"gather-extra/artifacts/pods.json": podJSON}

	r, read := inspectSource(t, redRun(denied, gathered).onDisk(t), Options{})
	assert.Equal(t, report.AdmissionRejection, r.Category)
	assert.NotContains(t, read, "pods.json")

	r, read = inspectSource(t, redRun(rolloutTimedOut, gathered).onDisk(t), Options{})
	assert.Equal(t, report.ImagePull, r.Category)
	assert.Contains(t, read, "pods.json")
}

func TestOtherFilesStandInForPodsJSONThatHoldsNoPods(t *testing.T) {
	fallbacks := files{
		"gather-extra/artifacts/oc_cmds/pods":          podTable,
		"gather-must-gather/artifacts/must-gather.tar": files{"namespaces/shop/core/pods.yaml": podJSON}.tar(t),
	}
	for fallback, content := range fallbacks {
		const emptyList = `{"apiVersion": "v1", "items": [], "kind": "List"}`
		for name, pods := range (files{"empty": "", "withheld": withheld, "empty list": emptyList, "whole": podJSON}) {
			t.Run(path.Base(fallback)+"/"+name, func(t *testing.T) {
				run := redRun(rolloutTimedOut, files{"gather-extra/artifacts/pods.json": pods, fallback: content})
				r, read := inspectSource(t, run.onDisk(t), Options{})
				assert.Equal(t, report.ImagePull, r.Category)
				assert.Equal(t, name == "withheld", len(r.Gaps) > 0, "gaps: %v", r.Gaps)
				if name == "whole" {
					assert.NotContains(t, read, path.Base(fallback))
				}
			})
		}
	}
}

func TestStateIsFoundInEveryKindOfGatherStep(t *testing.T) {
	dump := files{"output/namespaces/shop/core/pods.yaml": podJSON}.tar(t)
	for _, test := range []struct {
		path, content string
		found         bool
	}{
		{"dump-management-cluster/artifacts/artifacts.tar", dump, true},
		{"baremetalds-devscripts-gather/artifacts/pods.json", podJSON, true},
		{"baremetalds-devscripts-gather/artifacts/libvirt-logs.tar", dump, false},
		{"gather-network/artifacts/pods.json", podJSON, false},
	} {
		r, _ := inspectSource(t, redRun(rolloutTimedOut, files{test.path: test.content}).onDisk(t), Options{})
		assert.Equal(t, test.found, r.Category == report.ImagePull, test.path)
	}
}

func TestOnlyUsefulKindsOfGatherExtraAreRead(t *testing.T) {
	useful := []string{
		"deployments.json.gz", "namespaces.json", "machines.cluster.x-k8s.io.json", "awsmachines.infrastructure.cluster.x-k8s.io.json",
	}
	useless := []string{"configmaps.json", "openapi.json.gz", "rolebindings.json", "machineconfigs.json", "machinesets.cluster.x-k8s.io.json"}
	gathered := files{"gather-extra/artifacts/pods.json": podJSON}
	for _, name := range append(useful, useless...) {
		gathered["gather-extra/artifacts/"+name] = ""
	}
	r, read := inspectSource(t, redRun(rolloutTimedOut, gathered).onDisk(t), Options{})
	assert.Subset(t, read, useful)
	for _, name := range useless {
		assert.NotContains(t, read, name)
	}
	assert.Empty(t, r.Gaps)
}

func TestAFailedStepWithoutALogIsAGap(t *testing.T) {
	run := redRun("", nil)
	delete(run, "artifacts/e2e/test/build-log.txt")
	r, _ := inspectSource(t, run.onDisk(t), Options{})
	assert.Equal(t, []report.Gap{{Path: "artifacts/e2e/test/build-log.txt", Reason: "the failed step left no log"}}, r.Gaps)
}

func TestJUnitIsFoundBehindThousandsOfDumpedObjects(t *testing.T) {
	dumped := files{
		"test/artifacts/junit.xml": `<testsuite><testcase name="TestUpgrade"><failure>got 4.21, want 4.22</failure></testcase></testsuite>`,
	}
	for n := range 4010 {
		dumped[fmt.Sprintf("test/artifacts/TestScale/configmaps/c%d.yaml", n)] = "kind: ConfigMap\n"
	}
	r, _ := inspectSource(t, redRun("exit status 1\n", dumped).onDisk(t), Options{Remote: true})
	assert.Equal(t, report.TestFailure, r.Category)
}
