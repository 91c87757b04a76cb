// Package read turns one file into observations. It recognises formats by their
// content, never by the file's name, and they may be mixed: people paste a table
// into a log, and a log into an issue.
package read

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/junit"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// headBytes is how much of a file is used to detect its format.
const headBytes = 64 << 10

// File reads a file, or a member of the archive at path. It returns whatever it could
// read, and lists the rest in the result's Gaps.
func File(ctx context.Context, set *rules.Set, path, member string, content io.Reader) *observation.File {
	return collectFile(ctx, collect.New(set, path, member), content)
}

// FileWithBaseline is like File, and also keeps the lines that green runs do not print. It is slower, since it hashes every line.
func FileWithBaseline(ctx context.Context, set *rules.Set, path string, content io.Reader, green baseline.Lines) *observation.File {
	c := collect.New(set, path, "")
	c.KeepNewLines(green)
	return collectFile(ctx, c, content)
}

func collectFile(ctx context.Context, c *collect.Collector, content io.Reader) *observation.File {
	source := &stickyReader{ctx: ctx, source: content}
	if err := readGuarded(c, source); err != nil {
		c.Fail(err)
		c.File.Incomplete = c.File.Incomplete || source.err != nil
	}
	return c.Finish()
}

// readGuarded turns a panic into an error, so that a bug on one file does not lose the whole report.
func readGuarded(c *collect.Collector, source *stickyReader) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			c.File.Incomplete = true
			err = fmt.Errorf("whyred's reader failed on line %d: %v", c.At.Line, problem)
		}
	}()
	return readInto(c, source)
}

func readInto(c *collect.Collector, source *stickyReader) error {
	buffered := bufio.NewReaderSize(source, headBytes)
	head, _ := buffered.Peek(headBytes)
	whole := len(head) < headBytes
	if len(head) == 0 && source.err != nil {
		return source.err
	}
	if err := refuse(head, whole); err != nil {
		return err
	}
	if plain := plainSpace(head); plain != nil {
		buffered = bufio.NewReaderSize(transform.NewReader(buffered, plain), headBytes)
		head, _ = buffered.Peek(len(head))
	}
	if isCloneRecords(head) {
		return readCloneRecords(c, buffered)
	}
	s := newScanner(c, buffered)
	s.lines.flattened = bytes.Count(bytes.TrimSpace(head), []byte("\n")) < 3
	s.lines.cleaner.Prefix = logline.FindPrefix(head, func(line *logline.Line) bool { return isKnown(c.Rules(), line) })
	// Further reading overwrites head, so it must not be used after this switch.
	switch {
	case !whole && kube.LooksLikeJSON(head):
		// A large list skips the line reader, which would halve its speed.
		rest, line, err := kube.ReadJSON(c, buffered, 1)
		if _, tooLarge := errors.AsType[*artifact.LimitError](err); tooLarge || source.err != nil {
			return err
		} else if err != nil {
			c.Gap(err.Error())
		}
		s.lines = newLines(c, bufio.NewReaderSize(rest, headBytes), line)
	case opensJUnit(bytes.TrimSpace(head)):
		// The line reader would take a ">" for a quote mark, and a large document may be all on one line.
		last, err := junit.Read(c, buffered, 1, scanText)
		if err != nil && source.err == nil {
			c.Fail(err)
		}
		s.lines.number = last - 1
		s.tests.Reset()
	}
	s.run()
	return source.err
}

func isKnown(set *rules.Set, line *logline.Line) bool {
	// A pattern's cost grows with the text, and a prefix matters only to its start.
	const longest = 1 << 10
	line.Body = line.Body[:min(len(line.Body), longest)]
	candidates := set.Candidates(logline.TrimLeft(line.Body), nil)
	return len(candidates) > 0 && len(set.Match(line.Message(), candidates)) > 0
}

// plainSpace converts a web page's no-break spaces, and line ends that are a carriage
// return alone. It returns nil for a file whose head has neither.
func plainSpace(head []byte) transform.Transformer {
	onlyReturns := bytes.IndexByte(head, '\r') >= 0 && bytes.IndexByte(head, '\n') < 0
	if !onlyReturns && !bytes.ContainsRune(head, '\u00a0') {
		return nil
	}
	return runes.Map(func(r rune) rune {
		switch {
		case r == '\u00a0':
			return ' '
		case r == '\r' && onlyReturns:
			return '\n'
		}
		return r
	})
}

// stickyReader ends the stream at the first error and keeps that error, so that
// every format reads a broken file as a short one.
type stickyReader struct {
	ctx    context.Context //nolint:containedctx // io.Reader has no other place for it
	source io.Reader
	err    error
}

func (r *stickyReader) Read(buffer []byte) (int, error) {
	if r.err == nil {
		r.err = context.Cause(r.ctx)
	}
	if r.err != nil {
		return 0, io.EOF
	}
	n, err := r.source.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err, err = err, io.EOF
	}
	return n, err
}
