// Package junit reads JUnit XML of every dialect, well-formed or not, one case
// at a time. It counts the cases itself, since the files' own counts are often wrong.
package junit

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// ErrCutShort is a document that ends inside a suite.
var ErrCutShort = errors.New("the XML is cut short; the cases before the cut were read")

// maxFailures bounds the failures kept of one case.
const maxFailures = 20

// Case is one testcase element, or a failure of a suite that no case accounts for.
type Case struct {
	Suite, Class, Name string
	// File is the test's source file, and SuitePackage its suite's "package", where the writer gives them.
	File, SuitePackage string
	Line               int
	Failed, Skipped    bool
	// OfSuite marks a failure of the suite itself. Its name is the suite's.
	OfSuite bool
	// Informing marks a case whose failure does not fail the job.
	Informing bool
	// Failures and Output are set only for a failed case, since the output of the others is most of a file.
	Failures []Failure
	Output   Text
}

// Failure is a failure or error element.
type Failure struct {
	Type, Message string
	Text
}

// first is the case's first failure. A case that only its status marks as failed has none.
func (c *Case) first() Failure {
	if len(c.Failures) == 0 {
		return Failure{Text: Text{Line: c.Line}}
	}
	return c.Failures[0]
}

// summary is a failure's text, or else its message attribute.
func (f Failure) summary() string {
	return cmp.Or(strings.TrimSpace(f.Content), strings.TrimSpace(f.Message))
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

// suite is an open testsuite or testsuites element.
type suite struct {
	name, pkg, file string
	line            int
	// claimed is how many failures and errors its attributes count.
	claimed int
	// failuresBefore is how many failures the document had before this suite.
	failuresBefore int
}

type decoder struct {
	tags    tagReader
	suites  []suite
	current *Case
	// failures counts the failed cases so far, and the failed attempts of those that passed.
	failures        int
	failure, output rawText
	// text is where the open element's content goes.
	text *rawText
	// inSuiteOutput is true in a suite's own system-out or system-err, where an unescaped "<error>" is text.
	inSuiteOutput bool
	visit         func(*Case)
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
		if tag.closes && d.close(tag.name) && !d.tags.moreOnLine() {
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
		d.openSuite(tag)
	case name == "testcase":
		d.openCase(tag)
	case name == "failure" || name == "error":
		d.openFailure(tag)
	case c == nil:
		d.inSuiteOutput = d.inSuiteOutput || name == "system-out" || name == "system-err"
	case name == "flakyFailure" || name == "flakyError":
		d.failures++
	case name == "skipped":
		c.Skipped = true
	case name == "system-out" || name == "system-err":
		d.endText()
		d.output.first = cmp.Or(d.output.first, d.tags.line)
		d.text = &d.output
	case name == "property" && tag.attribute("name") == "lifecycle":
		c.Informing = tag.attribute("value") == "informing"
	}
}

func (d *decoder) openSuite(tag *tag) {
	failures, _ := strconv.Atoi(tag.attribute("failures"))
	errorCount, _ := strconv.Atoi(tag.attribute("errors"))
	d.suites = append(d.suites, suite{
		name: tag.attribute("name"), pkg: tag.attribute("package"), file: cmp.Or(tag.attribute("file"), tag.attribute("filepath")),
		line: tag.line, claimed: max(failures, 0) + max(errorCount, 0), failuresBefore: d.failures,
	})
}

func (d *decoder) openCase(tag *tag) {
	if d.current != nil {
		d.finishCase()
	}
	c := d.newCase(tag.line)
	c.Class = tag.attribute("classname")
	c.Name = tag.attribute("name")
	c.File = cmp.Or(tag.attribute("file"), c.File)
	c.Informing = tag.attribute("lifecycle") == "informing"
	switch strings.ToLower(cmp.Or(tag.attribute("status"), tag.attribute("result"))) {
	case "fail", "failed", "failure", "error", "errored", "panicked", "timedout", "aborted":
		c.Failed = true
	}
}

func (d *decoder) newCase(line int) *Case {
	d.current = &Case{Line: line}
	d.output = rawText{escaped: d.output.escaped[:0]}
	if len(d.suites) > 0 {
		parent := d.suites[len(d.suites)-1]
		d.current.Suite, d.current.SuitePackage, d.current.File = parent.name, parent.pkg, parent.file
	}
	return d.current
}

func (d *decoder) openFailure(tag *tag) {
	if d.current == nil {
		if len(d.suites) == 0 || d.inSuiteOutput {
			return
		}
		c := d.newCase(tag.line)
		c.Name, c.OfSuite = c.Suite, true
	}
	d.endText()
	c := d.current
	c.Failed = true
	if len(c.Failures) < maxFailures {
		c.Failures = append(c.Failures, Failure{Type: tag.attribute("type"), Message: tag.attribute("message")})
		d.failure = rawText{escaped: d.failure.escaped[:0], first: d.tags.line}
		d.text = &d.failure
	}
}

// endText stops collecting an element's content.
func (d *decoder) endText() {
	if d.text == &d.failure {
		d.current.Failures[len(d.current.Failures)-1].Text = d.failure.text()
	}
	d.text = nil
}

// close handles an end tag, and returns true for the root element's.
func (d *decoder) close(name string) bool {
	d.endText()
	switch {
	case name == "system-out" || name == "system-err":
		d.inSuiteOutput = false
	case d.current != nil && (name == "testcase" || d.current.OfSuite && (name == "failure" || name == "error")):
		d.finishCase()
	case (name == "testsuites" || name == "testsuite") && len(d.suites) > 0:
		d.closeSuite()
		return len(d.suites) == 0 && d.tags.wrappers == 0
	case name == wrapperName:
		return len(d.suites) == 0
	}
	return false
}

func (d *decoder) closeSuite() {
	if d.current != nil {
		d.finishCase()
	}
	// Counts are often wrong, but a suite that counts failures and shows none is not known to be green.
	if closed := d.suites[len(d.suites)-1]; closed.claimed > 0 && d.failures == closed.failuresBefore {
		c := d.newCase(closed.line)
		c.Name, c.OfSuite, c.Failed = c.Suite, true, true
		counts := fmt.Sprintf("the suite counts %d failed, and has no failed case", closed.claimed)
		c.Failures = []Failure{{Message: counts, Text: Text{Line: closed.line}}}
		d.finishCase()
	}
	d.suites = d.suites[:len(d.suites)-1]
	d.inSuiteOutput = false
}

func (d *decoder) finishCase() {
	d.endText()
	if d.current.Failed {
		d.current.Output = d.output.text()
		d.failures++
	}
	d.visit(d.current)
	d.current = nil
}
