package runfiles

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

func onDisk(t *testing.T, paths ...string) artifact.Source {
	tree, dir := fstest.MapFS{}, t.TempDir()
	for _, name := range paths {
		tree[name] = &fstest.MapFile{}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	src, err := artifact.OpenLocal(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { artifact.Close(src) })
	return src
}

func inBucket(t *testing.T, paths ...string) artifact.Source {
	world := citest.New(t)
	run := world.Start(citest.Job{Test: "e2e", Silent: true})
	for _, name := range paths {
		run.Put(name, "")
	}
	return world.Bucket.Source(run.Bucket, run.Path)
}

// listLoose lists three files of a run without steps. It returns them by path, and the directories with gaps.
func listLoose(t *testing.T, src artifact.Source) (files map[string]Candidate, gaps []string) {
	files = map[string]Candidate{}
	for _, file := range (Finder{Source: src, MaxListed: 3, Gap: func(dir string, _ error) { gaps = append(gaps, dir) }}).List(t.Context()) {
		require.NotContains(t, files, file.Path)
		files[file.Path] = file
	}
	return files, gaps
}

func TestANameSaysWhenAFileIsRead(t *testing.T) {
	for name, want := range map[string]Round{
		"/artifacts/junit/junit_e2e.xml":                    Results,
		"/artifacts/.openshift_install-1793740875.log":      Results,
		"/artifacts/junit/junit_whyred.xml":                 Never,
		"/artifacts/junit/junit_install_status.xml":         Operators,
		"/artifacts/oc_cmds/nodes":                          Operators,
		"/artifacts/nodes/ip-10-0-1-1/journal":              Never,
		"/artifacts/namespaces/shop/core/events.yaml":       Workloads,
		"/artifacts/namespaces/shop/core/secrets.yaml":      Never,
		"/artifacts/log-bundle-1/journals/bootkube.log":     Workloads,
		"/artifacts/log-bundle-1/journals/crio.log":         Never,
		"/artifacts/junit/e2e-timelines_spyglass_2026.json": Intervals,
		"/artifacts/junit/e2e-timelines_everything_1.json":  Never,
		"/artifacts/pods/shop_web-0_app.log":                PodLogs,
	} {
		_, round := classify(name)
		assert.Equal(t, want, round, name)
	}
}

func TestResultsAreListedPastTheLimit(t *testing.T) {
	results := []string{"build-log.txt", "artifacts/junit.e2e_suite.1.xml", "artifacts/junit/e2e.xml"}
	paths := append([]string{
		"artifacts/clusters/a.yaml", "artifacts/clusters/b.yaml", "artifacts/clusters/c.yaml", "artifacts/resources/d.yaml",
	}, results...)
	for where, src := range map[string]artifact.Source{"on disk": onDisk(t, paths...), "in a bucket": inBucket(t, paths...)} {
		files, gaps := listLoose(t, src)
		for _, name := range results {
			assert.Contains(t, files, name, where)
		}
		assert.NotContains(t, files, "artifacts/resources/d.yaml", where)
		assert.Equal(t, []string{""}, gaps, where)
	}
}

func TestALooseLogsRoleDependsOnTheOtherFiles(t *testing.T) {
	for _, test := range []struct {
		name, beside string
		want         diagnose.FileRole
	}{
		{"manager.log", "build-log.txt", diagnose.AuxiliaryLog},
		{"manager.log", "pods.json", diagnose.PrimaryLog},
		{"pods/web.log", "pods.json", diagnose.PodLog},
		{"pods/web.log", "screenshot.png", diagnose.PrimaryLog},
	} {
		files, _ := listLoose(t, onDisk(t, test.name, test.beside))
		require.Contains(t, files, test.name)
		assert.Equal(t, test.want, files[test.name].Role, test)
	}
}

func TestTheSpyglassTimelineReplacesTheFullIntervals(t *testing.T) {
	files, _ := listLoose(t, onDisk(t, "build-log.txt", "e2e-events_1.json"))
	assert.Contains(t, files, "e2e-events_1.json")
	files, _ = listLoose(t, onDisk(t, "e2e-timelines_spyglass_1.json", "e2e-events_1.json"))
	assert.NotContains(t, files, "e2e-events_1.json")
}

func TestAPodsLogsAreFoundOrNamed(t *testing.T) {
	var paths []string
	for _, log := range LogsOf(diagnose.Pod{Namespace: "shop", Name: "web-0", Container: "app"}, []Candidate{
		{Path: "dump/pods/web-0/app/logs/current.log"},
		{Path: "dump/pods/web-0/proxy/logs/current.log"},
		{Path: "dump/pods/web-1/app/logs/current.log"},
		{Path: "e2e/gather-extra/artifacts/oc_cmds/pods"},
	}) {
		paths = append(paths, log.Path)
	}
	assert.Equal(t, []string{
		"dump/pods/web-0/app/logs/current.log",
		"e2e/gather-extra/artifacts/pods/shop_web-0_app_previous.log", "e2e/gather-extra/artifacts/pods/shop_web-0_app.log",
	}, paths)
}
