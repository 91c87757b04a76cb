//go:build unix

package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// These inputs have the mix of real openshift-tests runs, which is what makes those
// slow: thousands of tests, and one line in twenty that some rule matches. No line repeats.

var e2eWords = strings.Fields(
	"volume route replica secret image claim endpoint policy quota template build snapshot service token mount probe")

// e2eTest is one test of a long suite.
type e2eTest struct {
	*rand.Rand
	name string
	at   time.Time
}

func newE2ETest(i int) *e2eTest {
	t := &e2eTest{Rand: rand.New(rand.NewPCG(uint64(i), 0)), at: time.Unix(1_767_600_000+int64(i), 0).UTC()}
	t.name = t.fill("[sig-WORD] WORD [Testpattern: Dynamic WORD (default fs)] " +
		"should keep the WORD of a WORD when its WORD is deleted ID [Suite:openshift/conformance/parallel]")
	return t
}

// fill puts a new value in place of each of a line's words in capitals.
func (t *e2eTest) fill(line string) string {
	t.at = t.at.Add(time.Duration(t.IntN(50_000)) * time.Microsecond)
	for strings.Contains(line, "WORD") || strings.Contains(line, "ID") {
		line = strings.Replace(line, "WORD", e2eWords[t.IntN(len(e2eWords))], 1)
		line = strings.Replace(line, "ID", fmt.Sprintf("%05x", t.IntN(1<<20)), 1)
	}
	return strings.NewReplacer("KLOG", t.at.Format("I0102 15:04:05.000000 1781"), "TIME", t.at.Format(time.RFC3339)).Replace(line)
}

func (t *e2eTest) lines(count int, from []string) string {
	var text strings.Builder
	for range count {
		text.WriteString(t.fill(from[t.IntN(len(from))]) + "\n")
	}
	return text.String()
}

const e2eEvent = `time="TIME" level=info msg="event interval matches Expected" ` +
	`locator="{Kind map[hmsg:IDID namespace:e2e-WORD-ID node:worker-ID pod:WORD-ID]}" message="{`

var (
	quietLines = []string{
		`KLOG exec_util.go:84] ExecWithOptions: execute(https://api.example.com:6443` +
			`/api/v1/namespaces/e2e-WORD-ID/pods/WORD-ID/exec?command=%2Fbin%2Fsh&container=WORD)`,
		`KLOG client.go:288] Running 'oc --namespace=e2e-WORD-ID get WORD WORD-ID -o yaml'`,
		`KLOG WORD.go:216] WORD "WORD-ID" is not ready yet, and can't be used`,
		`time="TIME" level=info msg="checking whether the WORD of WORD-ID has changed" test=WORD`,
		"  STEP: Creating a WORD for the WORD @ TIME",
		"  link: https://prow.example.com/view/gs/results/logs/periodic-ci-shop-main-nightly-e2e-aws-ovn-upgrade/IDIDID/artifacts",
		"- run: \"IDIDID\"",
		"\t/go/src/example.com/shop/test/WORD/WORD.go:226 +0xID",
		"",
	}
	matchedLines = []string{
		e2eEvent + `Unhealthy  Readiness probe failed: Get \"http://10.128.2.7:8080/ID\": ` +
			`dial tcp 10.128.2.7:8080: connect: connection refused map[count:3 firstTimestamp:TIME reason:Unhealthy]}"`,
		e2eEvent + `FailedScheduling  0/6 nodes are available: 3 node(s) had untolerated taint {WORD: ID}. ` +
			`map[count:2 reason:FailedScheduling]}"`,
		e2eEvent + `BackOff  Back-off restarting failed container WORD in pod WORD-ID_e2e-WORD-ID(ID-ID) map[count:9 reason:BackOff]}"`,
		`waiting for the WORD to finish {Disruption map[backend:WORD-ID connection:reused]}...`,
	}
	upgradeLines = append([]string{
		`KLOG upgrade.go:561] cluster upgrade is Failing: Cluster operators console, ingress are not available`,
		`KLOG upgrade.go:561] cluster upgrade is Progressing: Unable to apply 4.22.0-ID: the cluster operator console is not available`,
	}, quietLines[:3]...)
	dumpedObject = `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"WORD-ID"},"spec":{` +
		strings.Repeat(`"WORD-ID":"WORD",`, 60) + `"size":1}}`
)

const (
	e2eFailure = "fail [example.com/shop/test/WORD.go:189]: Expected the WORD WORD-ID to have 2 replicas, and it has 1"
	e2eEnd     = "error: suite failed\n" + `{"component":"entrypoint","error":"wrapped process failed: exit status 1","level":"error"}` + "\n"
)

// e2eOutput writes what the suite prints while one test runs.
func e2eOutput(w io.Writer, i int) {
	t := newE2ETest(i)
	fmt.Fprintf(w, "started: 0/%d/90000 %q\n\n%s%s", i, t.name, t.lines(9, quietLines), t.lines(t.IntN(5)/2, matchedLines))
	if i%25 == 0 {
		fmt.Fprintln(w, t.fill(dumpedObject))
	}
	result := "passed"
	if i%200 == 0 {
		result = "failed"
		fmt.Fprintln(w, t.fill(e2eFailure))
	}
	fmt.Fprintf(w, "\n%s: (%ds) %s %q\n\n", result, t.IntN(60), t.at.Format("2006-01-02T15:04:05"), t.name)
}

// e2eCase writes a test's case. A few failed upgrades hold nearly half of the file's bytes.
func e2eCase(w io.Writer, i int) {
	t := newE2ETest(i)
	element := func(name, text string) {
		fmt.Fprintf(w, "        <%s>", name)
		_ = xml.EscapeText(w, []byte(text))
		fmt.Fprintf(w, "</%s>\n", name)
	}
	fmt.Fprintf(w, t.fill(`    <testcase name=%q time="10.6" start-time="TIME" end-time="TIME" `+
		`lifecycle="blocking" source-image="tests" source-commit="IDIDIDIDIDIDIDID">`)+"\n", t.name)
	switch {
	case i%700 == 0:
		element("failure", t.fill(e2eFailure))
		element("system-out", t.lines(2500, upgradeLines))
	case i%2 == 0:
		fmt.Fprintln(w, t.fill(`        <skipped message="skip [test/WORD.go:121]: Driver WORD doesn&#39;t support WORD -- skipping"></skipped>`))
		element("system-out", t.lines(2, quietLines))
	}
	fmt.Fprint(w, "        <properties>\n",
		`            <property name="lifecycle" value="blocking"></property>`,
		"\n        </properties>\n    </testcase>\n")
}
