package collect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// Lengths in bytes of what a report quotes.
const (
	evidenceBytes = 400
	detailBytes   = keptBytes - 128
	nameBytes     = 400
	contextBytes  = 200
	// leadBytes is how much of a long line is shown before the match.
	leadBytes = 120
)

// observation redacts an entry, and only then cuts its text to size.
func (c *Collector) observation(e *entry) *observation.Observation {
	lines := passage{e.before, e.indent, e.text, e.after}
	text := lines.redacted(0, 0)[0]
	values, start := rules.Values{}, 0
	// Capture again from the redacted text: the words around a capture may be what identifies it as a secret.
	var recaptured rules.Values
	if !e.isState {
		recaptured, start = e.rule.Capture(text)
	}
	for name, value := range e.values {
		if recaptured == nil || name == "name" {
			values[name] = redact.Text(value)
		}
	}
	if !e.isState {
		if recaptured != nil {
			if e.rule.Split {
				recaptured["name"] = values["name"]
			}
			values = recaptured
		} else {
			delete(values, "detail")
		}
		detail := message.BalanceBrackets(text, message.Unembed(values["detail"]))
		values["detail"] = lines.continued(detail, e.rule)
	}
	values["detail"] = e.rule.Trim(values["detail"])
	for name, value := range values {
		if name != "detail" {
			values[name] = message.Cut(value, nameBytes)
		}
	}
	about := observation.Subject{Kind: e.about.Kind, Name: nameOf(e.about.Name)}
	o := &observation.Observation{
		Rule: e.rule, Subject: subjectOf(e.rule, values, about, e.context), Namespace: nameOf(e.origin.Namespace),
		Values: merged(rules.Values{"about": about.String(), "step": e.step}, e.context.values().all, values), Facts: e.facts(values),
		Source: e.origin.Source, About: about, Step: e.step, Level: e.origin.Level,
		Count: cmp.Or(e.count, e.debugCount), First: e.first, Last: e.last,
		Evidence: c.evidence(e.origin.At.Line, excerpt(text, start)), Fingerprint: baseline.Of(e.text),
	}
	if len(e.before)+len(e.after) > 0 {
		o.Neighbours = lines.neighbours
	}
	if !e.isState {
		o.Lines = func() message.Block { return lines.block(start) }
	}
	for _, other := range e.others {
		o.Others = append(o.Others, c.evidence(other.line, redact.Text(other.text)))
	}
	if e.scope != nil {
		o.FromPassingTest = e.scope.Outcome == Passed
		if e.scope.Outcome == Failed {
			o.Test, o.TestInfo, o.InFailure = nameOf(e.scope.Test), redactInfo(e.scope.Info), e.inFailure
		}
	}
	return o
}

// passage is an entry's raw text among its neighbours, which may identify a secret in it.
type passage struct {
	before []string
	indent string
	text   string
	after  []string
}

// redacted returns the text, with the given numbers of lines above and below it.
func (p passage) redacted(above, below int) []string {
	from := len(p.before) - above
	return redact.Between(p.before[:from], slices.Concat(p.before[from:], []string{p.text}, p.after[:below]), p.after[below:])
}

// block is the line of the text that holds an offset, and the lines below it.
func (p passage) block(offset int) message.Block {
	lines := p.redacted(0, len(p.after))
	// The other lines of the text are a logger's fields.
	text := lines[0]
	start := strings.LastIndexByte(text[:min(offset, len(text))], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	lines[0] = p.indent + line
	return lines
}

// continued appends the following lines to a detail that ends in a colon or an opening bracket.
func (p passage) continued(detail string, rule *rules.Rule) string {
	if strings.HasSuffix(detail, "[") || strings.HasSuffix(detail, "{") {
		block := p.block(0)
		block[0] = detail
		joined, _ := message.JoinDocument(block, 0)
		return joined
	}
	announces := strings.HasSuffix(detail, ":")
	if len(p.after) == 0 || !announces && (detail != "" || !rule.Continues) {
		return detail
	}
	block := p.block(0)
	if !rule.Continues {
		_, lines := message.Read(block)
		block = block[:lines]
	}
	block[0] = p.indent + detail
	return strings.Trim(block.String(), "\n")
}

func (p passage) neighbours() (before, after []string) {
	// Trailing blank lines are left out, so that a file's final newline does not change the report.
	below := len(p.after)
	for below > 0 && strings.TrimSpace(p.after[below-1]) == "" {
		below--
	}
	above := min(len(p.before), shownContext)
	lines := p.redacted(above, min(below, shownContext))
	return shown(lines[:above]), shown(lines[above+1:])
}

func nameOf(raw string) string { return message.Cut(redact.Text(raw), nameBytes) }

func (e *entry) facts(values rules.Values) observation.Facts {
	if e.rule.User && !e.isState {
		return factsOf(e.context.values().builtIn)
	}
	facts := factsOf(merged(e.context.values().builtIn, values))
	if e.isState { // the catalogue's "code" is a cloud's error code
		facts.ExitCode = values["code"]
	}
	return facts
}

func shown(redacted []string) []string {
	var lines []string
	for _, line := range redacted {
		lines = append(lines, message.Cut(strings.TrimSpace(line), contextBytes))
	}
	return lines
}

// excerpt is the line of a message that holds the match, from a little before it.
func excerpt(text string, start int) string {
	from := strings.LastIndexByte(text[:start], '\n') + 1
	line, _, _ := strings.Cut(text[from:], "\n")
	start -= from
	if len(line) <= evidenceBytes || start <= leadBytes {
		return line
	}
	_, lead, _ := strings.Cut(line[start-leadBytes:start], " ")
	return "… " + lead + message.Unembed(line[start:])
}
