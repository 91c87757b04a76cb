package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// monitorTag is a locator's or an annotation's "key/value". A test's name is quoted.
const monitorTag = `(?:[\w.-]+/(?:"(?:[^"\\]|\\.)*"|\S*) +)`

var (
	// originOpening needs no colon after a line number: collectAdditionalFailures leaves it out, for the failures of a spec that timed out.
	originOpening = search.MustCompile(`^fail \[(?:([^\]]*):(\d+)\]:?|[^\]]*\]:)(?: |$)`)
	// originEnd matches what the runner, or the rollup of a test's attempts, prints after a failure.
	originEnd = search.MustCompile(`^(?:fail \[|Ginkgo exit error|=== Attempt \d|failed: \(|\*\*\* NON-BLOCKING)`)
	// monitorInterval allows for a time that was taken for a logger's, and cut.
	monitorInterval = search.MustCompile(`^(?:(?:\w{3} \d\d [\d:.]{8,} )?(?:- +\S+ +)?[IWE] +|` +
		`event happened \d+ times, something is wrong: )` +
		`(` + monitorTag + `+(?:- +)?` + monitorTag + `*)(.*)`)
	monitorTimes = search.MustCompile(`(?: \(\d\d:\d\d:\d\dZ\)| From: \S+ To: \S+)?(?: result=\w+)? *$`)
)

// parseOrigin reads a spec's failure as openshift-tests prints it, "fail [file:line]: message" (pkg/ginkgo/util.go of
// openshift-eng/openshift-tests-extension, and pkg/test/ginkgo/cmd_runtest.go of openshift/origin).
func parseOrigin(block Block) (Message, int) {
	first := block.trimmed(0)
	opening := originOpening.FindStringSubmatch(first)
	if opening == nil {
		return Message{}, 0
	}
	end := block.findLine(1, originEnd.MatchString)
	payload := unwrap(e2eStamp.ReplaceAllString(first[len(opening[0]):], ""), block[1:end], Indent(block[0]))
	m := assertionIn(withoutGinkgoPreface(payload))
	if opening[2] != "" {
		m.Positions = append(m.Positions, positionAt(opening[1], opening[2]))
	}
	m.Source = withoutGomegaDumps(block[:end])
	return m, end
}

// findOrigin returns the first failure that is not an interrupt. Later ones come from clean-up.
func findOrigin(output Block) Failure {
	var found Failure
	for i := output.findLine(0, originOpening.MatchString); i < len(output); i = output.findLine(i+1, originOpening.MatchString) {
		end := output.findLine(i+1, originEnd.MatchString)
		if found.Spans == nil {
			found.Spans = []Span{{i, end}}
		}
		if !strings.Contains(output[i], "]: Interrupted by ") {
			return Failure{Spans: []Span{{i, end}}}
		}
	}
	return found
}

// parseMonitor reads a monitor test of openshift-tests. It says what it counted, and lists intervals: a time, a level, a
// locator, annotations and a message (Interval.String in pkg/monitor/monitorapi/types.go of openshift/origin).
func parseMonitor(block Block) (Message, int) {
	const mostAbove, mostQuoted = 4, 3
	if first := block.trimmed(0); !strings.Contains(first, " ") || len(block) == 1 && !monitorInterval.MatchString(first) {
		return Message{}, 0
	}
	near := block[:min(len(block), mostAbove+1)]
	start := near.findLine(0, monitorInterval.MatchString)
	hasLongHeading := block.findLine(1, isNotBlank) < start
	isIntroduced := strings.HasSuffix(block.trimmed(start-1)+block.trimmed(start-2), ":")
	if start == len(near) || hasLongHeading && !isIntroduced {
		return Message{}, 0
	}
	var m Message
	end := start
	for ; end < len(block); end++ {
		interval := monitorInterval.FindStringSubmatch(block.trimmed(end))
		if interval == nil {
			break
		}
		chain := monitorChain(strings.Fields(interval[1]), interval[2])
		if len(m.Errors) < mostQuoted && !slices.ContainsFunc(m.Errors, func(known Chain) bool { return slices.Equal(known, chain) }) {
			m.Errors = append(m.Errors, chain)
		}
	}
	// The first sentence says what was counted. The rest explains the test's policy.
	if heading := Split(block[:start].String()); len(heading) > 0 {
		last := &heading[0][len(heading[0])-1]
		last.Text = strings.TrimSuffix(last.Text, ".")
		m.Errors = wrapIn(heading[0], m.Errors)
	}
	return m, len(block)
}

// monitorChain keeps an interval's object, reason and message.
func monitorChain(tags []string, text string) (chain Chain) {
	objectKeys := []string{"clusteroperator/", "alert/", "backend-disruption-name/", "pod/", "machine/", "node/", "namespace/", "ns/"}
	for _, keys := range [][]string{objectKeys, {"reason/"}} {
		for _, key := range keys {
			if at := slices.IndexFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, key) }); at >= 0 {
				chain = append(chain, Clause{Text: tags[at]})
				break
			}
		}
	}
	return append(chain, chainOf(monitorTimes.ReplaceAllString(text, ""))...)
}

var auditViolation = search.MustCompile(`^[0-9a-f-]{36}: (\S+ \S*/\S*): (?:\S+ - )?(would violate PodSecurity .*)`)

// parseAuditViolation reads a request's audit id, its object, its user and what it violates (CreateJunits of auditViolations in
// the audit log analyzer of openshift/origin).
func parseAuditViolation(block Block) (Message, int) {
	match := auditViolation.FindStringSubmatch(block.trimmed(0))
	if match == nil {
		return Message{}, 0
	}
	return Message{Remark: match[1], Errors: Split(match[2])}, 1
}
