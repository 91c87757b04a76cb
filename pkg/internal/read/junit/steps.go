package junit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/ledger"
	"github.com/whyred/whyred/pkg/internal/read/steplog"
)

var (
	stepCase  = regexp.MustCompile(`^Run multi-stage (?:test \S+ - (\S+) container \S+|step (\S+))$`)
	phaseCase = regexp.MustCompile(`^Run multi-stage test (pre|test|post) phase$`)
	failedPod = regexp.MustCompile(`pod "([\w.-]+)" failed: `)
)

// stepGraph reads ci-operator's own cases, which stand for steps and not for tests.
type stepGraph struct {
	// blamed holds the pods that each failed phase names. The cases are in no order of time.
	blamed    map[string][]string
	sawPhases bool
}

func (g *stepGraph) take(l *ledger.Ledger, c *Case, scan Scan) {
	text := cmp.Or(c.Failure.Content, c.Message)
	l.Step = ""
	if parts := stepCase.FindStringSubmatch(c.Name); parts != nil {
		step := steplog.Find(l, parts[1]+parts[2])
		if step.Failed = step.Failed || c.Failed; c.Failed {
			step.Evidence, l.Step = l.Evidence(c.Name), step.Name
		}
		step.Passed = !step.Failed
	} else if parts := phaseCase.FindStringSubmatch(c.Name); parts != nil {
		g.sawPhases = true
		for _, pod := range failedPod.FindAllStringSubmatch(text, 8) {
			if g.blamed == nil {
				g.blamed = map[string][]string{}
			}
			g.blamed[parts[1]] = append(g.blamed[parts[1]], pod[1])
			l.Step = cmp.Or(l.Step, pod[1])
		}
	}
	if c.Failed {
		from := l.Here(observe.Log)
		scan(l, text, c.Failure.Line, c.Failure.SpansLines, nil)
		from.At.Seq, from.Scope = l.At.Seq+1, nil
		l.State("Stage", c.Name, ledger.State{Aspect: "Name", Value: "Step", Quote: func() (int, string) { return c.Line, c.Name }}, from)
	}
	l.Step = ""
}

// finish puts the failed steps in the order of their phases. A failed step that
// no phase names was best-effort, or an observer.
func (g *stepGraph) finish(l *ledger.Ledger) {
	if !g.sawPhases {
		return
	}
	order := slices.Concat(g.blamed["pre"], g.blamed["test"], g.blamed["post"])
	place := func(step *observe.Step) int {
		return slices.IndexFunc(order, func(pod string) bool { return pod == step.Name || strings.HasSuffix(pod, "-"+step.Name) })
	}
	for i, pod := range order {
		// A step whose container never ran has no case of its own.
		if !slices.ContainsFunc(l.File.Steps, func(step *observe.Step) bool { return step.Failed && place(step) == i }) {
			step := steplog.Find(l, pod)
			step.Failed, step.Passed = true, false
		}
	}
	for _, step := range l.File.Steps {
		step.BestEffort = step.Failed && place(step) < 0
	}
	slices.SortStableFunc(l.File.Steps, func(a, b *observe.Step) int { return place(a) - place(b) })
}
