//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

const denial = `admission webhook \"limits.example.com\" denied the request: container has no memory limit`

// load is a large input: a head, records until it is big enough, and a tail that holds the cause.
type load struct {
	name, file string
	megabytes  int
	head, tail string
	record     func(w io.Writer, i int)
	want       report.Category
}

var loads = []load{
	{name: "e2e-log", file: "build-log.txt", megabytes: 100, record: e2eOutput, tail: e2eEnd, want: report.TestFailure},
	{
		name: "e2e-junit", file: "junit_e2e.xml", megabytes: 100,
		head: `<testsuite name="openshift-tests">` + "\n", record: e2eCase, tail: "</testsuite>\n", want: report.TestFailure,
	},
	{name: "log", file: "build-log.txt", megabytes: 200, record: controllerLine, tail: deniedLine, want: report.AdmissionRejection},
	{
		name: "tenth-of-the-log", file: "build-log.txt", megabytes: 20,
		record: controllerLine, tail: deniedLine, want: report.AdmissionRejection,
	},
	{
		name: "events-json", file: "events.json", megabytes: 100, head: `{"apiVersion": "v1", "items": [` + "\n",
		record: func(w io.Writer, i int) { fmt.Fprintf(w, eventJSON+",\n", i, "Started container", "Started", "Normal") },
		tail:   fmt.Sprintf(eventJSON, 0, denial, "FailedCreate", "Warning") + `], "kind": "List"}`, want: report.AdmissionRejection,
	},
	{
		name: "pods-yaml", file: "pods.yaml", megabytes: 100, head: "apiVersion: v1\nitems:\n",
		record: func(w io.Writer, i int) { fmt.Fprintf(w, podYAML, i, "true", "running: {}") },
		tail:   fmt.Sprintf(podYAML, -1, "false", "waiting: {reason: CrashLoopBackOff}") + "kind: List\n", want: report.WorkloadFailure,
	},
	{
		name: "every-line-matches", file: "build-log.txt", megabytes: 20, want: report.AdmissionRejection,
		record: func(w io.Writer, _ int) { _, _ = io.WriteString(w, deniedLine) },
	},
	{
		name: "every-line-a-new-subject", file: "build-log.txt", megabytes: 20, want: report.AdmissionRejection,
		record: func(w io.Writer, i int) {
			_, _ = io.WriteString(w, strings.Replace(deniedLine, "limits.", fmt.Sprintf("hook%d.", i), 1))
		},
	},
}

const deniedLine = `time="2026-01-05T10:00:00Z" level=error msg="Reconciler error" controller=widgets error="` + denial + "\"\n"

// controllerLine writes a busy controller's log, in which one line in fifty is a harmless error.
func controllerLine(w io.Writer, i int) {
	messages := []string{
		`debug msg=Reconciling`, `info msg="reconciling widget"`, `debug msg="loaded the cluster's status" conditions=7`,
		`info msg="reconcile complete" elapsedMillis=3 outcome=unspecified`, `debug msg="Reconcile successful"`,
	}
	message := messages[i%len(messages)]
	if i%50 == 7 {
		message = `error msg="failed to update status" error="Operation cannot be fulfilled on widgets \"a\": ` +
			`the object has been modified; please try again"`
	}
	id := uint64(i) * 0x9E3779B97F4A7C15
	fmt.Fprintf(w, "time=%q level=%s controller=widget-controller name=widget-%d "+
		"namespace=openshift-widgets-%d object=openshift-widgets/widget-%d reconcileID=%x-%x\n",
		time.Unix(1_767_600_000+int64(i/100), 0).UTC().Format(time.RFC3339), message, i%977, i%13, i%977, id, ^id)
}

const eventJSON = `{
    "apiVersion": "v1",
    "count": 1,
    "firstTimestamp": "2026-01-05T10:00:00Z",
    "involvedObject": {
        "apiVersion": "v1",
        "kind": "Pod",
        "name": "web-%[1]d",
        "namespace": "shop",
        "uid": "8381ac32-bec7-4daa-80ac-974c401458b8"
    },
    "kind": "Event",
    "lastTimestamp": "2026-01-05T10:00:00Z",
    "message": "%[2]s",
    "metadata": {
        "name": "web-%[1]d.17f3a9c2d41b6e05",
        "namespace": "shop",
        "resourceVersion": "88213"
    },
    "reason": "%[3]s",
    "source": {
        "component": "kubelet",
        "host": "worker-1"
    },
    "type": "%[4]s"
}`

var podYAML = `- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
    name: web%d
    namespace: shop
  spec:
    containers:
    - name: web
      env:
` + strings.Repeat("      - name: FEATURE\n        value: enabled\n", 40) + `  status:
    conditions:
    - lastTransitionTime: "2026-01-05T10:00:00Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - name: web
      ready: %s
      restartCount: 0
      state:
        %s
    phase: Running
`

// countingWriter lets a load stop at its size.
type countingWriter struct {
	io.Writer
	written int
}

func (w *countingWriter) Write(data []byte) (int, error) {
	w.written += len(data)
	return w.Writer.Write(data)
}

func (l load) write(b *testing.B) string {
	file, err := os.Create(filepath.Join(b.TempDir(), l.file))
	require.NoError(b, err)
	buffered := bufio.NewWriter(file)
	w := &countingWriter{Writer: buffered}
	fmt.Fprint(w, l.head)
	for i := 0; w.written < l.megabytes*1e6; i++ {
		l.record(w, i)
	}
	fmt.Fprint(w, l.tail)
	require.NoError(b, buffered.Flush())
	require.NoError(b, file.Close())
	return file.Name()
}

// measure runs a program, and returns its output, CPU time and peak memory in MB.
func measure(b *testing.B, program string, args ...string) ([]byte, time.Duration, float64) {
	cmd := exec.Command(program, args...)
	output, _ := cmd.Output() // ripgrep exits 1 when it finds nothing
	require.NotNil(b, cmd.ProcessState, "%s did not start", program)
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return output, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak
}

// forgetPeakMemory resets this process's peak, at which a child's starts on Linux.
func forgetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)
}

// baselinePatterns writes the openings of 100 rules' examples, for ripgrep to look for.
func baselinePatterns(b *testing.B, whyred string) string {
	var listed []struct{ Kind, Example string }
	output, _, _ := measure(b, whyred, "rules", "list", "--output", "json")
	require.NoError(b, json.Unmarshal(output, &listed))
	var patterns []string
	for _, rule := range listed {
		if len(patterns) < 100 && len(rule.Example) >= 30 && !strings.Contains(rule.Example[:30], "level=") {
			patterns = append(patterns, rule.Example[:30])
		}
	}
	require.Len(b, patterns, 100)
	name := filepath.Join(b.TempDir(), "patterns.txt")
	require.NoError(b, os.WriteFile(name, []byte(strings.Join(patterns, "\n")), 0o600))
	return name
}

// BenchmarkLoad reports the least CPU time and the most memory of the built program,
// and its CPU time against ripgrep's where that is installed.
func BenchmarkLoad(b *testing.B) {
	whyred := filepath.Join(b.TempDir(), "whyred")
	output, err := exec.Command("go", "build", "-tags=disable_grpc_modules", "-o", whyred, ".").CombinedOutput()
	require.NoError(b, err, string(output))
	patterns := baselinePatterns(b, whyred)
	ripgrep, _ := exec.LookPath("rg")
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			input := l.write(b)
			forgetPeakMemory()
			ours, theirs, memory := time.Hour, time.Hour, 0.0
			for b.Loop() {
				output, cpu, peak := measure(b, whyred, "analyze", input, "--output", "json")
				var r report.Report
				require.NoError(b, json.Unmarshal(output, &r))
				require.Equal(b, l.want, r.Category, r.Summary)
				ours, memory = min(ours, cpu), max(memory, peak)
				if ripgrep != "" {
					_, cpu, _ = measure(b, ripgrep, "-j1", "-c", "-F", "-f", patterns, input)
					theirs = min(theirs, cpu)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds(), "cpu-s")
			b.ReportMetric(memory, "peak-MB")
			if ripgrep != "" {
				b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-ripgrep")
			}
		})
	}
}
