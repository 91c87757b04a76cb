package kube

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

func TestAPlainEventIsReadAsTheYAMLLibraryReadsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"probe", "failed", "web-0", " ", " ", ": ", ":", `"`, "'", `\`, " #", "null", "\n", "é", "{}", "- ", "12", "true"}
	value := func() string {
		var text strings.Builder
		for range random.IntN(4) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	taken := 0
	for range 3000 {
		text, err := yaml.Marshal(map[string]any{
			"apiVersion": "v1", "kind": "Event", "count": random.IntN(99), "eventTime": nil, "lastTimestamp": "2026-01-02T03:04:05Z",
			"involvedObject": map[string]string{"kind": "Pod", "name": value(), "namespace": "shop"},
			"metadata":       map[string]string{"name": "web.17"}, "source": map[string]string{"host": "a"},
			"message": value(), "reason": "Unhealthy", "type": "Warning",
		})
		require.NoError(t, err)
		var got, want Object
		if plainEvent(text, &got) {
			taken++
			require.NoError(t, yaml.Unmarshal(text, &want))
			require.Equal(t, want, got, string(text))
		}
	}
	assert.Greater(t, taken, 1000)
	assert.False(t, plainEvent([]byte("involvedObject:\n  name: web\nmessage: probe\n  failed: twice"), new(Object)), "a folded message")
}
