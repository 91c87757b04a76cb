package errorline

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
)

// Polled returns what a script was asking when it gave up a loop of its own: the
// command that it kept running, or else the line that it kept printing. It is nil without such a loop.
func Polled(file *observation.File, step string) *Candidate {
	const rounds, lastLines = 3, 80
	counts, polls := map[baseline.Fingerprint]int{}, false
	var asked, said *Candidate
	for i := max(0, len(file.Output)-lastLines); i < len(file.Output); i++ {
		line := &file.Output[i]
		counts[line.Fingerprint]++
		count := counts[line.Fingerprint]
		// ci-operator's excerpt may begin within a round, so a command that came once less counts too.
		if line.Step != step || count < rounds-1 || count > rounds {
			continue
		}
		candidate := &Candidate{Line: line, File: file, Message: strings.TrimSpace(vocabulary.Says.Trace.Remove(line.Text)), index: i}
		isCommand := vocabulary.Says.Trace.In(line.Text)
		isPoll := count == rounds && vocabulary.Says.Poll.In(line.Text)
		switch {
		case !isCommand && isPoll:
			polls, said = true, candidate
		case isCommand && vocabulary.Says.Builtin.In(candidate.Message):
			polls = polls || isPoll
		case isCommand && asked == nil:
			asked = candidate
		}
	}
	if polls && asked != nil {
		return asked
	}
	return said
}
