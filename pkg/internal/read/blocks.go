package read

import (
	"bytes"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/junit"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// block is true when a line belongs to a JSON, YAML or XML document in the text.
func (s *scanner) block(line *logline.Line) bool {
	if s.yaml != nil {
		number := s.lines.number
		if s.yaml.Line(number, line.Unlogged()) {
			return true
		}
		s.yaml = nil
		s.collector.Advance(number)
	}
	text := logline.TrimLeft(line.Body)
	switch {
	case len(text) == 0 || line.Format == logline.Quoted:
		return false
	case text[0] == '{' || text[0] == '[':
		return s.json(line)
	case text[0] == '<' && !s.nested && opensJUnit(text):
		s.junit(text)
	case line.Level != logline.Plain:
		return false
	case kube.OpensYAML(text):
		s.yaml = kube.NewYAML(s.collector, line.Unlogged(), s.replay)
		s.yaml.Line(s.lines.number, line.Unlogged())
	case len(text) > 120 && kube.LooksFlattened(text):
		return kube.ScanKeys(s.collector, kube.Text{Bytes: text, Line: s.lines.number})
	default:
		return false
	}
	return true
}

// replay reads text as a log after all, when it looked like an object but was not one.
func (s *scanner) replay(text kube.Text) {
	var cleaner logline.Cleaner
	number := text.Line
	for line := range bytes.Lines(text.Bytes) {
		s.collector.Advance(number)
		s.text(cleaner.Parse(line))
		number++
	}
}

func opensJUnit(text []byte) bool {
	return bytes.HasPrefix(text, []byte("<")) && junitStart.MatchString(string(text[:min(len(text), 1<<10)]))
}

// junitStart allows for comments, a DOCTYPE and other tools' elements around the suites.
var junitStart = search.MustCompile(`^(?:<\?xml|(?:<[^<>]*>\s*)*<(?:\w+:)?test(?:suite|case))`)

func (s *scanner) junit(first []byte) {
	scope, step := s.collector.Scope, s.collector.Step
	source := io.MultiReader(bytes.NewReader(append(bytes.Clone(first), '\n')), &unwrapped{lines: s.lines})
	if _, err := junit.Read(s.collector, source, s.lines.number, scanText); err != nil {
		s.collector.Fail(err)
	}
	s.collector.Scope, s.collector.Step = scope, step
}

// jsonLineStarts are the characters that a line of indented JSON may start with.
const jsonLineStarts = `"{}[].-0123456789tfn`

// json reads a value that starts on this line, if it holds Kubernetes objects.
func (s *scanner) json(line *logline.Line) bool {
	text := logline.TrimLeft(line.Body)
	start := s.lines.number
	if len(text) > len("[{") || s.lines.nextPart != nil {
		text = kube.WrapConditions(text)
		if line.Level != logline.Plain || !kube.LooksLikeJSON(text) {
			return false
		}
		if depthAfter(0, text) <= 0 {
			return s.objects(bytes.NewReader(text), start)
		}
	}
	// The first lines decide whether the value holds objects. If not, they are replayed as a log.
	head := append(bytes.Clone(line.Body), '\n')
	depth := depthAfter(0, text)
	for depth > 0 && len(head) < headBytes {
		raw, ok := s.lines.shown()
		if !ok {
			break
		}
		next := s.lines.cleaner.Unwrap(raw)
		head = append(append(head, next...), '\n')
		depth = depthAfter(depth, next)
		next = logline.TrimLeft(next)
		if len(next) > 0 && strings.IndexByte(jsonLineStarts, next[0]) < 0 {
			depth = 0
		}
	}
	value := head
	if depth <= 0 {
		value = kube.WrapConditions(head)
	}
	var source io.Reader = bytes.NewReader(value)
	if depth > 0 {
		source = io.MultiReader(source, &unwrapped{lines: s.lines})
	}
	if !kube.LooksLikeJSON(value) || !s.objects(source, start) {
		s.replay(kube.Text{Bytes: head, Line: start})
	}
	return true
}

// objects reads JSON, and returns true if it was well-formed and held Kubernetes objects.
func (s *scanner) objects(source io.Reader, line int) bool {
	before := s.collector.File.Objects
	_, _, err := kube.ReadJSON(s.collector, source, line)
	if err != nil && !s.nested {
		s.collector.Fail(err)
	}
	return err == nil && s.collector.File.Objects > before
}

// depthAfter follows the brackets of one line of JSON, outside its strings.
func depthAfter(depth int, line []byte) int {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth
}
