package junit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/steplog"
)

var (
	stepCase  = regexp.MustCompile(`^Run multi-stage (?:test (\S+) - (\S+) container \S+|step (\S+))$`)
	phaseCase = regexp.MustCompile(`^Run multi-stage test (pre|test|post) phase$`)
	failedPod = regexp.MustCompile(`pod "([\w.-]+)" failed: `)
)

// stepGraph reads ci-operator's own cases, which represent steps rather than tests.
type stepGraph struct {
	// blamed holds the pods that each failed phase names. The cases are not in chronological order.
	blamed    map[string][]string
	sawPhases bool
}

func (g *stepGraph) take(c *collect.Collector, tc *Case, scan Scan) {
	failure := tc.first()
	text := cmp.Or(failure.Content, failure.Message)
	c.Step = ""
	if parts := stepCase.FindStringSubmatch(tc.Name); parts != nil {
		step := steplog.Find(c, parts[2]+parts[3])
		step.Test = parts[1]
		if tc.Failed {
			step.Failed = true
			step.Evidence = c.Evidence(tc.Name)
			c.Step = step.Name
		}
		step.Passed = !step.Failed
	} else if parts := phaseCase.FindStringSubmatch(tc.Name); parts != nil {
		g.sawPhases = true
		for _, pod := range failedPod.FindAllStringSubmatch(text, 8) {
			if g.blamed == nil {
				g.blamed = map[string][]string{}
			}
			g.blamed[parts[1]] = append(g.blamed[parts[1]], pod[1])
			c.Step = cmp.Or(c.Step, pod[1])
		}
	}
	if tc.Failed {
		from := c.Here(observation.Log)
		scan(c, text, failure.Line, failure.SpansLines, nil)
		from.At.Seq = c.At.Seq + 1
		from.Scope = nil
		quote := func() (int, string) { return tc.Line, tc.Name }
		c.State("Stage", tc.Name, collect.State{Aspect: "Name", Value: "Step", Quote: quote}, from)
	}
	c.Step = ""
}

// finish puts the failed steps in the order of their phases. A failed step that
// no phase names was best-effort, or an observer.
func (g *stepGraph) finish(c *collect.Collector) {
	if !g.sawPhases {
		return
	}
	order := slices.Concat(g.blamed["pre"], g.blamed["test"], g.blamed["post"])
	place := func(step *observation.LoggedStep) int {
		return slices.IndexFunc(order, func(pod string) bool { return pod == step.Name || strings.HasSuffix(pod, "-"+step.Name) })
	}
	for i, pod := range order {
		// A step whose container never ran has no case of its own.
		if !slices.ContainsFunc(c.File.Steps, func(step *observation.LoggedStep) bool { return step.Failed && place(step) == i }) {
			step := steplog.Find(c, pod)
			step.Failed, step.Passed = true, false
		}
	}
	for _, step := range c.File.Steps {
		step.BestEffort = step.Failed && place(step) < 0
	}
	slices.SortStableFunc(c.File.Steps, func(a, b *observation.LoggedStep) int { return place(a) - place(b) })
}

// isStepCase recognises ci-operator's cases. An aggregated job copies them and adds a list of runs, and those copies are tests.
func isStepCase(tc *Case) bool {
	own := tc.Suite == "step graph" || tc.Suite == "job" && tc.Name == "initialize" || strings.HasPrefix(tc.Name, "Run multi-stage ")
	return own && !strings.Contains(tc.Output.Content, "\ntestsuitename: ")
}
