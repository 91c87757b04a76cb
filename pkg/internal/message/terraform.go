package message

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	terraformPlace  = search.MustCompile(`^on (\S+) line (\d+)[,:]`)
	terraformSource = search.MustCompile(`^(?:with \S+,$|\d+: |[├│]|\||\(source code not available\)$)`)
)

// parseTerraform reads a diagnostic: a summary, the resource and the lines of source that it is about, and a detail (Diagnostic
// and DiagnosticPlain in Terraform's internal/command/format/diagnostic.go).
func parseTerraform(block Block) (Message, int) {
	const furthestPlace = 4
	inner := func(i int) string { return strings.TrimSpace(strings.TrimPrefix(block.trimmed(i), "│")) }
	if !strings.HasPrefix(inner(0), "Error: ") {
		return Message{}, 0
	}
	boxed := strings.Contains(block[0], "│")
	var m Message
	var detail []string
	// The summary is often a Go error, and may have several lines.
	summary := Block{inner(0)}
	inSummary := true
	lines := 1
	for i := 1; i < len(block) && (!boxed || strings.Contains(block[i], "│")); i++ {
		text := inner(i)
		endsDetail := text == "" && len(detail) > 0
		lacksPlace := !boxed && m.Positions == nil && i > furthestPlace
		if endsDetail || lacksPlace || strings.HasPrefix(text, "Error: ") {
			break
		}
		place := terraformPlace.FindStringSubmatch(text)
		switch {
		case place != nil:
			m.Positions = append(m.Positions, positionAt(place[1], place[2]))
			inSummary = false
		case text == "" || terraformSource.MatchString(text):
			inSummary = false
		case inSummary:
			summary = append(summary, text)
		default:
			detail = append(detail, text)
		}
		if text != "" {
			lines = i + 1
		}
	}
	if !boxed && m.Positions == nil {
		return Message{}, 0
	}
	// The detail is wrapped to the terminal's width.
	m.Errors = Split(summary.String() + "\n" + strings.Join(detail, " "))
	return m, lines
}
