package logline

import "bytes"

// hasShape is true when text starts with a shape in which "9" is any digit and "a" any letter.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		switch c := text[i]; shape[i] {
		case '9':
			if !isDigit(c) {
				return false
			}
		case 'a':
			if c|0x20 < 'a' || c|0x20 > 'z' {
				return false
			}
		default:
			if c != shape[i] {
				return false
			}
		}
	}
	return true
}

// HasPrefix is bytes.HasPrefix for a non-empty string. Comparing the first byte inline avoids a call for most lines.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix
}

// cutThrough drops the first n bytes, the rest of that word, and one space. It always returns true.
func (l *Line) cutThrough(n int) bool {
	l.Body = l.Body[min(wordEnd(l.Body, n)+1, len(l.Body)):]
	return true
}

// wordEnd is the offset of the first white space at or after from.
func wordEnd(text []byte, from int) int {
	for from < len(text) && text[from] > ' ' {
		from++
	}
	return from
}

func (l *Line) cutWrappers() {
	for wrapped := true; wrapped; {
		wrapped = l.cutWrapper()
	}
}

// cutWrapper removes one prefix that was added after the line was printed. These are
// recognised line by line, since often only a part of a log has them.
func (l *Line) cutWrapper() bool {
	body := l.Body
	switch {
	case len(body) == 0:
		return false
	case body[0] == '>':
		l.Body = bytes.TrimPrefix(body[1:], []byte(" "))
		return true
	case HasPrefix(body, "│"):
		l.Framed = len(body) == len("│") || body[len("│")] == ' '
		return l.Framed && l.cutThrough(1)
	case isDigit(body[0]):
		return l.cutTime()
	case body[0] == '[':
		return l.cutBracket()
	case body[0] == '#' && len(body) > 1 && isDigit(body[1]):
		// BuildKit: "#12 3.456 output".
		_, rest, _ := bytes.Cut(body, []byte(" "))
		return isSeconds(rest) && l.cutThrough(len(body)-len(rest))
	case len(body) > 3 && body[3] == ' ' && (hasShape(body, "aaa 99 99:99:99") || hasShape(body, "aaa  9 99:99:99")):
		l.cutThrough(len("Jan 02 15:04:05"))
		l.cutJournalUnit()
		return true
	}
	return false
}

func (l *Line) cutTime() bool {
	body := l.Body
	switch {
	case hasShape(body, "9999-99-99T99:99:99"):
		l.stamp = body[:wordEnd(body, len("2006-01-02T15:04:05"))]
		return l.cutThrough(len(l.stamp))
	case hasShape(body, "9999-99-99 99:99:99"), hasShape(body, "9999/99/99 99:99:99"):
		l.cutThrough(len("2006-01-02 15:04:05"))
		if hasShape(l.Body, "+9999 aaa") {
			l.cutThrough(len("+0000 UTC"))
		}
		return true
	case hasShape(body, "99:99:99"):
		return l.cutThrough(len("15:04:05"))
	}
	return false
}

func isSeconds(text []byte) bool {
	word, _, _ := bytes.Cut(text, []byte(" "))
	return bytes.IndexByte(word, '.') > 0 && len(bytes.Trim(word, "0123456789.")) == 0
}

// cutBracket removes a time or a source in brackets, and leaves a test's tags alone.
func (l *Line) cutBracket() bool {
	end := bytes.IndexByte(l.Body, ']')
	if end < 0 || end+1 < len(l.Body) && l.Body[end+1] != ' ' && l.Body[end+1] != ':' {
		return false
	}
	inside := l.Body[1:end]
	if hasShape(inside, "9999-99-99T99:99:99") {
		l.stamp = inside
	} else if !hasShape(inside, "99:99:99") && !hasShape(inside, "9999-99-99 99:99") && !HasPrefix(inside, "pod/") &&
		!bytes.Contains(inside, []byte(" : ")) { // the last is Tekton's "[task : step]"
		return false
	}
	return l.cutThrough(end)
}

// cutJournalUnit removes the "host unit[pid]: " that follows the journal's time.
func (l *Line) cutJournalUnit() {
	host, rest, _ := bytes.Cut(l.Body, []byte(" "))
	unit, _, _ := bytes.Cut(rest, []byte(" "))
	if !bytes.HasSuffix(host, []byte(":")) && (bytes.HasSuffix(unit, []byte("]:")) || string(unit) == "kernel:") {
		l.cutThrough(len(host) + 1)
	}
}
