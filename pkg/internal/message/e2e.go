package message

import "github.com/whyred/whyred/pkg/internal/textutil/search"

var e2eOpening = search.MustCompile(`^(?:\w{3} +\d+ [\d:.]{8,}: )?FAIL: `)

func e2eEnd(block Block, start int) int {
	return max(gomegaEnd(block, start), start+plainLength(block[start:]))
}

// parseE2E reads the "FAIL: message" that Kubernetes' e2e framework logs when a test fails (Fail in test/e2e/framework/log.go).
func parseE2E(block Block) (Message, int) {
	if !e2eOpening.MatchString(block.trimmed(0)) {
		return Message{}, 0
	}
	end := e2eEnd(block, 0)
	m := assertionIn(unwrap(e2eOpening.ReplaceAllString(block.trimmed(0), ""), block[1:end], Indent(block[0])))
	m.Source = withoutGomegaDumps(block[:end])
	return m, end
}

func findE2E(output Block) Failure {
	start := output.findLine(0, e2eOpening.MatchString)
	if start == len(output) {
		return Failure{}
	}
	return Failure{Spans: []Span{{start, e2eEnd(output, start)}}}
}
