package message

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func reasonOf(output string) string {
	block := Lines(output)
	var lines Block
	for _, span := range FindFailure(block).Spans {
		lines = append(lines, block[span.Start:span.End]...)
	}
	return Parse(lines.String()).String()
}

func TestTheAssertionOutranksWhatSurroundsIt(t *testing.T) {
	const testify = "a_test.go:8:\n    Error Trace: a_test.go:8\n    Error:       the cart is empty\n"
	for output, want := range map[string]string{
		"a_test.go:7: creating\na_test.go:8: got 3\na_test.go:9: done":                        "got 3",
		"a_test.go:7: error reading, will retry\na_test.go:8: got 3":                          "got 3",
		"  a_test.go:7: bad diff:   (\nDEBUG stray\n      - a\n      + b\n        )":          "bad diff; - a + b",
		"a_test.go:7: got 3\na_test.go:8: got 4":                                              "got 3; got 4",
		"a_test.go:7: got 3\npanic.go:523: *** FAILED\nhelp_test.go:1: status error: stopped": "got 3",
		"a_test.go:7: got 3\nhelp.go:1: dumping the pods\nhelp.go:2: cannot list them":        "got 3",
		"a_test.go:7: got 3\na_test.go:8: log of web-0:\n    panic: in the pod":               "got 3",
		"a_test.go:7: failed once\n" + testify + "a_test.go:9: failed to delete it":           "the cart is empty",
		"a_test.go:8: got 3\npanic: no spring":                                                "panic: no spring",
		"a_test.go:8: the cart has 3 items\na_test.go:9: cleaning up":                         "the cart has 3 items",

		"[FAILED] no spring\nIn [It] at: a.go:1\n[FAILED] no clean-up\nIn [AfterEach] at: a.go:2":   "no spring",
		"fail [a.go:1]: Interrupted by User\nfail [a.go:2]: no spring\nGinkgo exit error 1: exit 1": "no spring",
		"fail [a.go:2] A node timeout occurred and then the following failure was recorded in the timedout node before it exited:\n" +
			"no spring\nfail [a.go:1]: A node timeout occurred": "no spring",
		"Jul 19 11:07:14.402: FAIL: no spring\nSTEP: Collecting events": "no spring",
		"[TIMEDOUT] A node timeout occurred\nIn [It] at: a.go:1\n[FAILED] A node timeout occurred and then the following " +
			"failure was recorded in the timedout node before it exited:\nno spring\nIn [It] at: a.go:2": "no spring",
	} {
		assert.Equal(t, want, reasonOf(output), output)
	}
}

// printedLines are lines of every test grammar. Logs are cut, pasted and interleaved, so any may follow any other.
const printedLines = `a_test.go:8:|a_test.go:9: got 3|case.go:1: failed in step 1-a|case.go:2: --- a|Error Trace: a.go:1|Error: Not ` +
	`equal:|Error:|` +
	`expected: 3|actual  : 4|got:|want:|Diff:|Messages: why|Messages:|Received unexpected error:|Panic value: x|Expected|<int>: 3|` +
	`to equal|` +
	`<*errors.errorString>:|<*errors.errorString>: {|s: "x",|{|}|[|]|occurred|to be nil|Unexpected error:|Timed out after 1.0s.|` +
	`The function passed to Eventually failed at a.go:1 with:|At one point, however, x|the missing elements were|Gomega truncated this|` +
	`[FAILED] x|[FAILED]|[PANICKED] Test Panicked|Test Panicked|[FAILED] in [It] - a.go:1|In [It] at: a.go:1|Full Stack Trace|` +
	`/src/a.go:1|` +
	`Timeline >>|<< Timeline|FAIL: x|fail [a.go:1]: x|fail [:0]:|panic: x|fatal error: x|panic: test timed out after 1s|running tests:|` +
	`goroutine 1 [running]:|a.TestA()|/src/a_test.go:1 +0x1|WARNING: DATA RACE|Read at 0x1 by goroutine 1:|==================|` +
	`goleak: found unexpected goroutines:|[Goroutine 1 in x:|mismatch (-want +got):|a.B{|- x|+ y|-|@@ x|stdout:|stderr:|error: x|:|` +
	`E|E   assert 1 == 2|E   assert 'a...' == 1|E   Differing items:|a.py:1: in f|a.py:1: KeyError|--- Captured log|` +
	`Traceback (most recent call last):|File "a.py", line 1, in f|KeyError: x|AssertionError|at f (a.js:1:2)|Caused by: x|Caused by: |` +
	`expect(a).toBe(b)|- Expected|java.lang.AssertionError:|thread 'a' panicked at a.rs:1:2:|thread 'a' panicked at 'x|x', a.rs:1:2|` +
	`+ Exception Group Traceback (most recent call last):|+-|Cause:|[cause]: x|a: <|"a" err=<|>|a, got:|...1 frames elided...|` +
	`E pod/a reason/B x|E a/b |2 things failed:|…|||`

func TestNoOrderOfLinesBreaksAGrammar(t *testing.T) {
	lines := strings.Split(printedLines, "|")
	random := rand.New(rand.NewPCG(18, 18))
	for range 4000 {
		var block Block
		// Lines of one printer stand together in the list.
		near := random.IntN(len(lines))
		for range 1 + random.IntN(7) {
			at := (near + random.IntN(12)) % len(lines)
			if random.IntN(3) == 0 {
				at = random.IntN(len(lines))
			}
			block = append(block, strings.TrimRight(strings.Repeat("    ", random.IntN(5)/2)+lines[at], " "))
		}
		require.NotPanics(t, func() {
			found := FindFailure(block)
			for _, span := range found.Spans {
				_, _ = block[span.Start:span.End:len(block)], block[found.Key]
			}
			_, taken := Read(block)
			_ = block[:taken:len(block)]
			m := Parse(block.String())
			_, _, _ = m.Quote(60), m.Key(), Original(m)
		}, "%q", block)
	}
}
