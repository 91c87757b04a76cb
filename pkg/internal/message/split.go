package message

import (
	"slices"
	"strings"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Bounds on the work that one message may cause.
const (
	maxChains = 32
	maxDepth  = 4
)

// Split parses the text of an error into chains. It knows fmt.Errorf's
// "outer: inner", the lines of errors.Join, the bullets of hashicorp/go-multierror,
// and the "[first, second]" of k8s.io/apimachinery/pkg/util/errors. A further
// sentence is a further chain, unless it names the cause of the one before.
func Split(text string) []Chain {
	var s splitter
	s.addLines(Lines(unescape(text)))
	return slices.DeleteFunc(s.chains, func(c Chain) bool { return len(c) == 0 })
}

type splitter struct {
	chains []Chain
	// open is true when the next clause continues the last chain, as after a line that ends in a colon.
	open  bool
	depth int
}

var (
	// lineHeader matches what klog, Kubernetes' e2e framework and tools such as Maven put before a line, and a list's bullet.
	lineHeader = search.MustCompile(`^(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |\w{3} +\d+ [\d:.]{8,}: (?:FAIL: |INFO: )?|` +
		`\[(?:ERROR|FATAL|error)\]:?(?: |$)|(?:ERROR|FATAL) (?:- )?|[*•×✗✖│╷╵>] )+`)
	mavenHelp = search.MustCompile(` -> \[Help \d+\]$`)
	// announcesOutput matches "script failed: exit status 1. Output:".
	announcesOutput = newLinePattern(`(?i)\b(?:output|stdout|stderr|logs?)[:>]$`)
	// namesCause matches the opening of a sentence that says why the one before it failed.
	namesCause = search.MustCompile(`^(?i:caused by|because|cause|reason|details?|std(?:out|err)|output|` +
		`(?:(?:last|original|underlying) )?err(?:or)?(?: was)?)[:=>]|^Error is `)
	// stackFrame matches the frames of Java, JavaScript and Go.
	stackFrame = newLinePattern(`^(?:at \S.*(?::\d+\)?|\))$|\S+\.go:\d+(?: \+0x\w+)?$|\.\.\. \d+ more$)`)
)

func (s *splitter) addLines(lines Block) {
	for i := 0; i < len(lines) && len(s.chains) < maxChains; i++ {
		line := oneLine(lines[i])
		if strings.HasSuffix(line, "{") || strings.HasSuffix(line, "[") {
			line, i = JoinDocument(lines, i)
		}
		if i > 0 && startsValueDiagram(line) {
			i = lines.findLine(i, isBlank)
			continue
		}
		line = withoutQuotesAroundError(withoutBoilerplate(line))
		if !strings.ContainsFunc(line, isAlphanumeric) || stackFrame.MatchString(line) && len(s.chains) > 0 {
			continue
		}
		if announcesOutput.MatchString(line) {
			i += max(0, slices.IndexFunc(lines[i+1:], looksLikeError))
		}
		// klog writes a value of several lines as key=<, the lines, and >.
		line, announces := cutAnySuffix(line, ":", ": <", "=<")
		for j, sentence := range sentences(withMessagesOfDocuments(line)) {
			// At the start of a line, "Error:" begins another error.
			startsError := j == 0 && strings.HasPrefix(strings.ToLower(sentence), "err")
			if !startsError && namesCause.MatchString(sentence+":") {
				s.open = true
			}
			s.addSentence(sentence, announces)
		}
		// An error may wrap one of Gomega's messages, whose value is on the next line.
		s.open = announces || strings.HasSuffix(line, ": Expected") || placeForm.MatchString(strings.TrimPrefix(line, "Error: "))
	}
}

// withoutBoilerplate removes a logger's header, gRPC's status code and Maven's pointer to its help.
func withoutBoilerplate(line string) string {
	line = lineHeader.ReplaceAllString(line, "")
	line = grpcStatus.ReplaceAllString(line, "")
	return mavenHelp.ReplaceAllString(line, "")
}

// startsValueDiagram is true for the row of bars that Spock and Groovy draw below a condition.
// The values under it mean nothing on one line.
func startsValueDiagram(line string) bool {
	return strings.Trim(line, "| ") == "" && strings.Count(line, "|") > 1
}

// JoinDocument puts a struct or a JSON value of several lines on one line, and returns the index of its last line.
func JoinDocument(lines Block, first int) (joined string, last int) {
	depth := 0
	for last = first; last < len(lines); last++ {
		line := lines[last]
		depth += strings.Count(line, "{") + strings.Count(line, "[") - strings.Count(line, "}") - strings.Count(line, "]")
		if depth <= 0 || last == len(lines)-1 {
			break
		}
	}
	return oneLine(lines[first : last+1].String()), last
}

// sentences splits a line after each full stop and at each semicolon.
func sentences(line string) (all []string) {
	line = closeAggregate(line)
	start := 0
	for i := range outside(line) {
		switch rest := line[i:]; {
		case strings.HasPrefix(rest, "; "):
			all = append(all, line[start:i])
			start = i + 2
		case strings.HasPrefix(rest, ". ") && endsSentence(line[start:i]):
			all = append(all, line[start:i+1])
			start = i + 2
		}
	}
	return append(all, line[start:])
}

// endsSentence is false where a full stop follows "e.g", a list's number or another full stop.
func endsSentence(before string) bool {
	word := before[strings.LastIndexAny(before, " (")+1:]
	return len(word) > 1 && word != before && !strings.HasSuffix(word, ".") && !slices.Contains([]string{"e.g", "i.e", "etc", "vs"}, word)
}

// closeAggregate adds the closing bracket to an aggregate that was truncated.
func closeAggregate(line string) string {
	if !strings.Contains(line, "[") {
		return line
	}
	for from, to := range outside(line) {
		if line[from] == '[' && to-from == 1 && (from == 0 || strings.HasSuffix(line[:from], ": ")) {
			return line + "]"
		}
	}
	return line
}

func (s *splitter) addSentence(sentence string, announces bool) {
	if !s.open || len(s.chains) == 0 {
		s.chains = append(s.chains, nil)
	}
	parts := splitOutside(sentence, ": ")
	for i, part := range parts {
		isLast := i == len(parts)-1
		if members := aggregate(part); isLast && members != nil && s.depth < maxDepth {
			s.open = true
			s.depth++
			s.addLines(members)
			s.depth--
			break
		}
		if isLast && !announces || !isFiller(part) {
			chain := &s.chains[len(s.chains)-1]
			*chain = chain.with(part)
		}
	}
	s.open = false
}

// aggregate returns the errors between the brackets of an aggregate, or nil.
func aggregate(clause string) (members Block) {
	clause = strings.TrimSuffix(clause, ".")
	if !strings.HasPrefix(clause, "[") || !strings.HasSuffix(clause, "]") || closers(clause)[0] != len(clause)-1 {
		return nil
	}
	inside := clause[1 : len(clause)-1]
	if inside == "" || !isWordByte(inside[0]) || !strings.Contains(inside, ": ") && !soundsWrong(inside) {
		return nil
	}
	// An error may have commas of its own, so a piece must look like the start of one.
	opening, _, _ := strings.Cut(inside, " ")
	for i, piece := range splitOutside(inside, ", ") {
		first, _, _ := strings.Cut(piece, ". ")
		wraps := len(splitOutside(first, ": ")) > 1
		if i == 0 || wraps || strings.HasPrefix(piece, opening+" ") || isBareEnding(members[len(members)-1]) {
			members = append(members, piece)
		} else {
			members[len(members)-1] += ", " + piece
		}
	}
	return members
}

// filler matches a clause that only says that an error follows.
var filler = search.MustCompile(`^(?i:(?:(?:received )?unexpected |an? )?err(?:ors?)?(?: occurred)?|fatal|fail(?:ed|ure)?|e|msg|message|` +
	`caused by|\d+ errors? occurred)$`)

func isFiller(clause string) bool { return filler.MatchString(clause) }

var (
	// grpcStatus is what status.Error of google.golang.org/grpc prints before its description.
	grpcStatus = search.MustCompile(`rpc error: code = \w+ desc = `)
	placeForm  = search.MustCompile(`^[\w./@+\\-]*(?:/[\w.@+-]+\.[a-zA-Z]\w*|` +
		`\.(?:go|mod|py|[jt]sx?|rs|java|c|cc|cpp|h|hpp|sh|ya?ml|tf)):\d+(?::\d+)?$`)
	// shellPlace matches "script: line 3" in bash's output, and "script: 3" in dash's.
	shellPlace = search.MustCompile(`^(?:\S+: line|\S*sh:) \d+$`)
	// labelForm matches an operator's condition type, and how kubectl and Helm introduce an error.
	labelForm = search.MustCompile(`^(?:[A-Z]\w+(?:Degraded|Available|Progressing|=False|=True)|` +
		`Error from server(?: \(\w+\))?|[A-Z]+ FAILED)$`)
	dumpForm = newLinePattern(`^(?:(?:\((?:\S+ => )?)?[&*]?[\w.\[\]]*\{|\[[{\["]|map\[|<[a-z]+ [\w-]+=")`)
)

// with returns the chain with one more clause.
func (c Chain) with(text string) Chain {
	text = strings.TrimPrefix(strings.TrimLeft(text, ": "), "* ")
	if text == "" {
		return c
	}
	last := len(c) - 1
	// A sentence that is followed by its cause loses its full stop.
	if last >= 0 && !strings.HasSuffix(c[last].Text, "..") {
		c[last].Text = strings.TrimSuffix(c[last].Text, ".")
	}
	if last >= 0 && shellPlace.MatchString(c[last].Text+": "+text) {
		c[last] = Clause{Text: c[last].Text + ": " + text, Kind: Place}
		return c
	}
	// In `Invalid value: "x"` and `exit code: 1` the colon gives a value, and wraps no error.
	isValue := isDigit(text[0]) || hasAnyPrefix(text, `"`, "'") || text == "true" || text == "false"
	if last >= 0 && isValue && c[last].Kind == Prose && !c[last].endsInValue() {
		c[last].Text += ": " + text
		return c
	}
	// Layers of one library often wrap an error in the same words.
	c = slices.DeleteFunc(c, func(earlier Clause) bool { return earlier.Text == text && strings.Contains(text, " ") })
	return append(c, Clause{Text: text, Kind: kindOf(text)})
}

func (c Clause) endsInValue() bool {
	return strings.HasSuffix(c.Text, `"`) || strings.HasSuffix(c.Text, ")")
}

func kindOf(text string) Kind {
	switch {
	case placeForm.MatchString(text):
		return Place
	case labelForm.MatchString(text):
		return Label
	case dumpForm.MatchString(text):
		return Dump
	}
	return Prose
}

// String is the chain on one line.
func (c Chain) String() string {
	texts := make([]string, len(c))
	for i, clause := range c {
		texts[i] = clause.Text
	}
	return strings.Join(texts, ": ")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// chainOf reads one line as one wrapped error, whatever sentences it has.
func chainOf(line string) (chain Chain) {
	var statements []string
	for statement := range strings.Lines(unescape(line)) {
		statement = withMessagesOfDocuments(oneLine(statement))
		if statement != "" && !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	for _, part := range splitOutside(strings.Join(statements, separator), ": ") {
		chain = chain.with(part)
	}
	return chain
}
