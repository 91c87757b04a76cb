package message

import (
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// String is all that the message says, on one line.
func (m *Message) String() string {
	var errors []string
	for _, chain := range m.Errors {
		errors = append(errors, chain.String())
	}
	text := strings.Join(errors, "; ")
	if c := m.Comparison; c != nil {
		text = strings.TrimPrefix(text+": "+oneLine(c.Intro+" "+c.First+" "+c.Relation+" "+c.Second), ": ")
	}
	if m.Remark != "" {
		text = strings.TrimSuffix(oneLine(m.Remark)+": "+text, ": ")
	}
	return text
}

// Quote is the message on one line of at most limit bytes.
func (m *Message) Quote(limit int) string { return Cut(m.String(), limit) }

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
	if space := strings.LastIndexAny(text[:end], " \n"); space > 0 {
		return strings.TrimRight(text[:space], " \n,:;") + " " + ellipsis
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
