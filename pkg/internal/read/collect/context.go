package collect

import (
	"maps"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// context holds what context rules have captured so far. It is replaced, never
// changed: earlier entries hold the old one.
type context struct {
	captured captured
	// latest is a match that has yet to be redacted and merged into captured. That is done on
	// demand, since a suite announces thousands of waits and hardly any is ever quoted.
	latest  rules.Hit
	message string
}

type captured struct {
	// all is used to fill templates. builtIn holds the captures of built-in rules, which alone may become facts.
	all, builtIn rules.Values
}

func (c *context) values() captured {
	rule, values := c.latest.Rule, c.latest.Values
	if rule == nil {
		return c.captured
	}
	if redacted := redact.Text(c.message); redacted != c.message {
		values, _ = rule.Capture(redacted)
	}
	short := rules.Values{}
	for name, value := range values {
		short[name] = strings.Clone(message.Cut(value, nameBytes))
	}
	*c = context{captured: captured{merged(c.captured.all, short), c.captured.builtIn}}
	if !rule.User {
		c.captured.builtIn = merged(c.captured.builtIn, short)
	}
	return c.captured
}

func (c *context) has(name string) bool {
	return c.captured.all[name] != "" || c.latest.Values[name] != ""
}

// Context is a value that a context rule of the catalogue captured earlier in the file.
func (c *Collector) Context(name string) string {
	c.matchCommands()
	return c.context.values().builtIn[name]
}

func (c *Collector) setContext(hit rules.Hit, message string) {
	old := c.context
	replacesLatest := hit.Rule == old.latest.Rule && maps.EqualFunc(hit.Values, old.latest.Values, func(_, _ string) bool { return true })
	if !replacesLatest {
		old.values()
	}
	c.context = &context{old.captured, hit, message}
}

func (c *Collector) forget(names []string) {
	for _, name := range names {
		if c.context.has(name) {
			old := c.context.values()
			c.context = &context{captured: captured{maps.Clone(old.all), maps.Clone(old.builtIn)}}
			delete(c.context.captured.all, name)
			delete(c.context.captured.builtIn, name)
		}
	}
}

// merged returns all the values. The later of two with one name wins.
func merged(sets ...rules.Values) rules.Values {
	all := rules.Values{}
	for _, values := range sets {
		maps.Copy(all, values)
	}
	return all
}

// factsOf copies the captures with well-known names into typed fields.
func factsOf(values rules.Values) observation.Facts {
	return observation.Facts{
		Aspect: values["aspect"], Value: values["value"], Container: values["container"], Node: values["node"], Object: values["object"],
		LastLine: values["last_line"], LoggingPod: values["logging_pod"], Installing: values["installer"] != "",
	}
}
