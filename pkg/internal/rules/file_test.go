package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const ours = `version: 1
rules:
  - id: ours
    category: ci-infrastructure
    match: 'cannot reach licence server (?P<host>\S+)'
    summary: The licence server {host} is down
`

var today = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

func loadText(t *testing.T, text string) (*Set, error) {
	name := filepath.Join(t.TempDir(), "ours.yaml")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return Load([]string{name}, today)
}

func (s *Set) rule(id string) *Rule {
	if at := slices.IndexFunc(s.rules, func(r *Rule) bool { return r.ID == id }); at >= 0 {
		return s.rules[at]
	}
	return nil
}

func TestAMistakeIsReportedWithItsLine(t *testing.T) {
	change := func(from, to string) string { return strings.Replace(ours, from, to, 1) }
	for text, want := range map[string]string{
		"":                                   `:1: the file is empty`,
		"- id: a":                            `:1: a rule file starts with "version: 1"`,
		change("version: 1\n", ""):           `:1: the file has no version`,
		change("version: 1", "version: '1'"): ":1: cannot unmarshal !!str `1` into int (a number, true or false goes here, without quotes)",
		change("version: 1", "version: 2"):   `:1: format version 2 is not one that this whyred reads`,
		change("summary:", "sumary:"):        `:6: unknown field "sumary"`,
		change("ci-infrastructure", "ci"):    `:4: rule ours: category "ci" is not one of none, install-timeout`,
		change(`\S+)`, `\S+`):                `:5: rule ours: error parsing regexp`,
		change("{host}", "{port}"):           `:3: rule ours: no pattern captures {port}`,
		change("is down", "is: down"):        `:6: mapping values are not allowed`,
		change("'cannot", "'x*|cannot"):      `:5: rule ours: the pattern "x*|cannot`,
		ours + "    expires: soon\n":         `:7: rule ours: expires is a date`,
		ours + "    known_issue: ftp://a\n":  `:7: rule ours: known_issue is an http or https link`,
		ours + "  - id: ours\n":              `:7: the id "ours" is already used on line 3`,
		ours + "  - id: webhook-deneid\n":    `:7: rule webhook-deneid: it has no match pattern, and no earlier rule has this id`,
		strings.ReplaceAll(ours, "\n", " "):  `:1: the file has lost its line breaks`,
	} {
		_, err := loadText(t, text)
		assert.ErrorContains(t, err, "ours.yaml"+want)
	}
}

func TestARuleFileAsPeopleSaveIt(t *testing.T) {
	eachLine := func(prefix string) string { return prefix + strings.ReplaceAll(ours, "\n", "\n"+prefix) }
	wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(ours)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(ours, "\n", "\r\n"), "BOM": "\uFEFF" + ours, "UTF-16": wide,
		"from a web page": strings.ReplaceAll(ours, " ", "\u00a0"), "a comment in Latin-1": "# caf\xe9\n" + ours,
		"tabs": strings.ReplaceAll(ours, "  ", "\t"), "indented": eachLine("    "), "quoted": eachLine("> "),
		"coloured": eachLine("\x1b[32m"), "collected": eachLine("2026-01-05T10:00:00Z "), "fenced": "Try this:\n```yaml\n" + ours + "```\nThanks",
	} {
		set, err := loadText(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, List{`cannot reach licence server (?P<host>\S+)`}, set.rule("ours").Match, name)
	}
}

func TestARuleAppliesThroughItsLastDay(t *testing.T) {
	for day, applies := range map[string]bool{"2026-06-15": true, "2026-06-14": false} {
		set, err := loadText(t, ours+"    expires: "+day+"\n")
		require.NoError(t, err)
		assert.Equal(t, applies, set.rule("ours") != nil, day)
		assert.Equal(t, applies, len(set.Warnings()) == 0, day)
	}
}

func TestAnOverrideKeepsTheFieldsThatItDoesNotGive(t *testing.T) {
	set, err := loadText(t, "version: 1\nrules:\n  - {id: webhook-denied, owner: the policy team}\n")
	require.NoError(t, err)
	changed := set.rule("webhook-denied")
	assert.Equal(t, Template("the policy team"), changed.Owner)
	assert.Equal(t, builtIn(t).rule("webhook-denied").Summary, changed.Summary)
	assert.Empty(t, set.Check(changed))
	assert.False(t, changed.BuiltIn())
}

func TestAUsersNoiseOutranksTheCatalogue(t *testing.T) {
	set, err := loadText(t, "version: 1\nrules:\n  - {id: expected, kind: noise, match: canary.example.com}\n")
	require.NoError(t, err)
	line := `admission webhook "canary.example.com" denied the request: no`
	hits := set.Match(line, set.Candidates([]byte(line), nil))
	require.Len(t, hits, 1)
	assert.Equal(t, "expected", hits[0].Rule.ID)
}

func TestTemplatesQuoteWhatArtifactsSaid(t *testing.T) {
	template := Template("Pod {name} failed[ after {restarts} restarts][: {detail}]")
	assert.Equal(t, "Pod `a'b` failed after 3 restarts", template.Prose(Values{"name": "a`b", "restarts": "3"}))
	assert.Equal(t, "Pod a failed: [{name}]", template.Plain(Values{"name": "a", "detail": "[{name}]"}))
}

func FuzzRuleFile(f *testing.F) {
	f.Add([]byte(ours + "    examples: {match: cannot reach licence server a}\n    unless: '^x'\n"))
	f.Add([]byte("version: 1\nshared: [&a {kind: noise}]\nrules: [{id: a, <<: *a, match: ['^(?i)ab|cd\\d', '(a|b){2}\"cdefghij']}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var l loader
		l.addFile("ours.yaml", data, true)
		for _, mistake := range l.mistakes {
			assert.Regexp(t, `^ours\.yaml:\d+: `, mistake.Error())
		}
		set := newSet(l.rules, nil)
		for _, rule := range set.Rules() {
			set.Check(rule)
		}
	})
}

func TestTheGuidesRuleFilesLoad(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	files := strings.Split(string(guide), "```yaml\n")[1:]
	require.NotEmpty(t, files)
	for _, text := range files {
		text, _, _ = strings.Cut(text, "```")
		set, err := loadText(t, text)
		require.NoError(t, err)
		assert.Empty(t, set.Warnings())
		for _, rule := range set.Rules() {
			assert.Empty(t, set.Check(rule))
		}
	}
}
