package logline

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Message is the text that rules see: the logger's message, then ": " and its
// error and stderr fields, then each other field as "key=value" on a line of its own.
// Escapes are undone, however deeply the text was quoted, and spaces collapsed.
func (l *Line) Message() string {
	body := TrimLeft(l.Body)
	var m message
	switch {
	case l.Format == JSON && m.addJSON(body):
	case l.Format == Quoted:
		text, rest := cutQuoted(body)
		m.text = text
		m.addPairs(rest)
	case l.Level != Plain && bytes.HasSuffix(body, []byte("}")):
		// zap's console form ends in its fields as JSON.
		text, _, found := bytes.Cut(body, []byte(` {"`))
		if !found || !m.addJSON(body[len(text)+1:]) {
			return Normalise(body)
		}
		m.text = slices.Concat(text, []byte(" "), m.text)
	default:
		return Normalise(body)
	}
	return m.String()
}

// JSONMessageStart returns a JSON line from where the text of its Message starts, without decoding it.
// It is nil if the line has neither a message nor an error.
func (l *Line) JSONMessageStart() []byte {
	// A key's opening quote is checked afterwards, since a search that starts with a quote stops at every string.
	for _, key := range [...]string{`msg":`, `message":`, `error":`, `err":`} {
		for rest := l.Body; ; {
			before, after, found := bytes.Cut(rest, []byte(key))
			if !found {
				break
			}
			value, isString := bytes.CutPrefix(TrimLeft(after), []byte(`"`))
			if isString && bytes.HasSuffix(before, []byte(`"`)) && !HasPrefix(value, `"`) {
				return TrimLeft(value)
			}
			rest = after
		}
	}
	return nil
}

// stackBufferBytes is enough for most messages, and small enough to stay on the stack.
const stackBufferBytes = 1 << 10

type message struct {
	text, err []byte
	fields    [][]byte
	// causes are the values of fields that explain the error, such as a command's stderr.
	causes [][]byte
}

func (m *message) add(name, value []byte) {
	switch key := string(name); {
	case (key == "msg" || key == "message") && m.text == nil:
		m.text = value
	case (key == "error" || key == "err") && m.err == nil:
		m.err = value
	case key == "level" || key == "severity" || key == "time" || key == "ts" || key == "timestamp" ||
		key == "stacktrace" || key == "errorVerbose":
	case key == "stderr" || key == "cause" || key == "exception" || key == "error.message":
		m.causes = append(m.causes, value)
		m.fields = append(m.fields, name, value)
	default:
		m.fields = append(m.fields, name, value)
	}
}

func (m *message) String() string {
	out := appendNormal(make([]byte, 0, stackBufferBytes), m.text)
	out = appendClause(out, m.err)
	for _, cause := range m.causes {
		out = appendClause(out, cause)
	}
	for i := 0; i < len(m.fields); i += 2 {
		if len(out) > 0 {
			out = append(out, '\n')
		}
		out = appendNormal(append(appendNormal(out, m.fields[i]), '='), m.fields[i+1])
	}
	return string(out)
}

func appendClause(out, text []byte) []byte {
	if len(out) > 0 && len(text) > 0 {
		out = append(out, ": "...)
	}
	return appendNormal(out, text)
}

func (m *message) addJSON(object []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		key := name.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return false
		}
		if value.Kind() == '"' {
			value = value[1 : len(value)-1]
		}
		m.add([]byte(key), bytes.Clone(value))
	}
	_, err := decoder.ReadToken()
	// More text after the object means that the line is something else.
	return err == nil && int(decoder.InputOffset()) == len(object)
}

func (m *message) addPairs(rest []byte) {
	for rest = TrimLeft(rest); len(rest) > 0; rest = TrimLeft(rest) {
		key, value, found := bytes.Cut(rest, []byte("="))
		if !found || bytes.IndexByte(key, ' ') >= 0 {
			m.text = append(append(bytes.Clone(m.text), ' '), rest...)
			return
		}
		if HasPrefix(value, `"`) {
			value, rest = cutQuoted(value[1:])
		} else {
			value, rest, _ = bytes.Cut(value, []byte(" "))
		}
		m.add(key, value)
	}
}

// cutQuoted splits text at the quote that closes an already opened string.
func cutQuoted(text []byte) (inside, rest []byte) {
	for end := 0; ; end++ {
		next := bytes.IndexByte(text[end:], '"')
		if next < 0 {
			return text, nil
		}
		end += next
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return text[:end], text[end+1:]
		}
	}
}

// Normalise undoes escapes, drops colours and makes text one line with single spaces.
func Normalise(text []byte) string {
	return string(appendNormal(make([]byte, 0, stackBufferBytes), text))
}

var unicodeEscapes = map[string]byte{"u003c": '<', "u003e": '>', "u0026": '&', "u0027": '\'', "u0022": '"', "u001b": escape}

func appendNormal(out, text []byte) []byte {
	start := len(out)
	for len(text) > 0 {
		normal := normalLength(text)
		out = append(out, text[:normal]...)
		text = text[normal:]
		if len(text) == 0 {
			break
		}
		c, skipped := text[0], 0
		if c == '\\' {
			c, skipped = unescape(text, inWindowsPath(out[start:]))
		}
		text = text[1+skipped:]
		switch {
		case c > ' ' && c != 0x7f:
			out = append(out, c)
		case c == escape && colourLength(text) > 0:
			text = text[colourLength(text):]
		case len(out) > start && out[len(out)-1] != ' ':
			out = append(out, ' ')
		}
	}
	if len(out) > start && out[len(out)-1] == ' ' {
		out = out[:len(out)-1]
	}
	return out
}

// normalLength returns how many leading bytes can be copied unchanged: no control
// character, backslash or double space. It checks eight at a time and may stop early.
func normalLength(text []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	// below sets the top bit of each of a word's eight bytes that is less than limit.
	below := func(word, limit uint64) uint64 { return ^((word | tops) - ones*limit) &^ word & tops }
	at, before := 0, uint64(0x80) // as if after a space
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		spaces := below(word^ones*' ', 1)
		abnormal := below(word, ' ') | below(word^ones*'\\', 1) | below(word^ones*0x7f, 1) | spaces&(spaces<<8|before)
		if abnormal != 0 {
			return at + bits.TrailingZeros64(abnormal)/8
		}
		before = spaces >> 56
	}
	for at < len(text) && ' ' < text[at] && text[at] < 0x7f && text[at] != '\\' {
		at++
	}
	return at
}

// inWindowsPath is true when the last word of text is the start of a path such as C:\new.
func inWindowsPath(text []byte) bool {
	const longest = 260
	text = text[max(0, len(text)-longest):]
	word := text[bytes.LastIndexAny(text, " \"'(=")+1:]
	return len(word) >= 2 && 'A' <= word[0] && word[0] <= 'Z' && word[1] == ':' && (len(word) == 2 || word[2] == '\\')
}

// unescape reads a run of backslashes and what they escape. It returns the
// character meant, and how many bytes it took after the first.
func unescape(text []byte, inPath bool) (byte, int) {
	run := 1
	for run < len(text) && text[run] == '\\' {
		run++
	}
	switch rest := text[run:]; {
	case len(rest) == 0:
	case rest[0] == '"' || rest[0] == '\'':
		return rest[0], run
	case inPath:
	case strings.IndexByte("ntr", rest[0]) >= 0:
		return ' ', run
	case HasPrefix(rest, "x1b"):
		return escape, run + 2
	case len(rest) >= 5 && unicodeEscapes[string(rest[:5])] != 0:
		return unicodeEscapes[string(rest[:5])], run + 4
	}
	return '\\', run - 1
}
