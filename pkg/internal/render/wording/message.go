package wording

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whyred/whyred/pkg/report"
)

// Message returns a cause's message ready to show: cleaned, with spaces for tabs, and moved
// to the left margin. It is nil for a single line that the summary quotes whole.
func Message(cause report.Finding) []string {
	if len(cause.Message) == 1 && saysAll(cause.Summary, cause.Message[0]) {
		return nil
	}
	var lines []string
	margin := math.MaxInt
	for _, line := range cause.Message {
		line = strings.TrimRight(Clean(expandTabs(line)), " ")
		lines = append(lines, line)
		if text := strings.TrimLeft(line, " "); text != "" && text != "…" {
			margin = min(margin, len(line)-len(text))
		}
	}
	if margin == math.MaxInt {
		return nil
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, strings.Repeat(" ", margin))
	}
	return lines
}

func expandTabs(line string) string {
	const tabWidth = 4
	var expanded strings.Builder
	column := 0
	for i, part := range strings.Split(line, "\t") {
		if i > 0 {
			padding := tabWidth - column%tabWidth
			expanded.WriteString(strings.Repeat(" ", padding))
			column += padding
		}
		expanded.WriteString(part)
		column += utf8.RuneCountInString(part)
	}
	return expanded.String()
}

// saysAll is true when text holds part, whatever their spacing and quotes.
func saysAll(text, part string) bool { return strings.Contains(bare(text), bare(part)) }

func bare(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ")
}

// Repeats is true for evidence that the cause's summary or message has shown already, so that its place is enough.
func Repeats(cause report.Finding, e report.Evidence) bool {
	message := strings.Join(cause.Message, "\n")
	if saysAll(cause.Summary, e.Text) || saysAll(message, e.Text) {
		return true
	}
	// The evidence has a logger's prefix, and the message does not.
	return len(cause.Message) > 0 && len(bare(cause.Message[0])) > 20 && strings.HasSuffix(bare(e.Text), bare(cause.Message[0]))
}

// Locations returns all of a cause's places in the repository, the main one first.
func Locations(cause report.Finding) []report.Location {
	if cause.Location == nil {
		return nil
	}
	return slices.Concat([]report.Location{*cause.Location}, cause.OtherLocations)
}

// FileAndLine is "pkg/sync.go:13", or the path alone when no line is known.
func FileAndLine(l report.Location) string {
	if l.Line == 0 {
		return l.Path
	}
	return fmt.Sprint(l.Path, ":", l.Line)
}

// ShortFileAndLine is [FileAndLine] without the directory.
func ShortFileAndLine(l report.Location) string {
	l.Path = path.Base(l.Path)
	return FileAndLine(l)
}

// Reproduce returns a cause's command, unless showing it safely would change it.
func Reproduce(cause report.Finding) string {
	if Clean(cause.Reproduce) != cause.Reproduce {
		return ""
	}
	return cause.Reproduce
}
