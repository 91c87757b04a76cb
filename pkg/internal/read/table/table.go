// Package table reads the tables that oc and kubectl print. It recognises the usual
// rows by their shape, since grep and pasting lose the header and the alignment.
// The header is needed only for blank cells and rarer kinds.
package table

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// Reader reads the tables of one file.
type Reader struct {
	collector *collect.Collector
	header    *header
	// row is the current line. Its slices are reused.
	row row
	// listing counts the tables so far, and lastRow is the sequence number of the latest row.
	listing, lastRow int
	// Described and DescribedNamespace are the object whose events a describe block lists.
	Described          observation.Subject
	DescribedNamespace string
}

// New starts a reader that writes to the collector.
func New(c *collect.Collector) *Reader { return &Reader{collector: c} }

// row is a line split into words, with the offset of each.
type row struct {
	text    string
	words   []string
	offsets []int
}

const maxWords = 24

func newRow(line []byte) row {
	var r row
	r.split(line)
	return r
}

func (r *row) split(line []byte) {
	r.text, r.words, r.offsets = string(line), r.words[:0], r.offsets[:0]
	for at := 0; at < len(r.text) && len(r.words) < maxWords; at++ {
		if r.text[at] != ' ' {
			word, _, _ := strings.Cut(r.text[at:], " ")
			r.words, r.offsets = append(r.words, word), append(r.offsets, at)
			at += len(word)
		}
	}
}

func (r row) word(i int) string {
	if i < 0 || i >= len(r.words) {
		return ""
	}
	return r.words[i]
}

// from is the rest of the line from a word on.
func (r row) from(i int) string {
	if i >= len(r.words) {
		return ""
	}
	return r.text[r.offsets[i]:]
}

// Line reads the next line, and returns true when it is a table's header or row.
func (t *Reader) Line(line []byte) bool {
	text := logline.TrimLeft(line)
	if IsHeader(text) {
		t.header = newHeader(newRow(line))
		return true
	}
	if t.header != nil && (len(text) == 0 || !isNameByte(text[0]) && text[0] != '<') {
		t.header = nil
	}
	if t.header == nil && !mayBeRow(text) {
		return false
	}
	t.row.split(line)
	r := t.row
	return t.event(r) || t.pod(r) || t.operator(r) || t.node(r) || t.header != nil && t.byHeader(r)
}

// StartsRow is true when text begins with a row whose shape is known.
func StartsRow(text []byte) bool {
	if !mayBeRow(text) {
		return false
	}
	return rowShapes.Match(text[:min(len(text), 400)])
}

const (
	namePattern   = `[a-z0-9][\w./-]*`
	agePattern    = `(?:\d+[smhdy])+`
	statusPattern = `(?:True|False|Unknown)`
)

var rowShapes = regexp.MustCompile(`^(?:` +
	namePattern + ` +\d+/\d+ +[A-Z]\S+ +\d+ |` +
	`[a-z][\w./-]* +(?:\d\S+ +)?(?:` + statusPattern + ` +){2,3}` + agePattern + `|` +
	`[a-z][\w.-]* +rendered-\S+ +` + statusPattern + `|` +
	namePattern + ` +(?:Not)?Ready\S* +\S+ +` + agePattern + ` +v\d|` +
	`(?:` + agePattern + `|<unknown>) +(?:\(x\d+ over \w+\) +)?(?:Normal|Warning) +[A-Z]\w+ +\w+/|` +
	`(?:Normal|Warning) +[A-Z]\w+ +(?:` + agePattern + `|<unknown>|<invalid>) )`)

// mayBeRow is the cheap test that every plain line of a log goes through.
func mayBeRow(text []byte) bool {
	if logline.HasPrefix(text, "At 2") {
		return true
	}
	for i := range 6 {
		word := logline.TrimLeft(text)
		if end := bytes.IndexByte(word, ' '); end >= 0 {
			word, text = word[:end], word[end:]
		} else {
			text = nil
		}
		switch {
		case len(word) == 0:
			return false
		case string(word) == "Warning" || string(word) == "Normal":
			return true
		case i == 0 && !isNameByte(word[0]) && word[0] != '<':
			return false
		case i == 4 && word[len(word)-1] != ')': // only "shop 2m (x4 over 9m) Warning" has its type later
			return false
		case i == 0 || i > 2: // a status is the second or third word
		case len(word) <= len("Unknown") && isConditionStatus(string(word)),
			isFraction(word), logline.HasPrefix(word, "Ready"), logline.HasPrefix(word, "NotReady"):
			return true
		}
	}
	return false
}

func isNameByte(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }

func isConditionStatus(word string) bool {
	return word == "True" || word == "False" || word == "Unknown"
}

// isFraction matches a READY cell such as "1/2".
func isFraction(word []byte) bool {
	if len(word) < 3 || len(word) > 7 || word[0] > '9' || word[0] == '/' || word[len(word)-1] == '/' {
		return false
	}
	return string(bytes.Trim(word, "0123456789")) == "/"
}

var ageUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'y': 365 * 24 * time.Hour}

// parseAge reads an age as kubectl prints it, such as 2d3h.
func parseAge(word string) (time.Duration, bool) {
	var total time.Duration
	for rest := word; rest != ""; {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		number, err := strconv.Atoi(rest[:digits])
		if err != nil || digits == len(rest) || digits > 6 || ageUnits[rest[digits]] == 0 {
			return 0, false
		}
		total += time.Duration(number) * ageUnits[rest[digits]]
		rest = rest[digits+1:]
	}
	return total, word != ""
}

// record writes a row's object, with the row as the evidence of each state.
func (t *Reader) record(r row, object collect.Object, namespace string) {
	line := t.collector.At.Line
	for i := range object.States {
		object.States[i].Quote = func() (int, string) { return line, r.text }
	}
	// "oc get all" puts the kind before each name.
	object.Name = object.Name[strings.LastIndexByte(object.Name, '/')+1:]
	from := t.collector.Here(observation.Table)
	t.countRow()
	from.Namespace, from.At.Listing = namespace, t.listing
	t.collector.Object(object, from)
}

// countRow starts a new listing when the row does not follow another.
func (t *Reader) countRow() {
	if t.collector.At.Seq != t.lastRow+1 {
		t.listing++
	}
	t.lastRow = t.collector.At.Seq
}
