package rules

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func isCandidate(set *Set, p *pattern, line string) bool {
	return slices.ContainsFunc(set.Candidates([]byte(line), nil), func(c Candidate) bool { return c.pattern == p })
}

func TestThePrefilterFindsAMatchAtEveryOffsetAndHoweverQuoted(t *testing.T) {
	set, tried := builtIn(t), 0
	for _, rule := range set.Rules() {
		for _, p := range rule.patterns {
			for _, example := range rule.Examples.Match {
				for offset := range block + 1 {
					if line := strings.Repeat(" ", offset) + example; p.Regexp().MatchString(line) {
						tried++
						quoted := strconv.Quote(strconv.Quote(line))
						assert.True(t, isCandidate(set, p, line), "%s misses %q", rule.ID, line)
						assert.True(t, isCandidate(set, p, quoted[3:len(quoted)-3]), "%s misses %s", rule.ID, quoted)
					}
				}
			}
		}
	}
	assert.Greater(t, tried, 1000)
}

func TestARuleMayStartWithALetterOutsideASCII(t *testing.T) {
	for source, line := range map[string]string{
		`^Échec de la connexion`: "Échec de la connexion",
		`(?i)^échec`:             "ÉCHEC",
		`^Schlüssel FEHLT`:       "Schlüssel FEHLT",
		`^DÉJÀ`:                  "DÉJÀ vu",
		`^Ошибка: \w+`:           "Ошибка: timeout",
	} {
		rule := &Rule{Kind: Cause}
		p, err := parsePattern(rule, source)
		require.NoError(t, err)
		rule.patterns = []*pattern{p}
		set := newSet([]*Rule{rule}, nil)
		assert.Len(t, set.Match(line, set.Candidates([]byte(line), nil)), 1, source)
	}
}

func TestThePrefilterReadsNothingPastTheLine(t *testing.T) {
	buffer := []byte("the object has been modified")
	assert.NotEmpty(t, builtIn(t).Candidates(buffer, nil))
	assert.Empty(t, builtIn(t).Candidates(buffer[:len(buffer)-1], nil))
}

func TestAMatcherGivesWhatTheSetGives(t *testing.T) {
	set := builtIn(t)
	var matcher Matcher
	for _, rule := range set.Rules() {
		for _, example := range rule.Examples.Match {
			all := set.Candidates([]byte(example), nil)
			for _, candidates := range [][]Candidate{all, all, nil, all[:len(all)/2]} {
				assert.Equal(t, set.Match(example, slices.Clone(candidates)), matcher.Match(set, example, slices.Clone(candidates)), example)
			}
		}
	}
}

// FuzzPrefilter checks that no pattern matches a line that the prefilter hides from it.
func FuzzPrefilter(f *testing.F) {
	f.Add(`(?i)quota (?:is )?exceeded|over[ -]the limit\d`, "Quota is exceeded")
	f.Add(`^(?:ok|FAIL) +\S+`, "ok  a")
	f.Fuzz(func(t *testing.T, source, line string) {
		rule := &Rule{}
		p, err := parsePattern(rule, source)
		// Lines come trimmed and without breaks, and the prefilter folds the case of ASCII only.
		if err != nil || line == "" || strings.ContainsFunc(source+line, func(r rune) bool { return r > '~' || r < ' ' }) {
			return
		}
		rule.patterns = []*pattern{p}
		if p.Regexp().MatchString(line) {
			assert.True(t, isCandidate(newSet([]*Rule{rule}, nil), p, line))
		}
	})
}

func TestOnlyAPlainOpeningHidesALineUndecoded(t *testing.T) {
	const line = "canary says: the object has been modified"
	for rules, want := range map[string]bool{
		"{id: a, kind: ignore, match: '^canary says'}":                                             true,
		"{id: a, kind: ignore, match: '^canary says: no'}":                                         false,
		"{id: a, kind: ignore, match: '^canary says$'}":                                            false,
		"{id: a, kind: ignore, match: '^canary \"says'}":                                           false,
		"{id: a, kind: ignore, match: '^canary says', unless: modified}":                           false,
		"{id: b, kind: noise, match: been modified}, {id: a, kind: ignore, match: '^canary says'}": false,
	} {
		set, err := loadText(t, "version: 1\nrules: ["+rules+"]\n")
		require.NoError(t, err)
		assert.Equal(t, want, set.Ignoring([]byte(line)) != nil, rules)
	}
}
