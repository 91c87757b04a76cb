package triage_test

import (
	"bytes"
	"maps"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/triage"
)

type form func(text string) string

func eachLine(before, after string) form {
	return func(text string) string {
		return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
	}
}

// savedForms are what an editor, Windows or an uploader does to any file.
var savedForms = map[string]form{
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"BOM":              func(text string) string { return "\uFEFF" + text },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
	"gzip": func(text string) string { return string(citest.Gzip([]byte(text))) },
}

var columnGap = regexp.MustCompile(`(\S) {2,}`)

// pastedForms are what collectors, terminals and people do to output on its way.
var pastedForms = map[string]form{
	"colours":          eachLine("\x1b[31m", "\x1b[0m"),
	"timestamps":       eachLine("2026-01-05T10:00:00.1234567Z ", ""),
	"pod prefix":       eachLine("[pod/runner-1/test] ", ""),
	"Markdown quote":   eachLine("> ", ""),
	"indented":         eachLine("    ", ""),
	"trailing spaces":  eachLine("", "  "),
	"tabs for spaces":  func(text string) string { return columnGap.ReplaceAllString(text, "$1\t") },
	"no-break spaces":  strings.NewReplacer(" ", "\u00a0").Replace,
	"carriage returns": strings.NewReplacer("\n", "\r").Replace,
	"tabs to indent":   strings.NewReplacer("\n        ", "\n\t\t", "\n    ", "\n\t").Replace,
	"in a code fence": func(text string) string {
		return "Our nightly run, from this morning:\n\n```\n" + text + "```\n\nAny idea?\n"
	},
}

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsRune(data, 0) }

func inForm(files citest.Files, change form) citest.Files {
	changed := maps.Clone(files)
	for path, data := range files {
		if isText(data) && len(data) > 0 {
			changed[path] = []byte(change(string(data)))
		}
	}
	return changed
}

func TestFilesAsPeopleSaveThemGiveTheSameReport(t *testing.T) {
	forEachFixture(t, func(t *testing.T, analyzer *triage.Analyzer, f *fixture) {
		for name, change := range savedForms {
			assert.Equal(t, f.report, analyzeFiles(t, t, analyzer, inForm(f.Files, change)), name)
		}
	})
}

func TestOutputAsPeoplePasteItGivesTheSameVerdict(t *testing.T) {
	forEachFixture(t, func(t *testing.T, analyzer *triage.Analyzer, f *fixture) {
		if f.Job != nil {
			t.Skip("nobody pastes a whole job")
		}
		forms := maps.Clone(pastedForms)
		if f.Flattened {
			forms["lost line breaks"] = strings.NewReplacer("\n", " ").Replace
		}
		for name, change := range forms {
			pasted := analyzeFiles(t, t, analyzer, inForm(f.Files, change))
			assert.Equal(t, f.report.Category, pasted.Category, "%s: %s", name, pasted.Summary)
		}
	})
}
