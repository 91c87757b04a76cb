package phrases

import (
	"strings"
	"unicode/utf8"

	"github.com/whyred/whyred/pkg/internal/message"
)

// Cut returns at most limit bytes of text. It cuts at the end, between words, and marks the cut.
func Cut(text string, limit int) string { return message.Cut(text, limit) }

// CutSentence is Cut for one of a report's sentences: it closes a quote that the cut left open.
func CutSentence(sentence string, limit int) string {
	if utf8.RuneCountInString(sentence) <= limit {
		return sentence
	}
	cut := Cut(sentence, limit)
	if strings.Count(cut, "`")%2 == 1 {
		cut += "`"
	}
	return cut
}

// Wrap breaks a line of a log between words, and indents the further lines below its start.
// A word is never broken, since names and paths get copied.
func Wrap(line string, width int) []string {
	rest := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(rest)]
	hanging := indent[:min(len(indent), width/3)] + "  "
	var lines []string
	for {
		room := max(width-len(indent), 1)
		if utf8.RuneCountInString(rest) <= room {
			return append(lines, indent+rest)
		}
		end := strings.LastIndexByte(string([]rune(rest)[:room+1]), ' ')
		if end < 0 {
			end = strings.IndexByte(rest, ' ')
		}
		if end < 0 {
			return append(lines, indent+rest)
		}
		lines = append(lines, indent+strings.TrimRight(rest[:end], " "))
		rest, indent = strings.TrimLeft(rest[end:], " "), hanging
		if rest == "" {
			return lines
		}
	}
}
