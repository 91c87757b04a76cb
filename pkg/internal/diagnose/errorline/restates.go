package errorline

import "github.com/whyred/whyred/pkg/internal/rules/vocabulary"

// OnlyRestates is true for "2 tests failed", and for a command that is only said to have exited.
func OnlyRestates(text string) bool {
	return vocabulary.Says.Summary.In(text) && !vocabulary.Says.Why.In(text)
}
