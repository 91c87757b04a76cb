package junit

import (
	"cmp"
	"errors"
	"hash/fnv"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/ledger"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
)

// Scan reads a case's text as a log. With a scope, all of it is that test's output.
type Scan func(l *ledger.Ledger, text string, line int, spansLines bool, scope *ledger.Scope)

// Bounds on the cases remembered.
const (
	maxFailures = 2000
	maxPasses   = 1 << 20
	maxLinks    = 20
)

type reader struct {
	ledger   *ledger.Ledger
	scan     Scan
	passed   map[uint64]struct{}
	failures []failure
	steps    stepGraph
}

// failure waits for the end of the file, which may hold a pass of the same name.
type failure struct {
	id      uint64
	from    ledger.Origin
	message testlog.Message
	excused bool
	// stage is set for a case that stands for a stage of the job, not for a test.
	stage *ledger.State
}

// Read writes a JUnit document that starts on the given line to the ledger,
// and returns the line on which it ends.
func Read(l *ledger.Ledger, source io.Reader, line int, scan Scan) (int, error) {
	r := &reader{ledger: l, scan: scan, passed: map[uint64]struct{}{}}
	last, err := Decode(source, line, r.take)
	l.File.Incomplete = l.File.Incomplete || errors.Is(err, ErrCutShort)
	r.steps.finish(l)
	r.finish()
	return last, err
}

var (
	operatorFailure = regexp.MustCompile(`^Operator (unavailable|degraded|progressing) \((.*?)\): ((?s).*)`)
	runLink         = regexp.MustCompile(`(?m)^\s*-? *humanurl: (https?://\S+)`)
)

func (r *reader) take(c *Case) {
	l := r.ledger
	l.Advance(cmp.Or(c.Failure.Line, c.Line))
	operator, isOperator := strings.CutPrefix(c.Name, "operator conditions ")
	switch {
	case c.Suite == "whyred" || c.Suite == "Symptom Detection" || c.Skipped && !c.Failed || c.Interrupted:
	case c.Suite == "step graph" || c.Suite == "job" && c.Name == "initialize" || strings.HasPrefix(c.Name, "Run multi-stage "):
		r.steps.take(l, c, r.scan)
	case isOperator:
		r.operator(operator, c)
	case !c.Failed:
		if len(r.passed) < maxPasses {
			r.passed[idOf(c)] = struct{}{}
		}
	case len(r.failures) < maxFailures:
		r.fail(c)
	default:
		l.Gap("more tests failed than the limit of 2,000 a file; the first were read")
	}
}

func idOf(c *Case) uint64 {
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, c.Suite+"\x00"+c.Class+"\x00"+c.Name)
	return hash.Sum64()
}

// operator reads the cases that gather-extra makes of the operators' conditions.
func (r *reader) operator(name string, c *Case) {
	object := ledger.Object{Kind: "ClusterOperator", Name: name}
	if parts := operatorFailure.FindStringSubmatch(strings.TrimSpace(cmp.Or(c.Failure.Content, c.Message))); parts != nil {
		state := ledger.State{Aspect: strings.ToUpper(parts[1][:1]) + parts[1][1:], Value: "True", Reason: parts[2], Message: parts[3]}
		if parts[1] == "unavailable" {
			state.Aspect, state.Value = "Available", "False"
		}
		object.States = []ledger.State{state}
	}
	object.Unsettled = c.Failed && object.States == nil
	r.ledger.Object(object, r.ledger.Here(observe.Table))
}

const nonBlocking = "*** NON-BLOCKING FAILURE"

func (r *reader) fail(c *Case) {
	name := testlog.SpecName(cmp.Or(c.Name, c.Class, c.Suite, "unnamed"))
	f := failure{
		id: idOf(c), from: r.ledger.Here(observe.Log), stage: stageOf(c), message: messageOf(c),
		excused: c.Informing || strings.Contains(c.Output.Content, nonBlocking) || strings.Contains(c.Failure.Content, nonBlocking),
	}
	if f.stage == nil {
		f.from.Scope = &ledger.Scope{Test: name, Outcome: ledger.Failed}
		r.scan(r.ledger, c.Output.Content, c.Output.Line, c.Output.SpansLines, f.from.Scope)
	}
	// A failure that only wraps other output, such as a package that did not compile, is a log.
	r.scan(r.ledger, c.Failure.Content, c.Failure.Line, c.Failure.SpansLines, f.from.Scope)
	r.failures = append(r.failures, f)

	// An aggregated job lists each test's runs; those after "failures:" failed it.
	_, failedRuns, _ := strings.Cut(c.Output.Content, "\nfailures:")
	failedRuns, _, _ = strings.Cut(failedRuns, "\nskips:")
	for _, link := range runLink.FindAllStringSubmatch(failedRuns, maxLinks) {
		if file := r.ledger.File; len(file.Links) < maxLinks && !slices.Contains(file.Links, link[1]) {
			file.Links = append(file.Links, strings.Clone(link[1]))
		}
	}
}

// stageOf recognises the cases that the installer's gather and kubetest write for whole stages.
func stageOf(c *Case) *ledger.State {
	state := &ledger.State{Aspect: "Name", Message: strings.TrimSpace(cmp.Or(c.Failure.Content, c.Message))}
	stage, isInstall := strings.CutPrefix(c.Name, "install should succeed: ")
	switch {
	case isInstall:
		state.Value, state.Reason = "Install", stage
	case c.Class == "e2e.go" || strings.HasPrefix(c.Class, "kubetest") || strings.HasPrefix(c.Suite, "kubetest"):
		state.Value = c.Name
	case strings.HasSuffix(c.Name, "[build failed]") || strings.HasSuffix(c.Name, "[setup failed]"):
		state.Value = "Build"
	default:
		return nil
	}
	state.Message = strings.Clone(observe.Cut(state.Message, 8<<10))
	return state
}

func messageOf(c *Case) testlog.Message {
	var message testlog.Message
	var cleaner logline.Cleaner
	add := func(text Text) {
		number := text.Line
		for line := range strings.Lines(text.Content) {
			message.Add(number, string(cleaner.Parse([]byte(line)).Body))
			if text.SpansLines {
				number++
			}
		}
	}
	add(c.Failure)
	// Where the body is only a stack trace, the attribute or the output has the reason.
	if told := strings.TrimSpace(c.Message); !message.Sure() && len(told) > len("Test failed.") {
		message = testlog.Message{}
		add(Text{Content: told, Line: c.Failure.Line})
	} else if message.First == "" {
		add(c.Output)
	}
	return message
}

func (r *reader) finish() {
	names := make([]string, 0, len(r.failures))
	for _, f := range r.failures {
		if f.stage == nil {
			names = append(names, f.from.Scope.Test)
		}
	}
	parents := testlog.Parents(names)
	for _, f := range r.failures {
		_, alsoPassed := r.passed[f.id]
		switch {
		case f.stage != nil && !alsoPassed:
			r.ledger.State("Stage", f.stage.Value, *f.stage, f.from)
		case f.stage != nil || parents[f.from.Scope.Test]:
		default:
			// A suite's set-up runs once for each process, and one failure is enough.
			if name := f.from.Scope.Test; f.excused || alsoPassed && !strings.HasSuffix(name, "Suite") {
				r.ledger.Excuse(name)
			}
			testlog.Record(r.ledger, &f.message, f.from.Scope.Test, f.from)
		}
	}
}
