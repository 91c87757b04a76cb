package junit

import (
	"bufio"
	"bytes"
	"errors"
	"strings"
)

// keptBytes is how much is kept from each end of a very long text.
const keptBytes = 1 << 20

var errMalformed = errors.New("malformed")

// tagReader finds JUnit's tags, and treats all else as text. It replaces
// encoding/xml, which refuses what scripts write, such as "got <nil>" or a
// control character, and alone costs ten times a search of the file.
type tagReader struct {
	source *bufio.Reader
	line   int
	// tag is the last one read, and is valid until the next.
	tag tag
	// wrapper is the name of a root element that is not JUnit's, and wrappers how many of that name are open.
	wrapper  string
	wrappers int
	// started is true once the root element has started.
	started bool
}

// wrapperName is the name of the tag that ends such a root element.
const wrapperName = "wrapper"

type tag struct {
	name string
	// line is where the tag starts.
	line          int
	opens, closes bool
	attributes    []attribute
	// bytes holds the attributes' names and values.
	bytes []byte
}

// attribute is a name at bytes[name:value], and its escaped value at bytes[value:end].
type attribute struct{ name, value, end int }

func (t *tag) attribute(name string) string {
	for _, a := range t.attributes {
		if string(t.bytes[a.name:a.value]) == name {
			return unescape(t.bytes[a.value:a.end])
		}
	}
	return ""
}

var tagNames = []string{
	"property", "testcase", "properties", "system-out", "skipped", "system-err", "failure", "error", "testsuite", "testsuites",
	"flakyFailure", "flakyError", "rerunFailure", "rerunError", "stackTrace",
}

// next reads through the next tag. The text before it is appended, still escaped, to text, unless that is nil.
func (r *tagReader) next(text *[]byte) error {
	for {
		if err := r.through("<", text, 0); err != nil {
			return err
		}
		var err error
		switch word := r.word(); {
		case r.startTag(word):
			return r.attributes()
		case string(word) == "![CDATA[":
			err = r.cdata(text)
		case bytes.HasPrefix(word, []byte("!--")) && (text == nil || r.endsSoon("-->")):
			_, _ = r.source.Discard(len("!--"))
			err = r.through("-->", nil, 0)
		case text != nil:
			*text = appendBounded(*text, 0, []byte("<"))
		case bytes.HasPrefix(word, []byte("?")) && r.endsSoon("?>"):
			err = r.through("?>", nil, 0)
		case r.endsWrapper(word):
			r.tag = tag{name: wrapperName, line: r.line, closes: true}
			return r.through(">", nil, 0)
		}
		if err != nil {
			return err
		}
	}
}

// endsSoon is true when what has been read ahead holds a mark. A script's unescaped "<!--" may have no end.
func (r *tagReader) endsSoon(mark string) bool {
	ahead, _ := r.source.Peek(min(r.source.Buffered(), 4<<10))
	return bytes.Contains(ahead, []byte(mark))
}

// endsWrapper follows the tags that are not JUnit's, and is true for the one that ends the document.
func (r *tagReader) endsWrapper(word []byte) bool {
	name, closes := bytes.CutPrefix(word, []byte("/"))
	switch {
	case len(name) == 0 || name[0] == '!' || name[0] == '?':
	case !r.started && !closes:
		r.started = true
		r.wrapper, r.wrappers = string(name), 1
	case r.wrappers == 0 || string(name) != r.wrapper:
	case closes:
		r.wrappers--
		return r.wrappers == 0
	default:
		r.wrappers++
	}
	return false
}

// moreOnLine is true when another document follows on the same line, as it does when files are joined.
func (r *tagReader) moreOnLine() bool {
	for size := 1; ; size++ {
		ahead, err := r.source.Peek(size)
		if err != nil {
			return false
		}
		if c := ahead[size-1]; c != ' ' && c != '\t' {
			ahead, _ = r.source.Peek(r.source.Buffered())
			rest := string(ahead[size-1 : min(len(ahead), size+len("<testsuite"))])
			r.started = false
			return strings.HasPrefix(rest, "<testsuite") || strings.HasPrefix(rest, "<?xml")
		}
	}
}

// word looks at what follows a "<". It reads no further than it must, since in
// a log the lines after the document are another reader's.
func (r *tagReader) word() []byte {
	const longest = len("/namespace:flakyFailure ")
	ahead, _ := r.source.Peek(min(r.source.Buffered(), longest))
	for end := range longest {
		if end == len(ahead) {
			ahead, _ = r.source.Peek(end + 1)
			if end == len(ahead) {
				break
			}
		}
		if c := ahead[end]; c <= ' ' || c == '>' || c == '/' && end > 0 {
			return ahead[:end]
		} else if c == '[' && end == len("![CDATA") {
			return ahead[:end+1]
		}
	}
	return ahead
}

// startTag is true when a word names one of JUnit's tags, which it then starts.
func (r *tagReader) startTag(word []byte) bool {
	name, closes := bytes.CutPrefix(word, []byte("/"))
	name = name[bytes.IndexByte(name, ':')+1:]
	for _, known := range tagNames {
		if string(name) == known {
			r.started = true
			r.tag = tag{name: known, line: r.line, opens: !closes, closes: closes, attributes: r.tag.attributes[:0], bytes: r.tag.bytes[:0]}
			_, _ = r.source.Discard(len(word))
			return true
		}
	}
	return false
}

// attributes reads the rest of a tag. As in HTML, a value may be missing or have no quotes.
func (r *tagReader) attributes() error {
	t := &r.tag
	name, value := 0, -1
	for len(t.bytes) < 8*keptBytes && len(t.attributes) < 1000 {
		c, err := r.source.ReadByte()
		quote := c == '"' || c == '\''
		switch {
		case err != nil:
			return err
		case quote && value == len(t.bytes):
			if err := r.through(string(c), &t.bytes, value); err != nil {
				return err
			}
		case c == '<' && value < 0 && name == len(t.bytes) && t.line < r.line:
			// In a log, a ">" that starts a line was taken for a quote mark.
			return r.source.UnreadByte()
		case quote || c == '<':
			return errMalformed
		case c == '=' && value < 0:
			value = len(t.bytes)
			continue
		case c > ' ' && c != '>' && c != '/':
			t.bytes = append(t.bytes, c)
			continue
		case c == '\n':
			r.line++
		case c == '/':
			t.closes = true
		}
		if value >= 0 && (quote || value < len(t.bytes)) {
			t.attributes = append(t.attributes, attribute{name, value, len(t.bytes)})
			name, value = len(t.bytes), -1
		}
		if c == '>' {
			return nil
		}
	}
	return errMalformed
}

// cdata appends a section's text, escaped like any other.
func (r *tagReader) cdata(text *[]byte) error {
	_, _ = r.source.Discard(len("![CDATA["))
	if text == nil {
		return r.through("]]>", nil, 0)
	}
	var section []byte
	err := r.through("]]>", &section, 0)
	*text = appendBounded(*text, 0, bytes.ReplaceAll(section, []byte("&"), []byte("&amp;")))
	return err
}

// through reads through the next end, and appends the text before it to text[start:], unless text is nil.
func (r *tagReader) through(end string, text *[]byte, start int) error {
	// last holds the latest bytes, since an end may lie across two parts.
	var last [3]byte
	for {
		part, err := r.source.ReadSlice(end[len(end)-1])
		r.line += bytes.Count(part, []byte("\n"))
		if text != nil {
			*text = appendBounded(*text, start, part)
		}
		for _, c := range part[max(0, len(part)-len(end)):] {
			last = [3]byte{last[1], last[2], c}
		}
		switch {
		case err == nil && string(last[len(last)-len(end):]) == end:
			if text != nil {
				*text = (*text)[:len(*text)-len(end)]
			}
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// appendBounded appends part, and drops the middle of text[start:] when that grows too long.
func appendBounded(text []byte, start int, part []byte) []byte {
	text = append(text, part...)
	if len(text)-start > 3*keptBytes {
		return append(text[:start+keptBytes], text[len(text)-keptBytes:]...)
	}
	return text
}
