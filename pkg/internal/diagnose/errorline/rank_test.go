package errorline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

const (
	exit     = "make: *** [Makefile:64: e2e] Error 1"
	alarming = "the widget upload is broken somehow"
	plain    = "the widget upload is under way"
	first    = "error: the blue widget lacks a spring"
	second   = "error: the yellow gadget lacks a lever"
)

func filler(n int) string { return strings.TrimSpace(strings.Repeat("copied a.txt\n", n)) }

func rank(t *testing.T, green baseline.Lines, lines ...string) []Candidate {
	t.Helper()
	ranked := Rank(readtest.Read(t, strings.Join(lines, "\n")+"\n"), "", green)
	require.NotEmpty(t, ranked)
	return ranked
}

func TestOfTwoNeighboursTheLikelierWinsInEitherOrder(t *testing.T) {
	for name, test := range map[string]struct{ likelier, other string }{
		"an alarming word":               {alarming, plain},
		"an error's form":                {first, alarming},
		"a logger's level":               {"level=error msg=" + plain, alarming},
		"a fatal level":                  {"level=fatal msg=the blue widget lacks a spring", "level=error msg=the yellow gadget lacks a lever"},
		"a place in a source file":       {"cart.rb:12: the cart total is broken somehow", alarming},
		"a place further on":             {alarming + " at cart.rb line 12", alarming},
		"a word that says why":           {"the widget spring is missing somehow", alarming},
		"a catch-all rule":               {"error: pod web-1 is waiting: CrashLoopBackOff", first},
		"a rule for what may pass":       {"Throttling: Rate exceeded", "error: the widget spring is missing somehow"},
		"a rule for what stays":          {"error: VcpuLimitExceeded: You have requested more vCPU capacity", "error: Throttling: Rate exceeded"},
		"not a warning":                  {alarming, "level=warning msg=" + alarming},
		"not known noise":                {alarming, "error: pods web: the object has been modified"},
		"not what calls itself harmless": {alarming, alarming + ", ignoring"},
		"not a deprecation":              {alarming, alarming + ", and deprecated"},
		"not a dumped reply":             {alarming, `reply was "widget": "broken", "spring": 1, "lever": 2, "hinge": 3, "cog": 4, "axle": 5`},
		"not what will be retried":       {alarming, alarming + ", retrying"},
		"not a count of failures":        {first, "error: 2 specs failed, spring lever gadget"},
		"not words that any failure has": {first, "error: it is false"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, pair := range [][]string{{test.likelier, test.other}, {test.other, test.likelier}} {
				best := rank(t, nil, pair[0], pair[1], exit)[0]
				assert.Equal(t, test.likelier, pair[best.At.Line-1])
				assert.True(t, best.IsError)
			}
		})
	}
}

func TestALineIsJudgedByItsPlace(t *testing.T) {
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"the last block of errors":          {[]string{first, filler(10), second, exit}, second},
		"the first error of a block":        {[]string{first, second, exit}, first},
		"not the clean-up's":                {[]string{first, filler(100), exit, second}, first},
		"the first exit counts":             {[]string{first, exit, second, exit}, first},
		"a repeat counts where it was last": {[]string{first, filler(10), second, filler(10), first, exit}, first},
		"a clear error, however far":        {[]string{first, filler(5000), exit}, first},
		"one alarming word, when near":      {[]string{alarming, filler(5), exit}, alarming},
		"but not when far":                  {[]string{alarming, filler(200), exit}, ""},
		"a known cause, however far":        {[]string{"Throttling: Rate exceeded", filler(5000), second, exit}, "Throttling: Rate exceeded"},
		"below a heading":                   {[]string{"* What went wrong:", "", plain, exit}, plain},
		"echoed before the script's exit":   {[]string{"+ echo '" + plain + "'", plain, "+ exit 1"}, plain},
		"but not before another command":    {[]string{"+ echo '" + plain + "'", plain, "+ upload", "+ exit 1"}, ""},
		"not a table's row": {
			[]string{alarming, "NAME COLOUR PHASE", "blue-widget-spring blue Failed and idle", filler(1), exit}, alarming,
		},
		"not a table's first row":    {[]string{"NAME COLOUR PHASE", "blue-widget-spring blue Failed and idle", exit}, ""},
		"not what Ansible ignores":   {[]string{first, "...ignoring", second, exit}, second},
		"not what the step got past": {[]string{first, "configmap/settings created", alarming, exit}, alarming},
		"not a file that the failure left unwritten": {
			[]string{first, "exit status 1", filler(10), "scp: /tmp/results/a.xml: No such file or directory", exit}, first,
		},
		"but a missing command, after a catch-all's match": {
			[]string{"curl: (6) Could not resolve host: downloads.example.com", filler(20), "run.sh: line 4: jq: command not found",
				exit}, "run.sh: line 4: jq: command not found",
		},
		"not what the clean-up runs into": {[]string{first, "+ collect_logs", filler(20), second, filler(1), exit}, first},
		"a clean-up long before is none":  {[]string{first, "+ cleanup", filler(400), second, filler(1), exit}, second},
		"not a known cause that the script got far past": {
			[]string{"go: updates to go.mod needed", filler(300), "Error: bad file 'a.yaml': did not find expected node"},
			"Error: bad file 'a.yaml': did not find expected node",
		},
		"not a probe that CMake expects to fail": {[]string{"src.c:3:10: error: no fast_copy", "-- Configuring done", second, exit}, second},
		"below a subheading":                     {[]string{"Issues:", "Links", plain, exit}, plain},
		"make's own error": {
			[]string{"make: *** No rule to make target 'x'.  Stop."}, "make: *** No rule to make target 'x'. Stop.",
		},
		"any error of a Go module": {
			[]string{"go: example.com/a@v1.0.0: 410 Gone", filler(30), exit}, "go: example.com/a@v1.0.0: 410 Gone",
		},
		"what failed, where nothing says why": {
			[]string{"error: linking with the widget linker failed: exit status: 1", filler(800), exit},
			"error: linking with the widget linker failed: exit status: 1",
		},
		"but not a bare count":    {[]string{"error: 2 tests failed", exit}, ""},
		"not a diff's hunk":       {[]string{"@@ -1,2 +1,2 @@", " " + first, "-" + second, exit}, ""},
		"not the help text":       {[]string{alarming, "Flags:", "      --strict   error: fail if a widget is invalid", exit}, alarming},
		"not the underlined code": {[]string{alarming, `return errors.New("invalid widget")`, "       ^", exit}, alarming},
		"an error after a meter": {
			[]string{"0 --:--:-- 0curl: (7) Failed to find a widget host", exit}, "0 --:--:-- 0curl: (7) Failed to find a widget host",
		},
		"not a traced command": {[]string{"+ upload --on-error fail", exit}, ""},
		"not a stack frame":    {[]string{"at shop.Failure.error(Failure.java:12)", exit}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got string
			if best := rank(t, nil, test.lines...)[0]; best.IsError {
				got = best.Text
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestEveryClueHasANameAndADoc(t *testing.T) {
	names := map[string]bool{}
	for _, clue := range clues {
		assert.False(t, names[clue.name], "two clues are called %s", clue.name)
		assert.True(t, strings.HasSuffix(clue.doc, "."), clue.name)
		names[clue.name] = true
	}
}

func TestGreenRuns(t *testing.T) {
	green := baseline.Lines{}
	require.NoError(t, green.Add(strings.NewReader(second+" 17\n"+filler(1))))
	lines := []string{first, filler(10), second + " 42", exit}
	assert.Equal(t, lines[2], rank(t, nil, lines...)[0].Text)
	ranked := rank(t, green, lines...)
	assert.Equal(t, first, ranked[0].Text)
	for _, line := range ranked {
		assert.False(t, line.IsError && line.Text == lines[2], "what green runs print is no reason")
	}

	const known = "error: VcpuLimitExceeded: You have requested more vCPU capacity"
	require.NoError(t, green.Add(strings.NewReader(known)))
	assert.Equal(t, plain, rank(t, green, known, plain, exit)[0].Text, "a green run outranks a rule")
	assert.Equal(t, alarming, rank(t, green, alarming, filler(5000), exit)[0].Text, "however far from the exit")

	assert.False(t, rank(t, nil, filler(3), plain, exit)[0].IsError)
	best := rank(t, green, filler(3), plain, exit)[0]
	assert.Equal(t, plain, best.Text, "what no green run prints needs no alarming word")
	assert.True(t, best.IsError)
}

func TestOnlyTheStepsOwnLinesAreRanked(t *testing.T) {
	file := readtest.Read(t, "Logs for container test in pod e2e-a:\n"+first+"\nLogs for container test in pod e2e-b:\n"+second+"\n")
	for step, want := range map[string]string{"e2e-a": first, "e2e-b": second} {
		ranked := Rank(file, step, nil)
		require.Len(t, ranked, 1)
		assert.Equal(t, want, ranked[0].Text)
	}
}

func TestAMessageTakesInTheLinesThatContinueIt(t *testing.T) {
	long := strings.Repeat("\n  in the left hinge", 20)
	for text, want := range map[string]string{
		"error: could not apply:\n\nno spring\nno lever": "error: could not apply:\n\nno spring",
		"error: no answer from:\n192.0.2.7:623":          "error: no answer from:\n192.0.2.7:623",
		"error: no answer from:\n+ sleep 1":              "error: no answer from:",
		first + "\n  in the left hinge\ncopied a.txt":    first + "\n  in the left hinge",
		first + long + "\ncopied a.txt\n" + filler(99):   first + long,
	} {
		assert.Equal(t, want, rank(t, nil, text, exit)[0].Message)
	}
}

func TestEvidenceHasOnlyTrueNeighbours(t *testing.T) {
	evidence := rank(t, nil, filler(100), "before", first, "after", filler(100), exit)[0].Evidence()
	assert.Equal(t, 102, evidence.Line)
	assert.Equal(t, first, evidence.Text)
	assert.Equal(t, []string{"copied a.txt", "copied a.txt", "before"}, evidence.Before)
	assert.Equal(t, []string{"after", "copied a.txt", "copied a.txt"}, evidence.After)
}

func TestTheExitIsTheInnermostThatNamesACommand(t *testing.T) {
	const inner = "hack/gen.sh failed with exit code 3"
	assert.Equal(t, inner, Exit(readtest.Read(t, first+"\n"+inner+"\n"+exit), "").Text)
	assert.Equal(t, exit, Exit(readtest.Read(t, inner+"\n"+filler(20)+"\n"+exit), "").Text)
	assert.Nil(t, Exit(readtest.Read(t, first), ""))
}

func TestWithNoErrorTheLastLineComesFirst(t *testing.T) {
	assert.Equal(t, plain, rank(t, nil, "the gadget upload went fine", plain, exit, "the cache was saved")[0].Text)
}

func TestPolled(t *testing.T) {
	for name, test := range map[string]struct {
		round  string
		rounds int
		want   string
	}{
		"the command that a loop runs": {"+ oc get widget blue\n+ sleep 10", 5, "oc get widget blue"},
		"over the line that it prints": {"+ oc get widget blue\nwaiting for the widget", 5, "oc get widget blue"},
		"that line, without a trace":   {"waiting for the widget", 5, "waiting for the widget"},
		"twice is no loop":             {"+ oc get widget blue\n+ sleep 10", 2, ""},
		"a loop that does not wait":    {"+ cp a.txt out/\ncopied a.txt", 5, ""},
		"a loop that only sleeps":      {"+ sleep 10", 5, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got string
			if line := Polled(readtest.Read(t, strings.Repeat(test.round+"\n", test.rounds)+exit), ""); line != nil {
				got = line.Message
			}
			assert.Equal(t, test.want, got)
		})
	}
}
