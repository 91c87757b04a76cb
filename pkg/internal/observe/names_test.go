package observe

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestWorkloadNameDropsOnlyWhatWasGenerated(t *testing.T) {
	for name, stem := range map[string]string{
		"router-default-84b5d54c97-hjj9h": "router-default", "etcd-0": "etcd", "backup-29123456-x7k2p": "backup",
		"installer-7-master-0": "installer", "cluster-health": "cluster-health", "web-": "web",
	} {
		assert.Equal(t, stem, WorkloadName(name))
	}
}

func TestShapeIgnoresWhatDiffersBetweenRuns(t *testing.T) {
	first := Normalize("pod web-84b5d54c97-hjj9h on ip-10-0-1-2.ec2.internal: dial 10.1.2.3:443 failed after 3m2s at 2026-01-05T10:00:00Z")
	assert.Equal(t, first, Normalize("pod web-6d4f99d9b9-x249m on ip-10-9-8-77.ec2.internal: dial 10.200.0.1:8443 failed after 45s at 2027-11-30T23:59:59Z"))
	assert.NotEqual(t, Normalize("dial: connection refused"), Normalize("dial: connection reset"))
}

func TestTestKeyJoinsRunnersThatPlaceTagsDifferently(t *testing.T) {
	assert.Equal(t, TestKey("[sig-apps] Job should run [Slow]"), TestKey("Job  should run [sig-apps]"))
	assert.NotEqual(t, TestKey("[a]"), TestKey("[b]"))
}

func TestGistKeepsTheReasonAtTheFarEnd(t *testing.T) {
	gist := Shorten("denied: "+strings.Repeat("field is listed here ", 50)+"spec.size is immutable", 100)
	assert.Regexp(t, `^denied: .* … .*spec\.size is immutable$`, gist)
}

func FuzzGist(f *testing.F) {
	f.Add(strings.Repeat("é&{a,b.c} ", 30), uint8(40))
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		limit := 20 + int(room)
		gist := Shorten(text, limit)
		assert.LessOrEqual(t, len(gist), limit)
		assert.True(t, utf8.ValidString(gist))
	})
}
