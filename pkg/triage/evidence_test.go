package triage_test

import (
	"bytes"
	"html"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

var (
	// notQuoted is what whyred writes itself: a word that it cut, a mask, and a state such as Ready=False.
	notQuoted = regexp.MustCompile(`\S* ?… ?\S*|REDACTED|^\w+=\w+`)
	word      = regexp.MustCompile(`[A-Za-z0-9]{3,}`)
)

func TestFixtureEvidence(t *testing.T) {
	forEachFixture(t, func(t *testing.T, _ *triage.Analyzer, f *fixture) {
		for _, finding := range f.report.Findings {
			for _, e := range finding.Evidence {
				require.Contains(t, f.Files, e.Path)
				require.Positive(t, e.Line)
				if e.Member == "" {
					checkQuotation(t, e, decodedLines(t, f.Files[e.Path]))
				}
			}
		}
	})
}

// checkQuotation wants the text on the line that is cited. A text that was put together from
// several lines, or unescaped, has its words in the record that begins there.
func checkQuotation(t *testing.T, e report.Evidence, lines []string) {
	require.LessOrEqual(t, e.Line, len(lines), e.Path)
	structured := slices.Contains([]string{".xml", ".json"}, path.Ext(e.Path))
	if !structured && slices.Contains(lines, e.Text) {
		assert.Contains(t, lines[e.Line-1], e.Text, "%s:%d", e.Path, e.Line)
		return
	}
	// A JUnit case's name stands on the line before its failure.
	const before, after = 1, 20
	record := html.UnescapeString(strings.Join(lines[max(0, e.Line-1-before):min(len(lines), e.Line+after)], "\n"))
	words := word.FindAllString(notQuoted.ReplaceAllString(e.Text, " "), -1)
	missing := slices.DeleteFunc(words, func(w string) bool { return strings.Contains(record, w) })
	assert.Empty(t, missing, "%s:%d does not hold %q", e.Path, e.Line, e.Text)
}

func decodedLines(t *testing.T, data []byte) []string {
	content, err := artifact.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	text, err := io.ReadAll(content)
	require.NoError(t, err)
	return strings.Split(string(text), "\n")
}
