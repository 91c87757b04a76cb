package prow

import (
	"slices"
	"strings"
)

// IsCleanup is true for a step that gathers, dumps or tears down, and for
// whyred's own. Such a step runs whatever came before, and may be best-effort.
func IsCleanup(stepName string) bool {
	words := strings.FieldsFunc(strings.ToLower(stepName), func(r rune) bool { return r == '-' || r == '_' })
	if len(words) == 0 {
		return false
	}
	switch words[len(words)-1] {
	case "test", "tests", "e2e": // a test of gathering or of destroying
		return false
	case "delete":
		return true
	}
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "gather", "mustgather", "dump", "deprovision", "destroy", "teardown", "cleanup", "whyred":
			return true
		}
		return false
	})
}
