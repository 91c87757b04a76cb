package vocabulary

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
)

// Kinds is a list of kinds of subject.
type Kinds []observation.Kind

// Has is true when the subject is of one of the kinds.
func (k Kinds) Has(subject observation.Subject) bool { return slices.Contains(k, subject.Kind) }

// Container names a container by its workload.
type Container struct{ Workload, Container string }

var conventions = load[struct {
	Steps       struct{ Cleanup, Test, Observer, Install, Setup Wording }
	Namespaces  struct{ BuildFarm, Platform, Test, MaybeTest Wording }
	Names       struct{ Everyday, Controller, UmbrellaTest, SuiteSetup, Disruption Wording }
	Tests       struct{ Cause, Effect, Upgrade Wording }
	Errors      struct{ Network, Outside, Inside, BuildTool, NamedWait Wording }
	Events      struct{ Succeeded, GotFurther Wording }
	Kinds       struct{ Workloads, Cluster, Reporters, Generated Kinds }
	Controllers map[string]Container
}]("conventions.yaml")

// The sections of conventions.yaml.
var (
	Step      = &conventions.Steps
	Namespace = &conventions.Namespaces
	Name      = &conventions.Names
	Test      = &conventions.Tests
	Error     = &conventions.Errors
	Event     = &conventions.Events
	Kind      = &conventions.Kinds
)

// IsCleanup is true for the name of a step that gathers, dumps or tears down. Such
// a step runs whatever came before, and may be best-effort.
func IsCleanup(step string) bool { return Step.Cleanup.In(step) && !Step.Test.In(step) }

// ControllerOf returns the container whose log says why a subject is broken.
func ControllerOf(subject observation.Subject) (Container, bool) {
	controller, known := conventions.Controllers[subject.String()]
	if !known {
		controller, known = conventions.Controllers[string(subject.Kind)]
	}
	return controller, known
}
