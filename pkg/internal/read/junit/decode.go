// Package junit reads JUnit XML of every dialect, well-formed or not, one case
// at a time. It counts the cases itself, since the files' own counts are often wrong.
package junit

import (
	"bufio"
	"cmp"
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
	// Failure and Output are a failed case's. Most of a file is the output of the others.
	Failure, Output Text
}

// Text is an element's content.
type Text struct {
	Content string
	// Line is where it starts. SpansLines is false when any of its line breaks are written as entities.
	Line       int
	SpansLines bool
}

// rawText is an element's content as the file has it.
type rawText struct {
	escaped     []byte
	first, last int
}

func (r *rawText) text() Text {
	content := unescape(r.escaped)
	return Text{Content: content, Line: r.first, SpansLines: content != "" && r.last-r.first >= strings.Count(content, "\n")}
}

type decoder struct {
	tags tagReader
	// suites holds the names of the open suites and their wrapper.
	suites          []string
	current         *Case
	failure, output rawText
	// text is where the open element's content goes.
	text  *rawText
	visit func(*Case)
}

// Decode visits each case of the document that starts on the given line, and
// stops at the end of its root element, whose line it returns.
func Decode(source io.Reader, line int, visit func(*Case)) (int, error) {
	d := &decoder{tags: tagReader{source: bufio.NewReader(source), line: line}, visit: visit}
	err := d.run()
	return d.tags.line, err
}

func (d *decoder) run() error {
	for tag := &d.tags.tag; ; {
		if err := d.next(); err != nil {
			return d.end(err)
		}
		if tag.opens {
			d.open(tag)
		}
		if len(d.suites) > artifact.MaxDepth {
			return &artifact.LimitError{Limit: artifact.MaxDepth, What: "levels of nesting"}
		}
		if tag.closes && d.close(tag.name) {
			return nil
		}
	}
}

func (d *decoder) next() error {
	if d.text == nil {
		return d.tags.next(nil)
	}
	err := d.tags.next(&d.text.escaped)
	d.text.last = d.tags.line
	return err
}

func (d *decoder) end(err error) error {
	cut := len(d.suites) > 0 || d.current != nil
	if d.current != nil && d.current.Failed {
		d.finishCase()
	}
	switch {
	case errors.Is(err, errMalformed):
		return fmt.Errorf("the XML is malformed on line %d; the cases before it were read", d.tags.line)
	case cut:
		return ErrCutShort
	}
	return nil
}

func (d *decoder) open(tag *tag) {
	c := d.current
	switch name := tag.name; {
	case name == "testsuites" || name == "testsuite":
		d.suites = append(d.suites, tag.attribute("name"))
	case name == "testcase":
		d.current = &Case{
			Class: tag.attribute("classname"), Name: tag.attribute("name"), Line: tag.line,
			Informing: tag.attribute("lifecycle") == "informing",
		}
		d.failure, d.output = rawText{escaped: d.failure.escaped[:0]}, rawText{escaped: d.output.escaped[:0]}
		if len(d.suites) > 0 {
			d.current.Suite = d.suites[len(d.suites)-1]
		}
	case c == nil:
	case (name == "failure" || name == "error") && !c.Failed:
		kind := tag.attribute("type")
		c.Failed, c.Message, c.Interrupted = true, tag.attribute("message"), kind == "interrupted" || kind == "aborted"
		d.failure.first, d.text = d.tags.line, &d.failure
	case name == "skipped":
		c.Skipped = true
	case name == "system-out" || name == "system-err":
		d.output.first, d.text = cmp.Or(d.output.first, d.tags.line), &d.output
	case name == "property" && tag.attribute("name") == "lifecycle":
		c.Informing = tag.attribute("value") == "informing"
	}
}

// close is true at the end of the root element.
func (d *decoder) close(name string) bool {
	d.text = nil
	switch {
	case name == "testcase" && d.current != nil:
		d.finishCase()
	case (name == "testsuites" || name == "testsuite") && len(d.suites) > 0:
		d.suites = d.suites[:len(d.suites)-1]
		return len(d.suites) == 0
	}
	return false
}

func (d *decoder) finishCase() {
	if d.current.Failed {
		d.current.Failure, d.current.Output = d.failure.text(), d.output.text()
	}
	d.visit(d.current)
	d.current = nil
}
