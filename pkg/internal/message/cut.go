package message

import (
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// Cut returns at most limit bytes of text. It cuts at the end, between words, and marks the cut.
func Cut(text string, limit int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	if end <= 0 {
		return ""
	}
	head := text[:end+1]
	// Where no space is near, a path or an id ends after one of its parts.
	boundary := strings.LastIndexAny(head, " \t\n")
	if boundary < end/2 {
		boundary = strings.LastIndexFunc(head, isSeparator)
	}
	if boundary > 0 {
		end = boundary
	}
	// The first word of a parenthesis says nothing by itself.
	if space := strings.LastIndexByte(text[:end], ' '); space > 0 && text[space+1] == '(' && !strings.Contains(text[space:end], ")") {
		end = space
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.TrimRight(text[:end], " \t\n,:;") + ellipsis
}

// CutStart is Cut for text that matters most at its end.
func CutStart(text string, limit int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= limit {
		return text
	}
	start := len(text) - limit + len(ellipsis)
	if start >= len(text) {
		return ""
	}
	tail := text[start-1:]
	boundary := strings.IndexByte(tail, ' ')
	if boundary < 0 || boundary > len(tail)/2 {
		boundary = strings.IndexFunc(tail, isSeparator)
	}
	if boundary+1 < len(tail) {
		start += max(boundary, 0)
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return ellipsis + text[start:]
}

// Excerpt is one unbroken stretch of a line, of at most limit bytes. A wrapped
// error has its reason at the far end, so the stretch begins as late as it must to hold it.
func Excerpt(line string, limit int) string {
	line = strings.ToValidUTF8(line, "\uFFFD")
	if len(line) <= limit {
		return line
	}
	var chain Chain
	for _, text := range strings.Split(sentences(line)[0], ": ") {
		chain = append(chain, Clause{Text: text})
	}
	from, reason := 0, chain.reasonAt()
	for from < reason && len(chain[from:].String())+2*len(ellipsis)+1 > limit {
		from++
	}
	if from == 0 {
		return Cut(line, limit)
	}
	return Cut(ellipsis+" "+line[len(chain[:from].String())+len(": "):], limit)
}
