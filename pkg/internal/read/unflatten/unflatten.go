// Package unflatten puts back the line breaks that a paste has lost. It breaks
// where a record of a known form begins, and never inside a logger's quotes.
package unflatten

import (
	"bytes"
	"iter"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/table"
)

// Opening tells the start of a known message, and its length if that is known too.
type Opening func(text []byte) (length int, opens bool)

// longestFirstRecord tells a line that is merely long from one that has lost its breaks.
const longestFirstRecord = 4 << 10

// Records yields the records of a line that has lost its breaks.
func Records(line []byte, opening Opening) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// Terraform's frame stands where its lines began, and its paragraphs are whole without it.
		if bytes.Contains(line, []byte(" │ ")) {
			line = bytes.ReplaceAll(line, []byte("│ "), nil)
		}
		// So do a Markdown quote's marks.
		if isQuoted.Match(line[:min(len(line), longestFirstRecord)]) {
			line = quoteMark.ReplaceAll(line, []byte(" "))
		}
		s := splitter{text: line, opening: opening}
		for at := 0; at < len(line) && (s.start > 0 || at < longestFirstRecord); at++ {
			switch c := line[at]; {
			case c == '{' && s.record == free && isSpace(line[at-1]) && endsInArrow(line[:at]):
				at += s.jsonLength(at)
			case c == '\\':
				at++
			case c == '"':
				s.quoted = !s.quoted
			case at > s.start && isSpace(line[at-1]) && !isSpace(c):
				if !s.breaksAt(at) {
					s.previous = at
					continue
				}
				if !yield(bytes.TrimSpace(line[s.start:at])) {
					return
				}
				s.start, s.previous, s.quoted, s.record = at, at, false, undecided
			}
		}
		yield(bytes.TrimSpace(line[s.start:]))
	}
}

var (
	isQuoted  = regexp.MustCompile(`^\s*>| > ?NAME(?:SPACE)? `)
	quoteMark = regexp.MustCompile(`(?:^| )> ?`)
)

// endsInArrow is true before the result of an Ansible task, whose strings may hold anything.
func endsInArrow(text []byte) bool { return bytes.HasSuffix(text, []byte("=> ")) }

// jsonLength is how far the end of the JSON value at an offset lies from it, or 0 if it is malformed.
func (s *splitter) jsonLength(at int) int {
	if at < s.malformedUntil {
		return 0
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(s.text[at:]))
	if decoder.SkipValue() != nil {
		s.malformedUntil = at + int(decoder.InputOffset())
		return 0
	}
	return int(decoder.InputOffset()) - 1
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// recordKind is what the record in hand has shown itself to be.
type recordKind int8

const (
	undecided  recordKind = iota // only a prefix so far
	free                         // plain text
	structured                   // logfmt or JSON, whose quotes can be trusted
)

type splitter struct {
	text    []byte
	opening Opening
	// knownEnd is where the known message in hand ends, or 0.
	knownEnd int
	// start is where the record in hand begins, and previous where the last word did.
	start, previous int
	quoted          bool
	record          recordKind
	describing      bool
	// namespaced is true below a header whose rows start with a namespace.
	namespaced bool
	cleaner    logline.Cleaner
	// malformedUntil keeps broken JSON from being read again for each value in it.
	malformedUntil int
}

func (s *splitter) breaksAt(at int) bool {
	rest := s.text[at:min(len(s.text), at+300)]
	sofar := s.text[s.start:at]
	if s.knownEnd > 0 {
		ended := at > s.knownEnd
		if ended {
			s.knownEnd = 0
			s.startsKnown(at)
		}
		return ended
	}
	if s.record == undecided && !s.decide(sofar, rest) || s.record == structured && s.quoted {
		return false
	}
	if n := table.HeaderLength(s.text[s.start:min(len(s.text), s.start+400)]); n > 0 {
		s.namespaced = bytes.HasPrefix(sofar, []byte("NAMESPACE "))
		return len(sofar) > n
	}
	before := bytes.TrimSpace(s.text[s.previous:at])
	// A tag leads on to its text with one space, and never to a rule.
	if bytes.HasSuffix(before, []byte("]")) && (at-s.previous > len(before)+1 || bytes.HasPrefix(rest, []byte("-----"))) {
		before = []byte(".")
	}
	switch {
	case len(bytes.TrimLeft(sofar, "- \t")) == 0 && len(sofar) > 30, table.HeaderLength(rest) > 0, loggerStart.Match(rest) && !inPytest(sofar):
		return true
	case isClosedBanner(sofar), listsNextTest(sofar, rest), endsInColon(before) && assertionStart.Match(rest) && !inPytest(sofar):
		return true
	case s.record == structured:
		// Fields go on for as long as words are key=value.
		word, _, _ := bytes.Cut(rest, []byte(" "))
		return bytes.IndexByte(word, '=') < 0 && (sofar[0] != '{' || bytes.HasSuffix(before, []byte("}")))
	case describeOpens.Match(rest), !leadsOn(before) && !s.describing && s.startsKnown(at):
		return true
	case s.isRow(at, rest), toolStart.Match(rest) && !leadsOn(before) && !closesBanner(sofar, rest):
		return true
	case timeStart.Match(rest):
		return !leadsOn(before) && (!isLowerWord(before) || len(before) > 6)
	case errorStart.Match(rest):
		return !leadsOn(before) && !slices.Contains(qualifiesError, string(before))
	}
	s.describing = s.describing || describeOpens.Match(s.text[s.start:min(len(s.text), s.start+300)])
	return s.describing && describeKey.Match(rest) && !s.continuesKey(sofar, before)
}

// listsNextTest is true at each name below a heading such as "Failed tests:". Kubernetes' tests start with their SIG.
func listsNextTest(sofar, rest []byte) bool {
	return bytes.HasPrefix(rest, []byte("[sig-")) && (testsHeading.Match(sofar) || bytes.HasPrefix(sofar, []byte("[sig-")))
}

var testsHeading = regexp.MustCompile(`^\w+ tests: +$`)

// continuesKey is true where what looks like a key is the second word of one, or in a message.
func (s *splitter) continuesKey(sofar, before []byte) bool {
	return slices.Contains(firstWordsOfKeys, string(before)) || string(before) == "Error" && s.previous == s.start ||
		endsInColon(before) && bytes.HasPrefix(sofar, []byte("Message:"))
}

var firstWordsOfKeys = []string{"Last", "Init", "Host", "Pod", "Mode"}

func (s *splitter) startsKnown(at int) bool {
	length, opens := s.opening(s.text[at:])
	if length > 0 {
		s.knownEnd = at + length
	}
	return opens
}

// decide is false while the record is only a prefix, which belongs with what follows.
func (s *splitter) decide(sofar, rest []byte) bool {
	line := s.cleaner.Parse(sofar)
	switch {
	case line.Format != logline.Text:
		s.record = structured
	case len(logline.TrimLeft(line.Body)) == 0 && (line.Level == logline.Plain || !loggerStart.Match(rest) || bytes.Count(sofar, []byte(" ")) >= 3),
		bytes.HasPrefix(sofar, []byte(`time="`)) && !bytes.Contains(sofar, []byte("msg=")), len(sofar) < 20 && startsTime(sofar):
		return false
	default:
		s.record = free
	}
	return true
}

// startsTime is true for the first words of a time that has spaces in it.
var startsTime = regexp.MustCompile(`^(?:[IWEF]\d{4} +(?:[\d:.]+ +)?|[A-Z][a-z]{2} +(?:\d+ +)?|\[?\d{4}[-/]\d\d[-/]\d\d +)$`).Match

func (s *splitter) isRow(at int, rest []byte) bool {
	if !s.namespaced {
		return table.StartsRow(rest) && (s.previous != s.start || !table.StartsRow(s.text[s.start:]))
	}
	_, next, _ := bytes.Cut(s.text[at:], []byte(" "))
	return table.StartsRow(bytes.TrimLeft(next, " "))
}
