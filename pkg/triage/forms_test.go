package triage_test

import (
	"bytes"
	"compress/gzip"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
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
	"gzip": func(text string) string {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
		return packed.String()
	},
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
	"lost line breaks": strings.NewReplacer("\n", " ").Replace,
}

// needsItsLines are the cases whose verdict rests on lines of no known form, which
// cannot be told apart again once they are joined.
var needsItsLines = []string{"managed-dns-linnet", "talos-coredns-wait", "workspace-volume-events"}

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsRune(data, 0) }

func TestFilesAsPeopleSaveThemGiveTheSameReport(t *testing.T) {
	analyzer := localAnalyzer(t)
	for name, change := range savedForms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range labelledCases(t, "*/*") {
				clean, err := analyzer.Analyze(t.Context(), c.input)
				require.NoError(t, err)
				files := c.files(t)
				for path, data := range files {
					if isText(data) && len(data) > 0 {
						files[path] = []byte(change(string(data)))
					}
				}
				assert.Equal(t, clean, analyzeFiles(t, t, analyzer, files), c.name)
			}
		})
	}
}

func TestOutputAsPeoplePasteItGivesTheSameVerdict(t *testing.T) {
	analyzer := localAnalyzer(t)
	for name, change := range pastedForms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range labelledCases(t, "short/*") {
				if name == "lost line breaks" && slices.Contains(needsItsLines, c.name) {
					continue
				}
				clean, err := analyzer.Analyze(t.Context(), c.input)
				require.NoError(t, err)
				files := c.files(t)
				for path, data := range files {
					files[path] = []byte(change(string(data)))
				}
				pasted := analyzeFiles(t, t, analyzer, files)
				assert.Equal(t, clean.Category, pasted.Category, "%s: %s", c.name, pasted.Summary)
			}
		})
	}
}
