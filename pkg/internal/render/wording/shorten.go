package wording

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// HeadingLength is how much of a summary stands in a heading. The evidence below it has the rest.
const HeadingLength = 300

// Elide cuts text to limit characters, between words where it can. A message
// often makes its point at the end, so the middle goes.
func Elide(text string, limit int) string {
	const gap = " … "
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	keep := max(limit-utf8.RuneCountInString(gap), 0) / 2
	head, tail := string(runes[:keep+1]), string(runes[len(runes)-keep-1:])
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	} else {
		head = string(runes[:keep])
	}
	if space := strings.IndexByte(tail, ' '); space >= 0 && space < len(tail)/2 {
		tail = tail[space:]
	} else {
		tail = string(runes[len(runes)-keep:])
	}
	return strings.TrimRight(head, " …") + gap + strings.TrimLeft(tail, " …")
}

// Brief brings a sentence towards limit characters by eliding its longest quotes.
// It leaves whyred's own words, and enough of each quote to recognise it.
func Brief(sentence string, limit int) string {
	const shortestQuote = 72 // and so most names stay whole
	parts := strings.Split(sentence, "`")
	for room := limit; utf8.RuneCountInString(sentence) > limit && room >= shortestQuote; room -= 4 {
		brief := slices.Clone(parts)
		for i := 1; i < len(brief); i += 2 {
			brief[i] = Elide(brief[i], room)
		}
		sentence = strings.Join(brief, "`")
	}
	return sentence
}
