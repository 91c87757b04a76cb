package read

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// diagnostics gathers the findings that a compiler or linter prints together into one message.
// They have no fixed words for a rule's prefilter to find.
type diagnostics struct {
	collector *collect.Collector
	list      *collect.Listing
	// sinceLast counts the lines since the list's last finding.
	sinceLast int
}

// line is true when it has recorded a line as a finding.
func (r *diagnostics) line(line *logline.Line) bool {
	if r.list != nil {
		r.sinceLast++
		if r.sinceLast > message.DiagnosticsGap || !r.list.GoesOn() {
			r.close()
		}
	}
	text := logline.TrimLeft(line.Body)
	found, above, ok := r.find(line.Body, text)
	switch {
	case !ok:
		r.list.Add(line.Body)
		return false
	case found.IsWarning() || line.Level == logline.Warning:
		r.list.Add(line.Body)
		r.collector.SkipLine(line)
		return true
	case r.list == nil:
		state := collect.State{Aspect: "Severity", Value: "error"}
		if found.IsLint() {
			state.Reason = "Lint"
		}
		r.list = r.collector.List("Diagnostic", found.File, state, above)
	}
	r.sinceLast = 0
	r.list.Entry(line)
	return true
}

// find reads a finding, and returns the lines above that introduce it.
func (r *diagnostics) find(body, text []byte) (found message.Diagnostic, above message.Block, ok bool) {
	if !mayBeDiagnostic(text) {
		return found, nil, false
	}
	// Most findings are recognised from their own line, which avoids copying the lines above.
	if text[0] != '^' && !isDigit(text[0]) {
		found, ok = message.ParseDiagnostic(string(text))
		if !ok || r.list != nil || found.IsWarning() {
			return found, nil, ok
		}
	}
	block := append(r.collector.Above(2*message.DiagnosticsGap), string(body))
	found, count, ok := message.DiagnosticAt(block)
	return found, block[len(block)-1-count : len(block)-1], ok
}

// mayBeDiagnostic looks only at the end of the first word, since it sees every line of a log.
func mayBeDiagnostic(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("vet: "))
	end := bytes.IndexByte(text, ' ')
	if end < len("1:") {
		return false
	}
	last, before := text[end-1], text[end-2]
	if text[0] == '^' {
		return logline.HasPrefix(text[end:], " SC")
	}
	if last == ':' || last == ']' {
		return (isDigit(before) || before == ')' || before == ']') && (end < len("99999: ") || bytes.LastIndexByte(text[:end], '.') > 0)
	}
	rest := logline.TrimLeft(text[end:])
	return isDigit(last) && (logline.HasPrefix(rest, "error ") || logline.HasPrefix(rest, "- error "))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (r *diagnostics) close() {
	r.list.Close()
	r.list = nil
}
