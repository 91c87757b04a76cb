package diagnose

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

const goTestPassed = "=== RUN   TestAdd\n--- PASS: TestAdd (0.00s)\nPASS\nok  \texample.com/w\t0.002s"

func categoryOf(t *testing.T, lines ...string) report.Category {
	t.Helper()
	result := run{log(lines...)}.diagnose(t)
	if len(result.Causes) == 0 {
		return report.None
	}
	return result.Causes[0].Category
}

// Each text is what the program printed when it was run to failure.
func TestAFailedProgramIsNeverHealthy(t *testing.T) {
	for program, output := range map[string]string{
		"npm":        `npm error Missing script: "lint"`,
		"make":       "Makefile:2: *** missing separator.  Stop.",
		"tar":        "gzip: stdin: not in gzip format\ntar: Child returned status 1\ntar: Error is not recoverable: exiting now",
		"bash":       "run.sh: line 3: syntax error: unexpected end of file",
		"sha256sum":  "f: FAILED\nsha256sum: WARNING: 1 computed checksum did NOT match",
		"base64":     "base64: invalid input",
		"cmp":        "a b differ: char 1, line 1",
		"diff":       "1c1\n< 1\n---\n> 2",
		"diff -q":    "Files a and b differ",
		"diff -u":    "--- a\n+++ b\n@@ -1 +1 @@\n-1\n+2",
		"git status": " M a.txt",
		"git commit": "On branch main\nnothing to commit, working tree clean",
		"perl":       "no widgets left at -e line 1.",
		"python":     "coverage is 61%, below 80%",
		"json.tool":  "Expecting property name enclosed in double quotes: line 1 column 2 (char 1)",
		"sort":       "sort: -:2: disorder: a",
		"grep":       "Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.",
		"assert":     "a.out: a.c:2: main: Assertion `1==2' failed.",
		"unittest":   "AssertionError: 1 != 2\n\n-----\nRan 1 test in 0.001s\n\nFAILED (failures=1)",
		"a cut test": "=== RUN   TestHangs",
	} {
		t.Run(program, func(t *testing.T) {
			assert.NotEqual(t, report.None, categoryOf(t, output), "alone")
			assert.NotEqual(t, report.None, categoryOf(t, goTestPassed, output), "after a passing test")
		})
	}
}

// Each text is what the program printed when it succeeded.
func TestASuccessfulProgramIsNeverAFailure(t *testing.T) {
	for program, output := range map[string]string{
		"make, a guard":        `test -f w.c || (echo "ERROR: w.c is missing"; exit 1)`,
		"make, a condition":    `if [ -f x ]; then echo "error: x must not exist" >&2; exit 1; fi`,
		"make, a compiler":     "gcc -Werror -Wfatal-errors -o error error.c",
		"make, ignoring":       "rm old.o\nrm: cannot remove 'old.o': No such file or directory\nmake: [Makefile:2: a] Error 1 (ignored)\nbuilt",
		"npm":                  "\n> a@1.0.0 lint\n> true || echo error: lint failed\n",
		"bash -x":              "+ echo 'a not found, creating it'\na not found, creating it\n+ touch a",
		"gcc":                  "a.c:2:40: warning: bad format [-Wformat=]\n    2 | printf(\"error: cannot open %d\", 1L);\n      |        ~^",
		"git log":              "commit 79f28fa\nAuthor: a <a@example.com>\nDate:   Fri Jan 1 06:41:02 2027\n\n    Fix the error: cannot open",
		"git diff":             "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-1\n+error: two",
		"git log --oneline":    "af6cc2c Fix the error: cannot open",
		"git commit":           "[main 79f28fa] Fix crash: invalid input is not rejected\n 1 file changed, 1 insertion(+), 1 deletion(-)",
		"gzip --help":          "Usage: gzip [OPTION]...\n\n      --synchronous synchronous output (safer if system crashes, but slower)",
		"jq":                   "{\n  \"errors\": [],\n  \"failed\": 0,\n  \"error\": null\n}",
		"ls":                   "total 0\n-rw-r--r-- 1 root root 0 Jan  1 06:41 error",
		"Test::More, no tally": "1..1\nok 1 - Error: bad input is refused",
	} {
		t.Run(program, func(t *testing.T) {
			noFailure := []report.Category{report.None, report.Unknown}
			assert.Contains(t, noFailure, categoryOf(t, output), "alone")
			assert.Contains(t, noFailure, categoryOf(t, goTestPassed, output), "after a passing test")
		})
	}
}

func TestARunnersVerdictOutranksTheLinesAboveIt(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"t.py\", line 4, in test_a\nZeroDivisionError: division by zero\nok\n"
	for runner, output := range map[string]string{
		"node:test": "# Subtest: Error: fails when empty\nok 1 - Error: fails when empty\n1..1\n# pass 1\n# fail 0\n# duration_ms 35.8",
		"unittest":  "test_a (t.T.test_a) ... ERROR:root:handled\n" + traceback + "\n-----\nRan 1 test in 0.047s\n\nOK",
		"doctest":   "Expecting:\n" + traceback + "1 passed and 0 failed.\nTest passed.",
		"prove":     "error: cannot open x at t/a.t line 1.\nt/a.t .. ok\nAll tests successful.\nFiles=1, Tests=1,  2 secs\nResult: PASS",
		"go test":   goTestPassed + "\n?   \texample.com/w/cmd\t[no test files]\nmake: Leaving directory '/src'",
	} {
		assert.Equal(t, report.None, categoryOf(t, output), runner)
	}
}

func TestTextBelowAPastedLogIsNotPartOfIt(t *testing.T) {
	const fence, strange = "```", "coverage is 61%, below 80%"
	assert.Equal(t, report.None, categoryOf(t, fence, goTestPassed, fence, "Any idea?"))
	assert.Equal(t, report.Unknown, categoryOf(t, fence, goTestPassed, strange, fence, "Any idea?"))
	assert.Equal(t, report.Unknown, categoryOf(t, goTestPassed, fence, fence, strange))
}

func TestASuccessCoversOnlyEarlierLines(t *testing.T) {
	const strange = "coverage is 61%, below 80%"
	assert.Equal(t, report.None, categoryOf(t, goTestPassed, strange, goTestPassed))
	assert.Equal(t, report.None, categoryOf(t, strange, pods(running("shop", "web-0"))))
	assert.Equal(t, report.None, categoryOf(t, goTestPassed, "NAME  READY  SECRET\nweb-tls  True  web-tls"))

	cause := run{log(goTestPassed, strange)}.diagnose(t).Causes[0]
	assert.Equal(t, report.Unknown, cause.Category)
	assert.Equal(t, strange, cause.Evidence.Text)
}
