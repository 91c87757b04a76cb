package testlog

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
)

type ginkgoState struct {
	// naming is true in the lines after a failure's header, which give the spec's name.
	naming bool
	// failed holds the running suite's failures.
	failed []*test
	// listing is true in a closing list that names failures whose output was not seen.
	listing bool
	// headless is the output before a list of one failure, whose header was not pasted.
	headless *test
}

var (
	ginkgoFailed = regexp.MustCompile(`^(?:•+ ?(?:\[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\]|Failure|!+ Panic|\.\.\. Timeout)|Failure \[[\d.]+ seconds\]|` +
		`(\[\w*Suite[^\]]*\]) \[(?:FAILED|PANICKED|TIMEDOUT|ABORTED)\])`)
	ginkgoPassed  = regexp.MustCompile(`^(?:[•S]+$|•+\{|[•S]+ \[(?:SLOW TEST|SKIP|\d)|↺ )`)
	ginkgoListed  = regexp.MustCompile(`^\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|ABORTED|Timeout\.\.\.)\] (.+)`)
	ginkgoSummary = regexp.MustCompile(`^Summarizing (\d+) Failure`)
	codeLocation  = regexp.MustCompile(`(?:^| )\S+\.go:\d+$`)
	nodeTag       = regexp.MustCompile(` ?\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup[^\]]*)\]`)
	suiteNode     = regexp.MustCompile(`^\[(\w+Suite)\]`)
)

func (t *Tracker) ginkgoLine(body []byte) bool {
	if t.ginkgo.naming && t.ginkgoName(body) {
		return true
	}
	switch {
	case len(body) == 0:
	case logline.HasPrefix(body, "------------------------------") && len(body) <= 32, logline.HasPrefix(body, "Running Suite: "):
		before := t.current.message().Before
		if t.current.Outcome != collect.Open {
			before = ""
		}
		t.begin()
		t.current.message().Before = before
		return true
	case body[0] == "•"[0], logline.HasPrefix(body, "Failure ["), logline.HasPrefix(body, "S ["):
		return t.ginkgoResult(body)
	case body[0] == '[':
		if parts := ginkgoListed.FindSubmatch(body); parts != nil && !failedAt.MatchString(string(body)) && t.current.Outcome != collect.Failed {
			if t.ginkgo.listing || len(t.ginkgo.failed) == 0 {
				name := SpecName(string(parts[1]))
				if headless := t.ginkgo.headless; headless != nil && headless.Test == "" {
					headless.Test = name
					t.fail(observe.Ginkgo, headless, body)
				}
				t.ginkgo.failed = append(t.ginkgo.failed, t.listed(observe.Ginkgo, name, body))
				t.ginkgo.listing = len(t.ginkgo.failed) < maxFailures
			}
			return true
		}
		return bytes.Contains(body, []byte("Suite")) && t.ginkgoResult(body)
	case logline.HasPrefix(body, "Summarizing "):
		if parts := ginkgoSummary.FindSubmatch(body); parts != nil {
			count, _ := strconv.Atoi(string(parts[1]))
			if t.ginkgo.listing = count > len(t.ginkgo.failed); count == 1 && t.current.Outcome == collect.Open {
				t.ginkgo.headless = t.current
			}
			t.begin()
			return true
		}
	case logline.HasPrefix(body, "Ran ") && bytes.Contains(body, []byte(" Specs in ")):
		t.begin()
	case logline.HasPrefix(body, "SUCCESS! --"), logline.HasPrefix(body, "FAIL! -"):
		t.endSuite(body[0] == 'S')
	}
	return false
}

func (t *Tracker) ginkgoResult(body []byte) bool {
	if parts := ginkgoFailed.FindSubmatch(body); parts != nil {
		t.ownScope()
		t.current.Test = SpecName(string(parts[1]))
		t.fail(observe.Ginkgo, t.current, body)
		t.ginkgo.naming = true
		if len(t.ginkgo.failed) < maxFailures {
			t.ginkgo.failed = append(t.ginkgo.failed, t.current)
		}
		return true
	}
	if !ginkgoPassed.Match(body) {
		return false
	}
	t.ownScope()
	t.pass(t.current)
	// After a header the spec's output may still follow; after a bare dot it is over.
	if !bytes.Contains(body, []byte(" [")) {
		t.begin()
	}
	return true
}

// ownScope keeps a result from being laid on the Go test or the spec before it.
func (t *Tracker) ownScope() {
	if t.current.Test != "" || t.current.Outcome != collect.Open {
		t.begin()
	}
}

// ginkgoName joins the texts of a spec's containers, which alternate with their locations.
func (t *Tracker) ginkgoName(body []byte) bool {
	text, failed := string(body), t.current
	if text == "" || len(failed.Test) > 400 || ginkgoHeaderEnds(text) {
		t.ginkgo.naming = text == "" && failed.Test == ""
		return false
	}
	if text = codeLocation.ReplaceAllString(text, ""); text != "" && !strings.HasSuffix(failed.Test, "Suite") {
		t.name(failed, SpecName(failed.Test+" "+text))
	}
	return true
}

func ginkgoHeaderEnds(text string) bool {
	for _, opening := range []string{"[FAILED] ", "[PANICKED] ", "[TIMEDOUT] ", "[ABORTED] ", "Expected", "Unexpected error", "Timed out", "Timeline", "STEP: ", "-----", "Ran ", "Summarizing "} {
		if strings.HasPrefix(text, opening) {
			return true
		}
	}
	return false
}

func (t *Tracker) endSuite(passed bool) {
	if passed {
		for _, flake := range t.ginkgo.failed {
			t.excuse(flake.Test)
		}
	}
	t.goTests.ranSuite = len(t.ginkgo.failed) > 0
	t.ginkgo = ginkgoState{}
	t.begin()
}

// SpecName is a Ginkgo spec's name without the tags that say in which node it failed.
func SpecName(name string) string {
	name = strings.Join(strings.Fields(nodeTag.ReplaceAllString(name, "")), " ")
	if node := suiteNode.FindStringSubmatch(name); node != nil {
		return node[1]
	}
	return name
}
