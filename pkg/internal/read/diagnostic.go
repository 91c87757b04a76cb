package read

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
)

// compilerLine is "path:line:column: message", the form that compilers and linters share.
var compilerLine = regexp.MustCompile(`^(?:vet: )?(?:\./)?([\w./@+-]+\.[a-zA-Z]{1,5}):\d+:\d+: (.+)`)

// diagnostic is true when a line is a compiler's or linter's, which it records.
// They have no fixed words for a rule's prefilter to find.
func (s *scanner) diagnostic(text []byte) bool {
	place, _, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("vet: ")), []byte(" "))
	if len(place) < len("a.c:1:1:") || place[len(place)-1] != ':' || place[len(place)-2] > '9' {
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
