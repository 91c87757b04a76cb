package diagnose

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// example is a run in which a filter, a relation or a doubt acts on something, or nearly does.
type example struct {
	name string
	hits bool
	// on is a subject for a filter, and "EFFECT <- CAUSE" for a relation or a doubt. See nameOf.
	on  string
	run run
}

func hit(name, on string, parts ...part) example  { return example{name, true, on, parts} }
func miss(name, on string, parts ...part) example { return example{name, false, on, parts} }

// testExamples checks that each value has a unique id, a sentence of documentation, a hit and a
// near miss. Acts must fail the test when an example lacks its subject, since that miss would prove nothing.
func testExamples[T any](
	t *testing.T, values []T, examples map[string][]example,
	describe func(T) (id, doc string), acts func(*testing.T, T, example) bool,
) {
	var ids []string
	for _, value := range values {
		id, doc := describe(value)
		assert.NotContains(t, ids, id, "two have this id")
		ids = append(ids, id)
		t.Run(id, func(t *testing.T) {
			assert.Regexp(t, `^[a-z]+(-[a-z]+)*$`, id)
			assert.Regexp(t, `^[A-Z].*\.$`, doc, "Doc must be a sentence")
			assert.True(t, slices.ContainsFunc(examples[id], func(e example) bool { return e.hits }), "its table needs a hit")
			assert.True(t, slices.ContainsFunc(examples[id], func(e example) bool { return !e.hits }), "its table needs a near miss")
			for _, e := range examples[id] {
				t.Run(e.name, func(t *testing.T) { assert.Equal(t, e.hits, acts(t, value, e), "whether it acts on %s", e.on) })
			}
		})
	}
	assert.Subset(t, ids, slices.Sorted(maps.Keys(examples)), "an id has examples, and is not in the package's list")
}

// run describes an input by its parts.
type (
	run  []part
	part func(*testing.T, *Input)
)

var catalogue = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(nil, time.Time{}) })

func (r run) input(t *testing.T) Input {
	t.Helper()
	set, err := catalogue()
	require.NoError(t, err)
	input := Input{Rules: set}
	for _, add := range r {
		add(t, &input)
	}
	return input
}

func (r run) diagnose(t *testing.T) *Result { return Diagnose(r.input(t)) }

// file puts lines through the real reader.
func file(place InputFile, name string, lines []string) part {
	return func(t *testing.T, in *Input) {
		path := fmt.Sprintf("%s-%d.txt", name, len(in.Files))
		place.File = read.File(t.Context(), in.Rules, path, "", strings.NewReader(strings.Join(lines, "\n")+"\n"))
		require.Empty(t, place.Gaps)
		in.Files = append(in.Files, place)
	}
}

// log is the job's log, or a file that is given alone.
func log(lines ...string) part { return file(InputFile{Role: PrimaryLog}, "log", lines) }

func stepLog(step string, lines ...string) part {
	return file(InputFile{Role: PrimaryLog, Step: step}, step, lines)
}

// otherLog lies among the failed step's artifacts.
func otherLog(lines ...string) part { return file(InputFile{Role: AuxiliaryLog}, "other", lines) }

func state(lines ...string) part { return file(InputFile{Role: ClusterState}, "state", lines) }

// stateOf is that of one cluster in a HyperShift dump.
func stateOf(cluster string, lines ...string) part {
	return file(InputFile{Role: ClusterState, Cluster: cluster}, "state", lines)
}

func jobPod(lines ...string) part { return file(InputFile{Role: JobPod}, "podinfo", lines) }

func podLog(subject string, lines ...string) part {
	return file(InputFile{Role: PodLog, Explains: observation.ParseSubject(subject)}, "pod", lines)
}

func greenRun(lines ...string) part {
	return func(t *testing.T, in *Input) {
		in.Baseline = baseline.Lines{}
		require.NoError(t, in.Baseline.Add(strings.NewReader(strings.Join(lines, "\n"))))
	}
}

func stuck(name string) string { return "the shop's " + name + " is stuck" }

// ownRule is a user's rule that matches stuck. It must come before the files.
func ownRule(fields string) part {
	return func(t *testing.T, in *Input) {
		path := filepath.Join(t.TempDir(), "rules.yaml")
		text := `{version: 1, rules: [{id: own, summary: Stuck, match: "the shop's (?P<name>[a-z0-9-]+) is stuck", ` + fields + `}]}`
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		var err error
		in.Rules, err = rules.Load([]string{path}, time.Time{})
		require.NoError(t, err)
	}
}

func jobIs(result report.Result) part {
	return func(_ *testing.T, in *Input) { in.Job.Result = result }
}

// step takes an hour. The first ends at 10:00.
func step(name string, passed bool) part {
	return func(_ *testing.T, in *Input) {
		end := clock("10:00").Add(time.Duration(len(in.StepResults)) * time.Hour)
		in.StepResults = append(in.StepResults, StepResult{Test: "e2e", Name: name, Passed: passed, Failed: !passed, End: end})
	}
}

func goodStep(name string) part   { return step(name, true) }
func failedStep(name string) part { return step(name, false) }

// children are an aggregated job's runs. Each has a cause of this category, with one signature for each category.
func children(categories ...report.Category) part {
	return func(_ *testing.T, in *Input) {
		for _, category := range categories {
			cause := report.Finding{Category: category, Subject: "child/" + string(category)}
			in.Children = append(in.Children, &report.Report{Category: category, Signature: string(category), Findings: []report.Finding{cause}})
		}
	}
}

// Text that many examples use.
const (
	denied       = `Error creating: admission webhook "gate.example.com" denied the request: replicas must be odd`
	gate         = "webhook/gate.example.com"
	unreachable  = `failed calling webhook "gate.example.com": Post "https://gate-webhook.policy.svc:443/v": connection refused`
	conflict     = `Operation cannot be fulfilled on pods "web": the object has been modified`
	timedOut     = "error: timed out waiting for the condition"
	makeFailed   = "make: *** [Makefile:64: e2e] Error 1"
	timeLimit    = `{"component":"entrypoint","level":"error","msg":"Process did not finish before 4h0m0s timeout"}`
	interrupt    = `{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated"}`
	noBootstrap  = "level=error msg=Bootstrap failed to complete: timed out waiting for the condition"
	quota        = "error launching instance: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit"
	waitedInVain = "timed out waiting for the condition"
	wrongTotal   = "the cart total is off by one cent: got 3, want 4"
	dnsIsStuck   = "Cluster operator dns Degraded is True with Sync: stuck"
	lostNode     = "worker-1 NotReady worker 9m v1.33.0"
)

func stamp(hourMinute string) string { return "2026-01-05T" + hourMinute + ":00Z" }

func clock(hourMinute string) time.Time {
	moment, _ := time.Parse(time.RFC3339, stamp(hourMinute))
	return moment
}

// routine is n ordinary log lines.
func routine(n int) string {
	return strings.TrimSpace(strings.Repeat("level=info msg=syncing widgets\n", n))
}

func times(n int, line string) string { return strings.TrimSpace(strings.Repeat(line+"\n", n)) }

// failedTest is the output of "go test -v". The last line is the test's message.
func failedTest(name string, lines ...string) string {
	last := len(lines) - 1
	return strings.Join(slices.Concat([]string{"=== RUN   " + name}, lines[:last],
		[]string{"    e2e_test.go:9: " + lines[last], "--- FAIL: " + name + " (1.00s)", "FAIL"}), "\n")
}

// failedTests are TestA, TestB and so on.
func failedTests(n int, message string) (output string) {
	for i := range n {
		output += failedTest("Test"+string(rune('A'+i)), message) + "\n"
	}
	return output
}

func passedTest(name, output string) string {
	return "=== RUN   " + name + "\n" + output + "\n--- PASS: " + name + " (1.00s)"
}

func pods(rows ...string) string {
	return "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE\n" + strings.Join(rows, "\n")
}

func crashing(namespace, name string) string {
	return namespace + " " + name + " 0/1 CrashLoopBackOff 7 9m"
}
func running(namespace, name string) string { return namespace + " " + name + " 1/1 Running 0 9m" }

// object has one condition, such as "Degraded=True", since the given time.
func object(kind, namespace, name, condition, since, message string) string {
	aspect, status, _ := strings.Cut(condition, "=")
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": %q, "metadata": {"namespace": %q, "name": %q}, `+
		`"status": {"conditions": [{"type": %q, "status": %q, "lastTransitionTime": %q, "message": %q}]}}`,
		kind, namespace, name, aspect, status, stamp(since), message)
}

func operator(name, condition, since, message string) string {
	return object("ClusterOperator", "", name, condition, since, message)
}

func unreadyWidget(name string) string {
	return object("Widget", "shop", name, "Ready=False", "09:00", "")
}

func healthy(name string) string  { return operator(name, "Degraded=False", "09:30", "") }
func degraded(name string) string { return operator(name, "Degraded=True", "09:30", "sync is stuck") }
func unavailable(name string) string {
	return operator(name, "Available=False", "09:30", "sync is stuck")
}

// event is about "NAMESPACE/KIND/NAME". It is a warning unless its reason is Pulled or SuccessfulCreate.
func event(about, at, reason, message string) string {
	names, kind := strings.Split(about, "/"), "Warning"
	if reason == "Pulled" || reason == "SuccessfulCreate" {
		kind = "Normal"
	}
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Event", "metadata": {"namespace": %[1]q, "name": "e"}, `+
		`"involvedObject": {"namespace": %[1]q, "kind": %q, "name": %q}, `+
		`"type": %q, "reason": %q, "message": %q, "lastTimestamp": %q}`,
		names[0], names[1], names[2], kind, reason, message, stamp(at))
}

// intervals is the file of openshift-tests' monitor.
func intervals(items ...string) part { return state(monitorFile(items...)) }

func monitorFile(items ...string) string {
	return "{\n\"items\": [\n" + strings.Join(items, ",\n") + "\n]\n}"
}

func interval(level, key, name, message, from, to string) string {
	return fmt.Sprintf(`{"level": %q, "locator": {"keys": {%q: %q}}, "message": %s, "from": %q, "to": %q}`, level, key, name, message,
		stamp(from), stamp(to))
}

func nodeDown(from, to string) string {
	return interval("Warning", "node", "worker-1", `{"reason": "NotReady"}`, from, to)
}

func operatorDown(name, from, to string) string {
	return interval("Error", "clusteroperator", name, `{"annotations": {"condition": "Available", "status": "False"}}`, from, to)
}

func operatorDegraded(name string) string {
	return interval("Error", "clusteroperator", name, `{"annotations": {"condition": "Degraded", "status": "True"}}`, "09:00", "09:30")
}

// testsRan gives the runs of failedTests.
func testsRan(n int, from, to string) string {
	var items []string
	for i := range n {
		items = append(items, interval("Info", "e2e-test", "Test"+string(rune('A'+i)), `{"annotations": {"status": "Failed"}}`, from, to))
	}
	return strings.Join(items, ",\n")
}

// nameOf is a finding's subject, or "job" for the job itself, or "exit" for the failure that no rule knows.
func nameOf(f *Finding) string {
	switch {
	case f.isJob():
		return "job"
	case f.IsUnmatched:
		return "exit"
	}
	return f.Subject.String()
}

// finding returns the one of that name, which no filter may have excluded.
func finding(t *testing.T, r *IndexedRun, subject string) *Finding {
	t.Helper()
	var others []string
	for _, f := range append(slices.Clone(r.Findings), r.job) {
		if nameOf(f) == subject {
			require.Empty(t, excludedBy(f), "a filter has excluded %s", subject)
			return f
		}
		others = append(others, nameOf(f))
	}
	require.FailNow(t, "the run has no finding "+subject, "it has %q", others)
	return nil
}

func excludedBy(f *Finding) string {
	if f.Excluded == nil {
		return ""
	}
	return f.Excluded.ID
}

// links returns those that some relations propose for an example's "EFFECT <- CAUSE".
func (e example) links(t *testing.T, relations ...*Relation) []*Link {
	t.Helper()
	r := e.run.diagnose(t).IndexedRun
	effectName, causeName, _ := strings.Cut(e.on, " <- ")
	effect, cause := finding(t, r, effectName), finding(t, r, causeName)
	return keep(r.relate(relations), func(link *Link) bool { return link.Effect == effect && link.Cause == cause })
}
