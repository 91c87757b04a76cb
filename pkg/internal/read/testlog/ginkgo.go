package testlog

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// ginkgoState follows one suite, as reporters/default_reporter.go of Ginkgo v2 and the stenographer of v1 print it.
type ginkgoState struct {
	info observation.TestInfo
	// naming is the spec whose header is being read. The lines after its first give the name.
	naming *specHeader
	// failed holds the suite's failures.
	failed []*test
	// streamed is the output in which a failure has been printed while its spec still ran, as -vv does.
	streamed *Transcript
	// listing is true in a closing list that names failures whose output was not seen.
	listing bool
	// headless is the output before a list of one failure, whose header was not pasted.
	headless *test
	// interrupt is why the suite was told to stop.
	interrupt string
	// interrupted is true once a spec has been interrupted.
	interrupted bool
}

type specHeader struct {
	*test
	from        collect.Origin
	interrupted bool
	// location is the last one that the header gave.
	location string
}

// specRuntime follows the spec's name in a progress report. A search for it is quick because it does not start with the space.
const specRuntime = "(Spec Runtime: "

var (
	ginkgoFailed = search.MustCompile(`^(?:•+ ?(?:\[(FAILED|PANICKED|TIMEDOUT|ABORTED|INTERRUPTED)\]|Failure|!+ Panic|\.\.\. Timeout)|` +
		`Failure \[[\d.]+ seconds\]|(\[(?:\w*|DeferCleanup \()Suite[^\]]*\]) \[(FAILED|PANICKED|TIMEDOUT|ABORTED|INTERRUPTED)\])`)
	ginkgoPassed  = search.MustCompile(`^(?:[•S]+$|•+\{|[•S]+ \[(?:SLOW TEST|SKIP|\d)|↺ )`)
	ginkgoListed  = search.MustCompile(`^\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|Timeout\.\.\.|ABORTED)\] (.+)`)
	ginkgoFailure = search.MustCompile(`^\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\] (in \[)?`)
	ginkgoSummary = search.MustCompile(`^Summarizing (\d+) Failure`)
	codeLocation  = search.MustCompile(`(?:^| )(\S+\.go:\d+)$`)
	nodeTag       = search.MustCompile(` ?(?:TOP-LEVEL )?\[(?:It|(?:Just|Report)?(?:Before|After)(?:Each|All)|DeferCleanup[^\]]*)\]|` +
		`^\[Top Level\]`)
	suiteNode = search.MustCompile(`^\[(\w+Suite)\]`)
)

func (t *Tracker) ginkgoLine(body []byte) bool {
	if t.ginkgo.naming != nil && t.ginkgoName(string(body)) {
		return true
	}
	switch {
	case len(body) == 0:
	case logline.HasPrefix(body, "------------------------------") && len(body) <= 32:
		t.nextSpec()
		return true
	case logline.HasPrefix(body, "Running Suite: "):
		suite, dir, _ := strings.Cut(string(body[len("Running Suite: "):]), " - /")
		t.ginkgo.info = observation.TestInfo{Suite: suite}
		if dir != "" {
			t.ginkgo.info.Dir = "/" + dir
		}
		t.begin()
		return true
	case body[0] == "•"[0], logline.HasPrefix(body, "Failure ["), logline.HasPrefix(body, "S ["):
		return t.ginkgoResult(body)
	case body[0] == '[':
		return t.ginkgoListedLine(body) || bytes.Contains(body, []byte("Suite")) && t.ginkgoResult(body)
	case logline.HasPrefix(body, "Summarizing "):
		return t.ginkgoSummaryLine(body)
	case logline.HasPrefix(body, "Interrupted by "):
		t.ginkgo.interrupt = string(body)
	case t.ginkgo.interrupt != "" && bytes.Contains(body, []byte(specRuntime)):
		// The progress report may be all that is printed before the process is killed.
		name, _, _ := strings.Cut(string(body), specRuntime)
		RecordInterrupt(t.collector, SpecName(name), t.ginkgo.interrupt, t.collector.Here(observation.Log))
		return true
	case logline.HasPrefix(body, "Ran ") && bytes.Contains(body, []byte(" Specs in ")):
		t.begin()
	case logline.HasPrefix(body, "SUCCESS! --"), logline.HasPrefix(body, "FAIL! -"):
		t.endSuite(body[0] == 'S')
	}
	return false
}

// nextSpec handles a line of dashes. Ginkgo also prints one between a spec's streamed output and its result.
func (t *Tracker) nextSpec() {
	before := t.current
	t.begin()
	if before.Outcome == collect.Open && before.Test == "" && before != t.goTests.crash {
		t.current.output = before.output
	}
}

func (t *Tracker) watchForSpecFailure(body []byte) {
	if len(body) < len("[FAILED] ") || body[1] < 'A' || body[2] > 'Z' {
		return
	}
	if parts := ginkgoFailure.FindSubmatch(body); parts != nil {
		t.keepOutput(t.current)
		if parts[1] == nil {
			t.ginkgo.streamed = t.current.output
		}
	}
}

func (s *ginkgoState) testInfo() observation.TestInfo {
	info := s.info
	info.Runner = observation.Ginkgo
	return info
}

func (t *Tracker) ginkgoSummaryLine(body []byte) bool {
	parts := ginkgoSummary.FindSubmatch(body)
	if parts == nil {
		return false
	}
	count, _ := strconv.Atoi(string(parts[1]))
	t.ginkgo.listing = count > len(t.ginkgo.failed)
	if count == 1 && t.current.Outcome == collect.Open {
		t.keepOutput(t.current)
		t.ginkgo.headless = t.current
	}
	t.begin()
	return true
}

func (t *Tracker) ginkgoListedLine(body []byte) bool {
	s := &t.ginkgo
	parts := ginkgoListed.FindSubmatch(body)
	if parts == nil || logline.HasPrefix(parts[1], "in [") || t.current.Outcome == collect.Failed {
		return false
	}
	// Outside the list, these tags begin a failure's message.
	if !s.listing && ginkgoFailure.MatchString(string(body)) && len(s.failed) == 0 {
		return false
	}
	name := SpecName(string(parts[1]))
	if !s.listing {
		// With -vv a header has each container's labels inside the name. The list has them at its end, as JUnit does.
		if known := t.failuresNamed(name, s.testInfo()); len(known) == 1 {
			known[0].Test = name
		}
	}
	if s.listing || len(s.failed) == 0 {
		if s.headless != nil && s.headless.Test == "" {
			s.headless.Test = name
			t.fail(s.headless, s.testInfo(), body)
		}
		s.failed = append(s.failed, t.listed(name, s.testInfo(), body))
		s.listing = len(s.failed) < maxFailures
	}
	return true
}

func (t *Tracker) ginkgoResult(body []byte) bool {
	if parts := ginkgoFailed.FindSubmatch(body); parts != nil {
		t.ownScope()
		header := &specHeader{test: t.current, from: t.collector.Here(observation.Log),
			interrupted: string(parts[1])+string(parts[3]) == "INTERRUPTED"}
		t.ginkgo.naming = header
		if !header.interrupted {
			t.fail(t.current, t.ginkgo.testInfo(), body)
		}
		t.current.Test = SpecName(string(parts[2]))
		return true
	}
	if !ginkgoPassed.MatchString(string(body)) {
		return false
	}
	t.ownScope()
	t.pass(t.current)
	t.ginkgo.streamed = nil
	// After a header the spec's output may still follow; after a bare dot it is over.
	if !bytes.Contains(body, []byte(" [")) {
		t.begin()
	}
	return true
}

// ownScope keeps a result from being attributed to the enclosing Go test or the previous spec.
func (t *Tracker) ownScope() {
	if t.current.Test != "" || t.current.Outcome != collect.Open {
		t.begin()
	}
}

// ginkgoName joins the texts of a spec's containers, which alternate with their locations.
func (t *Tracker) ginkgoName(text string) bool {
	const longestName = 400
	header := t.ginkgo.naming
	if text == "" && header.Test == "" {
		return false
	}
	if text == "" || len(header.Test) > longestName || ginkgoHeaderEnds(text) {
		t.endSpecName()
		return false
	}
	if location := codeLocation.FindStringSubmatch(text); location != nil {
		text, header.location = strings.TrimSuffix(text, location[0]), location[1]
	}
	if text != "" && (!strings.HasSuffix(header.Test, "Suite") || strings.Contains(header.Test, " ")) {
		header.Test = SpecName(header.Test + " " + text)
	}
	return true
}

func ginkgoHeaderEnds(text string) bool {
	for _, opening := range []string{
		"[FAILED] ", "[PANICKED] ", "[TIMEDOUT] ", "[ABORTED] ", "[INTERRUPTED] ",
		"Expected", "Unexpected error", "Timed out", "Timeline", "STEP: ", "-----", "Ran ", "Summarizing ",
	} {
		if strings.HasPrefix(text, opening) {
			return true
		}
	}
	return false
}

// endSpecName ends a header. The failure follows it, unless that has been streamed.
func (t *Tracker) endSpecName() {
	s := &t.ginkgo
	header := s.naming
	s.naming = nil
	switch {
	case header == nil:
		return
	case header.interrupted:
		RecordInterrupt(t.collector, header.Test, s.interrupt, header.from)
		s.interrupted = true
		header.Test = ""
		return
	}
	t.index(header.test)
	if len(s.failed) < maxFailures {
		s.failed = append(s.failed, header.test)
	}
	if output := header.output; output != s.streamed {
		context := message.LastActivity(output.block(), false)
		earlier := output.Failure()
		output.reset()
		output.Context, output.IsMessage = context, true
		if earlier.IsSure {
			output.Context, output.earlier = earlier.Context, &earlier
		}
		if header.location != "" {
			output.add(header.from.At.Line, []byte(header.location), logline.Plain)
		}
	}
	s.streamed = nil
}

func (t *Tracker) endSuite(passed bool) {
	if passed {
		for _, flake := range t.ginkgo.failed {
			t.markNonBlocking(flake.Test, *flake.Info)
		}
	}
	t.goTests.ranSuite = len(t.ginkgo.failed) > 0 || t.ginkgo.interrupted
	t.ginkgo = ginkgoState{}
	t.begin()
}

// SpecName is a Ginkgo spec's name without the tags that say in which node it failed.
func SpecName(name string) string {
	if strings.HasPrefix(name, "[DeferCleanup (Suite)]") {
		return "CleanupAfterSuite" // the node's name in Ginkgo's source, which has the form of the other suite nodes
	}
	name = strings.Join(strings.Fields(nodeTag.ReplaceAllString(name, "")), " ")
	if node := suiteNode.FindStringSubmatch(name); node != nil {
		return node[1]
	}
	return name
}
