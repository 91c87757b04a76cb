package observe

import (
	"strings"
	"unicode/utf8"

	"github.com/whyred/whyred/pkg/internal/search"
)

// bulk matches what makes a message long and says little, the least useful first.
var bulk = []struct {
	pattern     *search.Pattern
	replacement string
}{
	{digest, "$1…"},
	{search.MustCompile(`,? (?i:request ?id): [\w+/=-]+`), ""},
	{search.MustCompile(`rpc error: code = \w+ desc = `), ""},
	{search.MustCompile(`([\w.],[\w.]+)(?:,[\w.]+){4,}`), "$1,…"},
	{search.MustCompile(`&\w*\{.{40,}\}`), "&{…}"},
	{search.MustCompile(`(\w\{)[^{}]{60,}\}`), "$1…}"},
}

var digest = search.MustCompile(`(sha256:[0-9a-f]{12})[0-9a-f]{52}`)

// ShortenDigests cuts each image digest to the length that container tools show.
func ShortenDigests(text string) string { return digest.ReplaceAllString(text, "$1…") }

// DropBulk drops digests, request ids, lists and dumps until text fits in limit bytes, if it can.
func DropBulk(text string, limit int) string {
	for _, b := range bulk {
		if len(text) > limit {
			text = b.pattern.ReplaceAllString(text, b.replacement)
		}
	}
	return text
}

// Shorten shortens a message to limit bytes. It drops bulk first and then the
// middle, since a wrapped error has its reason at the far end.
func Shorten(text string, limit int) string {
	text = DropBulk(strings.ToValidUTF8(text, "\uFFFD"), limit)
	if len(text) <= limit {
		return text
	}
	const ellipsis = " … "
	if limit <= len(ellipsis) {
		return Cut(text, max(limit, 0))
	}
	head := Cut(text, (limit-len(ellipsis))/2)
	from := len(text) - (limit - len(head) - len(ellipsis))
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	tail := text[from:]
	if space := strings.IndexByte(tail, ' '); space >= 0 && space < len(tail)/2 {
		tail = tail[space+1:]
	}
	return head + ellipsis + tail
}

// Cut returns at most limit bytes of text, ending at a word where one is near.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > 0 && space > limit/2 {
		limit = space
	}
	return text[:limit]
}
