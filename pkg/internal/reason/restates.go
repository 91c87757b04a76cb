package reason

import "github.com/whyred/whyred/pkg/internal/platform"

// OnlyRestates is true for "2 tests failed", and for a command that is only said to have exited.
func OnlyRestates(text string) bool {
	return platform.Says.Summary.In(text) && !platform.Says.Why.In(text)
}
