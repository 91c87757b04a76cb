package phrases

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/whyred/whyred/pkg/report"
)

// Message returns a cause's message ready to show: cleaned, with spaces for tabs, and moved
// to the left margin. It is nil for a single line that the summary quotes whole.
func Message(cause report.Finding) []string {
	if len(cause.Message) == 1 && containsLoosely(cause.Summary, cause.Message[0]) {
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
	return withShallowIndents(lines)
}

// withShallowIndents narrows wide indentation, which would push testify's values off a phone's screen.
func withShallowIndents(lines []string) []string {
	const wide, shallow = 8, 4
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	levels := []int{0}
	for _, line := range lines {
		if strings.HasPrefix(line[indent(line):], "^") {
			return lines // a caret points at a column
		}
		levels = append(levels, indent(line))
	}
	slices.Sort(levels)
	moved := map[int]int{}
	for i := 1; i < len(levels); i++ {
		step := levels[i] - levels[i-1]
		if step > wide {
			step = shallow
		}
		moved[levels[i]] = moved[levels[i-1]] + step
	}
	for i, line := range lines {
		lines[i] = line[indent(line)-moved[indent(line)]:]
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

// containsLoosely is strings.Contains, ignoring differences in spacing and quotes.
func containsLoosely(text, part string) bool {
	return strings.Contains(normalize(text), normalize(part))
}

func normalize(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ")
}

// failureMarker matches the lines by which go test and make say that something above them failed.
var failureMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:FAIL(?:\s|$)|--- FAIL: |g?make(?:\[\d+\])?: \*\*\* .* Error \d+$)`)
})

// Evidence returns the distinct lines of a cause's evidence. Beside a message, those that say only that it failed are left out.
func Evidence(cause report.Finding) []report.Evidence {
	distinct := DistinctLines(cause.Evidence)
	if len(cause.Message) == 0 || len(distinct) == 0 {
		return distinct
	}
	rest := slices.DeleteFunc(distinct[1:], func(e report.Evidence) bool { return failureMarker().MatchString(e.Text) })
	return distinct[:1+len(rest)]
}

// Repeats is true for evidence that the cause's summary or message has shown already, so that its place is enough.
func Repeats(cause report.Finding, e report.Evidence) bool {
	message := strings.Join(cause.Message, "\n")
	shown := containsLoosely(cause.Summary, e.Text) || containsLoosely(message, e.Text)
	if shown || message != "" && failureMarker().MatchString(e.Text) {
		return true
	}
	// The evidence has a logger's prefix, and the message does not.
	return len(cause.Message) > 0 && len(normalize(cause.Message[0])) > 20 && strings.HasSuffix(normalize(e.Text), normalize(cause.Message[0]))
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
