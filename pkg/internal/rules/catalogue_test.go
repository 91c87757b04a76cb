package rules

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/read/logline"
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

// An example that another pattern of its rule takes first shows nothing of the later one.
func TestEveryPatternHasAnExample(t *testing.T) {
	for _, rule := range builtIn(t).Rules() {
		shown := map[int]bool{}
		for _, example := range rule.Examples.Match {
			shown[slices.IndexFunc(rule.patterns, func(p *pattern) bool { return p.Regexp().MatchString(messageOf(example)) })] = true
		}
		for i, source := range rule.Match {
			assert.True(t, shown[i], "%s: no example for the pattern %s", rule.ID, source)
		}
		for i, source := range rule.State {
			assert.True(t, slices.ContainsFunc(rule.Examples.Match, rule.states[i].MatchString), "%s: no example for the state %s", rule.ID, source)
		}
	}
}

func TestEveryExceptionHasANearMiss(t *testing.T) {
	for _, rule := range builtIn(t).Rules() {
		without := *rule
		without.unless = nil
		isRuledOut := func(example string) bool {
			values, _ := without.Capture(messageOf(example))
			return values != nil || without.MatchesState(example)
		}
		if rule.Unless != nil {
			assert.True(t, slices.ContainsFunc(rule.Examples.NoMatch, isRuledOut), "%s: no no_match example needs its unless", rule.ID)
		}
	}
}

func messageOf(example string) string { return new(logline.Cleaner).Parse([]byte(example)).Message() }

// Users' files change built-in rules by id.
func TestEveryReleasedIDStays(t *testing.T) {
	released, err := os.ReadFile("testdata/released-ids.txt")
	require.NoError(t, err)
	var ids []string
	for _, rule := range builtIn(t).Rules() {
		ids = append(ids, rule.ID)
	}
	for id := range strings.FieldsSeq(string(released)) {
		assert.True(t, slices.Contains(ids, id), "rule %s is gone", id)
	}
}

// "The owners of the test" tells nobody whom to ask.
func TestNoOwnerIsAPlaceholder(t *testing.T) {
	for _, rule := range builtIn(t).Rules() {
		assert.NotRegexp(t, `author of|owners? of (the )?(test|step|workload|repository|program)|named`, rule.Owner, rule.ID)
	}
}

// Pasted with the backticks that a lone capture gets, a command would run that capture.
func TestACommandWithACaptureStandsBetweenBackticks(t *testing.T) {
	const unmarked = `\b(kubectl|oc|helm|go|podman|aws) [a-z][\w-]*( -[\w=-]+| [a-z]{3,}){0,3}(\[ | )\{`
	for _, rule := range builtIn(t).Rules() {
		for i, part := range strings.Split(string(rule.Advice), "`") {
			if i%2 == 0 {
				assert.NotRegexp(t, unmarked, part, rule.ID)
			}
		}
	}
}

// Every output says from the retest field whether a retest helps, and history may change that answer.
func TestAdviceLeavesRetestingToItsField(t *testing.T) {
	for _, rule := range builtIn(t).Rules() {
		assert.NotContains(t, strings.ToLower(string(rule.Advice)), "retest", rule.ID)
	}
}

func TestASummaryLeavesRoomForTheReason(t *testing.T) {
	const mostOwnCharacters = 64 // of a summary's 240
	for _, rule := range builtIn(t).Rules() {
		if slices.Contains(rule.Summary.names(), "detail") {
			own := strings.NewReplacer("[", "", "]", "").Replace(placeholder.ReplaceAllString(string(rule.Summary), ""))
			assert.LessOrEqual(t, len(own), mostOwnCharacters, "%s: %s", rule.ID, rule.Summary)
		}
	}
}
