package collect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/baseline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/search"
)

// Lengths in bytes of what a report quotes.
const (
	evidenceBytes = 400
	detailBytes   = 1500
	nameBytes     = 400
	contextBytes  = 200
	// leadBytes is how much of a long line is shown before the match.
	leadBytes = 120
)

// observation redacts an entry, and only then cuts its text to size.
func (c *Collector) observation(e *entry) *observe.Observation {
	lines := passage{e.before, e.text, e.after}
	text := lines.redacted(0, 0)[0]
	values, start := rules.Values{}, 0
	// Capturing anew catches a secret that only the words around a capture give away.
	var again rules.Values
	if !e.isState {
		again, start = e.rule.Capture(text)
	}
	for name, value := range e.values {
		if again == nil || name == "name" {
			values[name] = redact.Text(value)
		}
	}
	if !e.isState {
		if again != nil {
			if e.rule.Split {
				again["name"] = values["name"]
			}
			values = again
		} else {
			delete(values, "detail")
		}
		values["detail"] = unembed(values["detail"])
		if detail := values["detail"]; e.rule.Continues && (detail == "" || strings.HasSuffix(detail, ":")) {
			values["detail"] = strings.TrimSpace(detail + " " + strings.Join(lines.redacted(0, len(lines.after))[1:], "\n"))
		}
	}
	values["detail"] = cutDetail(e.rule.Trim(values["detail"]))
	for name, value := range values {
		if name != "detail" {
			values[name] = observe.Shorten(value, nameBytes)
		}
	}
	about := observe.Subject{Kind: e.about.Kind, Name: nameOf(e.about.Name)}
	o := &observe.Observation{
		Rule: e.rule, Subject: subjectOf(e.rule, values, about, e.context), Namespace: nameOf(e.origin.Namespace),
		Values: merged(rules.Values{"about": about.String(), "step": e.step}, e.context.values().all, values), Facts: e.facts(values),
		Source: e.origin.Source, About: about, Step: e.step, Level: e.origin.Level,
		Count: cmp.Or(e.count, e.debugCount), First: e.first, Last: e.last,
		Evidence: c.evidence(e.origin.At.Line, e.rule.Trim(excerpt(text, start))), Fingerprint: baseline.Of(e.text),
	}
	if len(e.before)+len(e.after) > 0 {
		o.Neighbours = lines.neighbours
	}
	if e.scope != nil {
		o.FromPassingTest = e.scope.Outcome == Passed
		if e.scope.Outcome == Failed {
			o.Test, o.TestInfo, o.InFailure = nameOf(e.scope.Test), redactInfo(e.scope.Info), e.inFailure
		}
	}
	return o
}

// passage is an entry's raw text among its neighbours, which may give a secret in it away.
type passage struct {
	before []string
	text   string
	after  []string
}

// redacted returns the text, with so many of the lines above and below it.
func (p passage) redacted(above, below int) []string {
	from := len(p.before) - above
	return redact.Between(p.before[:from], slices.Concat(p.before[from:], []string{p.text}, p.after[:below]), p.after[below:])
}

func (p passage) neighbours() (before, after []string) {
	above := min(len(p.before), shownContext)
	lines := p.redacted(above, min(len(p.after), shownContext))
	return shown(lines[:above]), shown(lines[above+1:])
}

func nameOf(raw string) string { return observe.Shorten(redact.Text(raw), nameBytes) }

func (e *entry) facts(values rules.Values) observe.Facts {
	if e.rule.User && !e.isState {
		return factsOf(e.context.values().builtIn)
	}
	facts := factsOf(merged(e.context.values().builtIn, values))
	if e.isState { // the catalogue's "code" is a cloud's error code
		facts.ExitCode = values["code"]
	}
	return facts
}

// cutDetail keeps whole lines where it can, since each may end in its reason.
func cutDetail(detail string) string {
	first, _, _ := strings.Cut(detail, "\n")
	if len(first) > detailBytes {
		return observe.Shorten(first, detailBytes)
	}
	return observe.Cut(detail, 2*detailBytes)
}

func shown(redacted []string) []string {
	var lines []string
	for _, line := range redacted {
		lines = append(lines, observe.Shorten(line, contextBytes))
	}
	return lines
}

// excerpt is the line of a message that holds the match, from a little before it.
func excerpt(message string, start int) string {
	from := strings.LastIndexByte(message[:start], '\n') + 1
	line, _, _ := strings.Cut(message[from:], "\n")
	if start -= from; len(line) <= evidenceBytes || start <= leadBytes {
		return line
	}
	_, lead, _ := strings.Cut(line[start-leadBytes:start], " ")
	return "… " + lead + unembed(line[start:])
}

// nextField is where a string inside JSON, logfmt or a Go struct dump ends.
var nextField = search.MustCompile(`"[\]}]*, ?"[\w.]+": ?|" [\w.]+=|", [A-Z]\w+: ?|"\}+,?$|'[,}] ?'\w+': `)

// unembed cuts a capture that ran past the end of the string that it stood in.
func unembed(detail string) string {
	if end := nextField.FindStringSubmatchIndex(detail); end != nil {
		detail = detail[:end[0]]
	}
	if strings.Count(detail, `"`)%2 == 1 {
		detail = strings.TrimSuffix(strings.TrimSuffix(detail, `",`), `"`)
	}
	return strings.TrimSpace(detail)
}
