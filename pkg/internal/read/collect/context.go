package collect

import (
	"maps"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// context holds what context rules have captured so far. It is replaced, never
// changed: earlier entries hold the old one.
type context struct {
	// all fill templates. Only the catalogue's own captures, builtIn, may become facts.
	all, builtIn rules.Values
}

// Context is a value that a context rule of the catalogue captured earlier in the file.
func (c *Collector) Context(name string) string { return c.context.builtIn[name] }

func (c *Collector) setContext(hit rules.Hit, message string) {
	rule, values := hit.Rule, maps.Clone(hit.Values)
	if redacted := redact.Text(message); redacted != message {
		values, _ = rule.Capture(redacted)
	}
	for name, value := range values {
		values[name] = strings.Clone(observe.Shorten(value, nameBytes))
	}
	c.context.all = merged(c.context.all, values)
	if !rule.User {
		c.context.builtIn = merged(c.context.builtIn, values)
	}
}

func (c *Collector) forget(names []string) {
	for _, name := range names {
		if c.context.all[name] != "" {
			c.context = context{maps.Clone(c.context.all), maps.Clone(c.context.builtIn)}
			delete(c.context.all, name)
			delete(c.context.builtIn, name)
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

// factsOf types the captures that readers and the catalogue agree on.
func factsOf(values rules.Values) observe.Facts {
	return observe.Facts{
		Aspect: values["aspect"], Value: values["value"], Container: values["container"], Node: values["node"], Object: values["object"],
		LastLine: values["last_line"], LoggingPod: values["logging_pod"], Installing: values["installer"] != "",
	}
}
