package markdown

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
)

// Everything that whyred did not write itself reaches the page through the
// functions here or in fence.go. None of these returns a line break, so no text of a job's can
// start a line, where Prow looks for commands even inside code.

const (
	maxQuote     = 240 // bytes of one code span
	maxCauseLine = 600 // the line that holds the reason, often between long paths
	maxProse     = 600
	maxURL       = 1000
	maxBackticks = 8 // GitHub stops seeing code spans once their fences get very long
)

// code returns text as a code span that it cannot close.
func code(text string) string { return wholeCode(phrases.Cut(oneLine(text), maxQuote)) }

// wholeCode is code without the length limit, for text such as a command that is useless once cut.
func wholeCode(text string) string {
	text = oneLine(text)
	if text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > maxBackticks {
		text, fence = strings.ReplaceAll(text, "`", "'"), "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// htmlCode is code for a fold's summary, where GitHub reads HTML and no Markdown.
func htmlCode(text string) string {
	return phrases.Around("<code>", strings.ReplaceAll(html.EscapeString(oneLine(text)), "`", "&#96;"), "</code>")
}

func oneLine(text string) string { return withoutHTMLComments(strings.TrimSpace(phrases.Clean(text))) }

// withoutHTMLComments breaks up "<!--", since Prow and whyred recognise their own comments by an HTML comment.
func withoutHTMLComments(text string) string { return strings.ReplaceAll(text, "<!--", "<! --") }

var (
	plainWord = regexp.MustCompile(`^[\pL\pN.,:;'"()/%?!=+’…–—-]*$`)
	// GitHub makes links and emoji of these although they hold no markup.
	autoMarkup = regexp.MustCompile(`(?i)://|www\.|gh-\d|:[a-z0-9+-]*[a-z+-][a-z0-9+-]*:`)
	// At the start of a line these are a Prow command, a list or a rule.
	opensLine = regexp.MustCompile(`^[/+=-]|^\d+[.)]$`)
)

// prose renders a sentence in which backticks enclose the text of artifacts.
func prose(sentence string) string { return proseWithin(sentence, maxProse) }

// proseWithin does not rely on the backticks for safety: a word outside them that
// could be markup or a mention becomes code as well.
func proseWithin(sentence string, limit int) string {
	var out, quoted strings.Builder
	// Adjacent quotes become one span, or their fences would run together.
	flush := func() {
		out.WriteString(wholeCode(quoted.String()))
		quoted.Reset()
	}
	parts := strings.Split(phrases.CutSentence(oneLine(sentence), limit), "`")
	for i, part := range parts {
		if i%2 == 1 {
			quoted.WriteString(part)
			if strings.TrimSpace(part) == "" {
				quoted.WriteString("''") // an empty span would let the words around it join
			}
			continue
		}
		for j, word := range strings.Split(part, " ") {
			if j > 0 {
				flush()
				out.WriteByte(' ')
			}
			if isMarkup(word) || i+j == 0 && opensLine.MatchString(word) {
				quoted.WriteString(word)
			} else if word != "" {
				flush()
				out.WriteString(word)
			}
		}
	}
	flush()
	return out.String()
}

func isMarkup(word string) bool { return !plainWord.MatchString(word) || autoMarkup.MatchString(word) }

// link returns label, which is Markdown already, as a link if target is a web address.
func link(label, target string) string {
	if !phrases.IsWebAddress(target) || len(target) > maxURL {
		return label
	}
	var escaped strings.Builder
	for _, c := range []byte(target) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte("\"'()*<>@[\\]^`{|}$", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	// With a bracket in its label, a line that starts with a link could parse as a link definition.
	return "[" + strings.NewReplacer("[", "(", "]", ")").Replace(label) + "](" + escaped.String() + ")"
}

// cell makes rendered Markdown fit for a table, where a bar ends a cell even inside code.
func cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }
