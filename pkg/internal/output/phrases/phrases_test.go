package phrases_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m":             "red",
		"a\x1b]0;title\x07b":               "ab",
		"a\x1b]52;never ends":              "a]52;never ends",
		"over\rwritten\b\x00\u009b":        "over written",
		"right\u202eleft\u200b größe \xff": "rightleft größe \ufffd",
	} {
		assert.Equal(t, want, phrases.Clean(text))
	}
}

func TestPeriod(t *testing.T) {
	start := time.Date(2026, 3, 3, 23, 50, 0, 0, time.FixedZone("east", 3600))
	assert.Empty(t, phrases.Period(time.Time{}, start))
	assert.Equal(t, "22:50 UTC", phrases.Period(start, start.Add(time.Second)))
	assert.Equal(t, "22:50 to 23:10 UTC", phrases.Period(start, start.Add(20*time.Minute)))
	assert.Equal(t, "2026-03-03 22:50 to 2026-03-04 00:50 UTC", phrases.Period(start, start.Add(2*time.Hour)))
}

func TestOnlyAJobThatPassedIsCalledSo(t *testing.T) {
	r := &report.Report{Category: report.None, Gaps: []report.Gap{{Path: "log"}}}
	assert.Equal(t, "no failure in what could be read", phrases.Headline(r))
	assert.True(t, phrases.Doubtful(r))
	r.Job.Result = report.ResultSuccess
	assert.Equal(t, "passed", phrases.Headline(r))
	assert.False(t, phrases.Doubtful(r))
}

func FuzzClean(f *testing.F) {
	f.Add("\x1b[31ma\x1b]8;;b\x07\u202e\xff\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		clean := phrases.Clean(text)
		assert.True(t, utf8.ValidString(clean))
		assert.NotRegexp(t, `[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`, clean)
		assert.Equal(t, clean, phrases.Clean(clean))
	})
}

func TestACutSentenceKeepsItsQuotesClosed(t *testing.T) {
	const sentence = "Webhook `gears` said `one two three four five six seven`."
	assert.Equal(t, "Webhook `gears` said `one two…`", phrases.CutSentence(sentence, 35))
	assert.Equal(t, sentence, phrases.CutSentence(sentence, len(sentence)))
}

func FuzzWrappingLosesNothing(f *testing.F) {
	f.Add("    größe  "+strings.Repeat("wörter ", 20)+strings.Repeat("x", 90)+" end", uint8(30))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		text = phrases.Clean(text)
		lines := phrases.Wrap(text, int(width))
		assert.Equal(t, strings.Fields(text), strings.Fields(strings.Join(lines, " ")))
		for _, line := range lines {
			assert.True(t, utf8.RuneCountInString(line) <= int(width) || len(strings.Fields(line)) <= 1, line)
		}
	})
}

func TestAMessageMovesToTheLeft(t *testing.T) {
	cause := report.Finding{Message: []string{"    a_test.go:9: ", "        \tError:  \tNot equal:", "…", "        \t        \twant: 3"}}
	assert.Equal(t, []string{"a_test.go:9:", "        Error:      Not equal:", "…", "            want: 3"}, phrases.Message(cause))
	pointed := []string{"a.go:1:20: no", "func f() { return x }", "                  ^"}
	assert.Equal(t, pointed, phrases.Message(report.Finding{Message: pointed}))
	assert.Empty(t, phrases.Message(report.Finding{Summary: "It said `no 'x'`.", Message: []string{"  no `x`"}}), "the summary has it all")
}

func TestAPeriodicGetsNoVerdictOnAChange(t *testing.T) {
	r := &report.Report{Job: report.Job{Type: "periodic"}, History: &report.History{Verdict: report.VerdictUnknown}}
	assert.Empty(t, phrases.Verdict(r))
	r.Job.Type = "postsubmit"
	assert.Equal(t, "Not known whether it is this change", phrases.Verdict(r))
}
