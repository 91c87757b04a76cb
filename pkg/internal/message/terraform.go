package message

import (
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const terraformDoc = "A diagnostic, as Diagnostic and DiagnosticPlain print it in Terraform's internal/command/format/diagnostic.go: " +
	"a summary, the resource and the lines of source that it is about, and a detail."

var (
	terraformPlace  = search.MustCompile(`^on (\S+) line (\d+)[,:]`)
	terraformSource = search.MustCompile(`^(?:with \S+,$|\d+: |[├│]|\|)`)
)

func parseTerraform(block Block) (Message, int) {
	const furthestPlace = 4
	inner := func(i int) string { return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(block[i]), "│")) }
	if !strings.HasPrefix(inner(0), "Error: ") {
		return Message{}, 0
	}
	boxed := strings.Contains(block[0], "│")
	var m Message
	var detail []string
	lines := 1
	for i := 1; i < len(block) && (!boxed || strings.Contains(block[i], "│")); i++ {
		text := inner(i)
		if text == "" && len(detail) > 0 || strings.HasPrefix(text, "Error: ") || !boxed && m.Positions == nil && i > furthestPlace {
			break
		}
		if place := terraformPlace.FindStringSubmatch(text); place != nil {
			line, _ := strconv.Atoi(place[2])
			m.Positions = append(m.Positions, Position{File: place[1], Line: line})
		} else if text != "" && !terraformSource.MatchString(text) {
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
	m.Errors = Split(inner(0) + "\n" + strings.Join(detail, " "))
	return m, lines
}
