package phrases

import (
	"fmt"
	"slices"
	"strings"
)

// Join is strings.Join without the empty parts.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Around is text between before and after, or "" when there is no text.
func Around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// Each formats every item, and drops empty and repeated results.
func Each[T any](items []T, format func(T) string) []string {
	var words []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if text := format(item); !seen[text] {
			seen[text] = true
			words = append(words, text)
		}
	}
	return words
}

// List names the first few items and counts the rest.
func List(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// ListFindings is [List] for what a report's findings give.
func ListFindings(items []string, limit int) string {
	return Join(" ", strings.Join(items[:min(limit, len(items))], ", "), MoreFindings(len(items)-limit))
}

// MoreFindings says that n findings were left out. It is a lower bound, since a report caps its findings.
func MoreFindings(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("and at least %d more", n)
}
