package junit

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Scan reads a case's text as a log. With a scope, all of it is that test's output.
type Scan func(c *collect.Collector, text string, line int, spansLines bool, scope *collect.Scope)

// Bounds on the cases remembered.
const (
	maxPasses = 1 << 20
	maxLinks  = 20
)

type reader struct {
	collector *collect.Collector
	scan      Scan
	passed    map[uint64]struct{}
	failures  []failure
	steps     stepGraph
}

// failure is held until the end of the file, since a passing case of the same name may follow.
type failure struct {
	testlog.FailedTest
	id          uint64
	nonBlocking bool
	// stage is set for a case that represents a stage of the job rather than a test.
	stage *collect.State
}

// Read writes a JUnit document that starts on the given line to the collector,
// and returns the line on which it ends.
func Read(c *collect.Collector, source io.Reader, line int, scan Scan) (int, error) {
	r := &reader{collector: c, scan: scan, passed: map[uint64]struct{}{}}
	last, err := Decode(source, line, r.take)
	c.File.Incomplete = c.File.Incomplete || errors.Is(err, ErrCutShort)
	r.steps.finish(c)
	r.finish()
	return last, err
}

var (
	operatorFailure  = search.MustCompile(`^Operator (unavailable|degraded|progressing) \((.*?)\): ((?s).*)`)
	conditionFailure = search.MustCompile(`^Operator (\w+)=(\w+) \((.*?)\): ((?s).*)`)
	runLink          = search.MustCompile(`(?m)^\s*-? *humanurl: (https?://\S+)`)
)

func (r *reader) take(tc *Case) {
	c := r.collector
	c.Advance(cmp.Or(tc.first().Line, tc.Line))
	operator, isOperator := strings.CutPrefix(tc.Name, "operator conditions ")
	switch {
	case tc.Suite == "whyred" || tc.Suite == "Symptom Detection" || tc.Skipped && !tc.Failed:
	case tc.OfSuite && tc.Suite == "step graph":
	case tc.first().Type == "interrupted":
		testlog.RecordInterrupt(c, testlog.SpecName(tc.Name), tc.first().Message, c.Here(observation.Log))
	case isStepCase(tc):
		r.steps.take(c, tc, r.scan)
	case isOperator:
		r.operator(operator, tc)
	case strings.HasPrefix(tc.Name, "verify operator conditions "):
		r.condition(tc)
	default:
		r.test(tc)
	}
}

func (r *reader) test(tc *Case) {
	switch c := r.collector; {
	case !tc.Failed:
		c.File.HasPassedTests = true
		c.File.LastPass = c.At.Seq
		if len(r.passed) < maxPasses {
			r.passed[idOf(tc)] = struct{}{}
		}
	case len(r.failures) < collect.MaxFailedTests:
		r.fail(tc)
	default:
		c.OmitTest()
	}
}

func idOf(tc *Case) uint64 {
	return xxhash.Sum64String(tc.Suite + "\x00" + tc.Class + "\x00" + tc.File + "\x00" + tc.Name)
}

// operator reads the cases that gather-extra makes of the operators' conditions.
func (r *reader) operator(name string, tc *Case) {
	object := collect.Object{Kind: "ClusterOperator", Name: name}
	if parts := operatorFailure.FindStringSubmatch(tc.first().summary()); parts != nil {
		state := collect.State{Aspect: strings.ToUpper(parts[1][:1]) + parts[1][1:], Value: "True", Reason: parts[2], Message: parts[3]}
		if parts[1] == "unavailable" {
			state.Aspect, state.Value = "Available", "False"
		}
		object.States = []collect.State{state}
	}
	object.HealthUnknown = tc.Failed && object.States == nil
	r.collector.Object(object, r.collector.Here(observation.Table))
}

// condition reads a case of openshift-tests' e2e-analysis, which gather-extra runs. An aggregated job's copy is a test.
func (r *reader) condition(tc *Case) {
	if parts := conditionFailure.FindStringSubmatch(strings.TrimSpace(tc.first().Content)); parts != nil {
		state := collect.State{Aspect: parts[1], Value: parts[2], Reason: parts[3], Message: parts[4]}
		r.collector.State("ClusterOperator", tc.Name[strings.LastIndexByte(tc.Name, ' ')+1:], state, r.collector.Here(observation.Table))
	}
	r.test(tc)
}

func (r *reader) fail(tc *Case) {
	name := nameOf(tc)
	f := failure{
		FailedTest: testlog.FailedTest{From: r.collector.Here(observation.Log), Marker: name},
		id:         idOf(tc),
		stage:      stageOf(tc),
		nonBlocking: tc.Informing ||
			strings.Contains(tc.Output.Content, testlog.NonBlocking) || strings.Contains(tc.first().Content, testlog.NonBlocking),
	}
	if f.stage == nil {
		f.Failure = failureOf(tc)
		f.From.Scope = &collect.Scope{Test: name, Outcome: collect.Failed, Info: infoOf(tc)}
		r.scan(r.collector, tc.Output.Content, tc.Output.Line, tc.Output.SpansLines, f.From.Scope)
	}
	// A failure that only wraps other output, such as a package that did not compile, is a log.
	for _, each := range tc.Failures {
		r.scan(r.collector, each.Content, each.Line, each.SpansLines, f.From.Scope)
	}
	r.failures = append(r.failures, f)

	// An aggregated job lists each test's runs; those after "failures:" failed it.
	_, failedRuns, _ := strings.Cut(tc.Output.Content, "\nfailures:")
	failedRuns, _, _ = strings.Cut(failedRuns, "\nskips:")
	for _, match := range runLink.FindAll(failedRuns) {
		file, link := r.collector.File, failedRuns[match[2]:match[3]]
		if len(file.Links) < maxLinks && !slices.Contains(file.Links, link) {
			file.Links = append(file.Links, strings.Clone(link))
		}
	}
}

// stageOf recognises the cases that the installer's gather and kubetest write for whole stages.
func stageOf(tc *Case) *collect.State {
	state := &collect.State{Aspect: "Name", Message: tc.first().summary()}
	stage, isInstall := strings.CutPrefix(tc.Name, "install should succeed: ")
	switch {
	case isInstall:
		state.Value, state.Reason = "Install", stage
	case tc.Class == "e2e.go" || strings.HasPrefix(tc.Class, "kubetest") || strings.HasPrefix(tc.Suite, "kubetest"):
		state.Value = tc.Name
	case strings.HasSuffix(tc.Name, "[build failed]") || strings.HasSuffix(tc.Name, "[setup failed]"):
		state.Value = "Build"
	default:
		return nil
	}
	state.Message = strings.Clone(message.Cut(state.Message, 8<<10))
	return state
}

func (r *reader) finish() {
	var failed []testlog.FailedTest
	for _, f := range r.failures {
		_, alsoPassed := r.passed[f.id]
		switch {
		case f.stage != nil && !alsoPassed:
			r.collector.State("Stage", f.stage.Value, *f.stage, f.From)
		case f.stage == nil:
			// A suite's set-up runs once for each process, and one failure is enough.
			if scope := f.From.Scope; f.nonBlocking || alsoPassed && !strings.HasSuffix(scope.Test, "Suite") {
				r.collector.NonBlocking(scope.Test, *scope.Info)
			}
			failed = append(failed, f.FailedTest)
		}
	}
	testlog.Record(r.collector, failed)
}
