package collect

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// Line runs the rules on a line of a log at the reader's position.
func (c *Collector) Line(line *logline.Line) {
	var hits []rules.Hit
	var message string
	body := logline.TrimLeft(line.Body)
	c.learnSecrets(body, line.Level)
	if rule := c.rules.Ignoring(body); rule != nil {
		hits = []rules.Hit{{Rule: rule}}
	} else if c.prefilterLine(line) && !c.deferCommand(line, body) {
		from := c.Here(observation.Log)
		from.Level, from.At.Time = line.Level, line.Time()
		if c.countsNoise(body, from) {
			c.push(line, "").parsed = true
			return
		}
		message = line.Message()
		c.indent = string(line.Body[:len(line.Body)-len(body)])
		hits = c.match(message, from)
		c.indent = ""
	}
	// Any fatal line during an install is the installer's error, whatever it says.
	if line.Level == logline.Fatal && factsOf(c.context.values().builtIn).Installing && (bestRule(hits) == nil || bestRule(hits).Weak) {
		from := c.Here(observation.Log)
		from.Level, from.At.Time = line.Level, line.Time()
		c.State("Installer", "error", State{Aspect: "Level", Value: "Fatal", Message: line.Message(), Scanned: true}, from)
	}
	c.remember(c.push(line, message), hits)
}

// countsNoise counts another line of a noise that is already recorded, without
// decoding it. Such lines are most of what matches in a large log.
func (c *Collector) countsNoise(body []byte, from Origin) bool {
	rule := c.candidates[0].Rule()
	if len(c.candidates) > 1 || rule.Kind != rules.Noise {
		return false
	}
	e := c.entries[key{rule: rule, subject: observation.ParseSubject(string(rule.Subject))}]
	if e == nil || !c.candidates[0].Certain(body) {
		return false
	}
	e.add(from)
	return true
}

// SkipLine notes a line that another reader has dealt with, as context for its neighbours.
func (c *Collector) SkipLine(line *logline.Line) {
	c.learnSecrets(line.Body, line.Level)
	c.push(line, "").parsed = true
}

// Message runs the rules on text from an object or a test, and says whether one matched.
func (c *Collector) Message(text string, from Origin) bool {
	if !c.prefilter([]byte(text), from.Level) {
		return false
	}
	return len(c.match(logline.Normalise([]byte(text)), from)) > 0
}

// prefilter sets c.candidates to the patterns that may match text, and returns false if none is worth running.
func (c *Collector) prefilter(text []byte, level logline.Level) bool {
	c.candidates = c.rules.Candidates(text, c.candidates[:0])
	return len(c.candidates) > 0 && c.pruneCandidates(level)
}

func (c *Collector) prefilterLine(line *logline.Line) bool {
	c.candidates = c.rules.LineCandidates(line, c.candidates[:0])
	return len(c.candidates) > 0 && c.pruneCandidates(line.Level)
}

// pruneCandidates drops the candidates whose match would change nothing, and returns true if the rest are worth running.
func (c *Collector) pruneCandidates(level logline.Level) bool {
	c.candidates = slices.DeleteFunc(c.candidates, func(candidate rules.Candidate) bool {
		rule := candidate.Rule()
		onlyMarks := rule.Kind == rules.Retry || rule.Kind == rules.Healthy && rule.Subject == "" && !rule.Clears.Covers(rules.All)
		onlyForgets := rule.Kind == rules.Context && !rule.User && !candidate.Captures()
		return onlyMarks && c.lastTrouble <= c.markedAt[rule.Order] || onlyForgets && !slices.ContainsFunc(rule.Forgets, c.context.has)
	})
	// An info or debug line that only an Ignore rule may match need not be decoded: there is no rule to hide it from.
	return level >= logline.Plain && len(c.candidates) > 0 ||
		slices.ContainsFunc(c.candidates, func(candidate rules.Candidate) bool { return candidate.Rule().Kind != rules.Ignore })
}

// A longer message is matched in windows, since a pattern's cost grows with the text.
const (
	maxMessageBytes = 10 << 10
	windowBefore    = 1 << 10
	windowAfter     = 6 << 10
	windowTail      = 1 << 10
)

func (c *Collector) match(message string, from Origin) []rules.Hit {
	c.matchCommands()
	if len(message) <= maxMessageBytes {
		return c.matchWhole(message, from, c.candidates)
	}
	pending := slices.DeleteFunc(c.rules.Candidates([]byte(message), nil), func(found rules.Candidate) bool {
		return !slices.ContainsFunc(c.candidates, func(wanted rules.Candidate) bool { return wanted.Rule() == found.Rule() })
	})
	slices.SortFunc(pending, func(a, b rules.Candidate) int { return a.At - b.At })
	var hits []rules.Hit
	for len(pending) > 0 {
		at, near := pending[0].At, 1
		for near < len(pending) && pending[near].At < at+windowAfter/2 {
			near++
		}
		hits = append(hits, c.matchWhole(window(message, at), from, pending[:near])...)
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
	start := min(at, redact.Boundary(message, max(0, at-windowBefore)))
	if end-at <= windowAfter+2*windowTail {
		return strings.Clone(message[start:end])
	}
	line := message[:end]
	return line[start:redact.Boundary(line, at+windowAfter)] + " … " + strings.TrimLeft(line[redact.Boundary(line, end-windowTail):], " ")
}

func (c *Collector) matchWhole(message string, from Origin, candidates []rules.Candidate) []rules.Hit {
	hits := c.matcher.Match(c.rules, message, candidates)
	for _, hit := range hits {
		rule := hit.Rule
		c.forget(rule.Forgets)
		if (rule.Kind == rules.Context || rule.Kind == rules.Wait) && len(hit.Values) > 0 {
			c.setContext(hit, message)
		}
		switch {
		case rule.Kind == rules.Context || rule.Kind == rules.Ignore:
		case rule.Kind == rules.Healthy && rule.Subject != "":
			for values := range hit.Each {
				c.Healthy(subjectOf(rule, values, from.About, c.context), "", from)
			}
			if rule.Clears != nil {
				c.mark(rule, from)
			}
		case rule.Kind == rules.Healthy || rule.Kind == rules.Retry:
			c.mark(rule, from)
		default:
			for values := range hit.Each {
				c.record(rule, subjectOf(rule, values, from.About, c.context), from, entry{text: message, values: values})
			}
		}
	}
	return hits
}

func subjectOf(rule *rules.Rule, values rules.Values, about observation.Subject, context *context) observation.Subject {
	text := string(rule.Subject)
	if strings.Contains(text, "{") {
		text = rule.Subject.PlainFrom(func(name string) string {
			if value, captured := values[name]; captured {
				return value
			}
			if value, captured := context.values().all[name]; captured || name != "about" {
				return value
			}
			return about.String()
		})
	}
	subject := observation.ParseSubject(text)
	// What an operator reports about its pods is not the operator's own state.
	if subject.Name == "" || rule.Subject == "{about}" && vocabulary.Kind.Reporters.Has(subject) {
		return observation.Subject{Kind: observation.Message, Name: rule.ID}
	}
	return subject
}
