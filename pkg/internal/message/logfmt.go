package message

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	logfmtMessage = search.MustCompile(`(?:^|\blevel=\w+ (?:\S+=\S+ )*)msg="((?:[^"\\]|\\.)*)"|` +
		`^(?:[IWEF]\d{4} [^\]]*\] )?"((?:[^"\\]|\\.)*)" \w+=`)
	// logfmtWord matches a message of one word, which has no quotes. It is only read where an error follows.
	logfmtWord  = search.MustCompile(`\blevel=\w+ (?:\S+=\S+ )*msg=([^"\s]+) (?:\S+=\S+ )*err(?:or)?=`)
	logfmtError = search.MustCompile(` (?:err|error|stderr)=(?:"(.*?)"|([^"<\s]+))(?: [\w.]+=|$)`)
)

// parseLogfmt reads a structured log line within another message: its message, and the error among its fields. log/slog quotes
// a value only where it must (needsQuoting in Go's src/log/slog/text_handler.go). The forms of logrus and klog are from their
// output.
func parseLogfmt(block Block) (Message, int) {
	line := block.trimmed(0)
	match := logfmtMessage.FindStringSubmatch(line)
	if match == nil {
		match = logfmtWord.FindStringSubmatch(line)
	}
	if match == nil {
		return Message{}, 0
	}
	text := strings.Join(match[1:], "")
	if err := logfmtError.FindStringSubmatch(line); err != nil && err[2] != "null" && err[2] != "nil" {
		text += ": " + err[1] + err[2]
	}
	return Message{Errors: Split(strings.ReplaceAll(text, `\n`, "\n"))}, 1
}

// parseKlog reads an error of several lines, which klog prints as "err=<", the lines indented, and ">" (in its
// internal/serialize/keyvalues.go). Where a reader has already taken the fields apart, the first line ends in ": <".
func parseKlog(block Block) (Message, int) {
	opening, found := cutAnySuffix(block.trimmed(0), " err=<", ": <")
	if !found {
		return Message{}, 0
	}
	lines := 1 + block[1:].Nested(Indent(block[0]))
	value := block[1:lines]
	if value.trimmed(len(value)-1) == ">" {
		value = value[:len(value)-1]
	}
	inner, taken := Read(value.dedented())
	logged, isLogged := parseLogfmt(block)
	switch {
	case taken > 0 && taken == len(value) && inner.Grammar != plainGrammar:
		// Another grammar has read all of the value.
	case isLogged > 0:
		inner = &Message{Errors: Split(value.String())}
	default:
		return Message{}, 0
	}
	outer := chainOf(opening)
	if len(logged.Errors) > 0 {
		outer = logged.Errors[0]
	}
	inner.Errors = wrapIn(outer, inner.Errors)
	inner.Source = nil
	return *inner, lines
}
