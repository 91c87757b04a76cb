package wording_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/render/wording"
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
		assert.Equal(t, want, wording.Clean(text))
	}
}

func TestPeriod(t *testing.T) {
	start := time.Date(2026, 3, 3, 23, 50, 0, 0, time.FixedZone("east", 3600))
	assert.Empty(t, wording.Period(time.Time{}, start))
	assert.Equal(t, "22:50 UTC", wording.Period(start, start.Add(time.Second)))
	assert.Equal(t, "22:50 to 23:10 UTC", wording.Period(start, start.Add(20*time.Minute)))
	assert.Equal(t, "2026-03-03 22:50 to 2026-03-04 00:50 UTC", wording.Period(start, start.Add(2*time.Hour)))
}

func TestOnlyAJobThatPassedIsCalledSo(t *testing.T) {
	r := &report.Report{Category: report.None, Gaps: []report.Gap{{Path: "log"}}}
	assert.Equal(t, "no failure in what could be read", wording.Headline(r))
	assert.True(t, wording.Doubtful(r))
	r.Job.Result = report.ResultSuccess
	assert.Equal(t, "passed", wording.Headline(r))
	assert.False(t, wording.Doubtful(r))
}

func FuzzClean(f *testing.F) {
	f.Add("\x1b[31ma\x1b]8;;b\x07\u202e\xff\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		clean := wording.Clean(text)
		assert.True(t, utf8.ValidString(clean))
		assert.NotRegexp(t, `[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`, clean)
		assert.Equal(t, clean, wording.Clean(clean))
	})
}

func TestBriefShortensOnlyLongQuotes(t *testing.T) {
	const name = "`clusterprovisionvalidators.admission.hive.example.com`"
	sentence := "Webhook " + name + " said `one two " + strings.Repeat("filler ", 40) + "nine ten`."
	assert.Equal(t, "Webhook "+name+" said `one two filler filler filler … filler filler filler nine ten`.", wording.Brief(sentence, 100))
	assert.Equal(t, sentence, wording.Brief(sentence, len(sentence)))
}

func FuzzShortening(f *testing.F) {
	f.Add("größe `"+strings.Repeat("wörter ", 20)+"` … `", uint8(50))
	f.Fuzz(func(t *testing.T, text string, extra uint8) {
		text, limit := wording.Clean(text), 3+int(extra)
		elided := wording.Elide(text, limit)
		assert.True(t, utf8.ValidString(elided))
		assert.LessOrEqual(t, utf8.RuneCountInString(elided), limit)
		assert.Equal(t, strings.Count(text, "`"), strings.Count(wording.Brief(text, limit), "`"), "what was quoted stays quoted")
	})
}
