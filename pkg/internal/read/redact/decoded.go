package redact

import (
	"html"
	"strconv"
	"strings"
)

// maxEncodings is how many layers of escaping are undone, such as a URL in JSON in a log field.
const maxEncodings = 4

// decoded is a line with its escapes, entities, URL-encoding and colours undone.
type decoded struct {
	text string
	// starts gives, for each byte of text and for its end, the offset in the original line.
	starts []int32
}

// decodedSecrets finds the secrets that show only once a line is decoded. An escaped
// line break becomes a real one, so a document logged as one string is read line by line.
func decodedSecrets(s string) []span {
	d := decoded{text: s}
	for range maxEncodings {
		if !d.decodeOnce() {
			break
		}
	}
	if d.starts == nil {
		return nil
	}
	var secrets []span
	offset := 0
	for _, l := range examine(nil, strings.Split(d.text, "\n"), nil) {
		for _, secret := range l.secrets {
			secrets = append(secrets, span{int(d.starts[offset+secret.start]), int(d.starts[offset+secret.end])})
		}
		offset += len(l.text) + 1
	}
	return secrets
}

var escapeStarts = setOf(func(c byte) bool { return c == '\\' || c == '%' || c == '&' || c == '\x1b' })

// decodeOnce undoes one layer, and reports whether there was one.
func (d *decoded) decodeOnce() bool {
	var text []byte
	var starts []int32
	original := func(at int) int32 {
		if d.starts == nil {
			return int32(at) //nolint:gosec // a line is far shorter than 2 GB
		}
		return d.starts[at]
	}
	copied := 0
	copyUpTo := func(end int) {
		text = append(text, d.text[copied:end]...)
		for at := copied; at < end; at++ {
			starts = append(starts, original(at))
		}
	}
	for at := 0; at < len(d.text); at++ {
		if !escapeStarts[d.text[at]] {
			continue
		}
		meaning, length := decodeEscape(d.text[at:])
		if length == 0 {
			continue
		}
		if starts == nil {
			text, starts = make([]byte, 0, len(d.text)), make([]int32, 0, len(d.text)+1)
		}
		copyUpTo(at)
		text = append(text, meaning...)
		for range len(meaning) {
			starts = append(starts, original(at))
		}
		copied = at + length
		at = copied - 1
	}
	if starts == nil {
		return false
	}
	copyUpTo(len(d.text))
	starts = append(starts, original(len(d.text)))
	d.text, d.starts = string(text), starts
	return true
}

// decodeEscape reads the escape that s starts with. Its length is 0 if there is none.
func decodeEscape(s string) (meaning string, length int) {
	const longestEntity = len("&percnt;")
	switch {
	case len(s) < 2:
	case s[0] == '\\' && strings.IndexByte(`"'/`, s[1]) >= 0:
		return s[1:2], 2
	case s[0] == '\\':
		if r, _, rest, err := strconv.UnquoteChar(s, '"'); err == nil {
			return string(r), len(s) - len(rest)
		}
	case s[0] == '%' && len(s) >= 3:
		if c, err := strconv.ParseUint(s[1:3], 16, 7); err == nil {
			return string(rune(c)), 3
		}
	case s[0] == '&':
		entity := s[:strings.IndexByte(s[:min(len(s), longestEntity)], ';')+1]
		if text := html.UnescapeString(entity); text != entity {
			return text, len(entity)
		}
	case strings.HasPrefix(s, "\x1b["):
		if rest := strings.TrimLeft(s[2:], "0123456789;"); strings.HasPrefix(rest, "m") {
			return "", len(s) - len(rest) + 1
		}
	}
	return "", 0
}
