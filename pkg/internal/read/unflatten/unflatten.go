// Package unflatten puts back the line breaks that a paste has lost. It breaks
// where a record of a known form begins, and never inside a logger's quotes.
package unflatten

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/read/table"
)

// anchored joins patterns that each match at the start of a text.
func anchored(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

var (
	loggerStart = anchored(
		`time="\d{4}-`, `level=[a-z]+ msg=`, `[IWEF]\d{4} \d\d:\d\d:\d\d`, `\{"(?:level|severity|component|ts|time|timestamp|Time|caller)":`,
		`(?:\x1b?\[[\d;]+m)?(?:INFO|WARN|WARNING|ERRO|ERROR|ERR|DEBUG|DEBU|FATAL|FATA)(?:\x1b?\[0m)?[\[: ]`, `\[(?:INFO|WARN|WARNING|ERROR|DEBUG)\] `,
		`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `, `[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d[ .]`, `\[\d\d:\d\d:\d\d\] `, `\d\d:\d\d:\d\d: `, `#\d+ \d+\.\d+ `,
	)
	// A time in mid-sentence, as in "stable at 2024-…", begins nothing.
	timeStart = anchored(`\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d`)
	toolStart = anchored(
		`\++ [a-zA-Z./]`, `\$ [a-z./]`, `# (?:FAILED|Error|Cloning|Final|[a-z]+[./])`, `make(?:\[\d+\])?: `, `TASK \[`, `PLAY `, `CONFLICT \(`, `Auto-merging `,
		`Error from server`, `fatal: `, `panic: `, `go: `, `npm (?:ERR!|error) `, `\* could not run steps`, `Waiting (?:for|up to|until) `,
		`--- (?:PASS|FAIL|SKIP): `, `=== [A-Z]`, `(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[build)`, `[\w./-]+\.(?:go|rs|c|ts):\d+:(?:\d+:)? `,
		`-{30} `, `•`, `\[(?:FAILED|FAIL|Fail|PANICKED|TIMEDOUT)\] [^\[]`, `\[(?:FAIL|Fail)\] `, `STEP: `, `Summarizing \d`, `Ran \d+ of `, `(?:FAIL|SUCCESS)! --`,
		`Timeline >>`, `In \[\w+\] at: `, `Unexpected error:`, `Test Suite (?:Passed|Failed)`, `(?:passed|failed|skipped|started): \(?\d`, `fail \[`,
		`(?:Flaky|Failing) tests:`, `_{5,} [A-Za-z]`, `={5,} [A-Za-z\d]`, `E  +\S`, `(?:FAILED )?\S+\.py::`, `[a-z][\w.-]*/[\w.-]+ (?:created|configured|unchanged|condition met|became|stabilized|is still)\b`,
		`● `, `[╷╵❯] `, `Failure \[\d`, `conditions: +- `, `apiVersion: +\S+ +(?:kind|items):`, `\.\.\.ignoring`, `test \S+ \.\.\. `, `test result: `, `\d+ (?:passing|failing|passed|scenarios? \(\d+)\b`, `DONE \d+ tests`,
		`\S+\.tsx?\(\d+,\d+\): `, `Tests?(?: Suites)?: +\d`, `(?:deployment|daemon set) "\S+" successfully`, `#\d+ (?:\[|[A-Z]{4})`,
		`All clusteroperators `, `Container \S+ exited with code `, `exit status \d+ `,
	)
	errorStart = anchored(`[Ee]rror: `, `Expected\b`, `Timed out after `)
	// describeOpens is a described object's first two keys, as its nested objects have a Name too.
	describeOpens = anchored(`Name:\s+\S+\s+(?:Namespace:\s+(?:\S+\s+)?)?(?:Labels|Priority|CreationTimestamp|Selector|Roles|Node|Service Account|StorageClass):`, `Conditions:\s+Last \w+ Time:`)
	describeKey   = anchored(
		`(?:Namespace|Labels|Annotations|Priority|Node|Roles|Kind|Status|Phase|Reason|Message|Type|Finished|Init Containers|Containers|Image|Image ID|Port|`+
			`Last State|State|Exit Code|Started|Ready|Restart Count|Conditions|Volumes|QoS Class|Events|Spec|Metadata|StrategyType|Pod Template|Pods Statuses|`+
			`Last Transition Time|Related Objects|Controlled By|IP|Service Account|Selector|Start Time|Extension|Error Message|StorageClass):(?:\s|$)`,
		`[a-z][\w-]*:\s+(?:Container ID|Image):`, `[A-Z]\w+\s+(?:True|False|Unknown)\b`,
	)
)

// Opening tells the start of a known message, and its length if that is known too.
type Opening func(text []byte) (length int, opens bool)

// Records yields the records of a line that has lost its breaks.
func Records(line []byte, opening Opening) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// Terraform's frame stands where its lines began, and its paragraphs are whole without it.
		if bytes.Contains(line, []byte(" │ ")) {
			line = bytes.ReplaceAll(line, []byte("│ "), nil)
		}
		s := splitter{text: line, opening: opening}
		for at := 0; at < len(line); at++ {
			switch c := line[at]; {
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
	case isClosedBanner(sofar):
		return true
	case s.record == structured:
		// Fields go on for as long as words are key=value.
		word, _, _ := bytes.Cut(rest, []byte(" "))
		return bytes.IndexByte(word, '=') < 0 && (sofar[0] != '{' || before[len(before)-1] == '}')
	case describeOpens.Match(rest), !leadsOn(before) && !s.describing && s.startsKnown(at):
		return true
	case s.isRow(at, rest), toolStart.Match(rest) && !leadsOn(before) && !closesBanner(sofar, rest):
		return true
	case timeStart.Match(rest):
		return !leadsOn(before) && (!isLowerWord(before) || len(before) > 6)
	case errorStart.Match(rest):
		return !leadsOn(before) && !strings.Contains(qualifiesError, " "+string(before)+" ")
	}
	s.describing = s.describing || describeOpens.Match(s.text[s.start:min(len(s.text), s.start+300)])
	return s.describing && !strings.Contains(" Last Init Host Pod Mode ", " "+string(before)+" ") && describeKey.Match(rest) &&
		!(string(before) == "Error" && s.previous == s.start) &&
		!(endsInColon(before) && bytes.HasPrefix(sofar, []byte("Message:")))
}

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
	case len(logline.TrimLeft(line.Body)) == 0 && !(line.Level != logline.Plain && loggerStart.Match(rest) && bytes.Count(sofar, []byte(" ")) < 3),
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
		return table.StartsRow(rest) && !(s.previous == s.start && table.StartsRow(s.text[s.start:]))
	}
	_, next, _ := bytes.Cut(s.text[at:], []byte(" "))
	return table.StartsRow(bytes.TrimLeft(next, " "))
}

// qualifiesError are the words after which "error:" goes on with the same sentence.
const qualifiesError = " rpc build runtime internal validation syntax Unexpected unexpected Reconciler with stream connection transport " +
	"parse fatal server response remote api an the following Example "

// leadsOn is true for a word that no line ends with: a label, a tag or a bullet.
func leadsOn(word []byte) bool {
	return endsInColon(word) || len(word) > 1 && word[len(word)-1] == ']' || string(word) == "•" || string(word) == "FAILED"
}

// inPytest is true in pytest's lines that hold a word like ERROR, or a log, in their middle.
var inPytest = regexp.MustCompile(`^(?:E  |_{5,} +$|\S+\.py::\S+ +$)`).Match

func isClosedBanner(sofar []byte) bool {
	return (sofar[0] == '_' || sofar[0] == '=') && closedBanner.Match(sofar)
}

var closedBanner = regexp.MustCompile(`^[_=]{5,} .* [_=]{5,} +$`)

// closesBanner is true at the second rule of a heading such as "=== title ===".
func closesBanner(sofar, rest []byte) bool {
	rule := rest[:1]
	return (rest[0] == '_' || rest[0] == '=') && bytes.HasPrefix(sofar, bytes.Repeat(rule, 5)) && !bytes.HasSuffix(bytes.TrimSpace(sofar), rule)
}

func endsInColon(word []byte) bool { return bytes.HasSuffix(word, []byte(":")) }

func isLowerWord(word []byte) bool {
	return len(bytes.Trim(word, "abcdefghijklmnopqrstuvwxyz")) == 0 || string(word) == "At"
}
