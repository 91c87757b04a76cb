package read

import (
	"bytes"
	"regexp"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

var finishedResult = regexp.MustCompile(`"result": ?"(?i:(aborted)|failure|error)"`)

// jobResult takes the result from a finished.json that was pasted, or printed in a log.
func (s *scanner) jobResult(line *logline.Line) {
	if !bytes.Contains(line.Body, []byte(`"passed":`)) {
		return
	}
	if parts := finishedResult.FindSubmatch(line.Body); parts != nil {
		number, state := s.lines.number, collect.State{Aspect: "State", Value: "failure"}
		if parts[1] != nil {
			state.Value = "aborted"
		}
		state.Quote = func() (int, string) { return number, string(line.Body) }
		s.collector.State("ProwJob", "job", state, s.collector.Here(observation.Log))
	}
}
