package kube

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/interval"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// objectKeys keeps the opening quote out of its literals, since a search that starts with a quote stops at every string.
var objectKeys = search.MustCompile(
	`(?:^|")(?:apiVersion|items|involvedObject|containerStatuses|conditions|resourceVersion|creationTimestamp|locator)" ?:`,
)

// LooksLikeJSON is true when text opens a JSON value that holds Kubernetes objects.
func LooksLikeJSON(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	rest := bytes.TrimLeft(head, "[ \t\r\n")
	if !bytes.HasPrefix(rest, []byte("{")) {
		return false
	}
	first, _, _ := bytes.Cut(head, []byte("\n"))
	// Only a list's items, such as intervals, have a level of their own.
	opening, _, _ := bytes.Cut(first[:min(len(first), 400)], []byte(`"items":`))
	isLogLine := bytes.Contains(opening, []byte(`"level":`)) || bytes.Contains(opening, []byte(`"msg":`))
	if len(first) < len(head) && bytes.HasSuffix(bytes.TrimSpace(first), []byte("}")) {
		head = first // one value a line
	}
	return !isLogLine && objectKeys.FindSubmatch(head) != nil
}

var bareConditions = search.MustCompile(`^\s*\[\s*\{\s*"last\w+Time"`)

// WrapConditions makes an object of a bare list of conditions, as jq and jsonpath print it.
func WrapConditions(value []byte) []byte {
	if !bareConditions.MatchString(string(value[:min(len(value), 100)])) {
		return value
	}
	return slices.Concat([]byte(`{"conditions":`), bytes.TrimSpace(value), []byte("}"))
}

var (
	// typed stops at a field of an unexpected type, as custom resources have.
	typed = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// lenient skips such a field and decodes the rest, but reads each value twice.
	lenient = json.JoinOptions(typed, jsonv1.ReportErrorsWithLegacySemantics(true))
)

// Gap reasons that name a limit.
var (
	errTooLarge = &artifact.LimitError{Limit: artifact.MaxLineBytes, What: "bytes in an object"}
	errTooDeep  = &artifact.LimitError{Limit: artifact.MaxDepth, What: "levels of nesting"}
)

// jsonReader streams one JSON value and counts its lines.
type jsonReader struct {
	collector *collect.Collector
	source    io.Reader
	decoder   *jsontext.Decoder
	// lines counts the newlines read from source, and unclaimed the bytes read since the last item.
	lines, unclaimed int
	intervals        *interval.Reader
	// decoded is reused for each item.
	decoded Object
}

// ReadJSON reads an object, a list or an array of objects that starts on the
// given line. It returns what follows the value, and the line on which that starts.
func ReadJSON(c *collect.Collector, source io.Reader, line int) (rest io.Reader, restLine int, err error) {
	r := &jsonReader{collector: c, source: source, lines: line, intervals: interval.NewReader(c)}
	defer r.intervals.Close()
	r.decoder = jsontext.NewDecoder(r, lenient)
	if r.decoder.PeekKind() == '[' {
		err = r.items()
	} else {
		err = r.object()
	}
	if r.unclaimed > artifact.MaxLineBytes {
		err = errTooLarge
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch {
		case strings.Contains(syntax.Err.Error(), "max depth"):
			err = errTooDeep
		case errors.Is(err, io.ErrUnexpectedEOF):
			err = errors.New("the JSON is cut short")
		default:
			err = fmt.Errorf("the JSON is malformed at or after line %d", r.line())
		}
	}
	return io.MultiReader(bytes.NewReader(r.decoder.UnreadBuffer()), source), r.line(), err
}

// Read feeds the decoder, which would otherwise buffer a value of any size.
func (r *jsonReader) Read(buffer []byte) (int, error) {
	if r.unclaimed > artifact.MaxLineBytes {
		return 0, errTooLarge
	}
	n, err := r.source.Read(buffer)
	r.lines += bytes.Count(buffer[:n], []byte("\n"))
	r.unclaimed += n
	return n, err
}

// line is the line on which the last token ended.
func (r *jsonReader) line() int {
	return r.lines - bytes.Count(r.decoder.UnreadBuffer(), []byte("\n"))
}

// object streams an object's lists, and gathers its other members as an object of their own.
func (r *jsonReader) object() error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	own, start := []byte("{"), r.line()
	newlines := 0
	for r.decoder.PeekKind() == '"' {
		token, err := r.decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		if (key == "items" || key == "events") && r.decoder.PeekKind() == '[' {
			if err := r.items(); err != nil {
				return err
			}
			continue
		}
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		if key == "pod" { // Prow's podinfo.json
			if err := r.item(value, func() int { return r.line() - bytes.Count(value, []byte("\n")) }); err != nil {
				return err
			}
			continue
		}
		// Padding keeps each member on its own line number.
		padding := r.line() - start - newlines
		own = append(own, bytes.Repeat([]byte("\n"), padding-bytes.Count(value, []byte("\n")))...)
		newlines += padding
		own, _ = jsontext.AppendQuote(own, key)
		own = append(append(append(own, ':'), value...), ',')
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	return r.item(append(bytes.TrimSuffix(own, []byte(",")), '}'), func() int { return start })
}

func (r *jsonReader) items() error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != ']' {
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		r.unclaimed = 0
		if err := r.item(value, func() int { return r.line() - bytes.Count(value, []byte("\n")) }); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}

func (r *jsonReader) item(value []byte, line func() int) error {
	if r.skipsNormalEvent(value) {
		return nil
	}
	if tooDeep(value) {
		return errTooDeep
	}
	if r.intervals.Item(value, line) {
		return nil
	}
	r.decoded = Object{}
	if json.Unmarshal(value, &r.decoded, typed) != nil {
		r.decoded = Object{}
		_ = json.Unmarshal(value, &r.decoded, lenient)
	}
	Record(r.collector, &r.decoded, Text{Bytes: value, Line: line()})
	return nil
}

// skipsNormalEvent is true for the bulk of an event list: Normal events about
// objects that have had no trouble, so they show neither a problem nor a recovery. Lists
// give an object's events in the order in which they first happened.
func (r *jsonReader) skipsNormalEvent(value []byte) bool {
	involved := after(value, `"involved`, `Object"`)
	if after(involved, `"`, `Normal"`) == nil || after(value, `"`, `Warning"`) != nil || after(value, `"`, `BackOff"`) != nil ||
		r.collector.Troubled(firstString(after(involved, `"`, `name"`))) {
		return false
	}
	r.collector.File.Objects++
	if last := firstString(after(value, `"last`, `Timestamp"`)); last != nil {
		r.collector.NoteTime(parseTime(string(last)))
	}
	return true
}

// after returns what follows head+tail in text, or nil. It searches for the tail,
// since a search that starts with a quote stops at every string.
func after(text []byte, head, tail string) []byte {
	for {
		before, rest, found := bytes.Cut(text, []byte(tail))
		if !found || bytes.HasSuffix(before, []byte(head)) {
			return rest
		}
		text = rest
	}
}

func firstString(text []byte) []byte {
	text, quoted := bytes.CutPrefix(bytes.TrimLeft(text, ": "), []byte(`"`))
	if !quoted {
		return nil
	}
	value, _, _ := bytes.Cut(text, []byte(`"`))
	return value
}

func tooDeep(value []byte) bool {
	if bytes.Count(value, []byte("{"))+bytes.Count(value, []byte("[")) <= artifact.MaxDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), lenient)
	for decoder.StackDepth() <= artifact.MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
