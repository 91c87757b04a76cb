package unflatten

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// knowsLease stands for a catalogue with one anchored message.
func knowsLease(text []byte) (int, bool) {
	const message = "Acquired the lease"
	if bytes.HasPrefix(text, []byte(message)) {
		return len(message), true
	}
	return 0, false
}

func records(line string) (all []string) {
	for record := range Records([]byte(line), knowsLease) {
		all = append(all, string(record))
	}
	return all
}

func TestLinesThatWereJoinedComeApart(t *testing.T) {
	for name, lines := range map[string][]string{
		"logfmt": {
			`level=info msg="Waiting"`, `level=error msg="it said level=info msg=no, error: odd" id=1`, "make: *** [e2e] Error 1",
		},
		"JSON":                  {`{"level":"info","msg":"a error: b"}`, `{"level":"error","msg":"c"}`},
		"klog":                  {"I0105 10:00:00.000000 1 a.go:1] starting", "E0105 10:00:01.000000 1 a.go:2] failed"},
		"a time in a sentence":  {"2026-01-05T10:00:00Z stable at 2026-01-05T09:00:00Z", "2026-01-05T10:00:01Z done"},
		"shell":                 {"+ oc apply -f a.yaml", "error: rpc error: code = Unknown", "+ exit 1"},
		"go test":               {"=== RUN   TestA", "a_test.go:9: want 1", "--- FAIL: TestA (0.00s)"},
		"table":                 {"NAME READY STATUS RESTARTS AGE", "a-0 1/1 Running 0 9m", "b-0 0/1 Error 3 (1m ago) 9m"},
		"table with namespaces": {"NAMESPACE NAME READY STATUS RESTARTS AGE", "shop a-0 1/1 Running 0 9m", "shop b-0 0/1 Error 3 9m"},
		"description":           {"Name: a-0", "Namespace: shop", "Node: w1", "Last State: Terminated", "Exit Code: 2"},
		"failed tests":          {"Failing tests:", "[sig-a] one", "[sig-b] two"},
		"a known message":       {"some words", "Acquired the lease", "more words"},
		"prose":                 {"the build of the image took a while and then it ended"},
	} {
		assert.Equal(t, lines, records(strings.Join(lines, " ")), name)
	}
}

func TestMarksAtTheStartOfLinesAreDropped(t *testing.T) {
	assert.Equal(t, []string{"+ make", "error: no rule"}, records("> + make > error: no rule"))
	assert.Equal(t, []string{"Error: refused by the cloud"}, records("│ Error: refused │ by the cloud"))
}

func TestALineThatIsOnlyLongStaysWhole(t *testing.T) {
	for _, line := range []string{
		`fatal: [web]: FAILED! => {"msg": "non-zero return code", "stderr": "make: *** stopped. error: no space"}`,
		"error: failed " + strings.Repeat("word ", 2000) + "error: again",
	} {
		assert.Equal(t, [][]byte{[]byte(line)}, slices.Collect(Records([]byte(line), knowsLease)))
	}
}
