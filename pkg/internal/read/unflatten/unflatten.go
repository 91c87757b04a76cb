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

// Opening reports whether text starts with a known message, and returns the message's length if that is fixed.
type Opening func(text []byte) (length int, opens bool)

// longestFirstRecord is how far to look for a first break. A line without one by then is just long.
const longestFirstRecord = 4 << 10

// Records yields the records of a line that has lost its breaks.
func Records(line []byte, opening Opening) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// Terraform's frame is left where its lines began. Removing it joins the wrapped paragraphs.
		if bytes.Contains(line, []byte(" │ ")) {
			line = bytes.ReplaceAll(line, []byte("│ "), nil)
		}
		// The marks of a Markdown quote are left in the same way.
		if isQuoted.Match(line[:min(len(line), longestFirstRecord)]) {
			line = quoteMark.ReplaceAll(line, []byte(" "))
		}
		s := splitter{text: line, opening: opening}
		for at := 0; at < len(line) && (s.start > 0 || at < longestFirstRecord); at++ {
			switch c := line[at]; {
			case c == '{' && s.record == plainText && isSpace(line[at-1]) && endsInArrow(line[:at]):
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
				s.start, s.previous = at, at
				s.quoted = false
				s.record = undecided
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

// jsonLength returns the distance from at to the last byte of the JSON value there, or 0 if it is malformed.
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

// recordKind is the format of the current record, as far as it is known.
type recordKind int8

const (
	undecided  recordKind = iota // only a prefix so far
	plainText                    // plain text
	structured                   // logfmt or JSON, whose quotes can be trusted
)

type splitter struct {
	text    []byte
	opening Opening
	// knownEnd is where the current known message ends, or 0.
	knownEnd int
	// start is where the current record begins, and previous where the last word did.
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
	soFar := s.text[s.start:at]
	if s.knownEnd > 0 {
		ended := at > s.knownEnd
		if ended {
			s.knownEnd = 0
			s.startsKnown(at)
		}
		return ended
	}
	if s.record == undecided && !s.decide(soFar, rest) || s.record == structured && s.quoted {
		return false
	}
	if n := table.HeaderLength(s.text[s.start:min(len(s.text), s.start+400)]); n > 0 {
		s.namespaced = bytes.HasPrefix(soFar, []byte("NAMESPACE "))
		return len(soFar) > n
	}
	before := bytes.TrimSpace(s.text[s.previous:at])
	// Exactly one space separates a tag from its text. After more, or before a row of dashes, the bracket ended a line.
	if bytes.HasSuffix(before, []byte("]")) && (at-s.previous > len(before)+1 || bytes.HasPrefix(rest, []byte("-----"))) {
		before = []byte(".")
	}
	switch {
	case isDashedLine(soFar), table.HeaderLength(rest) > 0, loggerStart.Match(rest) && !inPytest(soFar):
		return true
	case isClosedBanner(soFar), listsNextTest(soFar, rest), endsInColon(before) && assertionStart.Match(rest) && !inPytest(soFar):
		return true
	case s.record == structured:
		// Fields go on for as long as words are key=value.
		word, _, _ := bytes.Cut(rest, []byte(" "))
		return bytes.IndexByte(word, '=') < 0 && (soFar[0] != '{' || bytes.HasSuffix(before, []byte("}")))
	case describeStart.Match(rest), !introducesText(before) && !s.describing && s.startsKnown(at):
		return true
	case s.isRow(at, rest), toolStart.Match(rest) && !introducesText(before) && !closesBanner(soFar, rest):
		return true
	case timeStart.Match(rest):
		return !introducesText(before) && (!isLowerWord(before) || len(before) > 6)
	case errorStart.Match(rest):
		return !introducesText(before) && !slices.Contains(qualifiesError, string(before))
	}
	s.describing = s.describing || describeStart.Match(s.text[s.start:min(len(s.text), s.start+300)])
	return s.describing && describeKey.Match(rest) && !s.continuesKey(soFar, before)
}

func isDashedLine(text []byte) bool {
	return len(text) > 30 && len(bytes.TrimLeft(text, "- \t")) == 0
}

// listsNextTest is true at each name below a heading such as "Failed tests:". Kubernetes' tests start with their SIG.
func listsNextTest(soFar, rest []byte) bool {
	return bytes.HasPrefix(rest, []byte("[sig-")) && (testsHeading.Match(soFar) || bytes.HasPrefix(soFar, []byte("[sig-")))
}

var testsHeading = regexp.MustCompile(`^\w+ tests: +$`)

// continuesKey is true where what looks like a key is the second word of one, or in a message.
func (s *splitter) continuesKey(soFar, before []byte) bool {
	return slices.Contains(firstWordsOfKeys, string(before)) || string(before) == "Error" && s.previous == s.start ||
		endsInColon(before) && bytes.HasPrefix(soFar, []byte("Message:"))
}

var firstWordsOfKeys = []string{"Last", "Init", "Host", "Pod", "Mode"}

func (s *splitter) startsKnown(at int) bool {
	length, opens := s.opening(s.text[at:])
	if length > 0 {
		s.knownEnd = at + length
	}
	return opens
}

// decide sets the record's kind. It returns false while the record is only a prefix, which belongs with what follows.
func (s *splitter) decide(soFar, rest []byte) bool {
	line := s.cleaner.Parse(soFar)
	if line.Format != logline.Text {
		s.record = structured
		return true
	}
	if len(logline.TrimLeft(line.Body)) == 0 {
		// A short prefix with a level, followed by another logger's prefix, was an empty log line.
		wasEmptyLine := line.Level != logline.Plain && loggerStart.Match(rest) && bytes.Count(soFar, []byte(" ")) < 3
		if !wasEmptyLine {
			return false
		}
	}
	awaitsMessage := bytes.HasPrefix(soFar, []byte(`time="`)) && !bytes.Contains(soFar, []byte("msg="))
	if awaitsMessage || len(soFar) < 20 && startsTime(soFar) {
		return false
	}
	s.record = plainText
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
