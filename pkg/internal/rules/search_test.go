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
					want := p.regexp().FindStringSubmatchIndex(message)
					require.Equal(t, want, p.search().find(message, lowerASCII(message)), "%s in %q", p.regexp(), message)
					matched += min(len(want), 1)
				}
			}
		}
	}
	assert.Greater(t, matched, 1000)
}

func FuzzSearch(f *testing.F) {
	for _, source := range []string{
		`(a+)(?P<rest>.*)`, `(b: .+|a.+)`, `(a.*|b\.*)`, `\bb(.*)`, `^(a|b).*`, `^a|b.*`, `(?s)a.*`, `(?U)a.+`, `^(\Aa|c)`, `a\Q.*`, `(?i)B.*`, `^$`, `(?:a|a.*)`, `(?:a.*|a.*)`,
	} {
		f.Add(source, "ab b: c\naab..\n")
	}
	f.Fuzz(func(t *testing.T, source, message string) {
		p, err := parsePattern(&Rule{}, source)
		// As in the prefilter, only ASCII's case is folded.
		if err != nil || strings.ContainsAny(message, "\u017f\u212a") {
			return
		}
		assert.Equal(t, p.regexp().FindStringSubmatchIndex(message), p.search().find(message, lowerASCII(message)))
	})
}
