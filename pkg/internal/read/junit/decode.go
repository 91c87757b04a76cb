// Package junit reads JUnit XML of every dialect, well-formed or not, one case
// at a time. It counts the cases itself, since the files' own counts are often wrong.
package junit

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/artifact"
)

// ErrCutShort is a document that ends inside a suite.
var ErrCutShort = errors.New("the XML is cut short; the cases before the cut were read")

// Case is one testcase element.
type Case struct {
	Suite, Class, Name string
	Line               int
	Failed, Skipped    bool
	// Informing marks a case whose failure does not fail the job.
	Informing bool
	// Interrupted marks a Ginkgo spec that was cut off, and did not fail by itself.
	Interrupted bool
	Message     string
	Failure     Text
	Output      Text
}

// Text is an element's content.
type Text struct {
	Content string
	// Line is where it starts. SpansLines is false when any of its line breaks are written as entities.
	Line       int
	SpansLines bool
}

type decoder struct {
	xml    *xml.Decoder
	clean  *cleanReader
	offset int
	suites []string
	// depth counts the open suites and their wrapper.
	depth   int
	current *Case
	// text is where the open element's content goes.
	text  *Text
	visit func(*Case)
}

// Decode visits each case of the document that starts on the given line, and
// stops at the end of its root element, whose line it returns.
func Decode(source io.Reader, line int, visit func(*Case)) (int, error) {
	d := &decoder{clean: newCleanReader(source), offset: line - 1, visit: visit}
	d.xml = xml.NewDecoder(d.clean)
	d.xml.Strict = false
	// The bytes are UTF-8 by now, whatever the file declares.
	d.xml.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	err := d.run()
	return d.line(), err
}

func (d *decoder) run() error {
	for {
		start := d.line()
		token, err := d.xml.RawToken()
		if err != nil {
			return d.end(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if d.open(token, start); d.depth > artifact.MaxDepth {
				return &artifact.LimitError{Limit: artifact.MaxDepth, What: "levels of nesting"}
			}
		case xml.CharData:
			if d.text != nil && len(d.text.Content) < 2*keptBytes {
				d.text.Content += string(token)
				d.text.SpansLines = d.line()-d.text.Line >= strings.Count(d.text.Content, "\n")
			}
		case xml.EndElement:
			if d.close(token.Name.Local) {
				return nil
			}
		}
	}
}

func (d *decoder) line() int {
	line, _ := d.xml.InputPos()
	return line + d.offset + d.clean.lostLines
}

func (d *decoder) end(err error) error {
	cut := d.depth > 0 || d.current != nil
	if d.current != nil && d.current.Failed {
		d.visit(d.current)
	}
	syntax, malformed := errors.AsType[*xml.SyntaxError](err)
	switch {
	case malformed && syntax.Msg != "unexpected EOF":
		return fmt.Errorf("the XML is malformed on line %d; the cases before it were read", d.line())
	case cut:
		return ErrCutShort
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (d *decoder) open(element xml.StartElement, line int) {
	c := d.current
	switch name := element.Name.Local; {
	case name == "testsuites" || name == "testsuite":
		d.depth, d.suites = d.depth+1, append(d.suites, attribute(element, "name"))
	case name == "testcase":
		d.current = &Case{
			Class: attribute(element, "classname"), Name: attribute(element, "name"), Line: line,
			Informing: attribute(element, "lifecycle") == "informing",
		}
		if len(d.suites) > 0 {
			d.current.Suite = d.suites[len(d.suites)-1]
		}
	case c == nil:
	case (name == "failure" || name == "error") && !c.Failed:
		kind := attribute(element, "type")
		c.Failed, c.Message, c.Interrupted = true, attribute(element, "message"), kind == "interrupted" || kind == "aborted"
		c.Failure.Line, d.text = d.line(), &c.Failure
	case name == "skipped":
		c.Skipped = true
	case name == "system-out" || name == "system-err":
		c.Output.Line, d.text = cmp.Or(c.Output.Line, d.line()), &c.Output
	case name == "property" && attribute(element, "name") == "lifecycle":
		c.Informing = attribute(element, "value") == "informing"
	}
}

// close is true at the end of the root element.
func (d *decoder) close(name string) bool {
	d.text = nil
	switch {
	case name == "testcase" && d.current != nil:
		d.visit(d.current)
		d.current = nil
	case (name == "testsuites" || name == "testsuite") && d.depth > 0:
		d.depth, d.suites = d.depth-1, d.suites[:len(d.suites)-1]
		return d.depth == 0
	}
	return false
}
