package message

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	escapedQuote   = search.MustCompile(`\\+"`)
	escapedNewline = search.MustCompile(`\\+n`)
	escapedSpace   = search.MustCompile(`\\+[rt]`)
	windowsPath    = search.MustCompile(`\b[A-Z]:\\`)
)

// unescape undoes the escapes of the lines that hold a quoted string. Other lines keep their backslashes.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, `"`) && !windowsPath.MatchString(line) {
			line = escapedSpace.ReplaceAllString(escapedNewline.ReplaceAllString(line, "\n"), " ")
		}
		plain.WriteString(escapedQuote.ReplaceAllString(line, `"`))
	}
	return plain.String()
}

// quotedError matches a line that ends in a quoted sentence, as "%q" prints an error. A quoted name has fewer words.
var quotedError = search.MustCompile(`^(.*?: )(?:"((?:[^" ]+ ){3}.*)"|'((?:[^' ]+ ){3}.*)')\.?$`)

// withoutQuotesAroundError removes the quotes around a wrapped error, so that it is split into clauses too.
func withoutQuotesAroundError(line string) string {
	if !strings.HasSuffix(strings.TrimRight(line, "."), `"`) && !strings.HasSuffix(strings.TrimRight(line, "."), "'") {
		return line
	}
	match := quotedError.FindStringSubmatch(line)
	if match == nil {
		return line
	}
	// In `got: "a b c d", want: "e"` the first quote closes long before the end.
	inner := match[2] + match[3]
	firstQuote := strings.IndexByte(inner, line[len(match[1])])
	closesEarly := firstQuote > 0 && strings.IndexByte(" =/([", inner[firstQuote-1]) < 0
	if closesEarly || !strings.Contains(inner, ": ") {
		return line
	}
	return match[1] + inner
}
