package read

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// prefixes are what runners and tools put before each line, with # for its number.
var prefixes = map[string]string{
	"a runner's tag":      "[unit-tests] ",
	"GitHub Actions":      "test\tRun go test\t2026-03-01T10:00:01.1234567Z ",
	"GitLab":              "2026-03-01T10:00:01.123456Z 01O ",
	"compose":             "\x1b[36mrunner-1  |\x1b[0m ",
	"compose with times":  "runner-1  | 2026-03-01T10:00:01.123456Z ",
	"stern":               "calc-7d9f8 tests ",
	"a container runtime": "2026-03-01T10:00:01.123456Z stderr F ",
	"cat -n":              "     #\t",
	"grep -n":             "#:",
	"grep -Hn":            "build-log.txt:#:",
	"grep -n of compose":  "#:runner-1  | ",
	"tput sgr0":           "\x1b(B\x1b[m",
	"cat -v":              "^[[38;5;9m^[[0m",
	"a hyperlink":         "\x1b]8;;https://example.com\x1b\\\x1b]8;;\x1b\\",
}

func prefixed(prefix, text string) string {
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		out.WriteString(strings.ReplaceAll(prefix, "#", strconv.Itoa(i+1)) + line + "\n")
	}
	return out.String()
}

func TestAPrefixOnEveryLineChangesNothing(t *testing.T) {
	const end = "\n\nmake: Leaving directory '/src'\nDone.\n"
	for tool, prefix := range prefixes {
		for name, sample := range samples {
			if name == "clone records" { // a file of Prow's, and nothing that a program prints
				continue
			}
			text := strings.TrimSuffix(sample.text, "\n") + end
			assert.Equal(t, trouble(readText(t, text)), trouble(readText(t, prefixed(prefix, text))), "%s before %s", tool, name)
		}
	}
}

func TestTextAfterACarriageReturnKeepsItsLineNumber(t *testing.T) {
	for _, before := range []string{"10%\r50%\r100%\r", "travis_fold:end:install\r\x1b[0Ktravis_time:start:0a1b\r\x1b[0K", "\r"} {
		file := readText(t, "one\r\n"+before+"two\r\n"+before+"pkg/a.go:3:1: undefined: b\r\n")
		assert.Equal(t, []string{"file/pkg/a.go@3"}, trouble(file), "%q", before)
		assert.NotContains(t, fmt.Sprint(file.Observations[0].Excerpt()), "travis")
	}
	assert.Equal(t, []string{"webhook/a.example.com@1"}, trouble(readText(t, denial+"\rretrying\nnext\n")),
		"what is only overwritten is read too")
}
