package reason

import (
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/platform"
)

// IsSpecific is true for a message that tells one bug from another.
func IsSpecific(text string) bool { return message.Parse(text).IsSpecific() }

// Key is equal for two messages with the same reason.
func Key(text string) string { return message.Parse(text).Key() }

// OnlyRestates is true for "2 tests failed", and for a command that is only said to have exited.
func OnlyRestates(text string) bool {
	return platform.Says.Summary.In(text) && !platform.Says.Why.In(text)
}
