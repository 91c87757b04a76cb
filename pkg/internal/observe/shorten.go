package observe

import "github.com/whyred/whyred/pkg/internal/message"

// Shorten is message.Excerpt.
func Shorten(text string, limit int) string { return message.Excerpt(text, limit) }

// Cut returns at most limit bytes of text.
func Cut(text string, limit int) string { return text[:min(len(text), limit)] }
