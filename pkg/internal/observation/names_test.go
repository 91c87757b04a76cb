package observation

import (
	"testing"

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

func TestTestKeyJoinsRunnersThatPlaceTagsDifferently(t *testing.T) {
	assert.Equal(t, TestKey("[sig-apps] Job should run [Slow]"), TestKey("Job  should run [sig-apps]"))
	assert.NotEqual(t, TestKey("[a]"), TestKey("[b]"))
}
