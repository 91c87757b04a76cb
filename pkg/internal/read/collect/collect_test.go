package collect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
	"github.com/whyred/whyred/pkg/internal/rules"
)

const exit = "make: *** [Makefile:64: e2e] Error 1\n"

func filler(n int) string { return strings.Repeat("copied a.txt\n", n) }

// distinct is n times an error and what follows it. The errors differ in their words, so none is folded into another.
func distinct(n int, after string) string {
	var log strings.Builder
	for i := range n {
		word := strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(i))
		log.WriteString("error: widget " + word + " lacks a spring\n" + after)
	}
	return log.String()
}

func kept(file *observation.File) (texts []string) {
	for _, line := range file.Output {
		texts = append(texts, line.Text)
	}
	return texts
}

func TestOutputKeepsErrorsAndWhatPrecedesAnExitOrTheEnd(t *testing.T) {
	gap := filler(200)
	texts := kept(readtest.Read(t, "far from all\n"+gap+"before the error\nerror: no spring\nafter the error\n"+gap+
		"before the exit\n"+filler(20)+exit+gap+"before the end\n"+filler(20)))
	assert.Subset(t, texts, []string{"before the error", "error: no spring", "after the error", "before the exit", "before the end"})
	assert.NotContains(t, texts, "far from all")
}

func TestKeptOutputStaysBounded(t *testing.T) {
	for name, after := range map[string]string{"endless errors": "", "endless exits": exit} {
		t.Run(name, func(t *testing.T) {
			file := readtest.Read(t, "error: the first\n"+distinct(3000, "")+"before the first exit\n"+exit+
				distinct(10_000, after)+"error: the last\n")
			assert.Less(t, len(file.Output), 3000)
			assert.Subset(t, kept(file), []string{"error: the first", "before the first exit", "error: the last"})
			assert.True(t, slices.IsSortedFunc(file.Output, func(a, b observation.Line) int { return a.At.Seq - b.At.Seq }))
		})
	}
}

func TestALongLineIsKeptShort(t *testing.T) {
	file := readtest.Read(t, strings.Repeat("error: "+strings.Repeat("widget ", 5000)+"\n", 5))
	require.NotEmpty(t, file.Output)
	for _, text := range kept(file) {
		assert.Less(t, len(text), 4096)
	}
}

func TestErrorsThatDifferOnlyInNumbersAreCounted(t *testing.T) {
	var log string
	for i := range 100 {
		log += fmt.Sprintf("error: widget %d lacks a spring\n", i)
	}
	first := readtest.Read(t, log+filler(100)).Output[0]
	assert.Equal(t, []int{100, 1, 100}, []int{first.Count, first.At.Line, first.Last.Line})
}

func TestATestsOutputIsNotTheSteps(t *testing.T) {
	texts := kept(readtest.Read(t, "=== RUN   TestA\nerror: asked for\n--- PASS: TestA (1.00s)\nerror: no spring\n"+exit))
	assert.Contains(t, texts, "error: no spring")
	assert.NotContains(t, texts, "error: asked for")
}

func TestKeptOutputIsRedacted(t *testing.T) {
	texts := strings.Join(kept(readtest.Read(t, "error: login failed with password=correct-horse-9\n"+exit)), "\n")
	assert.Contains(t, texts, "login failed")
	assert.NotContains(t, texts, "correct-horse-9")
}

func TestMarkersStayBoundedAndTheLastIsKept(t *testing.T) {
	const rounds = 3000
	markers := readtest.Read(t, distinct(rounds, "configmap/settings created\n")).Markers
	require.NotEmpty(t, markers)
	assert.Less(t, len(markers), rounds/2)
	assert.Equal(t, 2*rounds, markers[len(markers)-1].At.Line)
}

func TestAnAnchoredPatternMatchesTheMessageOfEveryLogger(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ours.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`version: 1
rules:
  - id: ours
    category: ci-infrastructure
    summary: No spring
    match: '^Widget lacks a spring'
    examples: {match: '{"level":"error","msg":"Widget lacks a spring"}', no_match: other}
`), 0o600))
	set, err := rules.Load([]string{path}, time.Time{})
	require.NoError(t, err)

	for line, want := range map[string]bool{
		`Widget lacks a spring`:                                                   true,
		`level=error msg="Widget lacks a spring"`:                                 true,
		`{"error":"exit status 1","level":"error","msg":"Widget lacks a spring"}`: true,
		`{"severity": "ERROR", "message": "Widget lacks a spring"}`:               true,
		`{"level":"error","errmsg":"other","msg":"Widget lacks a spring"}`:        true,
		`{"level":"error","msg":"","error":"Widget lacks a spring"}`:              true,
		`{"level":"error","err":"Widget lacks a spring"}`:                         true,
		`{"level":"error","msg":"No Widget lacks a spring"}`:                      false,
		`{"level":"error","msg":"Failed","error":"Widget lacks a spring"}`:        false,
	} {
		file := read.File(t.Context(), set, "log.txt", "", strings.NewReader(line+"\n"))
		matched := slices.ContainsFunc(file.Observations, func(o *observation.Observation) bool { return o.Rule.ID == "ours" })
		assert.Equal(t, want, matched, line)
	}
}

func TestACaptureInAUsersRuleSetsNoFact(t *testing.T) {
	var captures string
	for _, name := range []string{"aspect", "value", "container", "code", "node", "object", "last_line", "logging_pod", "installer"} {
		captures += ` (?P<` + name + `>\w+)`
	}
	words := strings.Repeat(" word", strings.Count(captures, " "))
	path := filepath.Join(t.TempDir(), "ours.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `version: 1
rules:
  - {id: our-context, kind: context, match: '^announcing%[1]s', examples: {match: 'announcing%[2]s', no_match: other}}
  - {id: our-cause, category: ci-infrastructure, summary: 'No spring on {node}', match: '^springless%[1]s',
     examples: {match: 'springless%[2]s', no_match: other}}
`, captures, words), 0o600))
	set, err := rules.Load([]string{path}, time.Time{})
	require.NoError(t, err)

	file := read.File(t.Context(), set, "log.txt", "", strings.NewReader("announcing"+words+"\nspringless"+words+"\n"+exit))
	require.Len(t, file.Observations, 2)
	for _, o := range file.Observations {
		assert.Equal(t, "word", o.Values["node"], "%s: captures fill templates", o.Rule.ID)
		assert.Zero(t, o.Facts, o.Rule.ID)
	}
	require.NotEmpty(t, file.Output)
	for _, line := range file.Output {
		assert.Zero(t, line.Facts, line.Text)
	}
}

func TestACaptureInTheCatalogueSetsAFactUntilItIsForgotten(t *testing.T) {
	file := readtest.Read(t, `==== START logs for container web of pod shop/web-0 ====
Back-off restarting failed container proxy in pod db-0_shop(1234)
==== END logs for container web of pod shop/web-0 ====
`+exit)
	require.Len(t, file.Observations, 2)
	assert.Equal(t, observation.Facts{Container: "proxy", Object: "db-0", LoggingPod: "web-0"}, file.Observations[0].Facts)
	assert.Zero(t, file.Observations[1].Facts)
}

func TestWhatPassingTestsPrintIsFoldedAndCountedExactly(t *testing.T) {
	const denial = `admission webhook "a.example.com" denied the request: no`
	var log strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&log, "=== RUN TestA%d\n%s\n--- PASS: TestA%[1]d (0.00s)\n", i, denial)
	}
	file := readtest.Read(t, log.String()+denial+"\n")
	require.Len(t, file.Observations, 2)
	passed, own := file.Observations[0], file.Observations[1]
	assert.True(t, passed.FromPassingTest)
	assert.Equal(t, []int{2000, 2, 5999}, []int{passed.Count, passed.First.Line, passed.Last.Line})
	assert.False(t, own.FromPassingTest)
	assert.Empty(t, file.Gaps)
}

func TestAContextIsTheLatestAndIsRedacted(t *testing.T) {
	o := readtest.Only(t, "Waiting for the first thing\nWaiting for login with password=Made9UpWord4Tests\n"+
		"error: timed out waiting for the condition\n")
	assert.Equal(t, "login with password=[REDACTED]", o.Values["awaited"])
}
