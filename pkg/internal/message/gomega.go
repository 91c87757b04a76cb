package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	gomegaWait = newLinePattern(`^(?:Timed out|Failed|Told to stop trying.*|Context was cancelled.*|No future change is possible.*) ` +
		`after [\d.]+s\.$`)
	gomegaErrorIntro = search.MustCompile(`^(?:Unexpected error:|Expected success, but got an error:|Expected error:|Error:|` +
		`The (?:function|matcher) passed to \w+ returned the following error:)$`)
	gomegaInner    = search.MustCompile(`^The function passed to \w+ failed at (\S+):(\d+) with:$`)
	gomegaObject   = search.MustCompile(`^<(?:[^<>]|<-)+>:(?: |$)`)
	gomegaRelation = search.MustCompile(`^(?:(?:not )?to [a-z]|not be a |occurred$)`)
	gomegaElements = search.MustCompile(`^the (?:missing|extra) elements were$`)
	// gomegaField matches the first line inside the dump of a struct or a slice.
	gomegaField = search.MustCompile(`^(?:\w+: |<|\{|…$)`)
	// gomegaErrorText matches the fields in which the standard library and Kubernetes keep an error's text.
	gomegaErrorText = search.MustCompile(`\b(?:s|msg|Message): "((?:[^"\\]|\\.)+)"`)
)

// isGomegaOpening is true for the line with which a matcher's message begins.
func isGomegaOpening(line string) bool {
	return line == "Expected" || line != "Error:" && gomegaErrorIntro.MatchString(line) || gomegaInner.MatchString(line)
}

// parseGomega reads how long Gomega waited, the author's description, and the matcher's message with each value as "<type>:
// value" (internal/assertion.go, internal/async_assertion.go, format/format.go and matchers/ of onsi/gomega).
func parseGomega(block Block) (Message, int) {
	if first := block.trimmed(0); !isGomegaOpening(first) && !gomegaWait.MatchString(first) {
		return Message{}, 0
	}
	end := gomegaEnd(block, 0)
	m, ok := gomegaIn(block[:end])
	if !ok {
		return Message{}, 0
	}
	m.Source = withoutGomegaDumps(block[:end])
	return m, end
}

// gomegaEnd is the index after the failure that starts on a line.
func gomegaEnd(block Block, start int) int {
	const mostDescription = 4
	depth := Indent(block[start])
	end := start + 1
	for end < len(block) {
		line := block.trimmed(end)
		isDescription := end-start <= mostDescription && line != "" && gomegaWait.MatchString(block.trimmed(start))
		switch nested := block[end:].Nested(depth); {
		case nested > 0:
			end += nested
		case isDescription, isGomegaOpening(line), gomegaObject.MatchString(line), gomegaRelation.MatchString(line),
			gomegaElements.MatchString(line):
			end++
		default:
			return end
		}
	}
	return end
}

// gomegaIn reads a block that is all one failure, and may begin with the author's description.
func gomegaIn(block Block) (Message, bool) {
	var wait Chain
	if gomegaWait.MatchString(block.trimmed(0)) {
		wait = Chain{{Text: strings.TrimSuffix(block.trimmed(0), ".")}}
		block = block[1:]
	}
	opening := block.findLine(0, isGomegaOpening)
	var m Message
	switch line := block.trimmed(opening); {
	case opening == len(block) && wait == nil && block.findLine(1, gomegaObject.MatchString) >= len(block):
		return Message{}, false
	case opening == len(block):
		m = gomegaCustom(block)
		opening = 0
	case line == "Expected":
		m = gomegaComparison(block[opening:])
	case gomegaInner.MatchString(line):
		parts := gomegaInner.FindStringSubmatch(line)
		end := block.findLine(opening, func(line string) bool { return strings.HasPrefix(line, "At one point, however,") })
		m = assertionIn(block[opening+1 : end])
		m.Positions = slices.Insert(m.Positions, 0, positionAt(parts[1], parts[2]))
	default:
		end := opening + 1 + block[opening+1:].Nested(Indent(block[opening]))
		if end == opening+1 {
			end = block.findLine(end, gomegaRelation.MatchString)
		}
		m = gomegaErrorIn(gomegaError(block[opening+1 : end]))
	}
	m.describe(Lines(block[:opening].String()))
	m.Errors = wrapIn(wait, m.Errors)
	return m, true
}

// gomegaErrorIn reads an error's text, which may wrap a matcher's message. MatchContainerOutput in Kubernetes'
// test/e2e/framework/pod/output makes such errors.
func gomegaErrorIn(text Block) Message {
	opening := text.findLine(0, func(line string) bool { return strings.HasSuffix(line, ": Expected") })
	relation := text.findLine(opening+2, gomegaRelation.MatchString)
	if relation >= len(text) {
		return Message{Errors: errorsIn(text)}
	}
	expected := oneLine(text[relation+1:].String())
	m := Message{Comparison: &Comparison{"Expected", nearMiss(text[opening+1:relation], expected), text[relation], expected}}
	// The wrapper often only repeats what was expected.
	wrapper := strings.TrimSuffix(text[:opening+1].String(), ": Expected")
	if expected == "" || !strings.Contains(unescape(wrapper), expected) {
		m.Errors = Split(wrapper)
	}
	return m
}

// nearMiss is the line of an output that begins as the expected text does, or else the whole output.
func nearMiss(output Block, expected string) string {
	const leastShared = 8
	opening := expected[:len(expected)/2]
	at := output.findLine(0, func(line string) bool { return len(opening) >= leastShared && strings.HasPrefix(line, opening) })
	if at < len(output) {
		return output.trimmed(at)
	}
	return oneLine(output.String())
}

// describe adds the author's description. One that holds the error, or a command's output, is read as the error.
func (m *Message) describe(description Block) {
	text := oneLine(description.String())
	holdsError := len(m.Errors) > 0 && len(m.Errors[0]) > 0 && strings.Contains(text, m.Errors[0][len(m.Errors[0])-1].Text)
	switch {
	case text == "":
	case holdsError:
		m.Errors = errorsIn(description)
	case len(description) > 1:
		m.Errors = append(errorsIn(description), m.Errors...)
	case m.Remark != "":
		m.Errors = wrapIn(chainOf(m.Remark), m.Errors)
		m.Remark = text
	default:
		m.Remark = text
	}
}

// gomegaCustom reads the message of a matcher that is not Gomega's own. The objects that it dumps are left out, unless they are errors.
func gomegaCustom(block Block) Message {
	var words Block
	for i := 0; i < len(block); i++ {
		if !gomegaObject.MatchString(block.trimmed(i)) {
			words = append(words, block[i])
			continue
		}
		end := i + 1 + block[i+1:].Nested(Indent(block[i])-1)
		if Indent(block[i]) == 0 {
			end = i + 1
		}
		if object := block[i:end]; isGomegaError(object) {
			words = append(words, gomegaError(object)...)
		} else if len(object) == 1 {
			words = append(words, gomegaValue(object))
		}
		i = end - 1
	}
	for _, read := range []func(Block) (Message, bool){diffIn, valuesIn} {
		if m, ok := read(words); ok {
			return m
		}
	}
	return Message{Errors: errorsIn(words)}
}

// gomegaComparison reads "Expected", a value, what was asked of it, and perhaps a second value.
func gomegaComparison(block Block) Message {
	depth := Indent(block[0])
	isOuter := func(i int) bool { return Indent(block[i]) <= depth }
	relation := block.findLine(2, gomegaRelation.MatchString)
	for relation < len(block) && !isOuter(relation) {
		relation = block.findLine(relation+1, gomegaRelation.MatchString)
	}
	relation = min(relation, len(block))
	actual := block[1:relation]
	// Between two long strings, Equal marks the place where they differ.
	asked := strings.TrimRight(block.trimmed(relation), " |")
	if isGomegaError(actual) && (asked == "to be nil" || asked == "to succeed") {
		return Message{Errors: errorsIn(gomegaError(actual))}
	}
	second := func(after int) string {
		if after >= len(block) {
			return ""
		}
		lines := block[after+1:].Nested(depth)
		if lines == 0 && gomegaObject.MatchString(block.trimmed(after+1)) {
			lines = 1
		}
		return gomegaValue(block[after+1 : after+1+lines])
	}
	if first := block.findLine(relation, gomegaElements.MatchString); first < len(block) {
		next := block.findLine(first+1, gomegaElements.MatchString)
		return Message{Comparison: &Comparison{block.trimmed(first), second(first), block.trimmed(next), second(next)}}
	}
	if asked == "to be empty" || asked == "to equal" && second(relation) == "[]" {
		if listed := gomegaListedErrors(actual); listed != nil {
			return Message{Errors: listed}
		}
	}
	return Message{Comparison: &Comparison{"Expected", gomegaValue(actual), asked, second(relation)}}
}

// gomegaListedErrors reads a long list of strings, one to a line, in which a test collected errors.
func gomegaListedErrors(list Block) (errors []Chain) {
	if !strings.HasPrefix(list.trimmed(0), "<[]string ") {
		return nil
	}
	for i := 1; i < len(list); i++ {
		text, err := strconv.Unquote(strings.TrimSuffix(list.trimmed(i), ","))
		if err == nil && soundsWrong(text) {
			errors = append(errors, Parse(text).Errors...)
		}
	}
	return errors
}

// isGomegaError is true for an object whose type looks like an error's.
func isGomegaError(object Block) bool {
	header := gomegaObject.FindStringSubmatch(object.trimmed(0))
	if header == nil {
		return false
	}
	kind := strings.ToLower(header[0])
	return strings.Contains(kind, "err") && !strings.HasPrefix(kind, "<[]") && !strings.HasPrefix(kind, "<map[")
}

// withoutTruncationNote cuts the advice that Gomega prints after a value that was too long.
func withoutTruncationNote(object Block) Block {
	return object[:object.findLine(0, func(line string) bool { return strings.HasPrefix(line, "Gomega truncated this") })]
}

// gomegaValue is an object on one line, without its type.
func gomegaValue(object Block) string {
	if isGomegaError(object) {
		return oneLine(gomegaError(object).String())
	}
	object = withoutTruncationNote(object)
	value := oneLine(gomegaObject.ReplaceAllString(strings.TrimSpace(object.String()), ""))
	if value == "" && len(object) > 0 {
		return `""`
	}
	return value
}

// gomegaDumpAt returns the lines of a struct's dump that starts on a line, or 0.
func gomegaDumpAt(block Block, start int) (lines int) {
	line := block.trimmed(start)
	_, endsInBracket := cutAnySuffix(line, ": {", ": [")
	isOpening := line == "{" || line == "[" || endsInBracket && gomegaObject.MatchString(line)
	if !isOpening || !gomegaField.MatchString(block.trimmed(start+1)) {
		return 0
	}
	depth := Indent(block[start])
	for end := start + 1; end < len(block); end++ {
		if text := block.trimmed(end); (text == "}" || text == "]") && Indent(block[end]) <= depth {
			return end + 1 - start
		}
	}
	return 1 + block[start+1:].Nested(depth)
}

// gomegaError is the text of an error. Gomega prints it before the dump of its struct, and until v1.27 after it.
func gomegaError(object Block) (text Block) {
	object = withoutTruncationNote(object)
	hadDump := false
	for i := 0; i < len(object); i++ {
		if lines := gomegaDumpAt(object, i); lines > 0 {
			i += lines - 1
			hadDump = true
		} else if line := gomegaObject.ReplaceAllString(object.trimmed(i), ""); line != "" && line != Gap {
			text = append(text, line)
		}
	}
	// A short dump is on one line: the header's in the old form, and the last in the new.
	isOld := !strings.HasSuffix(object.trimmed(0), ">:")
	if len(text) > 1 && !hadDump && gomegaObject.MatchString(object.trimmed(0)) {
		if isOld {
			text = text[1:]
		} else if last := text[len(text)-1]; strings.ContainsAny(last[:1], `{["<0123456789`) {
			text = text[:len(text)-1]
		}
	}
	if len(text) == 0 || len(text) == 1 && strings.HasPrefix(text[0], "{") {
		if field := gomegaErrorText.FindStringSubmatch(object.String()); field != nil {
			return Lines(strings.ReplaceAll(field[1], `\n`, "\n"))
		}
	}
	return text
}

// withoutGomegaDumps leaves out the dump of an error's struct, which only repeats the text above it.
func withoutGomegaDumps(block Block) (shown Block) {
	inError := false
	for i := 0; i < len(block); i++ {
		line := block.trimmed(i)
		if lines := gomegaDumpAt(block, i); inError && lines > 0 && len(line) == 1 {
			shown = append(shown, Gap)
			i += lines - 1
			inError = false
			continue
		}
		inError = inError || strings.HasSuffix(line, ">:") && isGomegaError(block[i:i+1])
		shown = append(shown, block[i])
	}
	return shown
}

// findGomega finds the last failure that no known runner has wrapped.
func findGomega(output Block) Failure {
	for i := range slices.Backward(output) {
		if !isGomegaOpening(output.trimmed(i)) || !gomegaObject.MatchString(output.trimmed(i+1)) {
			continue
		}
		start := i
		for above := i - 1; above >= max(0, i-3); above-- {
			if gomegaWait.MatchString(output.trimmed(above)) {
				start = above
			}
		}
		return Failure{Spans: []Span{{start, gomegaEnd(output, start)}}}
	}
	return Failure{}
}
