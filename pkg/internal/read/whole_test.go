package read

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAConditionsMessageIsKeptWhole(t *testing.T) {
	message := strings.Repeat("the sync of one more part went wrong, ", 25) + "since the disk is full"
	condition := `{"type": "Failed", "status": "True", "message": "` + message + `"}`
	failing := strings.Replace(condition, "Failed", "Failing", 1)
	for name, text := range map[string]string{
		"table": "a\nb\nc\ndns 4.20.0 True False True 9m " + message,
		"describe": "Name: dns\nKind: ClusterOperator\nStatus:\n  Conditions:\n    Message: " + message +
			"\n    Status: True\n    Type: Degraded",
		"YAML": "kind: ClusterOperator\nmetadata:\n  name: dns\nstatus:\n  conditions:\n  - " + failing,
		"version": `{"apiVersion": "v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, ` +
			`"status": {"conditions": [` + failing + `]}}`,
		"DNSRecord": `{"apiVersion": "v1", "kind": "DNSRecord", "metadata": {"name": "apps"}, ` +
			`"status": {"zones": [{"conditions": [` + condition + `]}]}}`,
	} {
		file := readText(t, text+"\n")
		require.Len(t, file.Observations, 1, name)
		assert.Equal(t, message, file.Observations[0].Values["detail"], name)
	}
}
