package read

import (
	"bytes"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/search"
)

// compilerLine is "path:line:column: message", the form that compilers and linters share.
var compilerLine = search.MustCompile(`^(?:vet: )?(?:\./)?([\w./@+-]+\.[a-zA-Z]{1,5}):\d+:\d+: (.+)`)

// diagnostic is true when a line is a compiler's or linter's, which it records.
// They have no fixed words for a rule's prefilter to find.
func (s *scanner) diagnostic(text []byte) bool {
	place := bytes.TrimPrefix(text, []byte("vet: "))
	if end := bytes.IndexByte(place, ' '); end < len("a.c:1:1:") || place[end-1] != ':' || place[end-2] > '9' {
		return false
	}
	parts := compilerLine.FindSubmatch(text)
	if parts == nil {
		return false
	}
	line := s.collector.At.Line
	state := collect.State{Aspect: "Severity", Value: "error", Message: string(parts[2]), Quote: func() (int, string) { return line, string(text) }}
	for _, milder := range []string{"warning", "note", "[warning]", "info"} {
		if strings.HasPrefix(state.Message, milder) {
			state.Value = "warning"
		}
	}
	s.collector.State("Diagnostic", string(parts[1]), state, s.collector.Here(observe.Log))
	return true
}
