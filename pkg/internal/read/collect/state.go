package collect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// Object is a resource's state at one moment, in whatever format it was printed.
type Object struct {
	Kind, Name string
	States     []State
	// HealthUnknown means that the object is not known to be healthy, even if no rule matches it.
	HealthUnknown bool
}

// State is one aspect of an object, such as the condition Degraded=True. Rules
// say which states are trouble; readers do not.
type State struct {
	Aspect, Value, Reason, Message string
	// Extra holds further captures: container, restarts, code, image.
	Extra rules.Values
	Since time.Time
	// Scanned says that the rules have already seen Message.
	Scanned bool
	// Quote returns the line that shows the state, and its text. It is called
	// only for trouble. Without it the evidence is the message, at the origin.
	Quote func() (line int, text string)
}

// Object records an object's states, or that it is healthy.
func (c *Collector) Object(object Object, from Origin) {
	c.File.Objects++
	if object.Kind == "Pod" {
		c.countPod(from.Namespace)
	}
	healthy := !object.HealthUnknown
	for _, state := range object.States {
		rule := c.State(object.Kind, object.Name, state, from)
		if rule != nil && rule.Kind.IsTrouble() && !rule.Supporting || rule == nil && c.messageHasCause(object, state, from) {
			healthy = false
		}
	}
	if healthy {
		c.Healthy(observation.NewSubject(object.Kind, object.Name), "", from)
	}
}

// messageHasCause reads the message of a state that no rule knows. Custom resources
// name their conditions freely, and only the message shows one to be trouble.
func (c *Collector) messageHasCause(object Object, state State, from Origin) bool {
	if state.Message == "" {
		return false
	}
	from.About = observation.NewSubject(object.Kind, object.Name)
	// These kinds keep old errors in the messages of healthy conditions.
	if from.About.Kind == observation.Pod || vocabulary.Kind.Reporters.Has(from.About) ||
		!c.prefilter([]byte(state.Message), from.Level) {
		return false
	}
	c.candidates = slices.DeleteFunc(c.candidates, func(candidate rules.Candidate) bool { return candidate.Rule().Kind != rules.Cause })
	if state.Quote != nil {
		from.At.Line, _ = state.Quote()
	}
	return len(c.match(logline.Normalise([]byte(state.Message)), from)) > 0
}

// State records one state if a rule matches it, and returns that rule.
func (c *Collector) State(kind, name string, state State, from Origin) *rules.Rule {
	rule := c.stateRule(stateKey{kind, state.Aspect, state.Value, state.Reason})
	if rule == nil || rule.Kind == rules.Ignore {
		return nil
	}
	flat := window(logline.Normalise([]byte(state.Message)), 0)
	values := rules.Values{
		"kind": kind, "name": name, "aspect": state.Aspect, "value": state.Value, "reason": state.Reason, "detail": asWritten(state.Message),
		"self": observation.NewSubject(kind, name).String(), "state": state.Aspect + "=" + state.Value,
	}
	maps.Copy(values, state.Extra)
	subject := subjectOf(rule, values, from.About, c.context)
	if rule.Kind == rules.Healthy {
		c.Healthy(subject, "", from)
		return rule
	}
	text := cmp.Or(flat, state.Aspect+"="+state.Value)
	if state.Quote != nil {
		from.At.Line, text = state.Quote()
	}
	from.Since = state.Since
	c.NoteTime(state.Since)
	c.record(rule, subject, from, entry{text: window(logline.Normalise([]byte(text)), 0), values: values, isState: true})
	if rule.Kind != rules.Noise && !state.Scanned {
		if len(c.troubled) < maxSubjects {
			c.troubled[name] = true
		}
		from.InFailure = from.Scope != nil && kind == "Test"
		if !from.InFailure {
			from.About = subject
		}
		c.Message(flat, from)
	}
	return rule
}

// asWritten is a message's first whole lines, with their indentation and without colours.
func asWritten(text string) string {
	if len(text) > maxMessageBytes {
		// Redact first: cutting could separate a secret from the words that identify it.
		text = message.Cut(redact.Text(text[:min(len(text), 2*maxMessageBytes)]), maxMessageBytes)
	}
	lines := message.Lines(text)
	for i, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
			lines[i] = message.IndentOf(line) + logline.Normalise([]byte(line))
		}
	}
	return strings.Clone(strings.ToValidUTF8(lines.String(), "\uFFFD"))
}

type stateKey struct{ kind, aspect, value, reason string }

func (c *Collector) stateRule(key stateKey) *rules.Rule {
	rule, known := c.stateRules[key]
	if !known {
		state := strings.TrimSpace(key.kind + " " + key.aspect + "=" + key.value + " " + key.reason)
		rule = c.rules.ForState(state)
		if len(c.stateRules) < 4096 && len(state) < 256 {
			c.stateRules[key] = rule
		}
	}
	return rule
}

// Event is a Kubernetes event.
type Event struct {
	Warning         bool
	Reason, Message string
}

// Event records an event about from.About. A warning that no rule knows is noise.
func (c *Collector) Event(event Event, from Origin) {
	c.NoteTime(from.At.Time)
	from.Source = observation.Event
	// The kubelet reports an image pull's back-off as a Normal event.
	if !event.Warning && event.Reason != "BackOff" {
		c.Healthy(from.About, event.Reason, from)
		return
	}
	if !c.Message(event.Message, from) {
		c.State("Event", event.Reason, State{Aspect: "Type", Value: "Warning", Reason: event.Reason, Message: event.Message}, from)
	}
}
