package collect

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// shownObjectRule captures the object that an "oc get" or "oc describe" asked for.
const shownObjectRule = "shown-object"

// commands holds the latest lines that only shownObjectRule may match. A traced script
// prints thousands and few name anything that is asked about, so they are matched on demand.
type commands struct {
	lines [4][]byte
	// count is how many came since they were last matched.
	count int
}

// deferCommand puts a line aside if no other rule can match it, and reports whether it did.
func (c *Collector) deferCommand(line *logline.Line, body []byte) bool {
	isShown := func(candidate rules.Candidate) bool {
		return candidate.Rule().ID == shownObjectRule && !candidate.Rule().User
	}
	if line.Format != logline.Text || len(body) > keptBytes || !slices.ContainsFunc(c.candidates, isShown) {
		return false
	}
	for _, candidate := range c.candidates {
		if !isShown(candidate) && candidate.MayMatch(body) {
			return false
		}
	}
	slot := &c.commands.lines[c.commands.count%len(c.commands.lines)]
	*slot = append((*slot)[:0], body...)
	c.commands.count++
	return true
}

// matchCommands brings the context up to date with the lines that were put aside.
func (c *Collector) matchCommands() {
	count, kept := c.commands.count, len(c.commands.lines)
	c.commands.count = 0
	for i := max(0, count-kept); i < count; i++ {
		body := c.commands.lines[i%kept]
		candidates := slices.DeleteFunc(c.rules.Candidates(body, nil), func(candidate rules.Candidate) bool {
			return candidate.Rule().ID != shownObjectRule
		})
		c.matchWhole(logline.Normalise(body), c.Here(observation.Log), candidates)
	}
}
