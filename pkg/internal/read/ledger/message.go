package ledger

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// Line runs the rules on a line of a log at the reader's position.
func (l *Ledger) Line(line logline.Line) {
	var hits []rules.Hit
	if body := logline.TrimLeft(line.Body); l.prefilter(body, line.Level) {
		from := l.Here(observe.Log)
		from.Level, from.At.Time = line.Level, line.Time()
		if l.countsNoise(body, from) {
			l.Pass(line)
			return
		}
		hits = l.match(line.Message(), from)
	}
	l.remember(line, hits)
}

// countsNoise counts one more line of a noise that is already on record, without
// decoding it. Such lines are most of what matches in a large log.
func (l *Ledger) countsNoise(body []byte, from Origin) bool {
	rule := l.candidates[0].Rule()
	if len(l.candidates) > 1 || rule.Kind != rules.Noise {
		return false
	}
	e := l.entries[key{rule: rule, subject: string(rule.Subject)}]
	if e == nil || !l.candidates[0].Certain(body) {
		return false
	}
	e.add(from)
	return true
}

// Pass notes a line that another reader has dealt with, as context for its neighbours.
func (l *Ledger) Pass(line logline.Line) {
	l.recent.push(line, l.Here(observe.Log), true)
}

// Message runs the rules on text from an object or a test, and says whether one matched.
func (l *Ledger) Message(text string, from Origin) bool {
	if !l.prefilter([]byte(text), from.Level) {
		return false
	}
	return len(l.match(logline.Normalise([]byte(text)), from)) > 0
}

func (l *Ledger) prefilter(text []byte, level logline.Level) bool {
	l.candidates = l.rules.Candidates(text, l.candidates[:0])
	if len(l.candidates) == 0 {
		return false
	}
	l.candidates = slices.DeleteFunc(l.candidates, func(c rules.Candidate) bool {
		rule := c.Rule()
		onlyMarks := rule.Kind == rules.Retry || rule.Kind == rules.Healthy && rule.Subject == "" && !rule.Clears.Covers(rules.All)
		return onlyMarks && l.lastTrouble <= l.markedAt[rule.Order]
	})
	// A line that no other rule wants need not be hidden from them.
	return level >= logline.Plain && len(l.candidates) > 0 ||
		slices.ContainsFunc(l.candidates, func(c rules.Candidate) bool { return c.Rule().Kind != rules.Ignore })
}

// A longer message is matched in windows, since a pattern's cost grows with the text.
const (
	maxMessageBytes = 10 << 10
	windowBefore    = 1 << 10
	windowAfter     = 7 << 10
	windowTail      = 1 << 10
)

func (l *Ledger) match(message string, from Origin) []rules.Hit {
	if len(message) <= maxMessageBytes {
		return l.matchWhole(message, from, l.candidates)
	}
	// Cutting could part a secret from the words that give it away.
	message = redact.Text(message)
	pending := slices.DeleteFunc(l.rules.Candidates([]byte(message), nil), func(c rules.Candidate) bool {
		return !slices.ContainsFunc(l.candidates, func(wanted rules.Candidate) bool { return wanted.Rule() == c.Rule() })
	})
	slices.SortFunc(pending, func(a, b rules.Candidate) int { return a.At - b.At })
	var hits []rules.Hit
	for len(pending) > 0 {
		at, near := pending[0].At, 1
		for near < len(pending) && pending[near].At < at+windowAfter/2 {
			near++
		}
		hits = append(hits, l.matchWhole(window(message, at), from, pending[:near])...)
		pending = pending[near:]
	}
	return hits
}

// window is the text around an offset, and the far end of its line.
func window(message string, at int) string {
	end := len(message)
	if next := strings.IndexByte(message[at:], '\n'); next >= 0 {
		end = at + next
	}
	start := max(0, at-windowBefore)
	if end-at <= windowAfter+windowTail {
		return strings.Clone(message[start:end])
	}
	return message[start:at+windowAfter] + " … " + message[end-windowTail:end]
}

func (l *Ledger) matchWhole(message string, from Origin, candidates []rules.Candidate) []rules.Hit {
	hits := l.rules.Match(message, candidates)
	for _, hit := range hits {
		rule := hit.Rule
		l.forget(rule.Forgets)
		if (rule.Kind == rules.Context || rule.Kind == rules.Wait) && len(hit.Values) > 0 {
			l.lend(rule, message)
		}
		switch {
		case rule.Kind == rules.Context || rule.Kind == rules.Ignore:
		case rule.Kind == rules.Healthy && rule.Subject != "":
			for _, values := range split(rule, hit.Values) {
				l.Healthy(subjectOf(rule, values, from.About, l.context), "", from)
			}
			if rule.Clears != nil {
				l.mark(rule, from)
			}
		case rule.Kind == rules.Healthy || rule.Kind == rules.Retry:
			l.mark(rule, from)
		default:
			for _, values := range split(rule, hit.Values) {
				l.record(rule, subjectOf(rule, values, from.About, l.context), from, entry{text: message, values: values})
			}
		}
	}
	return hits
}

// lend replaces the context, never changes it: earlier entries hold the old one.
func (l *Ledger) lend(rule *rules.Rule, message string) {
	values, _ := rule.Capture(redact.Text(message))
	next := rules.Values{}
	maps.Copy(next, l.context)
	for name, value := range values {
		next[name] = strings.Clone(observe.Gist(value, detailBytes))
	}
	l.context = next
}

func (l *Ledger) forget(names []string) {
	for _, name := range names {
		if l.context[name] != "" {
			l.context = maps.Clone(l.context)
			delete(l.context, name)
		}
	}
}

var listSeparator = regexp.MustCompile(`,? and |, ?| `)

// split gives one set of values for each name in a list, where the rule asks for it.
func split(rule *rules.Rule, values rules.Values) []rules.Values {
	if !rule.Split {
		return []rules.Values{values}
	}
	var each []rules.Values
	for _, name := range listSeparator.Split(values["name"], 64) {
		if name != "" {
			one := maps.Clone(values)
			one["name"] = name
			each = append(each, one)
		}
	}
	return each
}

func subjectOf(rule *rules.Rule, values rules.Values, about string, context rules.Values) string {
	subject := string(rule.Subject)
	if strings.Contains(subject, "{") {
		subject = rule.Subject.Plain(withDefaults(values, about, "", context))
	}
	// What an operator says of its pods is not the operator's own state.
	if kind, name := observe.Split(subject); name != "" && (rule.Subject != "{about}" || !slices.Contains(reportsOnOthers, kind)) {
		return observe.Subject(kind, name)
	}
	return "message/" + rule.ID
}

var reportsOnOthers = []string{"operator", "clusterversion", "machineconfigpool", "hostedcluster", "nodepool", "clusterdeployment", "node"}

func withDefaults(values rules.Values, about, step string, context rules.Values) rules.Values {
	all := rules.Values{"about": about, "step": step}
	maps.Copy(all, context)
	maps.Copy(all, values)
	return all
}
