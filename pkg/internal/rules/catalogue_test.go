package rules

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

func builtIn(t testing.TB) *Set {
	t.Helper()
	set, err := Load(nil, time.Time{})
	require.NoError(t, err)
	return set
}

func TestEveryRulePassesItsExamples(t *testing.T) {
	set := builtIn(t)
	for _, rule := range set.Rules() {
		assert.NotEmpty(t, rule.Examples.Match, "%s needs an example that matches", rule.ID)
		assert.NotEmpty(t, rule.Examples.NoMatch, "%s needs a near miss", rule.ID)
		assert.Empty(t, strings.Join(set.Check(rule), "\n"))
	}
}

func TestEveryPatternIsBehindThePrefilter(t *testing.T) {
	assert.Empty(t, strings.Join(builtIn(t).Warnings(), "\n"))
}

func TestEveryCauseSaysWhatToDoAndWhoOwnsIt(t *testing.T) {
	for _, rule := range builtIn(t).Rules() {
		if rule.Kind == Cause || rule.Kind == Broken || rule.Kind == Stop {
			assert.NotEmpty(t, rule.Advice, rule.ID)
			assert.True(t, rule.Owner != "" || rule.Category == report.Unknown || rule.Category == report.Aborted, rule.ID)
		}
	}
}
