package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASearchFindsWhatTheRegexpFinds(t *testing.T) {
	matched := 0
	for _, rule := range builtIn(t).Rules() {
		for _, p := range rule.patterns {
			for _, example := range slices.Concat(rule.Examples.Match, rule.Examples.NoMatch) {
				for _, form := range []string{"%", "İ x%", "sync: % and more\npod=%", "first\n%\n", "% %"} {
					message := strings.ReplaceAll(form, "%", example)
					want := p.Regexp().FindStringSubmatchIndex(message)
					require.Equal(t, want, p.FindStringSubmatchIndex(message), "%s in %q", p.Regexp(), message)
					matched += min(len(want), 1)
				}
			}
		}
	}
	assert.Greater(t, matched, 1000)
}
