package triage_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/triage"
)

var (
	// splice matches an ellipsis in the middle of a clause.
	splice = regexp.MustCompile("[^:;,.`\\s] … [^\\s\\]}`]")
	// lastWord matches the word before a cut, and shortID an id that was cut on purpose.
	lastWord = regexp.MustCompile(`([A-Za-z0-9]+)…`)
	shortID  = regexp.MustCompile(`^[0-9a-f]{8,12}$`)
	// scrap matches a quote with no word in it, and one that closes a bracket which it did not open.
	scrap = regexp.MustCompile(": `(?:[^\\w`]*`|[^(`…]*\\))")
)

func TestFixtureQuotesAreWhole(t *testing.T) {
	forEachFixture(t, func(t *testing.T, _ *triage.Analyzer, f *fixture) {
		var input strings.Builder
		for _, data := range f.Files {
			input.WriteString(strings.Join(decodedLines(t, data), "\n") + "\n")
		}
		for _, finding := range f.report.Findings {
			assert.NotRegexp(t, splice, finding.Summary)
			assert.NotRegexp(t, scrap, finding.Summary)
			assert.LessOrEqual(t, len(finding.Message), 20, finding.Summary)
			for _, match := range lastWord.FindAllStringSubmatch(finding.Summary, -1) {
				isWhole := shortID.MatchString(match[1]) || regexp.MustCompile(match[1]+`[^A-Za-z0-9]`).MatchString(input.String())
				assert.True(t, isWhole, "%q is cut within a word: %s", match[1], finding.Summary)
			}
		}
	})
}
