package logline

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestLevelAndMessageOfEachLogger(t *testing.T) {
	for _, c := range []struct {
		name, raw, message string
		level              Level
	}{
		{"logrus", `time="2026-01-05T10:00:00Z" level=error msg="it \"broke\"" error="no route" pod=web`,
			"it \"broke\": no route\npod=web", Error},
		{"installer", `level=fatal msg=Bootstrap failed`, "Bootstrap failed", Fatal},
		{"klog", `W0105 10:00:00.000000       1 main.go:12] slow disk`, "slow disk", Warning},
		{"structured klog", `E0105 10:00:00.000000 1 main.go:12] "sync failed" err="timed out"`, "sync failed: timed out", Error},
		{"zap JSON", `{"level":"error","ts":1,"msg":"Reconciler error","error":"a \u003e b","stacktrace":"x"}`, "Reconciler error: a > b", Error},
		{"zap console", "2026-01-05T10:00:00Z\tERROR\tReconciler error\t{\"error\": \"denied\"}", "Reconciler error: denied", Error},
		{"ci-operator", "\x1b[36mINFO\x1b[0m[2026-01-05T10:00:00Z] Running step e2e.", "Running step e2e.", Info},
		{"colour without its escape", "[31mError: gone[0m", "Error: gone", Error},
		{"colour in caret form", "^[[38;5;9mError: ^[[1mgone^[(B^[[m^[[K", "Error: gone", Error},
		{"a sequence that a bell ends", "\x1b_bk;t=1700000000000\ano spring\x1b]0;title\a left\a", "no spring left", Plain},
		{"a link and a cursor's moves", "\x1b[?25l\x1b[2K\x1b[1GError: \x1b]8;;https://example.com\x1b\\gone\x1b]8;;\x1b\\",
			"Error: gone", Error},
		{"a regular expression stays", "must match ^[[:alpha:]]+ or ^[a-z]+", "must match ^[[:alpha:]]+ or ^[a-z]+", Plain},
		{"colours inside JSON", `{"level":"error","msg":"it \u001b[31mbroke\u001b[0m","error":"\\x1b[1mgone"}`, "it broke: gone", Error},
		{"Ansible", `fatal: [a]: FAILED! => {"msg": "refused", "rc": 1}`, "fatal: [a]: FAILED! => refused\nrc=1", Error},
		{"journal", "Jan  5 10:00:00 node-1 kubelet[12]: E0105 10:00:00.1 1 pod.go:1] gone", "gone", Error},
		{"quoted, collected and from a pod", "> 2026-01-05T10:00:00.1Z [pod/web/app] level=info msg=up\r\n", "up", Info},
		{"BuildKit", "#12 3.456 error: no such package", "error: no such package", Error},
		{"Terraform", "│ Error: refused", "Error: refused", Error},
		{"a test's tags stay", "[sig-apps] Job should run", "[sig-apps] Job should run", Plain},
		{"a Prometheus range stays", "[5m] is the window", "[5m] is the window", Plain},
	} {
		line := new(Cleaner).Parse([]byte(c.raw))
		assert.Equal(t, c.message, line.Message(), c.name)
		assert.Equal(t, c.level, line.Level, c.name)
	}
}

func TestTimeIsInUTC(t *testing.T) {
	want := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	for _, raw := range []string{
		`time="2026-01-05T11:00:00+01:00" level=info msg=a`, `{"time":"2026-01-05T10:00:00Z"}`, `INFO[2026-01-05T10:00:00Z] a`,
	} {
		assert.Equal(t, want, new(Cleaner).Parse([]byte(raw)).Time(), raw)
	}
}

func TestATabIsAsWideAsTheFileImplies(t *testing.T) {
	var cleaner Cleaner
	assert.Equal(t, "  a", string(cleaner.Unwrap([]byte("\ta"))))
	cleaner.Unwrap([]byte("  b"))
	assert.Equal(t, "    a", string(cleaner.Unwrap([]byte("\ta"))))
}

func TestSpacesCollapseAtAnyOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", "é\u0800", "a longer run of words", " ", "  ", "\t", "\n"}
	for range 2000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		assert.Equal(t, strings.Join(strings.Fields(text), " "), Normalise([]byte(text)))
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`time="x" level=info msg="a\"" b=c`, `{"level":"error","msg":"a"}`, "E0105 10:00:00.1 a.go:1] \"a\" b=",
		"\x1b[1m> [10:00:00] ERROR: a {\"b\":1}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		line := new(Cleaner).Parse(raw)
		line.Time()
		assert.NotContains(t, line.Message(), "\x1b")
	})
}
