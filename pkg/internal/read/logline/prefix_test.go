package logline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func noRules(*Line) bool { return false }

func withoutPrefix(text string, known func(*Line) bool) string {
	cleaner := Cleaner{Prefix: FindPrefix([]byte(text), known)}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(string(cleaner.Unwrap([]byte(line))) + "\n")
	}
	return out.String()
}

func TestLabelsMayDifferFromLineToLine(t *testing.T) {
	const want = "one\n  two\n\nfour\n"
	for name, text := range map[string]string{
		"services": "db-1     | one\nrunner-1 |   two\ndb-1     |\nrunner-1 | four\n",
		"pods":     "web-5d8 app one\ndb-0 pg   two\nweb-5d8 app \ndb-0 pg four\n",
		"streams": "2026-03-01T10:00:01Z 01O one\n2026-03-01T10:00:01Z 01E   two\n2026-03-01T10:00:02Z 01O \n" +
			"2026-03-01T10:00:03Z 01E four\n",
		"steps": "a\tSet up\t\ufeff2026-03-01T10:00:01Z one\na\tSet up\t2026-03-01T10:00:01Z   two\n" +
			"a\tRun go test\t2026-03-01T10:00:02Z \na\tRun go test\t2026-03-01T10:00:03Z four\n",
		"grep context": "9-one\n10:  two\n11-\n12-four\n",
	} {
		assert.Equal(t, want, withoutPrefix(text, noRules), name)
	}
}

func TestLinesAroundAPasteAreLeftWhole(t *testing.T) {
	assert.Equal(t, "It fails:\none\ntwo\nthree\nAny idea?\n",
		withoutPrefix("It fails:\n[ci] one\n[ci] two\n[ci] three\nAny idea?\n", noRules))
}

func TestASharedStartMayBeContent(t *testing.T) {
	for name, text := range map[string]string{
		"a table's rows":                  "shop   web-1   0/1   Error\nshop   web-2   0/1   Error\nshop   web-3   1/1   Running\n",
		"rows under a header":             "NAMESPACE   NAME\nshop        web-1\nshop        web-2\nshop        web-3\n",
		"rows with no padding":            "5m Warning Failed pod/a\n5m Warning Failed pod/b\n5m Warning BackOff pod/c\n",
		"a level in brackets":             "[ERROR] one\n[ERROR]   two\n[ERROR] three\n",
		"logfmt":                          "level=error msg=one\nlevel=error msg=  two\nlevel=error msg=three\n",
		"a tool's errors":                 "error: one\nerror:   two\nerror: three\n",
		"failed specs":                    "[FAIL] Cart adds\n[FAIL] Cart removes\n[FAIL] Cart sums\n",
		"a compiler":                      "a.go:12:3: undefined: b\na.go:14:3: undefined: c\na.go:20:9: undefined: d\n",
		"a test's log":                    "    a_test.go:12: one\n    a_test.go:13: two\n    a_test.go:14: three\n",
		"go test's packages":              "ok  \ta/b\t0.1s\nok  \ta/c\t0.1s\nok  \ta/d\t0.1s\nFAIL\ta/e\t0.1s\n",
		"a wait":                          "waiting for pod a\nwaiting for pod b\nwaiting for pod c\n",
		"a shell's trace":                 "+ cd a\n+   make\n+ exit 1\n",
		"indented output":                 "    one\n      two\n    three\n",
		"quoted source":                   "11 | a := 1\n12 |   b\n13 | }\n",
		"a wait that ends":                "waiting for a\nwaiting for b\nwaiting for c\nwaiting for d\ndone\n",
		"a table printed again and again": "It fails:\n" + strings.Repeat("web-1     0/1   Error\nqueue-0   1/1   Running\n", 20) + "see above\n",
		"pytest's failure":                "def test_a():\nE   assert 1 == 2\nE     - 1\nE     + 2\nE\n",
		"XML":                             "<suite>\n<case a/>\n<case b/>\n<case c/>\n<case d/>\n<case e/>\n</suite>\n",
		"two lines":                       "[sig-apps] Job runs\n[sig-apps] Job stops\n",
		"one line":                        "etcd-0 etcd panic: no leader\n",
	} {
		assert.Nil(t, FindPrefix([]byte(text), noRules), name)
	}
}

func TestAStartThatARuleNeedsStays(t *testing.T) {
	const text = "[kubelet-check] one\n[kubelet-check] two\n[kubelet-check] three\n"
	assert.Equal(t, text, withoutPrefix(text, func(line *Line) bool { return HasPrefix(line.Body, "[kubelet-check]") }))
}

func TestAPrefixKeepsItsTime(t *testing.T) {
	line := []byte("2026-03-01T10:00:01Z [ci] one\n")
	cleaner := Cleaner{Prefix: FindPrefix([]byte(strings.Repeat(string(line), 3)), noRules)}
	assert.Equal(t, "one", cleaner.Parse(line).Message())
	assert.Equal(t, 2026, cleaner.Parse(line).Time().Year())
}
