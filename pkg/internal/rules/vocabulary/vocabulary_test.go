package vocabulary

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/observation"
)

// A field that the YAML lacks would load, and silently match nothing.
func TestEveryEntryThatGoNamesIsInTheYAML(t *testing.T) {
	var check func(name string, value reflect.Value)
	check = func(name string, value reflect.Value) {
		switch value.Interface().(type) {
		case Wording:
			assert.False(t, value.IsZero(), "%s is empty", name)
		case Kinds, map[string]Container:
			assert.NotZero(t, value.Len(), "%s is empty", name)
		default:
			for field, inner := range value.Fields() {
				check(name+"."+field.Name, inner)
			}
		}
	}
	check("wording", reflect.ValueOf(Says))
	check("conventions", reflect.ValueOf(conventions))
}

func TestIsCleanup(t *testing.T) {
	cleanupSteps := []string{
		"gather-extra", "gather-must-gather", "dump", "hypershift-aws-destroy", "ipi-deprovision-deprovision",
		"baremetalds-packet-teardown", "whyred-report", "cluster-delete",
	}
	for _, name := range cleanupSteps {
		assert.True(t, IsCleanup(name), name)
	}
	for _, name := range []string{"", "test", "ipi-install-install", "must-gather-e2e", "insights-gatherer", "delete-node-check"} {
		assert.False(t, IsCleanup(name), name)
	}
}

// Needs would never return on a cycle.
func TestNoOperatorNeedsItself(t *testing.T) {
	var walk func(path []string)
	walk = func(path []string) {
		for _, need := range OperatorNamed(path[len(path)-1]).Needs {
			if assert.NotContains(t, path, need) {
				walk(append(slices.Clone(path), need))
			}
		}
	}
	for name := range operators {
		walk([]string{name})
	}
}

func TestOperators(t *testing.T) {
	assert.True(t, Needs("console", "etcd"), "through others")
	assert.False(t, Needs("etcd", "console"))
	assert.False(t, Needs("widgets", "etcd"), "an unknown operator")
	assert.True(t, RunsIn("widgets", "openshift-widgets-operator"))
	assert.True(t, RunsIn("network", "openshift-multus"))
	assert.False(t, RunsIn("dns", "openshift-multus"))
	assert.True(t, OperatorNamed("etcd").ShowsIn("update failed: etcdserver: request timed out"))
	assert.False(t, OperatorNamed("etcd").ShowsIn("update failed: request timed out"))
}

func TestAControllerIsKnownByItsSubjectOrItsKind(t *testing.T) {
	for subject, want := range map[string]string{
		"operator/machine-config": "machine-config-controller",
		"machine/worker-a":        "machine-api-controllers",
		"operator/dns":            "",
	} {
		controller, known := ControllerOf(observation.ParseSubject(subject))
		assert.Equal(t, want, controller.Workload, subject)
		assert.Equal(t, want != "", known, subject)
	}
}
