package collect

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// Lengths in bytes of what a report quotes.
const (
	evidenceBytes = 400
	detailBytes   = 260
	nameBytes     = 240
	contextBytes  = 200
	// leadBytes is how much of a long line is shown before the match.
	leadBytes = 120
)

// observation redacts an entry, and only then cuts its text to size.
func (c *Collector) observation(e *entry) *observe.Observation {
	text := redact.Text(e.text)
	values, start := rules.Values{}, 0
	for name, value := range e.values {
		values[name] = redact.Text(value)
	}
	if !e.isState {
		// Capturing anew catches a secret that only the words around a capture give away.
		if again, at := e.rule.Capture(text); again != nil {
			if e.rule.Split {
				again["name"] = values["name"]
			}
			values, start = again, at
		} else {
			delete(values, "detail")
		}
		if detail := values["detail"]; e.rule.Continues && (detail == "" || strings.HasSuffix(detail, ":")) {
			values["detail"] = strings.TrimSpace(detail + " " + redact.Text(strings.Join(e.after, " ")))
		}
	}
	values["detail"] = observe.Shorten(e.rule.Trim(unembed(values["detail"])), detailBytes)
	for name, value := range values {
		if name != "detail" {
			values[name] = observe.Shorten(value, nameBytes)
		}
	}
	about := nameOf(e.origin.About)
	o := &observe.Observation{
		Rule: e.rule, Subject: subjectOf(e.rule, values, about, e.context), Namespace: nameOf(cmp.Or(values["namespace"], e.origin.Namespace)),
		Values: withDefaults(values, about, nameOf(e.step), e.context),
		Source: e.origin.Source, About: about, Step: nameOf(e.step), Level: e.origin.Level,
		Count: cmp.Or(e.count, e.debugCount), First: e.first, Last: e.last,
		Evidence: c.evidence(e.origin.At.Line, e.rule.Trim(excerpt(text, start))),
	}
	o.Evidence.Before, o.Evidence.After = contextLines(e.before), contextLines(e.after[:min(len(e.after), shownContext)])
	if e.scope != nil {
		o.FromPassingTest = e.scope.Outcome == Passed
		if e.scope.Outcome == Failed {
			o.Test, o.InFailure = nameOf(e.scope.Test), e.inFailure
		}
	}
	return o
}

func nameOf(raw string) string { return observe.Shorten(redact.Text(raw), nameBytes) }

func contextLines(raw []string) []string {
	var lines []string
	for _, line := range raw {
		lines = append(lines, observe.Shorten(redact.Text(line), contextBytes))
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
var nextField = regexp.MustCompile(`"[\]}]*, ?"[\w.]+": ?|" [\w.]+=|", [A-Z]\w+: ?|"\}+,?$|'[,}] ?'\w+': `)

// unembed cuts a capture that ran past the end of the string that it stood in.
func unembed(detail string) string {
	if end := nextField.FindStringIndex(detail); end != nil {
		detail = detail[:end[0]]
	}
	if strings.Count(detail, `"`)%2 == 1 {
		detail = strings.TrimSuffix(strings.TrimSuffix(detail, `",`), `"`)
	}
	return strings.TrimSpace(detail)
}
