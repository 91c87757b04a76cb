package kube

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	yamlOpening = search.MustCompile(`^(?:(?:- )?(?:apiVersion: ["']?[\w./-]+["']?|kind: ["']?[A-Z]\w+["']?|` +
		`(?:items|metadata|status|conditions|containerStatuses):)|- last\w+Time: \S+)$`)
	yamlKey = regexp.MustCompile(`^(?:[a-z]\w*:(?: |$)|- |#)`)
)

// Bounds on what yaml.v3 is given at once.
const (
	maxYAMLBytes = 2 << 20 // more than etcd stores
	maxAliases   = 50
)

// OpensYAML is true for a line, without its indentation, that starts a Kubernetes object.
func OpensYAML(text []byte) bool {
	if len(text) < 6 || len(text) > 100 {
		return false
	}
	// Every short line comes here, and few begin as one of the keys does.
	switch key := bytes.TrimPrefix(text, []byte("- ")); string(key[:4]) {
	case "apiV", "kind", "item", "meta", "stat", "cond", "cont", "last":
		return yamlOpening.MatchString(string(text))
	}
	return false
}

// YAML reads a block of YAML line by line. It parses each item of a list alone,
// and blanks out the bulky parts first: yaml.v3 needs 70 times a document's size.
type YAML struct {
	collector *collect.Collector
	// base is the block's indentation, itemIndent that of a list's dashes, and
	// skipIndent that of the key whose value is being left out. The last two may be -1.
	base, itemIndent, skipIndent int
	// specIndent is the indentation of the keys of the spec that is being left out.
	specIndent int
	// inScalar is true below a key, at scalarIndent, that opens a block of text.
	inScalar      bool
	scalarIndent  int
	listOpens     bool
	item          []byte
	start, last   int
	sawAPIVersion bool
	// bareConditions is true when only an object's list of conditions was pasted.
	bareConditions bool
	// replay receives text that turned out not to be an object.
	replay func(text Text)
}

// NewYAML starts a block whose first line is body.
func NewYAML(c *collect.Collector, body []byte, replay func(Text)) *YAML {
	base := indentation(body)
	y := &YAML{collector: c, base: base, itemIndent: -1, skipIndent: -1, replay: replay}
	y.bareConditions = bytes.HasPrefix(body[base:], []byte("- last"))
	y.listOpens = body[base] == '-' && !y.bareConditions
	return y
}

func indentation(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

// Line takes the next line, and is false when that is no longer part of the block.
func (y *YAML) Line(number int, line []byte) bool {
	indent := indentation(line)
	text := line[indent:]
	if len(text) == 0 || string(text) == "..." || string(text) == "[...]" {
		return true
	}
	if y.skips(indent, text) {
		y.keepNodeName(number, indent, text)
		return true
	}
	y.skipIndent = -1
	if indent < y.base || indent == y.base && (!yamlKey.Match(text) || isMessage(text)) {
		y.Close()
		return false
	}
	isDash := bytes.HasPrefix(text, []byte("- "))
	if y.listOpens && isDash {
		y.itemIndent = indent
	}
	y.listOpens = false
	switch {
	case isDash && indent == y.itemIndent:
		y.Close()
		text, indent = text[2:], indent+2
	case indent == y.base && y.itemIndent >= 0: // the list's own kind and metadata
		y.Close()
		y.itemIndent = -1
	case indent == y.base && string(text) == "items:":
		y.item, y.listOpens = y.item[:0], true
		return true
	case indent == y.base && y.sawAPIVersion && bytes.HasPrefix(text, []byte("apiVersion:")):
		y.Close()
	}
	y.add(number, indent, text)
	return true
}

// skips is true for a line inside the value that is being left out. A list may be indented as far as its key.
func (y *YAML) skips(indent int, text []byte) bool {
	if y.skipIndent < 0 || indent < y.skipIndent {
		return false
	}
	return indent > y.skipIndent || text[0] == '-' && indent > y.itemIndent && string(text) != "---"
}

// keepNodeName keeps the only field of a spec that is needed.
func (y *YAML) keepNodeName(number, indent int, text []byte) {
	if !bytes.HasSuffix(y.item, []byte("spec:")) {
		return
	}
	y.specIndent = cmp.Or(y.specIndent, indent)
	if indent == y.specIndent && bytes.HasPrefix(text, []byte("nodeName: ")) {
		y.add(number, indent, text)
	}
}

// isMessage tells a tool's output from a top-level key.
func isMessage(text []byte) bool {
	return bytes.HasPrefix(text, []byte("error: ")) || bytes.HasPrefix(text, []byte("make: ")) ||
		bytes.HasPrefix(text, []byte("fatal: ")) || bytes.HasPrefix(text, []byte("panic: "))
}

func (y *YAML) add(number, indent int, text []byte) {
	if len(y.item) == 0 {
		y.start, y.last = number, number
	}
	y.sawAPIVersion = y.sawAPIVersion || indent == y.base && bytes.HasPrefix(text, []byte("apiVersion:"))
	// The lines of a "message: |-" are not keys, whatever they look like.
	if !y.inScalar || indent <= y.scalarIndent {
		y.inScalar = bytes.HasSuffix(bytes.TrimRight(text, "-+"), []byte(": |"))
		y.scalarIndent = indent
		switch string(text) {
		case "spec:", "managedFields:", "annotations:", "labels:", "data:", "relatedObjects:", "images:", "history:", "conditionalUpdates:":
			y.skipIndent, y.specIndent = indent, 0
		}
	}
	switch {
	case indent > 4*artifact.MaxDepth:
		y.collector.Fail(errTooDeep)
		return
	case len(y.item)+len(text)+indent > maxYAMLBytes:
		y.collector.Fail(&artifact.LimitError{Limit: maxYAMLBytes, What: "bytes in a YAML object's status"})
		return
	}
	// Blank lines stand in for those left out, so line numbers stay true.
	for ; y.last < number; y.last++ {
		y.item = append(y.item, '\n')
	}
	for range indent {
		y.item = append(y.item, ' ')
	}
	y.item = append(y.item, text...)
}

// Close parses the current item.
func (y *YAML) Close() {
	text := Text{Bytes: y.item, Line: y.start}
	y.item = y.item[:0]
	y.sawAPIVersion, y.inScalar = false, false
	if len(text.Bytes) == 0 {
		return
	}
	if hasAliasBomb(text.Bytes) {
		y.collector.Fail(&artifact.LimitError{Limit: maxAliases, What: "YAML aliases in an object"})
		return
	}
	if y.bareConditions {
		text = Text{Bytes: append([]byte("conditions:\n"), text.Bytes...), Line: text.Line - 1}
	}
	var o Object
	err := unmarshal(text.Bytes, &o)
	if typeError, partial := errors.AsType[*yaml.TypeError](err); partial && !strings.Contains(typeError.Error(), "already defined") {
		err = nil
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "max depth"):
		y.collector.Fail(errTooDeep)
	case err == nil && Record(y.collector, &o, text):
	case err != nil && ScanKeys(y.collector, text):
	default:
		y.replay(text)
	}
}

func unmarshal(text []byte, o *Object) (err error) {
	if plainEvent(text, o) {
		return nil
	}
	*o = Object{}
	// yaml.v3 panics on a merge beside a key that is a list.
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("yaml: %v", problem)
		}
	}()
	return yaml.Unmarshal(text, o)
}

var alias = regexp.MustCompile(`[\[, ]\*\w+`)

// hasAliasBomb is true for many aliases to anchors; the API server prints none.
func hasAliasBomb(text []byte) bool {
	return bytes.Contains(text, []byte(": &")) && len(alias.FindAllIndex(text, maxAliases+1)) > maxAliases
}
